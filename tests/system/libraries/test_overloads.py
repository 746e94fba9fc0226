"""Only its wording tells an overload from a limit, so a reworded one fails here."""

import contextlib
import queue
import re
from pathlib import Path

import pytest
from harness import (
    PROGRAMS,
    skulkd,
    wait_for,
)
from test_stores import fill, small_disk
from web import dial

from .drivers import THROUGH_THE_GATEWAY, only
from .ticks import (
    NOISE,
    SHUT,
    assert_same,
    tick,
    unbroken,
)

FIRST = tick(1, [SHUT], [NOISE])


def count_refusals(daemon):
    return sum(n for name, n in daemon.metrics().items() if name.startswith("skulk_refusals_total"))


def assert_keeps_trying(match, daemon, text):
    match.error("RESOURCE_EXHAUSTED", text)
    before = count_refusals(daemon)
    wait_for(lambda: count_refusals(daemon) > before)


@contextlib.contextmanager
def holding(daemon, lane, method):
    """Takes a place in the lane, by a call that sends nothing."""
    gauge = f'skulk_calls_in_flight{{lane="{lane}"}}'
    before, requests = daemon.metrics()[gauge], queue.SimpleQueue()
    with daemon.dial() as channel:
        call = channel.stream_stream(f"/skulk.v1.{method}")(iter(requests.get, None))
        try:
            wait_for(lambda: daemon.metrics()[gauge] > before)
            yield
        finally:
            call.cancel()
            requests.put(None)


def test_a_tick_waits_for_room_for_its_stream_and_then_for_its_match(serve, open_match):
    daemon = serve("--max-streams", "2")
    with holding(daemon, "streams", "MatchService/StreamTicks"):
        with holding(daemon, "streams", "MatchService/StreamTicks"):
            match = open_match(daemon)
            match.send(FIRST)
            assert_keeps_trying(match, daemon, "all the calls")
        assert_keeps_trying(match, daemon, "no room for a new match")
    assert_same([match.answer_to(FIRST)], unbroken(daemon, [FIRST]))


def test_a_level_and_a_warming_wait_for_room(serve, open_match):
    daemon = serve("--max-calls", "1")
    with holding(daemon, "calls", "LevelService/UploadLevel"):
        match = open_match(daemon)
        match.warm({})
        match.send(FIRST)
        assert_keeps_trying(match, daemon, "all the calls")
        assert match.warmed() is None
    assert wait_for(match.warmed)["error"] is None
    assert_same([match.answer_to(FIRST)], unbroken(daemon, [FIRST]))


@only(*THROUGH_THE_GATEWAY)
def test_a_match_waits_for_a_connection(serve, open_match):
    daemon = serve("--max-connections", "1")
    with dial(daemon):
        match = open_match(daemon)
        match.send(FIRST)
        assert_keeps_trying(match, daemon, "all the connections")
    assert_same([match.answer_to(FIRST)], unbroken(daemon, [FIRST]))


def test_a_level_waits_for_room_on_the_disk(serve, open_match):
    with small_disk(4) as disk:
        daemon = serve(store=disk / "skulk.db")
        fill(disk)
        match = open_match(daemon)
        match.send(FIRST)
        match.error("RESOURCE_EXHAUSTED", "disk is full")
        before = len(daemon.events("rpc_ended"))
        wait_for(lambda: len(daemon.events("rpc_ended")) > before)
        (disk / "ballast").unlink()
        assert_same([match.answer_to(FIRST)], unbroken(daemon, [FIRST]))


def test_a_match_slows_to_its_token_s_rate(serve, open_match, tmp_path):
    tokens = tmp_path / "tokens.json"
    flags = ["--tokens", tokens, "--scopes", "query", "--calls-per-second", "3"]
    token = skulkd("add-token", "game", *flags).stdout.strip()
    daemon = serve("--tokens", tokens)
    match, number = open_match(daemon, token=token), 0
    while not daemon.metrics()['skulk_refusals_total{reason="rate"}']:
        number += 1
        assert match.play(tick(number))[0].tick == number


@pytest.mark.parametrize(
    "message",
    [
        "the server has all the uploads that it can hold; try again later",
        "the server has all the large requests that it can hold; try again later",
        "the server has {} tables to build already; try again later",
        "store: its disk is full, and nothing was changed; make room, and try again",
        "Server Threadpool Exhausted",
    ],
)
def test_the_overloads_that_are_hard_to_cause_keep_their_words(shared_daemon, message):
    """The last is gRPC's own."""
    maps = Path(f"/proc/{shared_daemon.process.pid}/maps").read_text()
    files = {PROGRAMS / "skulkd", *map(Path, re.findall(r"/\S*libgrpc\+\+\S*", maps))}
    assert any(f"{message}\0".encode() in file.read_bytes() for file in files)
