"""What the libraries that speak JSON over WebSocket do beyond the others."""

import time

import pytest
from google.protobuf.json_format import ParseDict
from harness import point
from skulk.v1 import match_pb2 as api
from skulk.v1.level_pb2 import DeleteLevelRequest

from .drivers import NEVER, THROUGH_THE_GATEWAY, only
from .ticks import AWKWARD_TEXT, LEVEL, assert_same, npc, tick


@only(*THROUGH_THE_GATEWAY)
def test_a_recording_is_exact_and_text_stays_text(daemon, open_match, tmp_path):
    npcs = [npc(f"{AWKWARD_TEXT}{i}", 7 + i / 7, 5 + 1 / 3, goal=point(9, 9)) for i in range(3)]
    request = tick(1, npcs=[*npcs, npc('"token":"x', 7, 5)], nudge=1e-7 / 3)
    match = open_match(daemon)
    (answer,) = match.play(request)
    assert [move.id for move in answer.moves] == [each["id"] for each in request["npcs"]]
    (recorded,) = match.recording(tmp_path).ticks
    given = ParseDict(request, api.TickRequest())
    assert (recorded.request.npcs, recorded.request.nudge) == (given.npcs, given.nudge)
    assert recorded.response.moves == daemon.matches.Tick(recorded.request).moves


@only(*THROUGH_THE_GATEWAY)
def test_a_large_level_tick_and_answer_pass(daemon, open_match):
    routes = {"long": {"points": [point(1 + i / 7000, 1 + i % 2) for i in range(5000)]}}
    npcs = [npc(f"{i:0250}", 7, 5) for i in range(512)]
    match = open_match(daemon, definition={**LEVEL, "routes": routes}, silenceSeconds=NEVER)
    (answer,) = match.play(tick(1, npcs=npcs))
    assert len(answer.moves) == 512


@only(*THROUGH_THE_GATEWAY)
def test_a_number_that_json_lacks_is_refused_by_its_field(daemon, open_match):
    match = open_match(daemon)
    match.send(tick(1, nudge="NaN"))
    match.error("INVALID_ARGUMENT", "nudge")


@only(*THROUGH_THE_GATEWAY)
def test_cover_is_found_even_if_the_level_has_gone(daemon, open_match):
    question = {"observers": [{"position": point(1, 5)}], "npc": npc("", 3, 8)}
    request = ParseDict(question, api.FindCoverRequest(level_id=daemon.submit().level.id))
    expected = daemon.matches.FindCover(request)
    assert expected.spots
    match = open_match(daemon)
    match.play(tick(1))
    daemon.levels.DeleteLevel(DeleteLevelRequest(id=request.level_id))
    found = match.ask(cover=question)
    assert_same([ParseDict(found["answer"], api.FindCoverResponse())], [expected])
    refusal = match.ask(cover={**question, "maxSeconds": -1})["error"]
    assert (refusal["code"], refusal["message"][:11]) == ("INVALID_ARGUMENT", "max_seconds")
    daemon.stop()
    assert match.ask(cover=question)["error"]["code"] == "UNAVAILABLE"


@only(*THROUGH_THE_GATEWAY)
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"address": ""}, "address"),
        ({"address": "grpc://127.0.0.1:1"}, "address"),
        ({"token": "a\r\nHost: b"}, "token"),
        ({"keptTicks": -1}, "kept"),
        ({"silenceSeconds": 0}, "silence"),
    ],
)
def test_a_bad_setting_is_named(driver, borrow, options, cause):
    usual = {"address": "127.0.0.1:1", "levelId": "0" * 64}
    assert borrow(driver).ask(open={**usual, **options})["thrown"].lower().startswith(cause)


@only(*THROUGH_THE_GATEWAY)
def test_the_port_of_grpc_is_reported_as_out_of_reach(daemon, open_match):
    open_match(daemon, address=daemon.address).error("UNAVAILABLE", "cannot reach 127.0.0.1")


def test_an_idle_match_answers_pings(serve, borrow):
    daemon = serve("--stall-seconds", "1")
    matches = [borrow(driver) for driver in THROUGH_THE_GATEWAY]
    for match in matches:
        assert match.ask(open={"address": daemon.url, "definition": LEVEL}) == {}
        match.play(tick(1))
    deadline = time.monotonic() + 3
    while time.monotonic() < deadline:
        assert all(match.latest().connected for match in matches)
        time.sleep(0.05)
