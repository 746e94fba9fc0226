"""A match on a server that works."""

import itertools

import pytest
from harness import ROOM, point
from skulk.v1.level_pb2 import LevelDefinition

from .drivers import NEVER
from .ticks import (
    NOISE,
    STEP,
    assert_same,
    eventful_ticks,
    npc,
    play_directly,
    tick,
    unbroken,
)


def test_these_ticks_would_show_a_lost_token_event_or_piece_of_evidence(shared_daemon):
    ticks = eventful_ticks()
    whole = unbroken(shared_daemon, ticks)
    for lossy in (ticks[-1:], [tick(1), *ticks[1:]], [ticks[0], tick(2), *ticks[2:]]):
        with pytest.raises(AssertionError):
            assert_same(unbroken(shared_daemon, lossy)[-1:], whole[-1:])


def test_a_match_is_played_and_its_token_hidden(daemon, open_match):
    match = open_match(daemon)
    assert match.latest().answer is None
    assert match.position("thief", 0) is None
    answers = match.play(*eventful_ticks())
    assert_same(answers, unbroken(daemon, eventful_ticks()))
    assert [answer.tick for answer in answers] == [1, 2, 3, 4, 5, 6]
    assert not any(answer.token for answer in answers)
    end = answers[-1].valid_until
    latest = match.latest(end - 0.01)
    assert (latest.expired, latest.error, latest.connected) == (False, None, True)
    latest = match.latest(end + 0.01)
    assert (latest.expired, latest.answer) == (True, answers[-1])
    assert match.send(tick(7)) == 7


def test_npcs_and_seekers_go_from_where_they_were_along_their_waypoints(daemon, open_match):
    match = open_match(daemon)
    npcs = [
        npc("walker", 8, 4, goal=point(8, 9)),
        npc("statue", 7, 5, strategy="STRATEGY_STAND_STILL"),
        npc("invalid", 7, 5, speed=-1),
    ]
    request = tick(8, evidence=[NOISE], npcs=npcs)
    request["observers"][0]["cone"] = {"range": 1}
    (answer,) = match.play(request)
    end = answer.valid_until
    for name, start, move in (
        ("walker", (8, 4), answer.moves[0]),
        ("dog", (9, 1), answer.seekers[0]),
    ):
        stops = [(1, *start), *((w.time, w.position.x, w.position.y) for w in move.waypoints)]
        assert stops[-1][0] > end
        for before, after in itertools.pairwise(stops):
            for share in (0, 0.25, 1):
                when, x, y = (a + share * (b - a) for a, b in zip(before, after, strict=True))
                expected = (x, y) if when <= end else match.position(name, end)
                assert match.position(name, when) == pytest.approx(expected, abs=1e-4)
        assert match.position(name, 0) == pytest.approx(start)
    assert match.position("statue", 1.25) == pytest.approx((7, 5))
    for name in ("invalid", "guard", "nobody"):
        assert match.position(name, 1) is None


def test_superseded_ticks_hand_on_their_events_and_evidence(daemon, open_match, tmp_path):
    match = open_match(daemon, silenceSeconds=NEVER)
    match.play(tick(0))
    events = [{"time": i * STEP, "key": "door", "on": i % 2 == 1} for i in range(1, 8)]
    noises = [{**NOISE, "radius": i} for i in range(1, 8)]
    ticks = [tick(i + 1, [events[i]], [noises[i]]) for i in range(7)]
    # The server would refuse evidence of a target who has since left.
    ticks[4]["targets"].append({"id": "leaver", "position": point(2, 3)})
    ticks[4]["search"]["evidence"].append({**NOISE, "targetId": "leaver"})
    with daemon.frozen():
        for request in ticks:
            match.send(request)
    match.answer_to(ticks[-1])
    sent = [each.request for each in match.recording(tmp_path).ticks[1:]]
    assert len(sent) <= 2
    assert (sent[-1].events[-1].time, sent[-1].events[-1].on) == (7 * STEP, True)
    evidence = [e for request in sent for e in request.search.evidence if not e.target_id]
    assert [e.radius for e in evidence] == list(range(1, 8))
    assert daemon.metrics()["skulk_ticks_skipped_total"] == 0


def test_a_recording_gives_the_same_answers_again(daemon, open_match, tmp_path):
    match = open_match(daemon, keptTicks=3, matchId="heist")
    answers = match.play(*eventful_ticks())
    recording = match.recording(tmp_path)
    assert (recording.version, recording.definition) == (1, LevelDefinition(**ROOM))
    assert recording.level_id == daemon.submit().level.id
    requests = [each.request for each in recording.ticks]
    responses = [each.response for each in recording.ticks]
    assert (
        [r.tick for r in requests] == [r.tick for r in responses] == [a.tick for a in answers[3:]]
    )
    assert {request.match_id for request in requests} == {"heist"}
    assert requests[0].token
    assert not any(response.token for response in responses)
    assert_same(responses, answers[3:])
    assert_same(play_directly(daemon, requests), answers[3:])
