"""An ACP agent that writes one file unasked, asks before a second, and reports what it could reach."""

import json
import os
import sys
from pathlib import Path


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def say(text):
    update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
    send(method="session/update", params={"sessionId": "s", "update": update})


def work():
    say("Working.")
    Path("unasked.txt").write_text("one\n")
    diff = {"type": "diff", "path": os.path.abspath("asked.txt"), "oldText": None, "newText": "two\n"}
    call = {"toolCallId": "1", "title": "Write", "kind": "edit", "content": [diff]}
    options = [{"optionId": kind, "kind": kind} for kind in ("allow_always", "allow_once", "reject_once")]
    send(id="ask", method="session/request_permission", params={"toolCall": call, "options": options})
    choice = json.loads(input())["result"]["outcome"].get("optionId")
    if choice == "allow_once":
        Path("asked.txt").write_text("two\n")
        done = {"sessionUpdate": "tool_call_update", "toolCallId": "1", "status": "completed"}
        send(method="session/update", params={"update": done})
    say(f"{choice}; sees {[name for name in ('a.txt', '.env', sys.argv[1]) if os.path.exists(name)]}")
    return {"stopReason": "end_turn", "usage": {"inputTokens": 30, "cachedReadTokens": 10, "outputTokens": 5}}


ANSWERS = {
    "initialize": lambda: {"protocolVersion": 1},
    "session/new": lambda: {"sessionId": "s"},
    "session/prompt": work,
}
while True:
    request = json.loads(input())
    send(id=request["id"], result=ANSWERS[request["method"]]())
