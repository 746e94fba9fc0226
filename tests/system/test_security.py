"""Tokens, TLS and settings."""

import importlib
import json
import os
import ssl
import subprocess

import grpc
import pytest
from certificates import certify, presenting
from games import Game
from harness import (
    ENDLESS,
    ENVIRONMENT,
    EXAMPLES,
    ROOT,
    Stream,
    refused,
    skulk,
    skulkd,
    spec,
    wait_for,
)
from skulk.v1 import analysis_pb2 as analysis
from web import LIST_LEVELS, TICKS, converse, fetch

WAREHOUSE = EXAMPLES / "warehouse.json"


@pytest.fixture
def tokens(tmp_path):
    class Tokens(dict):
        path = tmp_path / "tokens.json"

        def add(self, name, scopes, *flags):
            done = skulkd("add-token", name, "--tokens", self.path, "--scopes", scopes, *flags)
            self[name] = done.stdout.strip()
            return self[name]

    made = Tokens()
    for scope in ("query", "analyse", "admin"):
        made.add(scope, scope)
    return made


def every_method():
    for path in sorted((ROOT / "proto/skulk/v1").glob("*.proto")):
        module = importlib.import_module(f"skulk.v1.{path.stem}_pb2")
        for service in module.DESCRIPTOR.services_by_name.values():
            yield from service.methods


def code_of(daemon, method, token):
    """Of an empty request, which any kind of call can be sent as a stream of one."""
    call = daemon.channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
    try:
        list(call(iter([b""]), metadata=token and [("authorization", f"Bearer {token}")]))
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


def test_every_call_needs_a_token_with_its_scope(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens.path, "--log-level", "debug")
    allowed = {name: set() for name in tokens}
    for method in every_method():
        for wrong in (
            None,
            "skulk_guess",
            json.loads(tokens.path.read_text())["tokens"][2]["sha256"],
        ):
            assert code_of(daemon, method, wrong) == "UNAUTHENTICATED", method.name
        for name, token in tokens.items():
            if code_of(daemon, method, token) not in ("PERMISSION_DENIED", "UNAUTHENTICATED"):
                allowed[name].add(method.name)
    assert len(allowed["admin"]) == len(list(every_method())) > 50
    only_admin = allowed["admin"] - allowed["query"] - allowed["analyse"]
    assert only_admin == {"DeleteLevel", "DeleteModel", "PinLevel", "UnpinLevel"}
    assert allowed["query"] - allowed["analyse"] == {
        "Tick",
        "StreamTicks",
        "FindCover",
        "WarmLevel",
    }
    assert not {name for name in allowed["query"] if "Analys" in name or "Train" in name}
    skulkd("probe", daemon.address)
    written = daemon.log.read_text() + tokens.path.read_text() + str(daemon.metrics())
    assert not any(token[6:] in written for token in tokens.values())


def test_the_gateway_lets_in_whom_grpc_does(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens.path, "--log-level", "debug", http=True)
    for method in every_method():
        path = f"/{method.containing_service.full_name}/{method.name}"
        for token in ("", "skulk_guess", *tokens.values()):
            offered = ["skulk", f"bearer.{token}"] if token else None
            messages, code = converse(daemon, path, ["{}", "null"], subprotocols=offered)
            name = "OK" if code == 1000 else messages[-1]["error"]["code"]
            assert name == code_of(daemon, method, token or None), method.name
    bearing = {"Authorization": f"Bearer {tokens['query']}"}
    assert converse(daemon, TICKS, ["null"], extra_headers=bearing) == ([], 1000)
    assert fetch(daemon, LIST_LEVELS, **bearing)[0] == 200
    assert fetch(daemon, "/skulk.v1.LevelService/DeleteLevel", **bearing)[0] == 403
    # Before the body, which never comes.
    assert fetch(daemon, LIST_LEVELS, Content_Length="9", Authorization="Bearer \xe9")[0] == 401
    assert not any(token[6:] in daemon.log.read_text() for token in tokens.values())


def test_tokens_come_and_go_without_a_restart(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens.path)
    daemon.connect(tokens.add("late", "query"))
    wait_for(lambda: daemon.events("reloaded"))
    game, stream = Game(daemon, npcs=[]), Stream(daemon)
    stream.ask(game.request())
    good = tokens.path.read_text()
    tokens.path.write_text(good[:40])
    wait_for(lambda: daemon.metrics()['skulk_reload_failed{what="tokens"}'])
    assert not stream.ask(game.request()).closing
    tokens.path.write_text(good)
    skulkd("remove-token", "late", "--tokens", tokens.path)
    wait_for(lambda: len(daemon.events("reloaded")) == 2)
    assert stream.ask(game.request()).closing
    with refused("UNAUTHENTICATED", "not one in force"):
        stream.close()
    assert daemon.metrics()['skulk_reload_failed{what="tokens"}'] == 0


def test_a_streams_first_tick_needs_the_scope_that_opened_it(start_daemon, tokens):
    daemon = start_daemon("--tokens", tokens.path)
    daemon.connect(tokens["query"])
    game, stream = Game(daemon, npcs=[]), Stream(daemon)
    wait_for(lambda: daemon.metrics()["skulk_tick_streams"])
    content = json.loads(tokens.path.read_text())
    content["tokens"][0]["scopes"] = ["analyse"]
    tokens.path.write_text(json.dumps(content))
    wait_for(lambda: daemon.events("reloaded"))
    with refused("PERMISSION_DENIED", "lacks the scope query"):
        stream.ask(game.request())


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can edit another's file")
def test_an_edited_file_keeps_its_owner(tokens):
    os.chown(tokens.path, 1234, 5678)
    skulkd("remove-token", "query", "--tokens", tokens.path)
    assert (tokens.path.stat().st_uid, tokens.path.stat().st_gid) == (1234, 5678)


def test_a_mistaken_setting_is_refused_and_shows_no_password(tmp_path):
    config = tmp_path / "skulkd.toml"
    config.write_text("workers = 1\nstore: postgresql://me:hunter2@db.example/skulk\n")
    weak = tmp_path / "weak.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:512", "-nodes", "-subj", "/CN=weak"]
    subprocess.run([*command, "-out", weak, "-keyout", weak], check=True, capture_output=True)
    for flags, cause in [
        (["--config", config], "line 2"),
        (["--store", "host=db.example password=hunter2"], "as a URL"),
        (["--store", ":memory:", *presenting((weak, weak))], "too small"),
    ]:
        done = skulkd("--check", *flags, status=None)
        assert done.returncode != 0
        assert cause in done.stderr
        assert "hunter2" not in done.stderr


def test_a_tokens_limits_bind_only_itself(start_daemon, tokens):
    tokens.add("slow", "query", "--calls-per-second", 0.01)
    tokens.add("few", "analyse", "--queued-jobs", 2)
    daemon = start_daemon("--tokens", tokens.path, "--workers", "1", "--max-queued-jobs", "3")
    daemon.connect(tokens["slow"])
    level_id = daemon.submit().level.id
    with refused("RESOURCE_EXHAUSTED", "calls a second"):
        daemon.submit()
    daemon.connect(tokens["few"])
    running = daemon.create(ENDLESS, level_id)
    daemon.await_running(running)
    first = daemon.create(spec(), level_id, request_id="first")
    daemon.create(spec(), level_id)
    with refused("RESOURCE_EXHAUSTED", 'full for the token "few"'):
        daemon.create(spec(), level_id)
    assert daemon.create(spec(), level_id, request_id="first").id == first.id
    daemon.connect(tokens["analyse"])
    daemon.create(spec(), level_id)
    with refused("RESOURCE_EXHAUSTED", "the queue is full, with 3"):
        daemon.create(spec(), level_id)
    cancel = analysis.CancelAnalysisRequest(id=running.id)
    with refused("PERMISSION_DENIED", "another token"):
        daemon.analyses.CancelAnalysis(cancel)
    daemon.connect(tokens["admin"])
    daemon.analyses.CancelAnalysis(cancel)
    metrics = daemon.metrics()
    counts = [
        metrics[f'skulk_refusals_total{{reason="{r}"}}'] for r in ("rate", "queued_jobs", "scope")
    ]
    assert counts == [1, 2, 1]


def test_the_command_sends_its_token(start_daemon, tokens, tmp_path):
    daemon = start_daemon("--tokens", tokens.path)
    command = ["analyze", WAREHOUSE, "--server", daemon.address]
    assert "SKULK_TOKEN" in skulk(*command, status=2).stderr
    as_game = {**ENVIRONMENT, "SKULK_TOKEN": tokens["query"]}
    assert "lacks the scope analyse" in skulk(*command, env=as_game, status=2).stderr
    (tmp_path / "token").write_text(tokens["analyse"] + "\r\n", encoding="utf-16")
    skulk(*command, "--token-file", tmp_path / "token", env=as_game)
    assert "one token" in skulk(*command, "--token-file", tokens.path, status=2).stderr


def test_a_certificate_is_replaced_without_a_restart_or_a_gap(start_daemon, tmp_path):
    old, new = certify(tmp_path, "old"), certify(tmp_path, "new")
    cert, key = certify(tmp_path, "server", old)
    daemon = start_daemon(*presenting((cert, key)))
    command = ["level", "list", "--server", f"https://{daemon.address}", "--tls-ca"]
    skulk(*command, old[0])
    assert "certificate" in skulk(*command, new[0], status=1).stderr
    assert "without TLS" in skulk("level", "list", "--server", daemon.address, status=1).stderr
    daemon.connect(credentials=grpc.ssl_channel_credentials(old[0].read_bytes()))
    game, stream = Game(daemon, npcs=[]), Stream(daemon)
    stream.ask(game.request())

    renewed = certify(tmp_path, "renewed", new)
    renewed[0].replace(cert)
    wait_for(lambda: daemon.metrics()['skulk_reload_failed{what="tls"}'])
    skulk(*command, old[0])
    renewed[1].replace(key)
    wait_for(lambda: daemon.events("reloaded"))
    skulk(*command, new[0])
    skulk(*command, old[0], status=1)
    assert not stream.ask(game.request()).closing
    stream.close()
    assert daemon.metrics()["skulk_certificate_expiry_timestamp_seconds"] > cert.stat().st_mtime


def test_mutual_tls_lets_in_only_whom_the_authority_signed(start_daemon, tmp_path):
    ours, theirs = certify(tmp_path, "ours"), certify(tmp_path, "theirs")
    friend, stranger = certify(tmp_path, "friend", ours), certify(tmp_path, "stranger", theirs)
    trusted = tmp_path / "trusted.pem"
    trusted.write_bytes(ours[0].read_bytes())
    daemon = start_daemon(
        *presenting(certify(tmp_path, "server", ours)), "--tls-client-ca", trusted
    )
    command = ["level", "list", "--server", f"https://{daemon.address}", "--tls-ca", ours[0]]
    skulk(*command, *presenting(friend))
    skulk(*command, status=1)
    skulk(*command, *presenting(stranger), status=1)
    assert "not the key" in skulk(*command, *presenting((friend[0], stranger[1])), status=2).stderr
    trusted.write_bytes(theirs[0].read_bytes())
    wait_for(lambda: daemon.events("reloaded"))
    skulk(*command, *presenting(stranger))
    skulk(*command, *presenting(friend), status=1)


def test_the_gateway_has_the_same_certificates(start_daemon, tmp_path):
    old, new = certify(tmp_path, "old"), certify(tmp_path, "new")
    served, trusted = certify(tmp_path, "server", old), tmp_path / "trusted.pem"
    trusted.write_bytes(new[0].read_bytes() + old[0].read_bytes())
    daemon = start_daemon(*presenting(served), "--tls-client-ca", trusted, http=True)
    friend = certify(tmp_path, "friend", old)

    def tls(authority, pair=None):
        context = ssl.create_default_context(cafile=authority[0])
        if pair:
            context.load_cert_chain(*pair)
        return context

    assert fetch(daemon, LIST_LEVELS, tls=tls(old, friend))[0] == 200
    assert converse(daemon, TICKS, ["null"], tls=tls(old, friend)) == ([], 1000)
    for wrong in (None, tls(old), tls(old, certify(tmp_path, "stranger"))):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            fetch(daemon, LIST_LEVELS, tls=wrong)
    for renewed, path in zip(certify(tmp_path, "renewed", new), served, strict=True):
        renewed.replace(path)
    wait_for(lambda: daemon.events("reloaded"))
    assert fetch(daemon, LIST_LEVELS, tls=tls(new, friend))[0] == 200


def test_settings_are_checked_at_the_start(tokens, tmp_path):
    cert, key = certify(tmp_path, "server")
    check = ["--check", "--store", ":memory:"]
    wide = ["--listen", "0.0.0.0:0"]
    for flags in (
        ["--allow-anyone"],
        ["--tokens", tokens.path],
        [*presenting((cert, key)), "--tls-client-ca", cert],
    ):
        skulkd(*check, *wide, *flags)
    for flags, cause in [
        (wide, "--allow-anyone"),
        (["--listen", "[::]:0", *presenting((cert, key))], "--allow-anyone"),
        (["--listen", "7455"], "no HOST:PORT"),
        (["--tls-cert", cert], "go together"),
        (presenting((key, key)), "no PEM certificate"),
        (presenting((cert, cert)), "no PEM key"),
        (["--tokens", tmp_path / "none"], "cannot read it"),
        (["--tokens", cert], "not valid JSON"),
        (["--tokens", "/dev/null"], "a pipe or a device"),
        (["--role", "jobs"], "use PostgreSQL"),
    ]:
        assert cause in skulkd(*check, *flags, status=1).stderr
    assert (
        "already"
        in skulkd(
            "add-token", "admin", "--tokens", tokens.path, "--scopes", "query", status=1
        ).stderr
    )


def test_a_flag_outweighs_a_variable_which_outweighs_the_file(start_daemon, tmp_path):
    config = tmp_path / "skulkd.toml"
    config.write_text("# Ours\r\nmax_ticks = 1\r\nMax-Calls = 1\r\nmax-streams = 1\r\n", "utf-16")
    variables = {"SKULKD_CONFIG": str(config), "SKULKD_MAX_CALLS": "2", "SKULKD_MAX_STREAMS": "2"}
    metrics = start_daemon("--max-streams", "3", environment=variables).metrics()
    limits = [
        metrics[f'skulk_calls_limit{{lane="{lane}"}}'] for lane in ("ticks", "calls", "streams")
    ]
    assert limits == [1, 2, 3]
    for name, value in [("SKULKD_WROKERS", "2"), ("SKULKD_WORKERS", "many")]:
        assert name[7:].lower() in skulkd("--check", env={name: value}, status=2).stderr
    for text, cause in [
        ("wrokers = 2", "wrokers"),
        ("keep_days = 0,5", "decimals with a point"),
        ("'postgresql://me:hunter2@db.example' = 1", "line 1 is not KEY = VALUE"),
        ("workers = []", "line 1 must give one"),
        ("workers = 1\nworkers = 2", "line 2 sets a key again"),
        ("max_ticks = 1\nmax-ticks = 2", "spells differently"),
        ("[server]\nworkers = 2", "line 1 begins a table"),
        ("role = 'x'", "--role"),
    ]:
        config.write_text(text)
        assert cause in skulkd("--check", "--config", config, status=2).stderr


def test_quoted_settings_are_read_whole(tmp_path):
    config, tokens = tmp_path / "skulkd.toml", tmp_path / 'run#2, "ours".txt'
    skulkd("add-token", "game", "--tokens", tokens, "--scopes", "query")
    config.write_text(
        f"tokens = {json.dumps(str(tokens))}  # A comment\n"
        "store = ':memory:'\nkeep_days = 0.5\ncache_mib = 2_048\nallow_anyone = false\n"
        "http_hosts = [\n  'a.example',  # Ours\n]\nhttp_origins = []\n"
    )
    skulkd("--check", "--config", config)
    tokens.unlink()
    failure = json.loads(skulkd("--check", "--config", config, status=1).stderr)
    assert failure["error"].startswith(f"{tokens}: ")
