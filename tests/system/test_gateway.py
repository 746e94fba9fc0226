"""The API over HTTP and WebSocket."""

import asyncio
import base64
import http.client
import json
import signal

import pytest
import websockets
from games import Game, play_unary
from google.protobuf.json_format import Parse, ParseDict
from harness import ENDLESS, ROOM, skulkd, spec, wait_for
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import level_pb2 as level
from skulk.v1 import match_pb2 as match
from web import (
    LIST_LEVELS,
    TICK,
    TICKS,
    as_json,
    connect,
    converse,
    dial,
    fetch,
    read_all,
    rest_of,
)

WATCH = "/skulk.v1.AnalysisService/WatchAnalysis"
UPLOAD = "/skulk.v1.LevelService/UploadLevel"
POST = f"POST {LIST_LEVELS} HTTP/1.1\r\nHost: localhost\r\n".encode()
UPGRADE = (
    f"GET {TICKS} HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
).encode()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(http=True)


def in_flight(daemon, lane):
    return daemon.metrics()[f'skulk_calls_in_flight{{lane="{lane}"}}']


def masked_frame(text):
    """With a mask of zeros, which changes nothing."""
    return b"\x81\xff" + len(text).to_bytes(8, "big") + bytes(4) + text.encode()


def test_a_match_is_the_same_by_grpc_http_and_websocket(daemon):
    expected = play_unary(daemon, Game(daemon), 8)
    game, token = Game(daemon), b""
    for reply in expected:
        status, [body], _ = fetch(daemon, TICK, as_json(game.request(token=token)))
        assert (status, game.follow(ParseDict(body, match.TickResponse()))) == (200, reply)
        token = reply.token

    async def play(game):
        async with connect(daemon) as stream:
            for reply in expected:
                await stream.send(as_json(game.request(with_token=True)))
                assert game.follow(Parse(await stream.recv(), match.TickResponse())) == reply
            await stream.send("null")
            return await rest_of(stream)

    assert asyncio.run(play(Game(daemon))) == ([], 1000)
    calls = daemon.metrics()
    assert calls['skulk_rpcs_total{code="OK",method="skulk.v1.MatchService/Tick"}'] == 16
    assert calls['skulk_tick_duration_seconds_count{transport="stream"}'] == 8


def test_replies_stream_as_lines_or_as_messages(daemon):
    job = daemon.finish(daemon.create(spec(cell=0.02)))
    path, request = "/skulk.v1.AnalysisService/ReadSurvival", json.dumps({"id": job.id})
    status, lines, headers = fetch(daemon, path, request)
    assert (status, headers["Content-Type"]) == (200, "application/x-ndjson")
    assert [value for line in lines for value in line["survival"]] == daemon.survival(job)
    assert converse(daemon, path, [request]) == (lines, 1000)
    assert converse(daemon, LIST_LEVELS, [b"{}", "null"]) == (fetch(daemon, LIST_LEVELS)[1], 1000)


def test_an_upload_is_whole_or_not_at_all(daemon):
    data = level.SubmitLevelRequest(definition=ROOM).SerializeToString()
    chunks = [
        json.dumps({"chunk": {"data": base64.b64encode(part).decode(), "last": is_last}})
        for part, is_last in ((data[:50], False), (data[50:], True))
    ]
    [refusal], code = converse(daemon, UPLOAD, [chunks[0], "{"])
    assert (refusal["error"]["code"], code) == ("INVALID_ARGUMENT", 4003)
    wait_for(lambda: in_flight(daemon, "calls") == 0)
    assert fetch(daemon, LIST_LEVELS)[1][0]["levels"] == []
    [reply], code = converse(daemon, UPLOAD, [*chunks, "null"])
    assert (reply["submitted"]["level"]["id"], code) == (daemon.submit().level.id, 1000)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "text"),
    [
        ("POST", TICK, json.dumps({"level_id": "0" * 64}), 404, "NOT_FOUND", "level_id: "),
        ("POST", WATCH, '{"id": "none"}', 404, "NOT_FOUND", "id: "),
        ("POST", TICK, '{"npcs": [{"speed": "fast"}]}', 400, "INVALID_ARGUMENT", "npcs[0].speed"),
        ("POST", TICK, '{"npc": []}', 400, "INVALID_ARGUMENT", "npc"),
        ("POST", TICK, '{"time": 1', 400, "INVALID_ARGUMENT", "JSON"),
        ("POST", TICK, b'{"matchId": "\xff"}', 400, "INVALID_ARGUMENT", "UTF-8"),
        ("POST", "/skulk.v1.MatchService.Tick", "", 404, "UNIMPLEMENTED", "/openapi.json"),
        ("GET", "/../../etc/passwd", "", 404, "UNIMPLEMENTED", "nothing at"),
        ("GET", TICK, "", 405, "INVALID_ARGUMENT", "takes POST"),
        ("POST", "/", "{}", 405, "INVALID_ARGUMENT", "takes GET"),
        ("POST", TICKS, "{}", 426, "INVALID_ARGUMENT", "WebSocket"),
    ],
)
def test_an_error_names_its_cause(daemon, method, path, body, status, code, text):
    given, [error], _ = fetch(daemon, path, body, method)
    assert (given, error["code"]) == (status, code)
    assert text in error["message"]
    assert sum(n for name, n in daemon.metrics().items() if f'code="{code}"' in name) == 1


def test_a_refused_tick_ends_its_stream_as_over_grpc(daemon):
    async def play(game):
        async with connect(daemon) as stream:
            await stream.send(as_json(game.request()))
            await stream.recv()
            await stream.send(as_json(game.request(step_seconds=-1)))
            return await rest_of(stream)

    (closing, last), code = asyncio.run(play(Game(daemon)))
    assert (closing["closing"], closing["tick"], code) == (True, "1", 4003)
    assert closing["token"]
    assert last["error"]["message"].startswith("step_seconds: ")


def test_requests_may_be_chunked_pipelined_or_old(daemon):
    chunked = b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n"
    expecting = b"Expect: 100-continue\r\nContent-Length: 2\r\n\r\n{}"
    head = b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n"
    old = POST.replace(b"1.1", b"1.0") + b"\r\n"
    text = read_all(dial(daemon, POST + chunked + b"\r\n" + POST + expecting + head + old))
    statuses = [line.split()[1] for line in text.splitlines() if line.startswith("HTTP/")]
    assert statuses == ["200", "100", "200", "200", "200"]
    assert text.count('"levels":[]') == 3
    assert "<html" not in text


def test_an_upgrade_cannot_be_pipelined(daemon):
    assert "Upgrade: send it only" in read_all(dial(daemon, POST + b"\r\n" + UPGRADE))


@pytest.mark.parametrize(
    ("sent", "status", "text"),
    [
        (b"\x16\x03\x01 hello\r\n\r\n", 400, "not HTTP"),
        (POST + b"X: " + b"x" * 40_000 + b"\r\n\r\n", 400, "headers are over"),
        (POST + b"Content-Length: 99999999999\r\n\r\n", 413, "over 64 MiB"),
        (POST + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\n{}", 400, "not HTTP"),
        (POST + b"Transfer-Encoding: gzip\r\n\r\n", 400, "not chunked"),
        (POST + b"Content-Encoding: gzip\r\nContent-Length: 2\r\n\r\n..", 400, "as it is"),
        (POST + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400, "not HTTP"),
        (POST + b"Content-Length: 9\r\n\r\n{", 408, "did not come"),
        (POST, 408, "did not come"),
    ],
    ids=range(9),
)
def test_a_broken_request_is_answered_and_closed(start_daemon, sent, status, text):
    daemon = start_daemon("--stall-seconds", "0.5", http=True)
    reply = read_all(dial(daemon, sent))
    assert reply.startswith(f"HTTP/1.1 {status} ")
    assert text in reply


def test_an_oversized_request_is_refused_however_it_comes(daemon):
    piece = b" " * (1 << 20)
    for body in (piece * 65, iter([piece] * 65)):
        status, [error], _ = fetch(daemon, LIST_LEVELS, body)
        assert (status, error["code"]) == (413, "RESOURCE_EXHAUSTED")
    [last], code = converse(daemon, TICKS, [piece * 65], compression=None)
    assert (last["error"], code) == (error, 4008)
    assert fetch(daemon, LIST_LEVELS, piece * 63 + b"{}")[0] == 200


def test_a_dropped_socket_ends_its_call_and_no_other(daemon):
    job = json.dumps({"id": daemon.create(ENDLESS).id})
    head = POST.replace(LIST_LEVELS.encode(), WATCH.encode())
    watch = dial(daemon, head + f"Content-Length: {len(job)}\r\n\r\n{job}".encode())
    halves = [dial(daemon, POST + b"Content-Length: 9\r\n\r\n{"), dial(daemon, UPGRADE)]
    assert b" 101 " in halves[1].recv(1000)
    halves[1].sendall(masked_frame(" " * 70_000)[:100])

    async def play(game):
        async with connect(daemon) as stream:
            wait_for(lambda: (in_flight(daemon, "watches"), in_flight(daemon, "streams")) == (1, 2))
            for connection in (watch, *halves):
                connection.close()
            wait_for(lambda: (in_flight(daemon, "watches"), in_flight(daemon, "streams")) == (0, 1))
            await stream.send(as_json(game.request()))
            return json.loads(await stream.recv())

    assert asyncio.run(play(Game(daemon, npcs=[])))["tick"] == "1"
    wait_for(lambda: in_flight(daemon, "connections") == 0)


def test_a_client_that_stops_reading_or_answering_is_cut_off(start_daemon):
    daemon = start_daemon("--stall-seconds", "0.5", http=True)
    level_id = daemon.submit().level.id
    scenario = {"patrols": [{"routeName": "round", "speed": 0.0002}]}
    body = json.dumps({"levelId": level_id, "scenario": scenario})
    head = POST.replace(LIST_LEVELS.encode(), b"/skulk.v1.VisibilityService/StreamViews")
    with (
        dial(daemon, head + f"Content-Length: {len(body)}\r\n\r\n{body}".encode()) as deaf,
        dial(daemon, UPGRADE) as mute,
    ):
        assert b" 200 " in deaf.recv(100)
        assert b" 101 " in mute.recv(100)
        wait_for(lambda: in_flight(daemon, "connections") == 0)
    wait_for(lambda: in_flight(daemon, "calls") + in_flight(daemon, "streams") == 0)
    assert daemon.metrics()['skulk_refusals_total{reason="stalled"}'] >= 1


def test_300_connections_of_each_kind_are_all_served(daemon):
    request = as_json(Game(daemon, npcs=[]).request(token=b"resumed"))
    plain = [http.client.HTTPConnection("127.0.0.1", daemon.http_port) for _ in range(300)]

    async def play():
        streams = await asyncio.gather(*(connect(daemon) for _ in range(300)))
        for _ in range(2):
            await asyncio.gather(*(stream.send(request) for stream in streams))
            for reply in await asyncio.gather(*(stream.recv() for stream in streams)):
                assert json.loads(reply)["tick"] == "1"
            for connection in plain:
                connection.request("POST", TICK, request)
                assert json.load(connection.getresponse())["tick"] == "1"
        assert in_flight(daemon, "connections") == 600
        await asyncio.gather(*(stream.close() for stream in streams))

    asyncio.run(play())
    for connection in plain:
        connection.close()


def test_past_the_limit_a_connection_is_told_so(start_daemon):
    daemon = start_daemon("--max-connections", "4", http=True)
    held = [dial(daemon) for _ in range(3)]
    status, [error], _ = fetch(daemon, LIST_LEVELS)
    assert (status, error["code"]) == (429, "RESOURCE_EXHAUSTED")
    assert converse(daemon, TICKS, []) == ([{"error": error}], 4008)
    for connection in held:
        connection.close()
    wait_for(lambda: fetch(daemon, LIST_LEVELS)[0] == 200)


def test_a_stopping_server_hands_over_its_matches_and_ends_its_watches(start_daemon):
    daemon = start_daemon("--drain-seconds", "1", http=True)
    job = daemon.create(ENDLESS)

    async def play(game):
        async with connect(daemon) as ticks, connect(daemon, WATCH) as watch:
            await ticks.send(as_json(game.request()))
            await watch.send(as_json(analysis.WatchAnalysisRequest(id=job.id)))
            await asyncio.gather(ticks.recv(), watch.recv())
            assert fetch(daemon, "/healthz", method="GET")[0] == 200
            daemon.process.send_signal(signal.SIGTERM)
            wait_for(lambda: fetch(daemon, "/healthz", method="GET")[0] == 503)
            return await asyncio.gather(rest_of(ticks), rest_of(watch))

    with dial(daemon):
        ((closing, last), code), (_, watch_code) = asyncio.run(play(Game(daemon, npcs=[])))
        assert daemon.process.wait(30) == 0
    assert closing["closing"]
    assert (last["error"]["code"], code, watch_code) == ("UNAVAILABLE", 4014, 4014)


def test_a_page_elsewhere_cannot_drive_the_server(start_daemon):
    flags = ["--http-hosts", "Skulk.example", "--http-origins", "https://Game.example:443/"]
    daemon = start_daemon(*flags, http=True)
    port = daemon.http_port

    def status(**headers):
        return fetch(daemon, LIST_LEVELS, **headers)[0]

    for host in (f"localhost:{port}", f"[::1]:{port}", "skulk.example"):
        assert status(Host=host) == status(Host=host, Origin=f"http://{host}") == 200
    for host in (f"rebound.example:{port}", "localhost.example", "127.0.0.1.example"):
        assert status(Host=host) == status(Host=host, Origin=f"http://{host}") == 403
    browser = {"user_agent_header": "Mozilla/5.0"}
    for origin in ("null", "http://127.0.0.1", "http://127.0.0.1:1", "http://game.example"):
        assert status(Origin=origin) == 403
        with pytest.raises(websockets.InvalidStatusCode, match="403"):
            converse(daemon, TICKS, [], origin=origin, **browser)
    assert converse(daemon, TICKS, ["null"], origin=daemon.url, **browser) == ([], 1000)
    assert converse(daemon, TICKS, ["null"], origin="http://127.0.0.1") == ([], 1000)
    for method in ("OPTIONS", "POST"):
        code, _, headers = fetch(daemon, LIST_LEVELS, "", method, Origin="https://game.example")
        assert (code, headers["Access-Control-Allow-Origin"]) == (200, "https://game.example")


def test_its_settings_are_checked_at_the_start(daemon, tmp_path):
    def complaint(*flags):
        return skulkd("--check", "--store", ":memory:", *flags, status=1).stderr

    assert "--http: anyone" in complaint("--http", "0.0.0.0:0")
    assert "no HOST:PORT" in complaint("--http", "7456")
    assert "any web page" in complaint("--http-origins", "*")
    assert "is not like" in complaint("--http-origins", "game.example")
    config = tmp_path / "skulkd.toml"
    config.write_text('http_hosts = ["a.example", "https://b.example"]\n')
    assert "b.example" in complaint("--config", config)
    flags = ["--listen", "127.0.0.1:0", "--metrics", "off", "--store", ":memory:"]
    assert "in use" in skulkd(*flags, "--http", f"127.0.0.1:{daemon.http_port}", status=1).stderr
