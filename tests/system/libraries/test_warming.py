"""Warming, as a loading screen sees it."""

import pytest
from harness import line, wait_for
from skulk.v1.level_pb2 import DeleteLevelRequest

from .ticks import LEVEL, tick


def test_warming_outlasts_an_absent_server_and_says_when_it_is_done(daemon, open_match):
    daemon.stop()
    match = open_match(daemon)
    match.warm({"observers": [{"pace": 2}], "npcs": [{"speed": 4, "radius": 0.25}]})
    match.error("UNAVAILABLE")
    assert match.warmed() is None
    daemon.start()
    outcome = wait_for(match.warmed)
    assert (outcome["answer"]["tables"], outcome["error"]) == (1, None)
    assert len(daemon.events("table_built")) == 1


def test_warming_submits_a_level_that_has_gone(daemon, open_match):
    match = open_match(daemon)
    match.play(tick(1))
    daemon.levels.DeleteLevel(DeleteLevelRequest(id=daemon.submit().level.id))
    match.warm({})
    assert wait_for(match.warmed)["error"] is None
    assert not daemon.submit().created


CROSSED = {**LEVEL, "barriers": [{"line": line((1, 1), (9, 9), (9, 1), (1, 9), (5, 1))}]}


@pytest.mark.parametrize(
    ("options", "sample", "code", "text"),
    [
        ({}, {"npcs": [{"speed": -1}]}, "INVALID_ARGUMENT", "speed"),
        ({}, {"analysisIds": ["0"] * 65}, "RESOURCE_EXHAUSTED", "the limits are"),
        ({"definition": CROSSED}, {}, "RESOURCE_EXHAUSTED", "cross"),
        ({"levelId": "0" * 64}, {}, "NOT_FOUND", "level_id: "),
    ],
    ids=["value", "limit", "level's limit", "level"],
)
def test_a_refused_warming_says_why(serve, open_match, options, sample, code, text):
    match = open_match(serve("--max-crossings", "1"), **options)
    match.warm(sample)
    outcome = wait_for(match.warmed)
    assert (outcome["answer"], outcome["error"]["code"]) == (None, code)
    assert text in outcome["error"]["message"]
    match.error(code, text)
