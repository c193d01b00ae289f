"""Usage: kills.py COUNT [SEED]. Kills the host at random moments of turns, applies, undos and tracks."""

import collections
import contextlib
import http.client
import json
import random
import sys
import tempfile
import threading
from pathlib import Path

from rig import Rig

FILES = ("a.txt", "b.txt", "deep/c.txt")
KILLS_A_PROJECT = 25


class Session:
    """One life of the host. It notes what the host acknowledged and what was approved, until the host dies."""

    def __init__(self, rig, project, generation):
        self.project, self.generation = project, generation
        self.before = (project / FILES[0]).read_text()
        self.acknowledged, self.approved, self.phase = False, set(), "start"
        writes = [{"name": "write_file", "arguments": {"path": path, "content": generation}} for path in FILES]
        script = {"name": "run_shell", "arguments": {"script": f"echo {generation} >> ran.log"}}
        recording = {"conversations": [{"replies": [{"calls": writes}, {"calls": [script]}, {"text": "Done."}]}]}
        (rig.root / "recording.json").write_text(json.dumps(recording))

    def settle(self, app, path):
        while app.call(path)["state"] in ("todo", "running"):
            for asked in app.call("/api/approvals")["approvals"]:
                kind = "command" if "script" in asked else "files"
                self.approved.add(kind)
                self.phase = kind
                app.call(f"/api/approvals/{asked['id']}", {"decision": "approve", "digest": asked["digest"]})

    def work(self, app, as_track):
        if as_track:
            self.phase = "track"
            tickets = [{"id": "t", "title": "Write", "prompt": self.generation}]
            track = "/api/mma/tracks/" + app.call("/api/mma/tracks", {"title": "Stress", "tickets": tickets})["id"]
            app.call(track + "/run", {})
            self.settle(app, track)
        else:
            app.call("/api/discussions", {})
            self.phase = "turn"
            turn = app.call("/api/discussion/send", {"text": self.generation})["turn"]
            self.acknowledged = True
            self.settle(app, f"/api/turns/{turn}")
        edit = [change for change in app.call("/api/changes")["changes"] if FILES[0] in change["paths"]][-1]
        self.phase = "undo"
        while True:
            for action in ("undo", "redo"):
                app.call(f"/api/changes/{edit['id']}/{action}", {})

    def check(self, app):
        entries = app.call("/api/discussion")["entries"]
        assert not self.acknowledged or entries[0]["text"] == self.generation, "an acknowledged message is lost"
        app.call("/api/changes")
        assert not app.call("/api/approvals")["approvals"], "a request outlived its requester"
        texts = {(self.project / path).read_text() for path in FILES}
        allowed = {self.before} | ({self.generation} if "files" in self.approved else set())
        assert len(texts) == 1 and texts <= allowed, f"half applied or unapproved: {texts}"
        runs = (self.project / "ran.log").read_text().split().count(self.generation)
        assert runs <= ("command" in self.approved), "a command ran unapproved, or twice"
        left = {str(path.relative_to(self.project)) for path in self.project.rglob("*") if path.is_file()}
        assert left == {*FILES, "ran.log"}, f"stray files: {left}"


def main(count, first_seed=0):
    phases = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch), rounds=1)
        config = f'model = "r/r"\n[providers.r]\nplugin = "replay"\nrecording = "{rig.root}/recording.json"\n'
        rig.folder("home", {".config/manual-slop/config.toml": config})
        # Follows the machine's speed, so that the kills spread over every phase.
        span = 0.05
        for seed in range(first_seed, first_seed + count):
            if (seed - first_seed) % KILLS_A_PROJECT == 0:
                project = rig.folder(f"project{seed}", dict.fromkeys((*FILES, "ran.log"), "start\n"))
            chance = random.Random(seed)
            session = Session(rig, project, f"generation-{seed}")
            with rig.app(project) as app:
                killer = threading.Timer(chance.uniform(0, span), app.process.kill)
                killer.start()
                with contextlib.suppress(ConnectionError, http.client.HTTPException):
                    session.work(app, as_track=chance.random() < 0.3)
                killer.join()
                assert app.process.wait() == -9, f"seed {seed}: the host died by itself"
            span *= 0.85 if session.phase == "undo" else 1.06
            phases[session.phase] += 1
            with rig.app(project) as app:
                try:
                    session.check(app)
                except AssertionError as failure:
                    sys.exit(f"seed {seed}, killed during {session.phase}: {failure}")
    print(f"{count} kills, all recovered: {dict(phases)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
