"""Usage: soak.py WAVES [SEED]. Waves of 16 workers and a turn, under API load, against a model that often fails."""

import random
import sys
import tempfile
from pathlib import Path

import model
from rig import Rig

WORKERS = 16
READS = ("/api/gui/state", "/api/metrics/financial", "/api/system/telemetry", "/api/context/state", "/api/events")


class FlakyHandler(model.Handler):
    chance = random.Random()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        luck = self.chance.random()
        if luck < 0.1:
            status = "400 Bad" if luck < 0.02 else "503 Busy"
            return self.wfile.write(f"HTTP/1.1 {status}\r\nretry-after-ms: 1\r\nContent-Length: 0\r\n\r\n".encode())
        step = body.count(b'"function_call_output"')
        pieces = model.responses_stream(("read_file", {"path": f"{step}.txt"}) if step < 3 else None, step, 50)
        self.respond("text/event-stream", pieces[:-1] if luck > 0.99 else pieces)


def footprint(app):
    """Megabytes and descriptors, less the connections that are kept for reuse, of which there is one a request."""
    descriptors = [str(path.readlink()) for path in Path(f"/proc/{app.process.pid}/fd").iterdir() if path.exists()]
    sockets = sum(name.startswith("socket") for name in descriptors)
    assert sockets <= 2 * WORKERS + 8, f"{sockets} sockets are open"
    return app.call("/api/system/telemetry")["rss_bytes"] / 2**20, len(descriptors) - sockets


def main(waves, seed=0):
    FlakyHandler.chance.seed(seed)
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch), rounds=1)
        rig.model.RequestHandlerClass = FlakyHandler
        files = {f"{n}.txt": "line\n" * 200 for n in range(3)} | {
            "manual_slop.toml": f"[mma]\nmax_workers = {WORKERS}\n"
        }
        samples = []
        with rig.app(rig.folder("project", files)) as app:
            for _ in range(waves):
                for _ in range(WORKERS):
                    app.call("/api/mma/workers/spawn", {"prompt": "go"})
                app.call("/api/discussions", {})
                turn = "/api/turns/" + app.call("/api/discussion/send", {"text": "go"})["turn"]
                while any(
                    job["state"] == "running" for job in (app.call(turn), *app.call("/api/mma/workers")["workers"])
                ):
                    for path in READS:
                        app.call(path)
                samples.append(footprint(app))
        assert app.process.returncode == 0
    (middle_mib, middle_files), (last_mib, last_files) = samples[waves // 2], samples[-1]
    print(
        f"{waves * WORKERS} workers, second half: {middle_mib:.0f} to {last_mib:.0f} MiB, "
        f"{middle_files} to {last_files} files"
    )
    # A thread of the pool holds one descriptor, and the bounded logs take a few thousand workers to fill.
    assert last_files <= middle_files + 10
    assert waves < 200 or last_mib < middle_mib * 1.15


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
