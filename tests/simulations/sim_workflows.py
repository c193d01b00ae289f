import sys

from manual_slop import ApiError, ApiHookClient
from simulation import SOURCE, TIMEOUT_S, Simulation, call, conversation, say

CART = "import tax\n\n\ndef total(prices):\n    return sum(prices) + 'BODY'\n"


class Context(Simulation):
    def test_the_preview_follows_the_chosen_view(self):
        self.start({"cart.py": CART, "tax.py": "RATE = 1\n"}, conversation(say("Seen.")))
        for view, has_body in (("full", True), ("skeleton", False)):
            self.client.inject("cart.py", view)
            request = self.client.post("/api/discussion/preview", text="Look")["body"]
            self.assertEqual(("def total" in request, "BODY" in request), (True, has_body))
        self.assertEqual(self.client.context()["dependencies"]["cart.py"], ["tax.py"])
        self.turn("Look")
        self.assertIn("def total", self.client.get("/api/discussion")["entries"][0]["context"])


class Discussion(Simulation):
    def test_a_turn_goes_on_after_each_tool_result(self):
        replies = call("read_file", path="cart.py"), call("read_file", path="missing.py"), say("One."), say("Two.")
        self.start({"cart.py": CART}, conversation(*replies))
        self.turn("First")
        self.assertEqual(self.client.get_value("ai_input"), "")
        self.turn("Second")
        self.assertIn("BODY", self.texts("Tool")[0])
        self.assertEqual(self.texts("AI")[-2:], ["One.", "Two."])
        self.assertRegex(
            self.run_in_project(sys.executable, SOURCE / "clients/python/examples/cost_report.py"),
            r"total +200 in +20 out",
        )

    def test_a_cancel_withdraws_the_request(self):
        self.start({}, conversation(call("write_file", path="a.txt", content="a")))
        turn = self.client.send("Write")
        self.client.wait_for_approval(TIMEOUT_S)
        self.client.cancel()
        self.assertEqual(self.client.wait_for_turn(turn, timeout=TIMEOUT_S)["state"], "cancelled")
        self.assertEqual((self.client.approvals(), list(self.app.project.iterdir())), ([], []))

    def test_an_error_aborts_the_simulation(self):
        self.start({}, conversation())
        with self.assertRaisesRegex(AssertionError, "recording ends"):
            self.turn("Anything")


class Approval(Simulation):
    EDIT = call("edit_file", path="a.txt", old_text="old", new_text="new")

    def test_an_edit_is_rejected_then_approved_then_undone(self):
        self.start({"a.txt": "old\r\n"}, conversation(self.EDIT, say("As you wish."), self.EDIT, say("Done.")))
        self.turn("Edit", lambda approval: self.client.reject(approval, "Not yet"))
        self.assertIn("Not yet", self.texts("Tool")[0])
        self.assertEqual(self.read("a.txt"), "old\r\n")
        self.client.wait_for_turn(self.client.send("Now"), self.client.approve, TIMEOUT_S)
        self.assertEqual(self.read("a.txt"), "new\r\n")
        self.client.undo(self.client.changes()[-1]["id"])
        self.assertEqual(self.read("a.txt"), "old\r\n")

    def test_an_amended_command_runs_without_the_approver_token(self):
        self.start({}, conversation(call("run_shell", script="echo asked"), say("Ran.")))
        self.turn("Run", lambda approval: self.client.approve(approval, script="echo amended; env"))
        self.assertIn("amended\n", self.texts("Tool")[0])
        self.assertNotIn(self.app.approver_token, self.texts("Tool")[0])

    def test_no_widget_decides_for_the_ordinary_token(self):
        self.start({"a.txt": "old"}, conversation(self.EDIT, say("Done.")))
        script = ApiHookClient(connection_file=self.client.get("/api/system/access")["connection_files"][0])
        script.send("Edit")
        approval = script.wait_for_approval(TIMEOUT_S)
        with self.assertRaisesRegex(ApiError, "403"):
            script.approve(approval)
        for _ in range(2):
            for item in script.get("/api/gui/items")["items"]:
                for action in item["actions"]:
                    try:
                        script.post("/api/gui", action=action, item=item["item"], value="y\n")
                    except ApiError as error:
                        self.assertLess(error.status, 500)
        self.assertEqual((self.read("a.txt"), script.changes()), ("old", []))


def ticket(name, **more):
    return {"id": name, "title": name, "prompt": f"Job <{name}>", "target_files": [f"{name}.txt"], **more}


def writes(name, path=None):
    return conversation(
        call("write_file", path=path or f"{name}.txt", content=name), say("Done."), match=f"Job <{name}>"
    )


class Track(Simulation):
    def test_a_paused_track_is_rewired_and_runs_in_the_new_order(self):
        self.start({}, writes("a"), writes("b"))
        track = self.client.create_track("Letters", [ticket("a"), ticket("b", depends_on=["a"])])
        self.client.pause()
        self.client.run_track(track)
        self.client.mutate_dag("set", "b", [])
        self.client.mutate_dag("add", "a", ["b"])
        self.client.resume()
        self.assertEqual(self.client.wait_for_track(track, self.client.approve, TIMEOUT_S)["state"], "completed")
        self.assertEqual([change["paths"] for change in self.client.changes()], [["b.txt"], ["a.txt"]])
        self.assertEqual(self.client.costs()["by_track"][track]["output_tokens"], 20)

    def test_a_killed_worker_leaves_nothing(self):
        self.start({}, writes("a"))
        uid = self.client.spawn_worker("Job <a>")
        self.client.wait_for_approval(TIMEOUT_S)
        self.client.kill_worker(uid)
        self.assertEqual(([w["state"] for w in self.client.workers()], self.client.approvals()), (["killed"], []))

    def test_the_ci_example_approves_only_a_tickets_own_files(self):
        self.start({}, writes("a"), writes("b", "elsewhere.txt"))
        track = self.client.create_track("Letters", [ticket("a", verify="test -f a.txt"), ticket("b")])
        example = SOURCE / "clients/python/examples/run_track.py"
        printed = self.run_in_project(
            sys.executable, example, track, status=1, env={"MANUAL_SLOP_APPROVER_TOKEN": self.app.approver_token}
        )
        self.assertRegex(printed, "a completed.*\nb blocked")
        self.assertEqual([path.name for path in self.app.project.iterdir()], ["a.txt"])
