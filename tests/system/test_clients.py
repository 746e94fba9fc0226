"""What docs/clients.md promises of every client library, against real servers."""

import contextlib
import itertools
import shutil
import signal
import time
from types import SimpleNamespace

import grpc
import pytest
from client_drivers import DRIVERS, DriverProcess
from google.protobuf.json_format import MessageToDict, Parse, ParseDict
from harness import ROOM, Stream, point, skulkd, wait_for
from relay import Relay
from skulk.v1.level_pb2 import LevelDefinition
from skulk.v1.match_pb2 import TickRequest, TickResponse
from skulk.v1.replay_pb2 import Recording
from test_security import certify, presenting

LEVEL = MessageToDict(LevelDefinition(**ROOM))
# The numbers here are sums of halves, which every JSON library keeps exactly.
STEP = 0.125
SHUT = {"time": 0, "key": "door", "on": True}
NOISE = {"position": point(1, 9), "radius": 0.5}
NEVER = 3600


def npc(name, x, y, **fields):
    usual = {"speed": 4, "radius": 0.25, "strategy": "STRATEGY_MAX_SHADOW"}
    return {"id": name, "position": point(x, y), **usual, **fields}


def tick(number, events=(), evidence=(), **fields):
    """Its answer shows what is remembered: awareness, the door, and what the seeker heard."""
    seeker = {"speed": 2, "radius": 0.25, "knowsMap": True}
    return {
        "time": number * STEP,
        "stepSeconds": STEP,
        "observers": [
            {"id": "guard", "position": point(1 + number % 8 * STEP, 8)},
            {"id": "dog", "position": point(9, 1), "cone": {"range": 1}, "seeker": seeker},
        ],
        "npcs": [npc("thief", 7, 8)],
        "targets": [{"id": "player", "position": point(2, 2), "radius": 0.25}],
        "perception": {"gain": STEP},
        "events": list(events),
        "search": {"evidence": list(evidence)},
        **fields,
    }


def eventful_ticks():
    return [tick(1, events=[SHUT]), tick(2, evidence=[NOISE]), *map(tick, range(3, 7))]


def bulky(number, **fields):
    """Over 20 KB, however it is encoded."""
    return tick(number, npcs=[npc(f"{i:0250}", 7, 5) for i in range(80)], **fields)


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in leaves(item, f"{path}/{key}").items()}


def assert_same(answers, expected):
    """But for the ticks' numbers, and digits that an engine's JSON may round."""

    def contents(replies):
        found = leaves([MessageToDict(reply) for reply in replies])
        return {k: v for k, v in found.items() if not k.endswith(("/tick", "/token"))}

    assert contents(answers) == pytest.approx(contents(expected), abs=1e-6)


def play_directly(daemon, requests):
    token, replies = requests[0].token, []
    for request in requests:
        request.token = token
        replies.append(daemon.matches.Tick(request))
        token = replies[-1].token
    return replies


def unbroken(daemon, ticks):
    level_id = daemon.submit().level.id
    return play_directly(daemon, [ParseDict(t, TickRequest(level_id=level_id)) for t in ticks])


@contextlib.contextmanager
def frozen(daemon):
    daemon.freeze()
    try:
        yield
    finally:
        daemon.process.send_signal(signal.SIGCONT)


class Match(DriverProcess):
    def send(self, request):
        assert self.ask(send=request) == {}

    def poll(self, time=0):
        state = SimpleNamespace(**self.ask(poll=time))
        if state.answer is not None:
            state.answer = ParseDict(state.answer, TickResponse())
        return state

    def answer_to(self, request):
        valid_until = pytest.approx(request["time"] + request["stepSeconds"] + 0.2)
        return self.wait(lambda s: s.answer and s.answer.valid_until == valid_until).answer

    def error(self, code=None, text=""):
        def is_reported(state):
            error = state.error
            return error and code in (None, error["code"]) and text in error["message"]

        return self.wait(is_reported).error

    def wait(self, condition):
        try:
            return wait_for(lambda: condition(state := self.poll()) and state)
        except AssertionError:
            pytest.fail(f"still {self.poll()}")

    def play(self, *ticks):
        answers = []
        for request in ticks:
            self.send(request)
            answers.append(self.answer_to(request))
        return answers

    def where(self, name, time):
        position = self.ask(where={"id": name, "time": time})["position"]
        return None if position is None else (position.get("x", 0), position.get("y", 0))

    def recording(self, folder):
        path = folder / "the match.json"
        assert self.ask(save=str(path)) == {}
        return Parse(path.read_text(), Recording())


@pytest.fixture(scope="module", params=sorted(DRIVERS))
def driver(request, tmp_path_factory):
    entry = DRIVERS[request.param]
    return SimpleNamespace(
        command=entry.command(tmp_path_factory.mktemp("driver")), http=entry.http
    )


@pytest.fixture
def serve(driver, start_daemon):
    def start(*flags, **options):
        daemon = start_daemon(*flags, http=driver.http, **options)
        daemon.client_port = daemon.http_port if driver.http else daemon.port
        return daemon

    return start


@pytest.fixture
def daemon(serve):
    return serve()


@pytest.fixture
def open_match(driver, serve):
    """It takes `serve` so that matches close before servers stop."""
    with contextlib.ExitStack() as stack:

        def start(daemon, **options):
            match = Match(driver.command)
            stack.callback(match.close)
            level = {} if "levelId" in options else {"definition": LEVEL}
            address = f"127.0.0.1:{daemon.client_port}"
            assert match.ask(open={"address": address, **level, **options}) == {}
            return match

        yield start


def test_these_ticks_would_show_a_lost_token_event_or_piece_of_evidence(shared_daemon):
    ticks = eventful_ticks()
    whole = unbroken(shared_daemon, ticks)
    for lossy in (ticks[-1:], [tick(1), *ticks[1:]], [ticks[0], tick(2), *ticks[2:]]):
        with pytest.raises(AssertionError):
            assert_same(unbroken(shared_daemon, lossy)[-1:], whole[-1:])


def test_a_match_is_played_and_its_token_hidden(daemon, open_match):
    match = open_match(daemon)
    assert match.poll().answer is None
    assert match.where("thief", 0) is None
    answers = match.play(*eventful_ticks())
    assert_same(answers, unbroken(daemon, eventful_ticks()))
    assert [answer.tick for answer in answers] == [1, 2, 3, 4, 5, 6]
    assert not any(answer.token for answer in answers)
    end = answers[-1].valid_until
    state = match.poll(end - 0.01)
    assert (state.expired, state.error, state.connected) == (False, None, True)
    state = match.poll(end + 0.01)
    assert (state.expired, state.answer) == (True, answers[-1])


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
                expected = (x, y) if when <= end else match.where(name, end)
                assert match.where(name, when) == pytest.approx(expected, abs=1e-4)
        assert match.where(name, 0) == pytest.approx(start)
    assert match.where("statue", 1.25) == pytest.approx((7, 5))
    for name in ("invalid", "guard", "nobody"):
        assert match.where(name, 1) is None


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
    assert match.wait(lambda state: not state.connected).answer == answers[0]
    daemon.start()
    answers += [match.answer_to(ticks[1]), *match.play(*ticks[2:])]
    assert match.poll().error is None
    assert_same(answers, unbroken(daemon, ticks))


def test_a_match_goes_on_the_same_when_its_streams_are_shed(serve, open_match):
    daemon = serve("--stream-seconds", "0.4")
    match, ticks = open_match(daemon), eventful_ticks()
    answers = match.play(*ticks)
    while daemon.metrics()["skulk_tick_streams_shed_total"] < 3:
        ticks.append(tick(len(ticks) + 1))
        answers += match.play(ticks[-1])
    ticks.append(tick(len(ticks) + 1))
    assert_same(answers + match.play(ticks[-1]), unbroken(daemon, ticks))


def test_a_match_may_begin_before_its_server(daemon, open_match):
    daemon.stop()
    match = open_match(daemon)
    match.send(first := tick(1, [SHUT], [NOISE]))
    match.error("UNAVAILABLE")
    assert not match.poll().connected
    daemon.start()
    assert_same([match.answer_to(first)], unbroken(daemon, [first]))


def test_nothing_waits_for_a_frozen_server(daemon, open_match, tmp_path):
    running = open_match(daemon, silenceSeconds=NEVER)
    (answer,) = running.play(tick(0))
    with frozen(daemon):
        connecting = open_match(daemon, silenceSeconds=NEVER)
        for match, latest in (running, answer), (connecting, None):
            assert match.ask(warm={"observers": [{"pace": 2}], "npcs": [{"speed": 4}]}) == {}
            for number in range(1, 20):
                match.send(bulky(number))
            assert match.poll().answer == latest
            assert len(match.recording(tmp_path).ticks) == (latest is not None)
            match.close()


def test_a_silent_server_counts_as_a_lost_connection(daemon, open_match):
    match, ticks = open_match(daemon, silenceSeconds=2), eventful_ticks()
    # So that no tick waits for a table.
    expected = unbroken(daemon, ticks)
    answers = match.play(ticks[0])
    with frozen(daemon):
        match.send(ticks[1])
        match.wait(lambda state: state.error and not state.connected)
    assert_same([*answers, match.answer_to(ticks[1]), *match.play(*ticks[2:])], expected)


def test_superseded_ticks_hand_on_their_events_and_evidence(daemon, open_match, tmp_path):
    match = open_match(daemon, silenceSeconds=NEVER)
    match.play(tick(0))
    events = [{"time": i * STEP, "key": "door", "on": i % 2 == 1} for i in range(1, 8)]
    noises = [{**NOISE, "radius": i} for i in range(1, 8)]
    ticks = [tick(i + 1, [events[i]], [noises[i]]) for i in range(7)]
    # The server would refuse evidence of a target who has since left.
    ticks[4]["targets"].append({"id": "leaver", "position": point(2, 3)})
    ticks[4]["search"]["evidence"].append({**NOISE, "targetId": "leaver"})
    with frozen(daemon):
        for request in ticks:
            match.send(request)
    match.answer_to(ticks[-1])
    sent = [each.request for each in match.recording(tmp_path).ticks[1:]]
    assert len(sent) <= 2
    assert (sent[-1].events[-1].time, sent[-1].events[-1].on) == (7 * STEP, True)
    evidence = [e for request in sent for e in request.search.evidence if not e.target_id]
    assert [e.radius for e in evidence] == list(range(1, 8))
    assert daemon.metrics()["skulk_ticks_skipped_total"] == 0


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
    for number in range(2, 301):
        events = [{"time": number * STEP, "key": "busy", "on": i % 2 == 1} for i in range(40)]
        match.send(tick(number, events, [{**NOISE, "radius": number / 256}]))
    late = [{"time": (301 + i / 2) * STEP, "key": "late", "on": i == 0} for i in range(2)]
    match.send(last := tick(301, late))
    daemon.start()
    assert match.answer_to(last).tick == 301
    (sent,) = [each.request for each in match.recording(tmp_path).ticks]
    assert [e.radius * 256 for e in sent.search.evidence] == list(range(45, 301))
    assert [(e.key, e.time / STEP, e.on) for e in sent.events] == [
        ("early", 1, True),
        ("busy", 300, True),
        ("late", 301, True),
        ("late", 301.5, False),
    ]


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
    assert match.poll().answer == answers[0]
    answers += match.play(tick(3), tick(4))
    assert match.poll().error is None
    assert len(daemon.events("tick_failed")) == 1
    assert_same(answers, unbroken(daemon, [tick(1), tick(3, *carried), tick(4)]))


def test_a_tick_that_ended_one_connection_is_sent_again(daemon, open_match):
    ticks = [tick(1), bulky(2, events=[SHUT], evidence=[NOISE]), tick(3)]
    with Relay(daemon.client_port, most_bytes=15_000, most_cuts=1) as relay:
        answers = open_match(daemon, address=relay.address).play(*ticks)
    assert relay.cuts == 1
    assert_same(answers, unbroken(daemon, ticks))


def test_a_tick_whose_answer_is_slow_keeps_its_events(daemon, open_match):
    """As a first tick's may be, while the server makes its tables."""
    ticks = [bulky(1, events=[SHUT], evidence=[NOISE]), tick(2)]
    expected = unbroken(daemon, ticks)
    with Relay(daemon.client_port, most_bytes=15_000, most_cuts=2, is_silent=True) as relay:
        answers = open_match(daemon, address=relay.address, silenceSeconds=1).play(*ticks)
    assert relay.cuts == 2
    assert_same(answers, expected)


def test_a_tick_that_ended_two_connections_is_dropped_whole(daemon, open_match):
    with Relay(daemon.client_port, most_bytes=15_000, most_cuts=3) as relay:
        match = open_match(daemon, address=relay.address)
        answers = match.play(tick(1))
        match.send(bulky(2, events=[SHUT], evidence=[NOISE]))
        wait_for(lambda: relay.cuts >= 2)
        match.error(text="two connections")
        answers += match.play(tick(3), tick(4))
    assert relay.cuts == 2
    assert_same(answers, unbroken(daemon, [tick(1), tick(3), tick(4)]))


def test_a_newer_tick_takes_on_the_blame_with_the_evidence(daemon, open_match):
    """Or else a game that sends every frame would send harmful evidence for ever."""
    harmful = {**NOISE, "hearers": {"ids": [f"{i:0250}" for i in range(80)]}}
    with Relay(daemon.client_port, most_bytes=15_000, most_cuts=3) as relay:
        match = open_match(daemon, address=relay.address, silenceSeconds=NEVER)
        match.play(tick(1))
        with frozen(daemon):
            match.send(tick(2, evidence=[harmful]))
            wait_for(lambda: relay.cuts >= 1)
            match.send(tick(3))
        match.error(text="tick 3 ended two connections, and is dropped")
        match.play(tick(4))
    assert relay.cuts == 2


def test_a_full_server_is_tried_until_it_has_room(serve, open_match):
    daemon = serve("--max-streams", "4")
    request = TickRequest(level_id=daemon.submit().level.id)
    refusals = 'skulk_refusals_total{reason="new_match"}'
    with contextlib.ExitStack() as others:
        with contextlib.suppress(grpc.RpcError):
            for _ in range(5):
                stream = Stream(daemon)
                others.callback(stream.requests.put, None)
                others.callback(stream.replies.cancel)
                stream.ask(request)

        def count():
            metrics = daemon.metrics()
            return metrics[refusals] + metrics[refusals.replace("new_match", "overload")]

        before, match = count(), open_match(daemon)
        match.send(first := tick(1, [SHUT], [NOISE]))
        match.error("RESOURCE_EXHAUSTED", "the server has")
        wait_for(lambda: count() >= before + 3)
    assert_same([match.answer_to(first)], unbroken(daemon, [first]))


def assert_dropped_but_for_its_events(match, daemon):
    """For a tick(1, [SHUT], [NOISE]) that was refused, and would not be now."""
    # A library that had kept it would by now have sent it again.
    time.sleep(1)
    assert match.poll().answer is None
    assert_same(match.play(tick(2)), unbroken(daemon, [tick(2, [SHUT], [NOISE])]))


def test_a_level_known_only_by_its_id_must_be_on_the_server(serve, open_match, tmp_path):
    daemon = serve(store=":memory:")
    level_id = daemon.submit().level.id
    daemon.restart(signal.SIGTERM)
    match = open_match(daemon, levelId=level_id)
    match.send(tick(1, [SHUT], [NOISE]))
    match.error("NOT_FOUND", "level_id: ")
    daemon.submit()
    assert_dropped_but_for_its_events(match, daemon)
    recording = match.recording(tmp_path)
    assert (recording.level_id, recording.HasField("definition")) == (level_id, False)


def test_a_bad_level_is_reported(daemon, open_match):
    match = open_match(daemon, definition={"floors": [{"outline": {"points": [point(1, 1)]}}]})
    match.send(tick(1))
    match.error("INVALID_ARGUMENT", "definition.floors")
    assert match.poll().answer is None


def test_a_level_is_warmed_before_any_tick(daemon, open_match):
    sample = {"observers": [{"pace": 2}], "npcs": [{"speed": 4, "radius": 0.25}]}
    assert open_match(daemon).ask(warm=sample) == {}
    wait_for(lambda: daemon.metrics()['skulk_cache_bytes{kind="table"}'])


def test_a_recording_gives_the_same_answers_again(daemon, open_match, tmp_path):
    match = open_match(daemon, keptTicks=3)
    answers = match.play(*eventful_ticks())
    recording = match.recording(tmp_path)
    assert (recording.version, recording.definition) == (1, LevelDefinition(**ROOM))
    assert recording.level_id == daemon.submit().level.id
    requests = [each.request for each in recording.ticks]
    responses = [each.response for each in recording.ticks]
    assert (
        [r.tick for r in requests] == [r.tick for r in responses] == [a.tick for a in answers[3:]]
    )
    assert requests[0].token
    assert not any(response.token for response in responses)
    assert_same(responses, answers[3:])
    assert_same(play_directly(daemon, requests), answers[3:])


def test_the_bearer_token_is_sent_and_a_wrong_one_reported(serve, open_match, tmp_path):
    tokens = tmp_path / "tokens.json"
    token = skulkd("add-token", "game", "--tokens", tokens, "--scopes", "query").stdout.strip()
    daemon = serve("--tokens", tokens)
    match = open_match(daemon, token=token)
    match.play(tick(1))
    assert match.recording(tmp_path).ticks
    assert token not in (tmp_path / "the match.json").read_text()
    more = shutil.copy(tokens, tmp_path / "more.json")
    later = skulkd("add-token", "later", "--tokens", more, "--scopes", "query").stdout.strip()
    stranger = open_match(daemon, token=later)
    stranger.error("UNAUTHENTICATED")
    refusals = 'skulk_refusals_total{reason="unauthenticated"}'
    before = daemon.metrics()[refusals]
    stranger.send(tick(1, [SHUT], [NOISE]))
    wait_for(lambda: daemon.metrics()[refusals] > before)
    more.replace(tokens)
    daemon.connect(later)

    def is_in_force():
        with contextlib.suppress(grpc.RpcError):
            return daemon.submit()

    wait_for(is_in_force)
    assert_dropped_but_for_its_events(stranger, daemon)


def test_tls_trusts_only_the_given_authority(serve, open_match, tmp_path):
    ours, other = certify(tmp_path, "ours"), certify(tmp_path, "other")
    # Engines that ignore alternative names match the common name.
    daemon = serve(*presenting(certify(tmp_path, "127.0.0.1", ours)))
    open_match(daemon, rootCertificate=str(ours[0])).play(tick(1))
    wary = open_match(daemon, rootCertificate=str(other[0]))
    wary.send(tick(1))
    wary.error("UNAVAILABLE")
    state = wary.poll()
    assert (state.answer, state.connected) == (None, False)
