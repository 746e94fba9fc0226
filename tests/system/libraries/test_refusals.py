"""Ticks and levels that the server would refuse again."""

import signal

import pytest
from harness import point

from .ticks import NOISE, SHUT, assert_same, tick, unbroken


@pytest.mark.parametrize(
    ("fault", "code", "text", "carried"),
    [
        ({"nudge": -1}, "INVALID_ARGUMENT", "nudge", ([SHUT], [NOISE])),
        ({"temporaryBarriers": [{}] * 33}, "RESOURCE_EXHAUSTED", "is 32", ([SHUT], [NOISE])),
        ({"perception": {"modelId": "0" * 64}}, "NOT_FOUND", "model_id", ([SHUT], [NOISE])),
        ({"events": [{"key": "hatch"}]}, "INVALID_ARGUMENT", "events[0]", ([], [NOISE])),
        ({"search": {"evidence": [{}]}}, "INVALID_ARGUMENT", "evidence[0]", ([SHUT], [])),
    ],
    ids=["value", "limit", "model", "event", "evidence"],
)
def test_a_refused_tick_is_dropped_and_the_match_goes_on(
    daemon, open_match, fault, code, text, carried
):
    match = open_match(daemon)
    answers = match.play(tick(1))
    match.send({**tick(2, [SHUT], [NOISE]), **fault})
    match.error(code, text)
    assert match.latest().answer == answers[0]
    answers += match.play(tick(3), tick(4))
    assert match.latest().error is None
    assert len(daemon.events("tick_failed")) == 1
    assert_same(answers, unbroken(daemon, [tick(1), tick(3, *carried), tick(4)]))


def test_a_level_known_only_by_its_id_must_be_on_the_server(serve, open_match, tmp_path):
    daemon = serve(store=":memory:")
    level_id = daemon.submit().level.id
    daemon.restart(signal.SIGTERM)
    match = open_match(daemon, levelId=level_id)
    match.send(tick(1, [SHUT], [NOISE]))
    match.error("NOT_FOUND", "level_id: ")
    match.assert_gives_up(lambda: len(daemon.events("tick_failed")))
    daemon.submit()
    assert_same(match.play(tick(2)), unbroken(daemon, [tick(2, [SHUT], [NOISE])]))
    recording = match.recording(tmp_path)
    assert (recording.level_id, recording.HasField("definition")) == (level_id, False)


def test_a_bad_level_is_reported(daemon, open_match):
    match = open_match(daemon, definition={"floors": [{"outline": {"points": [point(1, 1)]}}]})
    match.send(tick(1))
    match.error("INVALID_ARGUMENT", "definition.floors")
    assert match.latest().answer is None
