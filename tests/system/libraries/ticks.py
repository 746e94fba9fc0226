"""The ticks that the libraries are given, and how the server itself answers them."""

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from harness import ROOM, point
from skulk.v1 import match_pb2 as api
from skulk.v1.level_pb2 import LevelDefinition

LEVEL = MessageToDict(LevelDefinition(**ROOM))
# The numbers here are sums of halves, which every JSON library keeps exactly.
STEP = 0.125
SHUT = {"time": 0, "key": "door", "on": True}
NOISE = {"position": point(1, 9), "radius": 0.5}
AWKWARD_TEXT = "a\"\\/\n\t\x01\x0b\x7f'é\u2028😀"


def npc(name, x, y, **fields):
    usual = {"speed": 4, "radius": 0.25, "strategy": "STRATEGY_MAX_SHADOW"}
    return {"id": name, "position": point(x, y), **usual, **fields}


def tick(number, events=(), evidence=(), **fields):
    """Its answer shows what is remembered: awareness, the door, and what the seeker heard."""
    seeker = {"speed": 2, "radius": 0.25, "knowsMap": True}
    return {
        "time": number * STEP,
        "stepSeconds": STEP,
        "observers": [
            {"id": "guard", "position": point(1 + number % 8 * STEP, 8)},
            {"id": "dog", "position": point(9, 1), "cone": {"range": 1}, "seeker": seeker},
        ],
        "npcs": [npc("thief", 7, 8)],
        "targets": [{"id": "player", "position": point(2, 2), "radius": 0.25}],
        "perception": {"gain": STEP},
        "events": list(events),
        "search": {"evidence": list(evidence)},
        **fields,
    }


def eventful_ticks():
    return [tick(1, events=[SHUT]), tick(2, evidence=[NOISE]), *map(tick, range(3, 7))]


def bulky(number, **fields):
    """Over 20 KB, however it is encoded."""
    return tick(number, npcs=[npc(f"{i:0250}", 7, 5) for i in range(80)], **fields)


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, f"{path}/{key}").items()}


def assert_same(answers, expected):
    """But for the ticks' numbers, and digits that an engine's JSON may round."""

    def contents(replies):
        found = leaves([MessageToDict(reply) for reply in replies])
        return {k: v for k, v in found.items() if not k.endswith(("/tick", "/token"))}

    assert contents(answers) == pytest.approx(contents(expected), abs=1e-6)


def play_directly(daemon, requests):
    token, replies = requests[0].token, []
    for request in requests:
        request.token = token
        replies.append(daemon.matches.Tick(request))
        token = replies[-1].token
    return replies


def unbroken(daemon, ticks):
    level_id = daemon.submit().level.id
    return play_directly(daemon, [ParseDict(t, api.TickRequest(level_id=level_id)) for t in ticks])
