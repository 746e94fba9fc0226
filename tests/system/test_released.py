"""What each release stored must open whole. tests/released has a folder of samples from each."""

import base64
import gzip
import json
import shutil

import pytest
from games import Game, play_unary
from harness import EXAMPLES, ROOT, point, refused, skulk, skulk_json, skulkd
from skulk.v1 import level_pb2 as level
from stored import everything_in, furnish

RELEASED = ROOT / "tests/released"
CUES = ["--cues", "0.2,10,1"]
each_release = pytest.mark.parametrize(
    "samples", sorted(RELEASED.glob("[0-9]*")), ids=lambda folder: folder.name
)


def contents_of(daemon, folder):
    """But for the pictures, which a release may draw differently."""
    found = everything_in(daemon, folder).items()
    return {
        key if isinstance(key, str) else " ".join(key): value
        for key, value in found
        if not isinstance(value, bytes)
    }


def assert_holds(found, expected, where="."):
    """A later release may say more."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{where}{key} is gone"
            assert_holds(found[key], value, f"{where}{key}.")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{where}{index}.")
    else:
        assert found == (pytest.approx(expected) if type(expected) is float else expected), where


class Hunt(Game):
    """With something for each part of a token to remember."""

    def request(self, **fields):
        request = super().request(targets=[{"id": "thief", "position": point(3, 2)}], **fields)
        request.observers.add(id="seeker", position=point(8, 8), seeker={"speed": 2})
        return request


def expected(samples, what):
    return json.loads(gzip.decompress((samples / "expected.json.gz").read_bytes()))[what]


def unpacked(path, folder):
    copy = folder / path.stem
    copy.write_bytes(gzip.decompress(path.read_bytes()))
    return copy


@each_release
def test_its_sqlite_store_opens_whole(samples, start_daemon, tmp_path):
    daemon = start_daemon(store=unpacked(samples / "skulk.db.gz", tmp_path))
    assert_holds(contents_of(daemon, tmp_path), expected(samples, "sqlite"))


@each_release
def test_its_postgres_store_opens_whole(samples, postgres, cluster, tmp_path):
    dump = unpacked(samples / "postgres.sql.gz", postgres.folder)
    postgres.run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", dump, cluster.url)
    assert_holds(contents_of(cluster.add(), tmp_path), expected(samples, "postgres"))


@each_release
def test_its_level_keeps_its_id_and_its_project_and_baseline_are_read(samples):
    submitted = skulk_json("level", "submit", samples / "warehouse.json")
    assert submitted["level"]["id"] == expected(samples, "level_id")
    # Another engine's baseline can leave a budget undecided.
    done = skulk("check", samples / "warehouse-project.json", "--json", status=None)
    assert json.loads(done.stdout)["verdict"] in ("pass", "undecided")
    assert "no baseline" not in done.stdout


@each_release
def test_its_model_gives_the_same_rate(samples, daemon):
    server = ["--server", daemon.address]
    model = skulk_json("model", "import", samples / "model.onnx", *server)
    rate = skulk_json("model", "evaluate", model.get("model", model)["id"], *CUES, *server)
    assert_holds(rate, expected(samples, "rate"))


@each_release
def test_its_match_goes_on_from_its_token(samples, daemon):
    game = Hunt(daemon)
    game.tick = expected(samples, "tick")
    [reply] = play_unary(daemon, game, 1, base64.b64decode((samples / "match.token").read_text()))
    assert not reply.warnings
    assert reply.notices[0].awareness >= expected(samples, "awareness") > 0.5


@each_release
def test_its_tokens_file_lets_in_the_same_callers(samples, start_daemon):
    daemon = start_daemon("--tokens", samples / "tokens.json")
    daemon.connect(expected(samples, "bearer"))
    game = Game(daemon, npcs=[])
    with refused("PERMISSION_DENIED", "sample"):
        daemon.levels.DeleteLevel(level.DeleteLevelRequest(id=game.level_id))


@each_release
def test_its_recording_is_replayed(samples):
    done = skulk("replay", samples / "recording.json", "--json", status=None)
    recorded = json.loads((samples / "recording.json").read_text())
    assert json.loads(done.stdout)["ticks"] == len(recorded["ticks"])


@pytest.mark.release
@pytest.mark.skipif("config.option.markexpr != 'release'", reason="only ./dev release runs it")
def test_write_the_samples_of_this_release(daemon, cluster, postgres, tmp_path):
    samples = RELEASED / skulkd("--version").stdout.split()[0]
    samples.mkdir(parents=True)
    found = {}

    def pack(name, data):
        (samples / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))

    for name, server in {"sqlite": daemon, "postgres": cluster.add()}.items():
        furnish(server, tmp_path)
        found[name] = contents_of(server, tmp_path)
    pack("postgres.sql", postgres.run("pg_dump", "--no-owner", cluster.url).encode() + b"\n")
    daemon.stop()
    pack("skulk.db", daemon.store.read_bytes())
    daemon.start()

    model_id, server = found["sqlite"]["model"]["models"][0]["id"], ["--server", daemon.address]
    skulk("model", "export", model_id, "-o", samples / "model.onnx", *server)
    found["rate"] = skulk_json("model", "evaluate", model_id, *CUES, *server)

    last = play_unary(daemon, Hunt(daemon), 6)[-1]
    (samples / "match.token").write_bytes(base64.encodebytes(last.token))
    found.update(tick=last.tick, awareness=last.notices[0].awareness)

    for name in ("warehouse.json", "warehouse-project.json"):
        shutil.copy(EXAMPLES / name, samples)
    shutil.copy(EXAMPLES / "warehouse-recording.json", samples / "recording.json")
    skulk("check", samples / "warehouse-project.json", "--accept")
    found["level_id"] = skulk_json("level", "submit", samples / "warehouse.json")["level"]["id"]

    tokens = ["--tokens", tmp_path / "tokens.json", "--scopes", "query", "--queued-jobs", 1]
    found["bearer"] = skulkd("add-token", "sample", *tokens).stdout.strip()
    shutil.copy(tmp_path / "tokens.json", samples)
    pack("expected.json", json.dumps(found).encode())
    assert len(list(samples.iterdir())) == 10
