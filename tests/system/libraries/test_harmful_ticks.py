"""Ticks under which connections break or fall silent."""

from harness import wait_for

from .drivers import NEVER
from .relay import Relay
from .ticks import NOISE, SHUT, assert_same, bulky, tick, unbroken


def test_a_tick_that_ended_one_connection_is_sent_again(daemon, open_match, port_of):
    ticks = [tick(1), bulky(2, events=[SHUT], evidence=[NOISE]), tick(3)]
    with Relay(port_of(daemon), most_bytes=15_000, most_cuts=1) as relay:
        answers = open_match(daemon, address=relay.address).play(*ticks)
    assert relay.cuts == 1
    assert_same(answers, unbroken(daemon, ticks))


def test_a_tick_that_ended_two_connections_is_dropped_whole(daemon, open_match, port_of):
    with Relay(port_of(daemon), most_bytes=15_000, most_cuts=3) as relay:
        match = open_match(daemon, address=relay.address)
        answers = match.play(tick(1))
        match.send(bulky(2, events=[SHUT], evidence=[NOISE]))
        wait_for(lambda: relay.cuts >= 2)
        match.error(text="two connections")
        answers += match.play(tick(3), tick(4))
    assert relay.cuts == 2
    assert_same(answers, unbroken(daemon, [tick(1), tick(3), tick(4)]))


def test_a_newer_tick_takes_on_the_blame_with_the_evidence(daemon, open_match, port_of):
    """Or else a game that sends every frame would send harmful evidence for ever."""
    harmful = {**NOISE, "hearers": {"ids": [f"{i:0250}" for i in range(80)]}}
    with Relay(port_of(daemon), most_bytes=15_000, most_cuts=3) as relay:
        match = open_match(daemon, address=relay.address, silenceSeconds=NEVER)
        match.play(tick(1))
        with daemon.frozen():
            match.send(tick(2, evidence=[harmful]))
            wait_for(lambda: relay.cuts >= 1)
            match.send(tick(3))
        match.error(text="tick 3 ended two connections, and is dropped")
        match.play(tick(4))
    assert relay.cuts == 2


def test_a_tick_whose_answer_is_slow_keeps_its_events(daemon, open_match, port_of):
    """As a first tick's may be, while the server makes its tables."""
    ticks = [bulky(1, events=[SHUT], evidence=[NOISE]), tick(2)]
    expected = unbroken(daemon, ticks)
    with Relay(port_of(daemon), most_bytes=15_000, most_cuts=2, is_silent=True) as relay:
        answers = open_match(daemon, address=relay.address, silenceSeconds=0.5).play(*ticks)
    assert relay.cuts == 2
    assert_same(answers, expected)


def test_a_tick_that_is_never_answered_is_dropped_whole(daemon, open_match, port_of):
    expected = unbroken(daemon, [tick(1), tick(3), tick(4)])
    with Relay(port_of(daemon), most_bytes=15_000, most_cuts=4, is_silent=True) as relay:
        match = open_match(daemon, address=relay.address, silenceSeconds=0.25)
        answers = match.play(tick(1))
        match.send(bulky(2, events=[SHUT], evidence=[NOISE]))
        # Each wait was twice the one before.
        verdict = "unanswered three times, and is dropped: the server was silent for 1 s"
        match.error("UNAVAILABLE", verdict)
        answers += match.play(tick(3), tick(4))
    assert relay.cuts <= 3
    assert_same(answers, expected)
