"""More calls than a server can serve, and clients that stop. All of it is on loopback, and ends."""

import contextlib
import functools
import queue
import statistics
import time

from games import Game
from harness import ENDLESS, IS_SANITIZED, Stream, refused, wait_for
from skulk.v1 import level_pb2 as level
from skulk.v1 import match_pb2 as match
from skulk.v1.match_pb2_grpc import MatchServiceStub
from skulk.v1.visibility_pb2 import StreamViewsRequest
from skulk.v1.visibility_pb2_grpc import VisibilityServiceStub

MEMORY = "process_resident_memory_bytes"


def heavy(game, **fields):
    """A tick that takes the server far longer than it takes this client."""
    npcs = [
        match.Npc(
            id=str(i),
            position={"x": 7 + i / 250, "y": 3},
            speed=5,
            radius=0.2,
            strategy="STRATEGY_MAX_SHADOW",
        )
        for i in range(500)
    ]
    guards = [{"id": str(i), "position": {"x": 1 + i / 5, "y": 1}} for i in range(10)]
    return game.request(npcs=npcs, observers=guards, events=[], **fields)


def note_wait(waits, began, call):
    if call.code().name == "RESOURCE_EXHAUSTED":
        waits.append(time.monotonic() - began)


def test_a_flood_of_new_matches_is_refused_quickly_and_a_running_one_goes_on(start_daemon):
    daemon = start_daemon("--max-ticks", "8")
    game = Game(daemon, npcs=[])
    token = daemon.matches.Tick(game.request()).token
    stream = Stream(daemon)
    stream.ask(game.request())
    # With a field that the server does not know, so that keeping the flood would show.
    request = heavy(game).SerializeToString() + b"\xfa\x7f\x80\x80\x04" + bytes(1 << 16)
    flood = daemon.dial()
    tick = flood.unary_unary("/skulk.v1.MatchService/Tick")
    start = time.monotonic()
    for _ in range(3):
        tick(request)
    each_takes = (time.monotonic() - start) / 3
    before = daemon.metrics()[MEMORY]

    # Ten times what two cores could serve.
    calls, waits, peak = [], [], before
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < 4:
        while len(calls) < min(20 * elapsed / each_takes, 4000):
            calls.append(tick.future(request, timeout=60))
            calls[-1].add_done_callback(functools.partial(note_wait, waits, time.monotonic()))
        token = daemon.matches.Tick(game.request(token=token), timeout=20).token
        assert not stream.ask(game.request()).closing
        peak = max(peak, daemon.metrics()[MEMORY])
    codes = [call.code().name for call in calls]
    assert set(codes) == {"OK", "RESOURCE_EXHAUSTED"}
    assert codes.count("RESOURCE_EXHAUSTED") > len(codes) / 2
    assert peak - before < 60e6 + len(calls) * len(request) / 4 or IS_SANITIZED
    assert statistics.median(waits) < 2
    stream.close()
    tick(request)
    flood.close()


def test_new_matches_are_refused_before_resumed_ones(start_daemon):
    daemon = start_daemon("--max-streams", "20")
    game = Game(daemon, npcs=[])
    token = daemon.matches.Tick(game.request()).token
    with contextlib.ExitStack() as stack:

        def begin(**fields):
            client = type(
                "Client", (), {"matches": MatchServiceStub(stack.enter_context(daemon.dial()))}
            )
            stream = Stream(client)
            stack.callback(stream.requests.put, None)
            stream.ask(game.request(**fields))
            return stream

        streams = [begin() for _ in range(17)]
        with refused("RESOURCE_EXHAUSTED", "no room for a new match"):
            begin()
        streams += [begin(token=token) for _ in range(3)]
        with refused("RESOURCE_EXHAUSTED", "all the calls"):
            begin(token=token)
        assert not any(stream.ask(game.request()).closing for stream in streams)


def test_a_client_that_stops_reading_is_cut_off_and_shuts_out_nobody(start_daemon):
    daemon = start_daemon("--max-calls", "4", "--stall-seconds", "2")
    request = StreamViewsRequest(level_id=daemon.submit().level.id, scenario=ENDLESS["scenario"])
    before = daemon.metrics()[MEMORY]
    with daemon.dial() as deaf:
        unread = [VisibilityServiceStub(deaf).StreamViews(request) for _ in range(20)]
        wait_for(lambda: daemon.metrics()['skulk_refusals_total{reason="overload"}'] == 17)
        assert not daemon.submit().created
        wait_for(lambda: daemon.metrics()['skulk_calls_in_flight{lane="calls"}'] == 0, 120)
        assert daemon.metrics()['skulk_refusals_total{reason="stalled"}'] == 3
        assert daemon.metrics()[MEMORY] - before < 200e6 or IS_SANITIZED
        for call in unread:
            with refused("RESOURCE_EXHAUSTED", ""):
                list(call)


def test_an_upload_that_stops_is_cut_off(start_daemon):
    daemon = start_daemon("--stall-seconds", "0.5")
    pieces = queue.SimpleQueue()
    pieces.put(level.UploadLevelRequest(chunk={"data": b"half"}))
    with refused("RESOURCE_EXHAUSTED", "nor sent the rest"):
        daemon.levels.UploadLevel(iter(pieces.get, None), timeout=30)
    pieces.put(None)


def test_slow_and_failed_ticks_are_logged_with_their_match(start_daemon):
    daemon = start_daemon("--slow-tick-ms", "0")
    game = Game(daemon, npcs=[])
    daemon.matches.Tick(game.request(match_id="slow one"))
    with refused("NOT_FOUND", "level_id"):
        daemon.matches.Tick(game.request(match_id="lost one", level_id="none"))
    assert [event["match_id"] for event in daemon.events("tick_slow")] == ["slow one"]
    assert [event["match_id"] for event in daemon.events("tick_failed")] == ["lost one"]
