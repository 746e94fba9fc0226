"""A match whose server stops, freezes or sheds it."""

import signal

import pytest
from harness import wait_for

from .drivers import NEVER
from .relay import Relay
from .ticks import LEVEL, NOISE, SHUT, STEP, assert_same, bulky, eventful_ticks, tick, unbroken


@pytest.mark.parametrize(
    ("how", "store"), [(signal.SIGTERM, None), (signal.SIGKILL, ":memory:")], ids=["stop", "kill"]
)
def test_a_match_outlives_its_server_and_even_the_store(serve, open_match, how, store):
    daemon, ticks = serve(store=store), eventful_ticks()
    match = open_match(daemon)
    answers = match.play(ticks[0])
    daemon.stop(how)
    match.send(ticks[1])
    match.error("UNAVAILABLE")
    assert match.wait(lambda latest: not latest.connected).answer == answers[0]
    daemon.start()
    answers += [match.answer_to(ticks[1]), *match.play(*ticks[2:])]
    assert match.latest().error is None
    assert_same(answers, unbroken(daemon, ticks))


def test_a_match_goes_on_the_same_when_its_streams_are_shed(serve, open_match):
    daemon = serve("--stream-seconds", "0.4")
    match, ticks = open_match(daemon), eventful_ticks()
    answers = match.play(*ticks)

    def count():
        return daemon.metrics()["skulk_tick_streams_shed_total"]

    while count() < 2:
        ticks.append(tick(len(ticks) + 1))
        answers += match.play(ticks[-1])
    before = count()
    wait_for(lambda: count() > before)
    assert "its age" not in str(match.wait(lambda latest: latest.connected).error)
    ticks.append(tick(len(ticks) + 1))
    assert_same(answers + match.play(ticks[-1]), unbroken(daemon, ticks))


def test_a_match_may_begin_before_its_server(daemon, open_match):
    daemon.stop()
    match = open_match(daemon)
    match.send(first := tick(1, [SHUT], [NOISE]))
    match.error("UNAVAILABLE")
    assert not match.latest().connected
    daemon.start()
    assert_same([match.answer_to(first)], unbroken(daemon, [first]))


def kill_after_a_freeze(daemon):
    """Asked to stop, it would wait ten seconds for the connections that gRPC gave up on."""
    daemon.stop(signal.SIGKILL)


def test_nothing_waits_for_a_frozen_server(daemon, open_match, tmp_path):
    running = open_match(daemon, in_own_process=True, silenceSeconds=NEVER)
    (answer,) = running.play(tick(0))
    with daemon.frozen():
        connecting = open_match(daemon, silenceSeconds=NEVER)
        for match, latest in (running, answer), (connecting, None):
            match.warm({"observers": [{"pace": 2}], "npcs": [{"speed": 4}]})
            for number in range(1, 20):
                match.send(bulky(number))
            assert match.latest().answer == latest
            assert len(match.recording(tmp_path).ticks) == (latest is not None)
            assert match.warmed() is None
            match.close()
            assert wait_for(match.warmed)["error"]["code"] == "CANCELLED"
        running.exit()
    kill_after_a_freeze(daemon)


def test_a_frozen_server_costs_no_tick_however_often_it_is_tried(daemon, open_match, port_of):
    ticks = eventful_ticks()
    # So that no tick waits for a table.
    expected = unbroken(daemon, ticks)
    with Relay(port_of(daemon)) as relay:
        match = open_match(daemon, address=relay.address, silenceSeconds=0.4)
        answers = match.play(ticks[0])
        with daemon.frozen():
            before = relay.connections
            match.send(ticks[1])
            match.wait(lambda latest: latest.error and not latest.connected)
            # By now it has met three silences.
            wait_for(lambda: relay.connections >= before + 3)
        assert_same([*answers, match.answer_to(ticks[1]), *match.play(*ticks[2:])], expected)
    kill_after_a_freeze(daemon)


def test_a_long_outage_keeps_the_newest_evidence_and_each_door_s_last_state(
    daemon, open_match, tmp_path
):
    doors = [{**LEVEL["barriers"][-1], "switchKey": key} for key in ("early", "late", "busy")]
    daemon.stop()
    match = open_match(daemon, definition={**LEVEL, "barriers": doors}, silenceSeconds=NEVER)
    # It is their times that order events, and then their places.
    early = [{"time": STEP, "key": "early", "on": on} for on in (False, True)]
    match.send(tick(1, [*early, {"time": 0, "key": "early"}]))
    # Together, they are past the limits on events and on evidence.
    for number in range(2, 72):
        events = [{"time": number * STEP, "key": "busy", "on": i % 2 == 1} for i in range(144)]
        noises = [{**NOISE, "radius": (4 * number + i) / 256} for i in range(4)]
        match.send(tick(number, events, noises))
    late = [{"time": (72 + i / 2) * STEP, "key": "late", "on": i == 0} for i in range(2)]
    match.send(last := tick(72, late))
    daemon.start()
    assert match.answer_to(last).tick == 72
    (sent,) = [each.request for each in match.recording(tmp_path).ticks]
    assert [e.radius * 256 for e in sent.search.evidence] == list(range(32, 288))
    assert [(e.key, e.time / STEP, e.on) for e in sent.events] == [
        ("early", 1, True),
        ("busy", 71, True),
        ("late", 72, True),
        ("late", 72.5, False),
    ]
