"""The real app on a throwaway project and home folder, for simulations."""

import json
import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .client import ApiHookClient
from .connection import NotRunning, StrPath

_START_TIMEOUT_S = 60


@dataclass(frozen=True)
class ScratchApp:
    #: Holds the approver token.
    client: ApiHookClient
    project: Path
    #: For other programs that are to find this app. It lacks the approver token.
    env: dict[str, str]
    approver_token: str


@contextmanager
def scratch_app(
    files: Mapping[str, str],
    recording: Mapping[str, object],
    command: Sequence[StrPath] = ("manual-slop",),
) -> Iterator[ScratchApp]:
    """Runs `command` on a project of these files, with a model that plays `recording`, and removes it all afterwards.

    The window is offscreen unless QT_QPA_PLATFORM says otherwise. The app gets none of the user's settings or keys.
    """
    with tempfile.TemporaryDirectory(prefix="manual-slop-") as folder:
        root = Path(folder).resolve()
        project, connection_file, token = root / "project", root / "run/connection.json", secrets.token_hex()
        env = _lay_out(root, files, recording)
        arguments = [*command, "--project", project, "--port", "0", "--connection-file", connection_file]
        process = subprocess.Popen(
            arguments,
            env=env | {"MANUAL_SLOP_APPROVER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        try:
            deadline = time.monotonic() + _START_TIMEOUT_S
            while not connection_file.exists():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise NotRunning(f"{command[0]} did not start (exit status {process.returncode}).")
                time.sleep(0.01)
            yield ScratchApp(ApiHookClient(connection_file=connection_file, approver_token=token), project, env, token)
            process.terminate()
            if process.wait(_START_TIMEOUT_S) != 0 and os.name == "posix":
                raise NotRunning(f"{command[0]} ended with exit status {process.returncode}.")
        finally:
            process.kill()
            process.wait()


def _lay_out(root: Path, files: Mapping[str, str], recording: Mapping[str, object]) -> dict[str, str]:
    """Writes the project and the configuration, and returns the environment that leads to them."""
    config = (
        'model = "scripted/recording"\n[providers.scripted]\nplugin = "replay"\n'
        f"recording = {json.dumps(str(root / 'recording.json'))}\n"
    )
    texts = {f"project/{name}": text for name, text in files.items()}
    texts |= {"recording.json": json.dumps(recording), "home/.config/manual-slop/config.toml": config}
    for name in ("project", "run"):
        (root / name).mkdir(mode=0o700)
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    inherited = ("PATH", "LD_LIBRARY_PATH", "DISPLAY", "XAUTHORITY", "QT_QPA_PLATFORM")
    env = {"HOME": str(root / "home"), "XDG_RUNTIME_DIR": str(root / "run"), "LANG": "C.UTF-8"}
    return env | {"QT_QPA_PLATFORM": "offscreen"} | {name: os.environ[name] for name in inherited if name in os.environ}
