import json
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler
from pathlib import Path

from simulation import BIN, SOURCE, TIMEOUT_S, TOOLS, Simulation, call, conversation, needs_tools, say

HERE = Path(__file__).resolve().parent
NODE_PATH = {"NODE_PATH": str(TOOLS / "node_modules")}


def gemini_model(calls, requests):
    """A Gemini API that makes these calls, one in each reply."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            streams, step = "streamGenerateContent" in self.path, body.count('"functionResponse"')
            requests.append(body)
            part = {"functionCall": calls[step]} if streams and step < len(calls) else {"text": "Finished."}
            reply = json.dumps(
                {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
            )
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
            self.end_headers()
            self.wfile.write((f"data: {reply}\n\n" if streams else reply).encode())

    return Model


@needs_tools
class OutsideTools(Simulation):
    def test_gemini_cli_obeys_the_bridge(self):
        self.start({"a.txt": "one\r\ntwo\r\n"})
        edit = {"file_path": "a.txt", "instruction": "Count on", "old_string": "two", "new_string": "two\nthree"}
        calls = [
            {"name": "read_file", "args": {"file_path": "a.txt"}},
            {"name": "write_file", "args": {"file_path": "b.txt", "content": "unwanted\n"}},
            {"name": "run_shell_command", "args": {"command": "rm a.txt"}},
            {"name": "replace", "args": edit},
        ]
        requests = []
        settings = Path(self.app.env["HOME"], ".gemini/settings.json")
        settings.parent.mkdir()
        quiet = {
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        settings.write_text(json.dumps(quiet))
        self.run_in_project("mslop", "bridge", "install", "gemini")
        env = {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.serve_http(gemini_model(calls, requests)),
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "METADATA_SERVER_DETECTION": "none",
        }
        command = TOOLS / "node_modules/.bin/gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", "Go"
        gemini = self.in_background(self.run_in_project, *command, env=env)

        self.client.reject(self.client.wait_for_approval(TIMEOUT_S), "No new files")
        shell = self.client.wait_for_approval(TIMEOUT_S)
        self.assertEqual(shell["script"], "rm a.txt")
        self.client.reject(shell)
        replace = self.client.wait_for_approval(TIMEOUT_S)
        self.assertIn("+three\r\n", replace["changes"][0]["diff"])
        self.assertEqual(
            ([p.name for p in self.app.project.iterdir()], self.read("a.txt")), (["a.txt"], "one\r\ntwo\r\n")
        )
        self.client.approve(replace)
        self.assertIn("Finished.", gemini.result())
        self.assertEqual(self.read("a.txt"), "one\r\ntwo\r\nthree\r\n")
        self.assertIn("No new files", "".join(requests))

    def test_the_official_mcp_clients_of_both_eras(self):
        self.start({"cart.py": "def total():\n    return 'BODY'\n"})
        for era in ("modern", "legacy"):
            client = self.in_background(self.run_in_project, "node", HERE / "mcp_client.cjs", era, env=NODE_PATH)
            self.client.approve(self.client.wait_for_approval(TIMEOUT_S))
            self.assertEqual((client.result(), self.read(f"{era}.txt")), ("passed\n", era))

    def test_schemathesis_finds_no_fault(self):
        self.start({"cart.py": "def total():\n    return 0\n"}, conversation(say("Hello.")))
        connection = self.client.connection
        # These two wait for an event or a decision, by design.
        config = self.app.project.parent / "schemathesis.toml"
        config.write_text("[parameters]\nwait_s = 0\n")
        checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
        options = "--exclude-path", "/api/outside/ask", "--checks", checks, "--max-examples", "20", "--seed", "1"
        self.run_in_project(
            *(TOOLS / "py/bin/schemathesis", "--config-file", config, "run", f"{connection.url}/api/openapi.json"),
            *("--header", f"Authorization: Bearer {connection.token}", "--phases", "coverage,fuzzing", *options),
            timeout=400,
        )
        self.assertEqual(self.client.changes(), [])

    def test_the_web_dashboard(self):
        class Page(SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=SOURCE / "examples/dashboard")

        origin = self.serve_http(Page)
        script = conversation(
            call("write_file", path="a.txt", content="<b>bold</b>\u202e\n"), say("Written."), match="Write"
        )
        self.start(
            {}, script, conversation(say("Nothing to do.")), command=(BIN / "manual-slop", "--allow-origin", origin)
        )
        tickets = [
            {"id": "a", "title": "<i>First</i>", "prompt": "Write"},
            {"id": "b", "title": "Second", "prompt": "Rest"},
        ]
        track = self.client.create_track("Letters", tickets)
        arguments = origin, self.client.connection.url, self.client.connection.token, self.app.approver_token
        self.run_in_project("node", HERE / "dashboard.cjs", *arguments, env=NODE_PATH, timeout=3 * TIMEOUT_S)
        self.assertEqual([ticket["depends_on"] for ticket in self.client.track(track)["tickets"]], [[], ["a"]])
        self.assertEqual(self.read("a.txt"), "<b>bold</b>\u202e\n")
