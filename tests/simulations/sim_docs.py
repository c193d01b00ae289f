import re
import sys

from simulation import SOURCE, Simulation, call, conversation, say

CART = "class Cart:\n    def total(self):\n        return 0\n"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (SOURCE / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


class Docs(Simulation):
    def test_the_api_guide(self):
        rename = call("edit_file", path="cart.py", old_text="total", new_text="subtotal")
        self.start({"cart.py": CART}, conversation(say("It sums."), rename, say("Renamed.")))
        env = {
            "CONNECTION": self.client.get("/api/system/access")["connection_files"][0],
            "MANUAL_SLOP_APPROVER_TOKEN": self.app.approver_token,
        }
        (curl,), (client, websocket) = examples("api.md", "sh"), examples("api.md", "python")
        self.assertRegex(self.run_in_project("sh", "-ec", curl, env=env), "It sums.\n$")
        self.assertEqual(self.run_in_project(sys.executable, "-c", client, env=env), "done Renamed.\n")
        self.assertIn("def subtotal", self.read("cart.py"))
        self.assertRegex(
            self.run_in_project(sys.executable, "-c", websocket, env=env), "(?s)^subscribed.*turn.ended\n$"
        )

    def test_the_outside_agents_guide(self):
        self.start({"cart.py": CART})
        printed = self.run_in_project("sh", "-ec", "".join(examples("outside-agents.md", "sh")))
        self.assertIn("def total(self)", printed)
        self.assertIn("bridge claude", self.read(".claude/settings.local.json"))
