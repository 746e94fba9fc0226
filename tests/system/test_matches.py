"""Ticks, streams, tokens and warming, against real servers."""

import math
import signal
import zlib

import grpc
import pytest
from games import Game, npc, play_unary
from harness import ENDLESS, ROOM, Daemon, Stream, point, refused, spec, wait_for
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import match_pb2 as match

TABLES_BUILT = 'skulk_job_run_seconds_count{kind="table"}'


def test_a_match_is_the_same_warm_or_cold_unary_or_streamed(daemon, tmp_path):
    unbroken = play_unary(daemon, Game(daemon), 20)
    assert not any(reply.warnings for reply in unbroken)
    statuses = {move.status for reply in unbroken for move in reply.moves}
    assert statuses >= {match.NPC_STATUS_HIDDEN, match.NPC_STATUS_MOVING, match.NPC_STATUS_SEEN}
    assert (unbroken[2].tick, unbroken[2].valid_until) == (3, pytest.approx(0.6))

    game, stream = Game(daemon), Stream(daemon)
    streamed = [game.follow(stream.ask(game.request(with_token=True))) for _ in range(10)]
    assert stream.close() == []
    (tmp_path / "other").mkdir()
    other = Daemon(tmp_path / "other", "--threads", "1")
    try:
        other.submit()
        assert streamed + play_unary(other, game, 10, streamed[-1].token) == unbroken
    finally:
        other.stop()

    metrics = daemon.metrics()
    assert metrics['skulk_tick_duration_seconds_count{transport="unary"}'] == 20
    assert metrics['skulk_tick_duration_seconds_count{transport="stream"}'] == 10
    assert sum(v for k, v in metrics.items() if k.startswith("skulk_npc_moves_total")) == 30 * 16


def test_a_stream_that_falls_behind_keeps_the_events_that_it_skips(daemon):
    # The first tick waits for a table, and the rest arrive meanwhile.
    game = Game(
        daemon, [npc("north", 9, 9, strategy="STRATEGY_STAND_STILL"), npc("slow", 9, 5, speed=1)]
    )
    stream = Stream(daemon)
    guard = [{"position": point(1, 9), "pace": 0.7}]
    stream.requests.put(game.request(observers=guard))
    wait_for(lambda: daemon.metrics()['skulk_cache_misses_total{kind="table"}'])
    for _ in range(19):
        stream.requests.put(
            game.request(observers=guard, with_token=game.tick == 7, token=b"stale")
        )
    replies = stream.close()
    skipped = sum(reply.skipped_ticks for reply in replies)
    assert skipped > 10
    assert not any(reply.warnings for reply in replies)
    assert skipped + len(replies) == replies[-1].tick == 20
    assert replies[0].moves[0].status == match.NPC_STATUS_SEEN
    assert replies[-1].moves[0].status == match.NPC_STATUS_HIDDEN
    assert sum(bool(reply.token) for reply in replies) == 1
    assert daemon.metrics()["skulk_ticks_skipped_total"] == skipped


def test_a_stream_sends_tokens_at_an_interval(daemon):
    game, stream = Game(daemon, []), Stream(daemon)
    replies = [stream.ask(game.request(token_interval=0.3)) for _ in range(8)]
    assert [reply.tick for reply in replies if reply.token] == [1, 4, 7]
    assert daemon.metrics()["skulk_tick_streams"] == 1
    stream.replies.cancel()
    wait_for(lambda: daemon.metrics()["skulk_tick_streams"] == 0)
    stream.requests.put(None)


@pytest.mark.parametrize(
    ("ending", "code", "text"),
    [
        ({"switches": {"gate": True}}, "INVALID_ARGUMENT", "switches: the level has no switch"),
        ({"match_id": "another"}, "INVALID_ARGUMENT", "match_id: it differs"),
        (None, "UNAVAILABLE", "resume from the token"),
    ],
)
def test_a_stream_hands_over_its_token_as_it_ends(daemon, ending, code, text):
    game, stream = Game(daemon, [npc("a", 9, 5, strategy="STRATEGY_MAX_SHADOW")]), Stream(daemon)
    last = [stream.ask(game.request(with_token=True)) for _ in range(6)][-1]
    if ending:
        stream.requests.put(game.request(**ending))
    else:
        daemon.process.send_signal(signal.SIGTERM)
    wait_for(lambda: daemon.events("rpc_ended"))
    assert next(stream.replies) == match.TickResponse(tick=6, token=last.token, closing=True)
    with refused(code, text):
        next(stream.replies)
    stream.requests.put(None)


def test_a_token_that_cannot_be_used_resets_the_memory(daemon):
    game = Game(daemon, [npc("a", 9, 5, strategy="STRATEGY_MAX_SHADOW")])
    token = play_unary(daemon, game, 1)[0].token

    def sealed(body):
        return body + zlib.crc32(body).to_bytes(4, "little")

    other_level = daemon.submit({"floors": ROOM["floors"]}).level.id
    for fields, text in [
        ({"token": token[:-1]}, "damaged"),
        ({"token": b"\0" * 100_000}, "damaged"),
        ({"token": sealed(token[:-4] + b"\x19" + b"\xff" * 8)}, "damaged"),
        ({"token": sealed(b"\2" + token[1:-4])}, "newer version"),
        ({"token": token, "match_id": "n"}, "another match"),
        ({"token": token, "level_id": other_level, "events": []}, "another level"),
        ({"token": token, "time": -1, "events": []}, "before the last tick's"),
    ]:
        reply = daemon.matches.Tick(game.request(**fields))
        (warning,) = reply.warnings
        assert warning.code == match.MATCH_WARNING_CODE_MEMORY_RESET
        assert text in warning.message
        assert reply.moves[0].HasField("position")


def test_the_largest_match_fits_in_a_token(daemon):
    doors = [
        {
            "line": {"points": [point(4.1, 4.1 + i / 3000), point(4.2, 4.1 + i / 3000)]},
            "switch_key": f"d{i}",
        }
        for i in range(4096)
    ]
    level = daemon.submit({"floors": ROOM["floors"], "barriers": [ROOM["barriers"][0], *doors]})
    fields = {"goal": point(5, 7), "reaction_delay": 5, "strategy": "STRATEGY_MAX_SHADOW"}
    observer = {"position": point(5, 1), "velocity": point(1, 1), "cone": {"range": 3}}
    request = match.TickRequest(
        level_id=level.level.id,
        time=1.1,
        events=[{"key": "d0"}],
        # Friends are remembered too, and take no time to hide from.
        observers=[observer] + [{**observer, "team": "ours"}] * 255,
        npcs=[npc("n" * 250 + str(i), 5, 3, team="ours", **fields) for i in range(512)],
    )
    reply = daemon.matches.Tick(request)
    assert {move.motive for move in reply.moves} == {match.MOTIVE_DELAY}
    assert 55_000 < len(reply.token) <= 64_000
    request.token = reply.token
    assert not daemon.matches.Tick(request).warnings


def test_bad_ticks_are_refused_by_field(daemon):
    game = Game(daemon, [])
    dented = [point(0, 0), point(4, 0), point(1, 1), point(0, 4)]
    for fields, code, text in [
        ({"level_id": "0" * 64}, "NOT_FOUND", "level_id: "),
        ({"time": math.nan}, "INVALID_ARGUMENT", "time: got nan"),
        ({"step_seconds": 0}, "INVALID_ARGUMENT", "step_seconds: got 0"),
        ({"observers": [{}]}, "INVALID_ARGUMENT", "observers[0].position: give one"),
        ({"observers": [{"position": point(5, 5)}]}, "INVALID_ARGUMENT", "inside a wall"),
        ({"observers": [{"id": "a", "position": {}}] * 2}, "INVALID_ARGUMENT", "observers[1].id"),
        ({"temporary_barriers": [{"corners": dented}]}, "INVALID_ARGUMENT", "[0].corners[2]"),
        ({"temporary_barriers": [{}] * 33}, "RESOURCE_EXHAUSTED", "the limit is 32"),
        ({"npcs": [{}] * 513}, "RESOURCE_EXHAUSTED", "the limit is 512"),
        ({"known_patrol": {"analysis_id": "x"}}, "NOT_FOUND", "known_patrol.analysis_id: "),
    ]:
        with refused(code, text):
            daemon.matches.Tick(game.request(**fields))
    assert daemon.events("tick_failed")[0]["match_id"] == "m"

    npcs = [
        {"id": "nowhere", "speed": 1},
        npc("odd", 9, 5, strategy=99),
        npc("psychic", 9, 5, strategy="STRATEGY_OPTIMAL"),
        npc("tied", 9, 5, leash={"anchor": point(9, 5)}),
        npc("sound", 9, 5, strategy="STRATEGY_MAX_SHADOW"),
    ]
    moves = daemon.matches.Tick(game.request(npcs=npcs)).moves
    assert [move.error.split(":")[0] for move in moves] == [
        "position", "strategy", "strategy", "leash.length", ""
    ]  # fmt: skip


def test_a_warm_level_needs_no_more_tables_and_waits_for_no_job(start_daemon):
    daemon = start_daemon("--workers", "1")
    jobs = [daemon.create(ENDLESS) for _ in range(2)]
    daemon.await_running(jobs[0])
    game = Game(daemon, [npc("a", 9, 5)])
    sample = {"level_id": game.level_id, "observers": [{}], "npcs": [{"speed": 5, "radius": 0.2}]}
    warmed = daemon.matches.WarmLevel(match.WarmLevelRequest(**sample))
    assert warmed.tables == daemon.metrics()[TABLES_BUILT] == 5
    cached = [v for k, v in daemon.metrics().items() if k.startswith("skulk_cache_bytes")]
    assert warmed.bytes == sum(cached)
    for speed in 0, 1, 4, 7, 30:
        guard = {"position": point(1, 1), "velocity": point(speed, 0)}
        daemon.matches.Tick(game.request(observers=[guard]))
    assert daemon.metrics()[TABLES_BUILT] == 5
    assert daemon.get(jobs[1]).state == analysis.JOB_STATE_QUEUED


def test_warming_more_than_the_cache_holds_is_refused(start_daemon):
    daemon = start_daemon("--cache-mib", "1")
    sample = {"level_id": daemon.submit().level.id, "observers": [{}], "npcs": [{"speed": 5}]}
    with refused("RESOURCE_EXHAUSTED", "raise --cache-mib"):
        daemon.matches.WarmLevel(match.WarmLevelRequest(**sample))
    assert daemon.metrics()['skulk_cache_bytes{kind="table"}'] <= 1 << 20


def test_a_game_with_short_deadlines_gets_its_table(daemon):
    game = Game(daemon, [npc("a", 9, 5, speed=1)])
    request = game.request()
    missed = []

    def is_answered():
        try:
            return daemon.matches.Tick(request, timeout=0.015)
        except grpc.RpcError as error:
            missed.append(error.code())
            return False

    wait_for(is_answered)
    assert set(missed) == {grpc.StatusCode.DEADLINE_EXCEEDED}
    assert daemon.metrics()[TABLES_BUILT] == 1


@pytest.mark.parametrize("strategy", ["STRATEGY_OPTIMAL", "STRATEGY_LOOKAHEAD"])
def test_ticks_replay_an_analysis(daemon, strategy):
    job = daemon.finish(daemon.create(spec(strategies=[strategy])))
    path = daemon.path(job, (6.6, 6.6))
    assert len({(w.position.x, w.position.y) for w in path}) > 5
    guard = [view.observers[0].position for view in daemon.views(job.level_id, spec()["scenario"])]
    hider = match.Npc(id="a", position=path[0].position, speed=3.75, strategy=strategy)
    token = b""
    for step, waypoint in enumerate(path[1:]):
        request = match.TickRequest(
            level_id=job.level_id,
            time=path[step].time,
            observers=[{"position": guard[step], "next": {"position": guard[step + 1]}}],
            npcs=[hider],
            known_patrol={"analysis_id": job.id, "time": path[step].time},
            token=token,
        )
        reply = daemon.matches.Tick(request)
        assert (reply.moves[0].position, list(reply.warnings)) == (waypoint.position, [])
        hider.position.CopyFrom(waypoint.position)
        token = reply.token
    daemon.analyses.DeleteAnalysis(analysis.DeleteAnalysisRequest(id=job.id))
    with refused("NOT_FOUND", "known_patrol.analysis_id: "):
        daemon.matches.Tick(request)


def test_cover_is_found_and_ranked(daemon):
    question = {
        "level_id": daemon.submit().level.id,
        "observers": [{"position": point(1, 5)}],
        "npc": npc("", 3, 2),
    }
    spots = daemon.matches.FindCover(match.FindCoverRequest(**question, separation=1)).spots
    assert len(spots) == 3
    assert all(s.hidden and s.reachable and 0 < s.seen_share <= 1 for s in spots)
    assert [(s.path[-1].position, s.path[-1].time) for s in spots] == [
        (s.position, pytest.approx(s.seconds)) for s in spots
    ]
    candidates = [point(2, 2), point(6.1, 5)]
    ranked = daemon.matches.FindCover(match.FindCoverRequest(**question, candidates=candidates))
    assert [(s.candidate, s.hidden) for s in ranked.spots] == [(1, True), (0, False)]
    with refused("INVALID_ARGUMENT", "count: got 0"):
        daemon.matches.FindCover(match.FindCoverRequest(**question, count=0))
