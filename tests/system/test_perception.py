"""What observers notice, through real ticks."""

import math

import pytest
from harness import EXAMPLES, point, refused, skulk, skulk_json
from models import Graph, cues, evaluate
from skulk.v1 import match_pb2 as match

GUARD = {"id": "guard", "position": point(1, 1)}
THIEF = {"id": "thief", "position": point(9, 1), "radius": 0.3}
PAIR = {"observer_id": "guard", "target_id": "thief"}


def request(level_id, **fields):
    usual = {"level_id": level_id, "observers": [GUARD], "targets": [THIEF]}
    return match.TickRequest(**usual | fields)


def test_awareness_travels_in_the_token_as_on_a_stream(daemon):
    level_id = daemon.submit().level.id
    hidden = {"id": "lurker", "position": point(9, 9)}
    settings = {"max_distance": 20, "gain": 0.5}
    ticks = [
        request(level_id, time=i / 4, targets=[THIEF, hidden], perception=settings)
        for i in range(5)
    ]
    token, unary = b"", []
    for tick in ticks:
        resumed = match.TickRequest(token=token)
        resumed.MergeFrom(tick)
        reply = daemon.matches.Tick(resumed)
        token = reply.token
        unary.append(reply.notices)
    seen, unseen = unary[-1]
    assert (seen.observer_id, seen.target_id, seen.distance, seen.sight) == (
        "guard",
        "thief",
        0.4,
        1,
    )
    assert seen.awareness == pytest.approx(0.5 * seen.rate)
    assert (unseen.bearing, unseen.sight, unseen.awareness) == (pytest.approx(45), 0, 0)
    # A stream may skip ticks, which changes nothing but the rounding.
    streamed = list(daemon.matches.StreamTicks(iter(ticks)))[-1].notices
    assert streamed[0].awareness == pytest.approx(seen.awareness, abs=1e-6)
    assert daemon.metrics()["skulk_perceived_pairs_total"] >= 12


def test_the_most_pairs_fit_in_a_token_and_a_reply(shared_daemon):
    level_id = shared_daemon.submit().level.id
    guards = [GUARD | {"id": f"{i:g>256}"} for i in range(16)]
    thieves = [THIEF | {"id": f"{i:t>256}"} for i in range(256)]
    crowd = {"observers": guards, "targets": thieves}
    first = shared_daemon.matches.Tick(request(level_id, **crowd))
    second = shared_daemon.matches.Tick(request(level_id, time=1, token=first.token, **crowd))
    assert [notice.awareness for notice in second.notices] == [1] * 4096
    assert 4096 * 8 < len(second.token) <= 64_000
    npcs = [{"id": str(i)} for i in range(512)]
    with refused("RESOURCE_EXHAUSTED", "perception.pairs: there are 4096"):
        shared_daemon.matches.Tick(request(level_id, npcs=npcs, **crowd))


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"targets": [{"id": "thief"}]}, "targets[0].position: give one"),
        ({"targets": [THIEF, THIEF]}, "targets[1].id: an earlier target"),
        ({"targets": [THIEF | {"radius": -1}]}, "targets[0].radius"),
        ({"perception": {"least_rate": 2}}, "perception.least_rate"),
        ({"perception": {"pairs": [PAIR | {"target_id": "x"}]}}, "pairs[0].target_id"),
        ({"visibilities": [{"pair": PAIR, "visibility": math.nan}]}, "visibilities[0].visibility"),
        ({"visibilities": [{"visibility": 1}]}, "visibilities[0].pair.observer_id"),
        ({"region_visibility": {"cellar": 0.5}}, 'region_visibility["cellar"]'),
    ],
)
def test_bad_input_names_its_field(shared_daemon, fields, text):
    with refused("INVALID_ARGUMENT", text):
        shared_daemon.matches.Tick(request(shared_daemon.submit().level.id, **fields))


def test_the_command_prints_what_is_noticed():
    text = skulk("tick", EXAMPLES / "warehouse.json", EXAMPLES / "warehouse-notice.json").stdout
    rows = [row.split() for row in text.splitlines()]
    assert [(row[1], row[4]) for row in rows[1:]] == [("thief", "100%"), ("lookout", "0%")]


def test_perceive_takes_a_scene_from_flags_and_a_model_from_a_file(tmp_path):
    scene = ["perceive", EXAMPLES / "warehouse.json", "--target=31,3", "--max-distance=19"]
    observers = ["--observer=21.5,3@0", "--observer=21.5,3", "--heading=180"]
    ahead, behind = skulk_json(*scene, *observers, "--seconds=0.2")["notices"]
    assert (ahead["distance"], ahead["bearing"], behind["bearing"]) == (0.5, 0, 180)
    assert (ahead["awareness"], behind["awareness"]) == (pytest.approx(ahead["rate"]), 0)
    file = tmp_path / "model.onnx"
    file.write_bytes(Graph().chain().bytes())
    notices = skulk_json(*scene, *observers, "--model", file)["notices"]
    expected = evaluate(file.read_bytes(), [cues(0.5, 0, 1), cues(0.5, 180, 1)])
    assert [notice["rate"] for notice in notices] == pytest.approx(expected, abs=1e-6)
    assert "which way it faces" in skulk(*scene, "--observer=21.5,3", status=2).stderr
