"""Seekers in ticks, episodes and their page, against real servers and a real browser."""

import math
import signal
import struct
import zlib

import pytest
from browser import Page, start_chromium
from google.protobuf.json_format import MessageToJson
from harness import EXAMPLES, Stream, point, rectangle, refused, skulk, skulk_json, wait_for
from skulk.storage.v1.match_token_pb2 import MatchToken
from skulk.v1 import match_pb2 as match
from skulk.v1 import seeker_pb2, seeking_pb2
from skulk.v1.seeking_pb2_grpc import SeekingServiceStub

WAREHOUSE = EXAMPLES / "warehouse.json"
QUICK = ["--episodes", 6, "--max-steps", 80, "--cell", 1, "--step", 0.5]
NOISE = {"position": point(8, 8), "radius": 1}


def guard(name, x, y, team="guards", **seeker):
    return {
        "id": name,
        "team": team,
        "position": point(x, y),
        "cone": {"field_of_view": 90, "range": 3},
        "seeker": {"speed": 2, **seeker},
    }


class Hunt:
    """The thief is seen at the first tick, and is behind the block from then on."""

    def __init__(self, daemon, guards=None):
        self.level_id = daemon.submit().level.id
        guards = guards or [guard("a", 1, 1), guard("b", 1, 2), guard("c", 1, 3, "police")]
        self.guards = [match.TickObserver(**fields) for fields in guards]
        self.tick = 0

    def request(self, **fields):
        self.tick += 1
        place = point(3, 1.5) if self.tick == 1 else point(9.5, 9.5)
        usual = {
            "level_id": self.level_id,
            "tick": self.tick,
            "time": self.tick / 10,
            "step_seconds": 0.1,
            "observers": self.guards,
            "targets": [{"id": "thief", "position": place, "speed": 3}],
        }
        return match.TickRequest(**{**usual, **fields})

    def follow(self, reply):
        for each, move in zip(self.guards, reply.seekers, strict=True):
            each.position.CopyFrom(move.position)
            each.heading = move.heading
        return reply


def test_a_resumed_search_equals_an_unbroken_one(daemon):
    def search(tick):
        return {"with_maps": tick % 10 == 9, "evidence": [NOISE] * (tick == 20)}

    hunt, stream = Hunt(daemon), Stream(daemon)
    unbroken = [
        hunt.follow(stream.ask(hunt.request(search=search(tick), with_token=True)))
        for tick in range(40)
    ]
    stream.close()
    states = [move.state for move in unbroken[0].seekers]
    assert states == [seeker_pb2.SEEKER_STATE_PURSUING] * 3
    assert unbroken[5].seekers[0].state == seeker_pb2.SEEKER_STATE_TRACKING
    assert unbroken[5].seekers[0].target_id == "thief"
    assert daemon.metrics()['skulk_seeker_moves_total{state="tracking"}'] == 39 * 3

    hunt, token = Hunt(daemon), b""
    for tick, expected in enumerate(unbroken):
        if tick == 15:
            daemon.restart(signal.SIGTERM)
        reply = hunt.follow(daemon.matches.Tick(hunt.request(search=search(tick), token=token)))
        assert reply == expected
        token = reply.token


def test_a_map_has_the_evidence_where_it_was_heard(daemon):
    request = Hunt(daemon).request(targets=[], search={"evidence": [NOISE], "with_maps": True})
    shared, own = daemon.matches.Tick(request).search_maps
    assert (list(shared.observer_ids), list(own.observer_ids)) == (["a", "b"], ["c"])
    (belief,) = shared.beliefs
    assert (belief.target_id, belief.last_position.x) == ("", 8)
    assert sum(belief.probabilities) == pytest.approx(1, abs=1e-5)
    assert len(shared.unknown) == len(belief.probabilities) == shared.width * shared.height
    for index, probability in enumerate(belief.probabilities):
        row, column = divmod(index, shared.width)
        x = shared.origin.x + (column + 0.5) * shared.cell_size
        y = shared.origin.y + (row + 0.5) * shared.cell_size
        assert (probability > 0) == (math.dist((x, y), (8, 8)) <= 1)
        if math.dist((x, y), (2.5, 1.5)) < 0.3 or x > 5:
            assert shared.unknown[index] == (x > 5)


def test_the_most_seekers_with_the_most_beliefs_fit_in_a_token(daemon):
    guards = [guard(f"g{i}", 1, 1, keeps_own_map=True) for i in range(64)]
    targets = [{"id": f"t{i}", "position": point(9, 9)} for i in range(10)]
    evidence = [{**NOISE, "radius": 20, "target_id": target["id"]} for target in targets]
    hunt = Hunt(daemon, guards)
    reply = daemon.matches.Tick(hunt.request(targets=targets, search={"evidence": evidence}))
    assert 30_000 < len(reply.token) <= 64_000
    reply = daemon.matches.Tick(hunt.request(targets=targets, token=reply.token))
    assert not reply.warnings
    assert {move.state for move in reply.seekers} == {seeker_pb2.SEEKER_STATE_TRACKING}
    with refused("RESOURCE_EXHAUSTED", "observers: 65 are seekers; the limit is 64"):
        daemon.matches.Tick(hunt.request(observers=[*guards, guard("more", 1, 1)]))


@pytest.mark.parametrize(
    ("damage", "is_reset"),
    [
        (lambda token: setattr(token, "cell_size", math.nan), True),
        (lambda token: setattr(token.squads[0].scents[0], "hops", 1e9), True),
        (lambda token: setattr(token, "cell_size", 1e-9), False),
        (lambda token: setattr(token, "cell_size", 3), False),
        (lambda token: setattr(token.squads[0], "known", b"\xff"), False),
        (lambda token: setattr(token.squads[0].scents[0], "shares", b"\xff" * 20_001), False),
        (lambda token: setattr(token.seekers[0], "goal_x", 1e30), False),
    ],
)
def test_a_token_with_a_sound_checksum_and_unsound_maps_does_no_harm(
    shared_daemon, damage, is_reset
):
    hunt = Hunt(shared_daemon)
    first = shared_daemon.matches.Tick(hunt.request(targets=[], search={"evidence": [NOISE]}))
    token = MatchToken.FromString(first.token[1:-4])
    damage(token)
    body = b"\x01" + token.SerializeToString()
    reply = shared_daemon.matches.Tick(
        hunt.request(token=body + struct.pack("<I", zlib.crc32(body)))
    )
    assert bool(reply.warnings) == is_reset
    assert all(move.HasField("position") for move in reply.seekers)


def test_a_stream_that_falls_behind_keeps_the_evidence_that_it_skips(daemon):
    # The first tick waits for a table, and the rest arrive meanwhile.
    hunt, stream = Hunt(daemon, [guard("a", 1, 1)]), Stream(daemon)
    slow = [{"id": "slow", "position": point(9, 5), "speed": 1}]
    stream.requests.put(hunt.request(targets=[], npcs=slow))
    wait_for(lambda: daemon.metrics()['skulk_cache_misses_total{kind="table"}'])
    left = {"id": "left", "position": point(9, 9)}
    evidence = [NOISE, {**NOISE, "target_id": "left"}]
    stream.requests.put(hunt.request(targets=[left], search={"evidence": evidence}))
    for _ in range(10):
        stream.requests.put(hunt.request(targets=[]))
    replies = stream.close()
    assert replies[1].skipped_ticks > 0
    assert replies[-1].seekers[0].state == seeker_pb2.SEEKER_STATE_TRACKING


def test_bad_seekers_and_evidence_are_named(shared_daemon):
    guards = [
        guard("a", 1, 1, turn_rate=0),
        guard("b", 1, 1, leash={"length": 1}),
        guard("c", 1, 1),
    ]
    hunt = Hunt(shared_daemon, guards)
    errors = [move.error for move in shared_daemon.matches.Tick(hunt.request()).seekers]
    assert [error.split(":")[0] for error in errors] == [
        "seeker.turn_rate",
        "seeker.leash.anchor",
        "",
    ]
    for evidence, text in [
        ({"radius": 1}, "search.evidence[0].position: give one"),
        ({**NOISE, "target_id": "ghost"}, 'target_id: no target is "ghost"'),
        ({**NOISE, "confidence": 2}, "search.evidence[0].confidence"),
    ]:
        with refused("INVALID_ARGUMENT", text):
            shared_daemon.matches.Tick(hunt.request(search={"evidence": [evidence]}))
    with refused("INVALID_ARGUMENT", "search.cell_size: 1500 is over 100 times"):
        shared_daemon.matches.Tick(hunt.request(search={"cell_size": 1500}))


def test_a_warmed_level_builds_nothing_for_its_seekers(daemon, tmp_path):
    hunt = Hunt(daemon)
    warm = ["level", "warm", hunt.level_id, "--server", daemon.address]
    assert "say what to warm" in skulk(*warm, status=2).stderr
    request = tmp_path / "warm.json"
    request.write_text(MessageToJson(match.WarmLevelRequest(observers=hunt.guards)))
    skulk(*warm, "--request", request)
    misses = daemon.metrics()['skulk_cache_misses_total{kind="terrain"}']
    assert misses == 3
    daemon.matches.Tick(hunt.request())
    assert daemon.metrics()['skulk_cache_misses_total{kind="terrain"}'] == misses


def test_episodes_are_the_same_on_a_server_and_add_up(daemon):
    result = skulk_json("seek", WAREHOUSE, *QUICK, "--seed", 3)
    assert skulk_json("seek", WAREHOUSE, *QUICK, "--seed", 3, "--server", daemon.address) == result
    assert daemon.metrics()["skulk_episodes_total"] == 18
    spec = result["spec"]
    assert spec["cone"] == {"fieldOfView": 90, "range": math.hypot(44, 20) / 4}
    assert (spec["seeker"]["speed"], spec["hider"]["speed"]) == (2.5, 2)
    means = []
    for score in result["scores"]:
        means.append(sum(80 if steps < 0 else steps for steps in score["steps"]) / 6)
        assert score["meanSteps"]["low"] <= means[-1] <= score["meanSteps"]["high"]
        assert score["meanSeconds"]["value"] == pytest.approx(means[-1] * 0.2)
        assert score["captureRate"]["value"] == sum(steps >= 0 for steps in score["steps"]) / 6
    assert result["scores"][0]["ratioToLastKnown"]["value"] == pytest.approx(means[0] / means[2])
    assert f"{means[1]:.1f} (" in skulk("seek", WAREHOUSE, *QUICK, "--seed", 3).stdout


@pytest.mark.parametrize(
    "flags",
    [
        ["--strategy", "optimal"],
        ["--strategy", "hybrid"],
        ["--gradual", "--model", "default"],
        ["--seekers", 3, "--separate-maps"],
        ["--known-map", "--turn-rate", 45],
        ["--radius", 0.3, "--seeker-radius", 0.3, "--crouch"],
    ],
)
def test_each_flag_changes_the_episodes(flags):
    def steps(*more):
        return skulk_json("seek", WAREHOUSE, *QUICK, "--tactics", "sweep", *more)["scores"]

    assert steps(*flags) != steps()


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (["--episodes", 0], "--episodes: got 0"),
        (["--tactics", "guess"], '--tactics: "guess" is not sweep'),
        (["--fov", 400], "--fov:"),
        (["--cell", 0.001], "--cell: 0.001 cuts the level"),
        (["--seeker-radius", 50], "no episode can begin"),
        (["--step", 1e-9], "the hider moves only 8e-10"),
        (["--replay", 200, "--report", "x.html"], "--replay: got 200"),
    ],
)
def test_bad_flags_are_named(flags, text, tmp_path):
    assert text in skulk("seek", WAREHOUSE, *flags, status=2, cwd=tmp_path).stderr


def test_episodes_stop_when_the_caller_leaves(daemon):
    level_id = daemon.submit().level.id
    request = seeking_pb2.PlayEpisodesRequest(spec={"level_id": level_id, "episodes": 100_000})
    call = SeekingServiceStub(daemon.channel).PlayEpisodes(request)
    wait_for(lambda: daemon.metrics()["skulk_job_memory_reserved_bytes"])
    call.cancel()
    wait_for(lambda: not daemon.metrics()["skulk_job_memory_reserved_bytes"])


def test_the_page_replays_an_episode_with_its_belief(daemon, tmp_path):
    title = "</title><script>alert(1)</script>"
    blocks = [{"polygon": rectangle(x, 4, x + 4, 8)} for x in (4, 12)]
    level_id = daemon.submit(
        {"floors": [rectangle(0, 0, 20, 12)], "barriers": blocks}, name=title
    ).level.id
    path = tmp_path / "seek.html"
    flags = ["--server", daemon.address, "--report", path, "--replay", 2]
    scores = skulk_json("seek", level_id, *QUICK, *flags)["scores"]

    def belief_pixels(page):
        return sum(
            count
            for count, (r, g, b) in page.picture().crop(box).getcolors(1 << 24)
            if r > g + 60 and b > g + 40
        )

    with start_chromium() as driver:
        page = Page(driver, path)
        box = [page.map_box()[side] for side in ("left", "top", "right", "bottom")]
        assert page.text("h1") == title
        assert [row[2].split()[0] for row in page.rows("#scores")] == [
            f"{score['meanSeconds']['value']:.1f}" for score in scores
        ]
        assert page.text("#state") == "Tracking"
        assert belief_pixels(page) > 100
        for name, score in zip(page.options("#tactic-chooser"), scores, strict=True):
            page.choose("#tactic-chooser", name)
            page.seek(1000)
            steps = score["steps"][2]
            assert page.frame() == (steps if steps >= 0 else 80)
            assert page.text("#state").startswith("Found after" if steps >= 0 else "Not found in")
            assert (belief_pixels(page) < 100) == (steps >= 0)
        assert page.complaints() == []
        assert page.requests() == [page.address]
