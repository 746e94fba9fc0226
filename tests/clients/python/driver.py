"""Drives skulk.Match for tests/system/test_clients.py."""

import json
import sys

import skulk
from google.protobuf.json_format import MessageToDict


def open_match(options):
    root = options.get("rootCertificate")
    return skulk.Match(
        options["address"],
        options.get("levelId") or options["definition"],
        token=options.get("token"),
        tls=root and skulk.Tls(root_certificate=root),
        kept_ticks=options.get("keptTicks", 300),
        silence_seconds=options.get("silenceSeconds", 10),
    )


def poll(match, time):
    latest = match.latest(time)
    return {
        "answer": latest.answer and MessageToDict(latest.answer),
        "expired": latest.expired,
        "error": latest.error and {"code": latest.error.code, "message": latest.error.message},
        "connected": latest.connected,
    }


def where(match, question):
    position = match.position(question["id"], question["time"])
    return {"position": position and {"x": position[0], "y": position[1]}}


COMMANDS = {
    "send": skulk.Match.send,
    "warm": skulk.Match.warm,
    "save": skulk.Match.save,
    "poll": poll,
    "where": where,
}

with open_match(json.loads(input())["open"]) as match:
    print("{}", flush=True)
    for line in sys.stdin:
        ((command, argument),) = json.loads(line).items()
        print(json.dumps(COMMANDS[command](match, argument) or {}), flush=True)
