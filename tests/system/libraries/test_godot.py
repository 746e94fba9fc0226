"""The Godot addon's own JSON, and the engine's quirks."""

import json
import math
import random
import struct

import pytest
from google.protobuf.json_format import MessageToDict
from harness import point, skulk

from .drivers import only
from .ticks import LEVEL, NOISE, SHUT, assert_same, tick, unbroken


def awkward_numbers(count):
    dice = random.Random(1)
    doubles = [dice.uniform(-1, 1) * 10 ** dice.uniform(-25, 12) for _ in range(count)]
    singles = [struct.unpack("f", struct.pack("f", each))[0] for each in doubles]
    powers = [10.0**power for power in range(-25, 13)]
    beside = [math.nextafter(power, side) for power in powers for side in (0, 1e12)]
    return [*doubles, *singles, *powers, *beside, *(round(each, 3) for each in doubles), 0.1 + 0.2]


def test_godot_writes_numbers_exactly(borrow):
    numbers = [*awkward_numbers(2000), 1e-250, 1e150, 2**53 - 1]
    godot = borrow("godot")
    assert godot.ask(write=numbers)["written"] == numbers
    others = [math.nan, -math.inf, 2**63 - 1]
    assert godot.ask(write=others)["written"] == ["NaN", "-Infinity", str(2**63 - 1)]


@only("godot")
def test_godot_learns_an_error_though_it_loses_what_comes_with_a_close(daemon, open_match):
    """As Godot 4 does."""
    match = open_match(daemon, lossy=True)
    answers = match.play(tick(1, [SHUT]))
    match.send(tick(2, [{"key": "hatch"}], [NOISE]))
    match.error("INVALID_ARGUMENT", "events[0]")
    answers += match.play(tick(3))
    skulk("level", "delete", daemon.submit().level.id, "--server", daemon.address)
    answers += match.play(tick(4), tick(5))
    ticks = [tick(1, [SHUT]), tick(3, [], [NOISE]), tick(4), tick(5)]
    assert_same(answers, unbroken(daemon, ticks))


@only("godot")
@pytest.mark.parametrize("is_whole", [False, True])
def test_godot_takes_a_level_as_text_and_keeps_it_exact(daemon, open_match, tmp_path, is_whole):
    points = [point(1 + i / 7001, 1 + 1 / (3 + i)) for i in range(5000)]
    routes = {name: {"points": points} for name in ("definition", '}"\\')}
    level = {**LEVEL, "routes": routes}
    text = json.dumps({"id": "}", "definition": level, "z": {}} if is_whole else level, indent=1)
    match = open_match(daemon, definition=text)
    match.play(tick(1))
    assert MessageToDict(match.recording(tmp_path).definition) == level
    refusal = match.ask(open={"address": daemon.url, "definition": text[:-1]})["thrown"]
    assert refusal == "level: the text is not a JSON object"


@only("godot")
def test_freeing_the_node_cancels_its_futures(daemon, open_match):
    match = open_match(daemon)
    with daemon.frozen():
        match.warm({"observers": [{"pace": 2}], "npcs": [{"speed": 4}]})
        assert match.warmed() is None
        match.ask(open={"address": daemon.url, "definition": LEVEL})  # It frees the old node.
        assert match.warmed()["error"]["code"] == "CANCELLED"
