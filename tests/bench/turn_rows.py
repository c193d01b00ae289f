"""Turns, tool rounds, commands, the plugin runner and the hook bridge."""

import json
import shutil
from pathlib import Path

from rig import BUILD, MSLOP, peer, report

ROUNDS = 49


def small_project(rig):
    return rig.folder("small", {f"{n}.txt": f"file {n}\n" for n in range(ROUNDS)})


def agents(rig):
    """For each agent: its command line, and the call by which it reads a file."""
    found = {"ours": ([MSLOP, "ask", "go"], lambda path: ("read_file", {"path": path}))}
    if launcher := peer("codex"):
        binary = next(Path(launcher).resolve().parents[2].glob("codex-linux-*/vendor/**/bin/codex"))
        command = [binary, "exec", "--skip-git-repo-check", "-s", "read-only", "-m", "gpt-5.5", "go"]
        found["Codex"] = (command, lambda path: ("exec_command", {"cmd": f"cat {path}"}))
    if peer("gemini"):
        found["Gemini CLI"] = (
            ["gemini", "-m", "gemini-2.5-pro", "-p", "go"],
            lambda path: ("read_file", {"file_path": path}),
        )
    return found


def turns(rig):
    project = small_project(rig)

    def contenders(reads, figure):
        def measure(command, read):
            rig.model.play([read(f"{n}.txt") for n in range(reads)])
            run = rig.run(project, *command)
            assert not reads or f"file {reads - 1}".encode() in rig.model.last_body, f"{command[0]} read nothing"
            return figure(run)

        return {name: lambda agent=agent: measure(*agent) for name, agent in agents(rig).items()}

    report("First request", rig.interleave(contenders(0, lambda _: rig.model.sizes[0] / 1000), 1), "kB")
    report("One turn, start to exit", rig.interleave(contenders(0, lambda run: run.ms), 7))
    report("One tool round", rig.interleave(contenders(ROUNDS, lambda _: rig.model.round_ms())))
    report("Peak memory over 50 requests", rig.interleave(contenders(ROUNDS, lambda run: run.mib), 1), "MiB")


def runner(rig):
    plugins = rig.root / "home/.local/share/manual-slop/plugins"
    plugins.mkdir(parents=True, exist_ok=True)
    shutil.copy(BUILD / "fixtures/frozen.so", plugins)

    def through(tool):
        rig.model.play([(tool, {"path": f"{n}.txt"}) for n in range(ROUNDS)])
        rig.run(small_project(rig), MSLOP, "ask", "go")
        assert b"Unknown tool" not in rig.model.last_body
        return rig.model.round_ms()

    results = rig.interleave({"ours": lambda: through("count_lines"), "in process": lambda: through("read_file")}, 7)
    report("One tool round through the plugin runner", results)
    shutil.rmtree(plugins)


def snapshot(rig):
    project = rig.folder("many", {f"{n // 100}/{n}.txt": f"{n}\n" for n in range(20_000)})
    for words in ("init", "add .", "-c user.name=bench -c user.email=bench@example.invalid commit -m files"):
        rig.run(project, "git", *words.split())

    def command_round(app):
        rig.model.play([("run_shell", {"script": "true"})] * 4)
        app.turn()
        return rig.model.round_ms()

    with rig.app(small_project(rig)) as app:
        bare = rig.interleave({"ours": lambda: command_round(app)})["ours"]
    report("A confined command, small project", {"ours": bare})
    with rig.app(project) as app:
        command_round(app)
        app.await_quiet()
        contenders = {
            "ours": lambda: command_round(app) - bare,
            "git status": lambda: rig.run(project, "git", "status").ms,
        }
        report("Both snapshots around a command, 20,000 files", rig.interleave(contenders, 5))


def bridge(rig):
    project = small_project(rig)
    call = {
        "cwd": str(project),
        "hook_event_name": "PreToolUse",
        "tool_name": "Read",
        "tool_input": {"file_path": "0.txt"},
    }
    stdin = rig.folder("hook", {"call.json": json.dumps(call)}) / "call.json"
    with rig.app(project):
        report(
            "A bridge call with no prompt",
            rig.interleave({"ours": lambda: rig.run(project, MSLOP, "bridge", "claude", stdin=stdin).ms}, 9),
        )
