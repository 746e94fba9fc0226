"""The Python client, beyond what is asked of every library."""

import csv
import os
import pickle
import pty
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import harness
import numpy as np
import pytest
import skulk
from certificates import certify, presenting
from harness import ENDLESS, ENVIRONMENT, EXAMPLES, ROOM, skulk_json, skulkd, spec, wait_for
from PIL import Image
from skulk.v1.analysis_pb2 import GetEngineRequest
from skulk.v1.level_pb2 import LevelDefinition

from .drivers import PYTHON


@pytest.fixture(autouse=True)
def _without_the_users_settings(monkeypatch):
    for name in os.environ.keys() - ENVIRONMENT.keys():
        monkeypatch.delenv(name)


@pytest.fixture
def client(daemon):
    with skulk.Client(daemon.address) as client:
        yield client


@pytest.fixture
def room(client):
    return client.submit_level(ROOM, name="room")


def test_a_level_may_be_written_with_pairs_arrays_and_short_names(client, room):
    plain = {
        "floors": [np.array([(0, 0), (10, 0), (10, 10), (0, 10)], dtype=np.float32)],
        "barriers": [
            {"polygon": [(4, 4), (6, 4), (6, 6), (4, 6)], "kind": None},
            {"line": [(5, 6), {"x": 5, "y": 10}], "switchKey": "door", "starts_off": np.True_},
        ],
        "routes": {"round": ROOM["routes"]["round"]},
    }
    assert client.submit_level(plain, labels={"act": "1"}).id == room.id
    assert client.level(room.id).definition() == LevelDefinition(**ROOM)
    assert (room.summary.open_area, room.details().switches) == (96, {"door": False})
    client.submit_level({"floors": ROOM["floors"]})
    assert [level.name for level in client.levels(labels={"act": "1"})] == ["room"]
    room.delete()
    with pytest.raises(skulk.NotFoundError, match=r"^id: "):
        client.level(room.id)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"hider": {"sped": 1}}, "spec.hider.sped: Hider has no such field; did you mean speed?"),
        ({"hider": {"speed": "fast"}}, "spec.hider.speed: 'fast' does not fit"),
        ({"hider": 3}, "spec.hider: got 3; give a dictionary or a Hider"),
        ({"strategies": "optimal"}, "spec.strategies: got 'optimal'; give a list"),
        ({"strategies": ["best"]}, "spec.strategies[0]: got 'best'; give one of stand_still, "),
        ({"grid_shift": (1, 2, 3)}, "spec.grid_shift: got (1, 2, 3); give (x, y)"),
        ({"scenario": {"switches": ["door"]}}, "switches: got ['door']; give a dictionary"),
        ({"starts": {"region": {}, "region_name": "a"}}, "region_name: give this or region, not"),
        ({"seed": -1}, "spec.seed: -1 does not fit"),
        ({"hider": {"speed": -1}}, "hider.speed: got -1"),
    ],
)
def test_a_bad_spec_names_its_field(shared_daemon, fields, text):
    with (
        skulk.Client(shared_daemon.address) as client,
        pytest.raises(ValueError, match=re.escape(text)) as caught,
    ):
        client.submit_level(ROOM).analyze({**spec(), **fields})
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.code) == (skulk.InvalidArgumentError, "INVALID_ARGUMENT")


def test_files_import_as_they_do_for_the_command(client, tmp_path):
    for name in ("warehouse.json", "courtyard.wkt", "cellar.map"):
        expected = skulk_json("level", "get", EXAMPLES / name)["level"]["id"]
        assert client.import_level(EXAMPLES / name).id == expected
    manor = client.import_level(EXAMPLES / "manor.txt", legend={"+": "doors"})
    assert manor.details().switches
    assert client.inspect_file(EXAMPLES / "manor.txt", legend={"+": "doors"}).level_id == manor.id
    (tmp_path / "bad.wkt").write_text("POLYGON ((0 0, 1")
    with pytest.raises(skulk.InvalidArgumentError, match=r"bad\.wkt: "):
        client.import_level(tmp_path / "bad.wkt")
    with pytest.raises(FileNotFoundError):
        client.import_level(tmp_path / "absent.wkt")


def test_a_file_brings_those_that_it_refers_to_from_within_its_root(client, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "Wall.TX").write_text('<template><object width="16" height="16"/></template>')
    (level := tmp_path / "maps/yard.tmx").write_text(
        '<map version="1.10" orientation="orthogonal" width="4" height="4" tilewidth="16" '
        'tileheight="16"><objectgroup name="walls"><object id="1" template="../wall.tx" x="16" '
        'y="16"/></objectgroup></map>'
    )
    with pytest.raises(skulk.NotFoundError, match=r"'\.\./wall\.tx', outside .* as root"):
        client.import_level(level)
    imported = client.import_level(level, root=tmp_path)
    assert imported.id == skulk_json("level", "get", level)["level"]["id"]
    assert imported.summary.barriers == 1
    (tmp_path / "Wall.TX").unlink()
    with pytest.raises(skulk.NotFoundError, match="which is missing"):
        client.import_level(level, root=tmp_path)


def test_levels_and_views_of_many_chunks_travel_whole(client):
    angles = np.linspace(0, 2 * np.pi, 170_000, endpoint=False)
    circle = 1000 * np.column_stack([np.cos(angles), np.sin(angles)])
    level = client.submit_level({"floors": [circle]})
    assert len(level.definition().floors[0].outline.points) == len(circle)
    assert len(level.view((1, 2)).polygons[0].outline) > 169_000


def area_of(ring):
    x, y = ring.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def test_views_and_lines_of_sight(room):
    view = room.view((1, 5), with_shadows=True)
    assert view.observers.tolist() == [[1, 5]]
    assert sum(area_of(polygon.outline) for polygon in view.polygons) == pytest.approx(76)
    assert sum(area_of(polygon.outline) for polygon in view.shadows) == pytest.approx(20)
    assert room.view((1, 5), switches={"door": True}).area < view.area
    cone = room.view((1, 5), heading=90, field_of_view=90, range=1)
    assert cone.area == pytest.approx(np.pi / 4)
    assert cone.polygons[0].outline[:, 1].min() == 5
    assert [view.time for view in room.views(spec()["scenario"])] == pytest.approx(
        np.arange(33) / 5
    )

    targets = [(9, 5), (9, 9), (0.5, 5)]
    assert room.sees((1, 5), targets).tolist() == [False, True, True]
    assert room.sees((1, 5), targets, switches={"door": True}).tolist() == [False, False, True]
    assert room.sees((1, 5), targets, heading=180, field_of_view=9).tolist() == [False, False, True]
    assert room.sees((1, 5), np.empty((0, 2))).shape == (0,)
    grid = np.stack(np.meshgrid(np.linspace(6.5, 9.5, 350), np.linspace(0.1, 9.9, 300)), axis=-1)
    shadow = abs(grid[..., 1] - 5) < (grid[..., 0] - 1) / 3
    assert np.array_equal(room.sees((1, 5), grid), ~shadow)
    with pytest.raises(skulk.InvalidArgumentError, match="targets: got the shape"):
        room.sees((1, 5), (1, 2, 3))
    with pytest.raises(skulk.InvalidArgumentError, match="does not go with"):
        room.sees(targets[:2], targets)


def test_cover_is_found(room):
    npc, guard = {"position": (3, 2), "speed": 5}, {"position": (1, 5), "pace": 1}
    spots = room.find_cover(npc, [guard], candidates=[(2, 2), (6.1, 5)]).spots
    assert [(spot.candidate, spot.hidden) for spot in spots] == [(1, True), (0, False)]


def test_results_are_arrays_that_agree_with_the_servers_tables(daemon, room, tmp_path):
    asked = spec(grid_shift=(0.25, 0.5), crowds=["forward"], capacity={}, questions={"spots": {}})
    analysis = room.analyze(asked)
    result, plane = analysis.result(), analysis.survival()
    table = tmp_path / "survival.csv"
    harness.skulk("job", "result", analysis.id, "--server", daemon.address, "--survival", table)
    expected = np.loadtxt(table, delimiter=",", skiprows=1)
    rows, columns = np.nonzero(plane.values)
    found = np.column_stack([plane.x[columns], plane.y[rows], plane.values[rows, columns]])
    assert found == pytest.approx(expected)
    assert [plane.at(x + 0.1, y - 0.1) for x, y, _ in expected] == list(expected[:, 2])
    with pytest.raises(skulk.InvalidArgumentError, match="off the grid"):
        plane.at(-5, 5)

    assert analysis.times() == pytest.approx(np.arange(result.steps) / 5)
    assert list(analysis.curves()) == ["stand_still", "optimal"]
    for strategy, curve in analysis.curves().items():
        values = analysis.survival(strategy).values
        assert list(curve) == [np.sum(values > step) for step in range(result.steps)]
    assert np.array_equal(np.nan_to_num(analysis.map("survival").values), plane.values)
    best = analysis.findings().spots.spots[0].patch.place
    assert analysis.map("spots").at(best.x, best.y) == 1

    path = analysis.path(best)
    assert path.points.shape == (plane.at(best.x, best.y), 2)
    assert path.points[0] == pytest.approx((best.x, best.y))
    guard = np.array([view.observers[0] for view in room.views(asked["scenario"])])
    assert not room.sees(guard[: len(path.times)], path.points).any()
    crowd = analysis.crowd("capacity").points
    assert crowd.shape == (result.capacity.lower_bound, result.steps, 2)
    assert crowd.size
    assert not room.sees(guard, crowd).any()
    hidden = ~np.isnan(analysis.crowd("forward").points[..., 0])
    assert list(hidden.sum(axis=0)) == list(result.crowds[0].survivors)

    analysis.save_report(tmp_path / "report.html", title="The heist")
    assert "The heist" in (tmp_path / "report.html").read_text()
    analysis.save_map(tmp_path / "map.PNG", path=path, width=700)
    assert Image.open(tmp_path / "map.PNG").width == 700
    analysis.save_curves(tmp_path / "curves.svg")
    assert "<svg" in (tmp_path / "curves.svg").read_text()
    with pytest.raises(skulk.InvalidArgumentError, match=r"end in \.png or \.svg"):
        analysis.save_map(tmp_path / "map.jpg")
    assert tmp_path / "tables/spots.csv" in analysis.save_tables(tmp_path / "tables")
    spots = list(csv.DictReader((tmp_path / "tables/spots.csv").read_text().splitlines()))
    assert len(spots) == len(analysis.findings().spots.spots)


def test_long_curves_and_large_planes_are_joined(daemon, room):
    long = room.analyze(spec(cell=2, speed=0.001, strategies=["stand_still"]))
    assert len(list(daemon.analyses.ReadResult(harness.analysis.ReadResultRequest(id=long.id)))) > 1
    assert list(long.curves()["stand_still"]) == daemon.curves(long)[1]
    fine = room.analyze(spec(cell=0.008, speed=40))
    assert fine.survival().values.ravel().tolist() == daemon.survival(fine)


def test_jobs_are_listed_cancelled_and_deleted(client, room):
    endless = room.start_analysis(ENDLESS, labels={"kind": "long"}, request_id="once")
    assert room.start_analysis(ENDLESS, labels={"kind": "long"}, request_id="once").id == endless.id
    with pytest.raises(TimeoutError, match="is still"):
        endless.wait(timeout=0.1)
    with pytest.raises(skulk.PreconditionError):
        endless.survival()
    ids = [room.start_analysis(spec(cell=2)).id for _ in range(51)]
    assert [each.id for each in client.analyses(level=room)] == [*reversed(ids), endless.id]
    assert [each.id for each in client.analyses(labels={"kind": "long"})] == [endless.id]
    client.analysis(endless.id).cancel()
    with pytest.raises(skulk.JobCancelledError, match=endless.id):
        endless.wait()
    assert [each.id for each in client.analyses(state="cancelled")] == [endless.id]
    endless.delete()
    with pytest.raises(skulk.NotFoundError):
        endless.refresh()
    with pytest.raises(skulk.PreconditionError):
        room.delete()
    room.delete(force=True)
    assert client.analyses() == []


def test_waiting_outlasts_restarts_until_the_job_has_failed(daemon, room):
    states = []
    with ThreadPoolExecutor() as pool:
        analysis = room.start_analysis(ENDLESS)
        waiting = pool.submit(analysis.wait, progress=lambda state, _: states.append(state))
        try:
            for how in signal.SIGTERM, *[signal.SIGKILL] * 3:
                wait_for(lambda: states[-1:] == ["running"] or waiting.done())
                daemon.stop(how)
                wait_for(lambda: states[-1] == "waiting" or waiting.done())
                daemon.start()
            with pytest.raises(skulk.JobFailedError, match=f"{analysis.id} failed: .+"):
                waiting.result(30)
        finally:
            daemon.analyses.CancelAnalysis(harness.analysis.CancelAnalysisRequest(id=analysis.id))
    assert (states[-1], analysis.state) == ("failed", "failed")


def test_calls_wait_only_for_a_server_that_was_there_and_not_for_ever(daemon, client, room):
    with skulk.Client(daemon.address, patience_seconds=0.1) as hasty:
        hasty.levels()
        daemon.stop(signal.SIGKILL)
        with pytest.raises(skulk.UnavailableError):
            hasty.levels()
    with (
        skulk.Client(daemon.address, patience_seconds=3600) as stranger,
        pytest.raises(skulk.UnavailableError, match=f"cannot reach {daemon.address}"),
    ):
        stranger.levels()
    comeback = threading.Timer(0.2, daemon.start)
    comeback.start()
    shares = []
    assert room.analyze(spec(), progress=lambda _, share: shares.append(share)).state == "succeeded"
    comeback.join()
    assert shares[-1] == 1


@pytest.mark.parametrize(
    ("call", "left"), [("analyze(spec)", "cancelled"), ("start_analysis(spec).wait()", "running")]
)
def test_a_terminal_shows_a_bar_and_ctrl_c_cancels_only_what_the_call_began(
    daemon, client, room, call, left
):
    script = f"""
import signal, skulk
signal.signal(signal.SIGINT, signal.default_int_handler)
spec = {ENDLESS}
skulk.Client({daemon.address!r}).level({room.id!r}).{call}
"""
    screen, terminal = pty.openpty()
    with subprocess.Popen([*PYTHON, "-c", script], stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"\rrunning +\[[#.]{30}\] +\d+%", shown):
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    os.close(screen)
    assert [each.state for each in client.analyses()] == [left]


def test_a_pipe_gets_no_bar(room, capfd):
    room.analyze(spec())
    assert capfd.readouterr() == ("", "")


def test_tokens_and_certificates_come_from_arguments_or_the_environment(
    start_daemon, tmp_path, monkeypatch
):
    tokens = tmp_path / "tokens.json"
    token = skulkd("add-token", "ci", "--tokens", tokens, "--scopes", "analyse").stdout
    authority = certify(tmp_path, "authority")
    cert, key = certify(tmp_path, "client", authority)
    flags = [*presenting(certify(tmp_path, "server", authority)), "--tls-client-ca", authority[0]]
    daemon = start_daemon("--tokens", tokens, *flags)
    tls = skulk.Tls(root_certificate=authority[0], certificate=cert, key=key)
    with skulk.Client(daemon.address, tls=tls) as client, pytest.raises(skulk.AccessError):
        client.levels()
    settings = {"TOKEN": token, "TLS_CA": authority[0], "TLS_CERT": cert, "TLS_KEY": key}
    for name, value in {**settings, "SERVER": f"https://{daemon.address}/"}.items():
        monkeypatch.setenv(f"SKULK_{name}", str(value))
    with skulk.Client() as client:
        engine = client.stubs.analyses.GetEngine.future(GetEngineRequest()).result().engine_version
        assert client.submit_level(ROOM).analyze(spec()).result().engine_version == engine
    for options, text in [
        ({"token": "two words"}, "token: "),
        ({"tls": skulk.Tls(root_certificate=tokens)}, "holds no PEM certificate"),
        ({"tls": skulk.Tls(certificate=cert)}, "go together"),
        ({"tls": skulk.Tls(certificate=cert, key=authority[1])}, "tls.key: "),
    ]:
        with pytest.raises(skulk.InvalidArgumentError, match=text):
            skulk.Client(**options)


def test_a_match_leaves_no_thread_and_says_that_it_is_closed(daemon):
    before = set(threading.enumerate())
    with skulk.Match(daemon.address, ROOM) as match:
        with pytest.raises(skulk.InvalidArgumentError, match="speed"):
            match.warm({"npcs": [{"speed": -1}]}).result(60)
        match.send({"time": 1})
        answer = wait_for(lambda: match.latest(0).answer)
    assert match.latest(0) == skulk.Latest(answer, expired=False, error=None, connected=False)
    with pytest.raises(skulk.PreconditionError, match="closed"):
        match.send({})
    wait_for(lambda: set(threading.enumerate()) <= before)
