import csv
import os
import pty
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import ENVIRONMENT, EXAMPLES, PROGRAMS, skulk, skulk_json, wait_for
from PIL import Image
from skulk.v1 import analysis_pb2 as analysis

WAREHOUSE = EXAMPLES / "warehouse.json"
COURTYARD = [EXAMPLES / "courtyard.wkt", "--route", EXAMPLES / "courtyard-patrol.csv"]
CELLAR = [EXAMPLES / "cellar.map", "--route", EXAMPLES / "cellar-patrol.wkt"]
ENDLESS = ["analyze", *COURTYARD, "--step", "0.0002", "--reach", "0.06"]
NEVER_SEEN, WALL = (0x2F, 0x6D, 0xB5), (0x2B, 0x2F, 0x36)


def launch(*arguments, **streams):
    return subprocess.Popen([PROGRAMS / "skulk", *arguments], env=ENVIRONMENT, **streams)


@pytest.mark.parametrize("example", [COURTYARD, CELLAR, [WAREHOUSE]])
def test_analyze_needs_no_flags_and_says_what_it_chose(example):
    done = skulk("analyze", *example)
    assert "chose --step 0.2 (from the level's size) --speed 1" in done.stderr
    assert "optimal" in done.stdout


def test_the_result_is_the_same_on_a_server_and_on_one_thread(daemon):
    here = skulk_json("analyze", *COURTYARD, "--threads", "1")
    there = skulk_json("analyze", *COURTYARD, "--server", daemon.address)
    assert here.pop("analysisId") != there.pop("analysisId")
    assert here == there
    assert len(here["hiddenArea"]) == len(here["outcomes"][0]["survivors"]) == here["steps"]


def test_reach_alone_takes_each_point_as_a_step():
    assert skulk_json("analyze", *COURTYARD, "--reach", "3")["steps"] == 5
    assert skulk_json("analyze", *COURTYARD, "--reach", "3", "--step", "1")["steps"] == 68
    assert len(skulk_json("visibility", *COURTYARD)["views"]) == 5


def test_flags_reach_the_model():
    def starts(*flags):
        return skulk_json("analyze", WAREHOUSE, "--step", "1", *flags)["starts"]

    plain = starts()
    assert starts("--radius", "0.4") < plain < starts("--crouch")
    assert starts("--fov", "90", "--heading", "180") > starts("--fov", "90") > plain
    assert starts("--range", "5") > plain > starts("--region", "bay") > 0
    assert starts("--reachable-from", "entrance", "--switch", "office_door=on") < plain
    assert starts("--reachable-from", "1,1", "--switch", "office_door=on@3") == plain


def test_strategies_are_compared_with_the_optimum():
    names = ["stand_still", "optimal", "lookahead", "max_shadow", "shadow_centering"]
    flags = [
        "analyze",
        *COURTYARD,
        "--step",
        "1",
        "--radius",
        "0.2",
        "--strategies",
        ",".join(names),
    ]
    result = skulk_json(*flags, "--show", "lookahead", "--path-from", "25.5,17.5")
    still, optimal, lookahead, greedy, centering = result["outcomes"]
    assert (still["rescueShare"], optimal["rescueShare"]) == (0, 1)
    rescued = [
        outcome["finalSurvivors"] - still["finalSurvivors"] for outcome in result["outcomes"]
    ]
    assert lookahead["rescueShare"] == rescued[2] / rescued[1] > greedy["rescueShare"]
    assert 0 < greedy["meanDistance"] < centering["meanDistance"]
    assert len({(w["position"]["x"], w["position"]["y"]) for w in result["path"]["waypoints"]}) > 1

    indifferent = skulk_json(*flags[:-1], "shadow_centering", "--centering-weights", "0,0,0")
    assert indifferent["outcomes"][0]["meanDistance"] < centering["meanDistance"]


def test_line_of_sight():
    flags = ["line-of-sight", WAREHOUSE, "--from", "10,17", "--to", "2,17", "--to", "-1,17"]
    assert skulk_json(*flags)["seen"] == [True, False]
    assert skulk_json(*flags, "--switch", "office_door=on")["seen"] == [False, False]


def test_the_image_survival_and_path_agree_with_the_result(tmp_path):
    image, table = tmp_path / "map.png", tmp_path / "starts.csv"
    flags = ["--image", image, "--survival", table, "--path-from", "43,12", "--step", "1"]
    result = skulk_json("analyze", WAREHOUSE, *flags, "--speed", "0.5")
    survival = [int(row["survival"]) for row in csv.DictReader(table.read_text().splitlines())]
    assert len(survival) == result["starts"]
    assert survival.count(result["steps"]) == result["outcomes"][1]["finalSurvivors"]
    assert len(result["path"]["waypoints"]) == result["steps"]

    def colour_at(x, y):
        return Image.open(image).getpixel((40 + x * 1200 // 44, 96 + (20 - y) * 1200 // 44))

    assert (colour_at(42, 11), colour_at(42, 17)) == (NEVER_SEEN, WALL)


def test_a_level_name_stays_text(tmp_path):
    name = "<script>\x1b[31m"
    store = ["--store", tmp_path / "skulk.db"]
    submitted = skulk("level", "submit", COURTYARD[0], "--name", name, *store).stdout
    assert "<script>\\x1b[31m" in submitted
    skulk("analyze", *COURTYARD, "--image", tmp_path / "map.svg", *store)
    tags = {element.tag for element in ElementTree.parse(tmp_path / "map.svg").iter()}
    assert not any("script" in tag for tag in tags)
    assert skulk_json("level", "list", *store)["levels"][0]["name"] == name


def test_levels_and_jobs_last_in_a_store(tmp_path):
    store = ["--store", tmp_path / "skulk.db"]
    level_id = skulk_json(*store, "level", "submit", WAREHOUSE, "--label", "a=b")["level"]["id"]
    result = skulk_json("analyze", level_id[:6], "--step", "1", *store)
    job = result["analysisId"]
    assert skulk_json("job", "result", job, *store) == result
    assert job in skulk("job", "list", "--state", "succeeded", "--level", WAREHOUSE, *store).stdout
    assert "succeeded" in skulk("job", "get", job, *store).stdout

    skulk("level", "download", level_id, "-o", tmp_path / "copy.json", *store)
    assert skulk_json("level", "get", tmp_path / "copy.json")["level"]["id"] == level_id

    assert job in skulk("level", "delete", level_id, *store, status=2).stderr
    skulk("job", "delete", job, *store)
    skulk("level", "delete", level_id, *store)
    assert skulk_json("level", "list", *store)["levels"] == []


def test_a_detached_job_can_be_cancelled(daemon):
    options = {"env": {**ENVIRONMENT, "SKULK_SERVER": daemon.address}}
    job = skulk(*ENDLESS, "--detach", **options).stdout.strip()
    assert "cancelled" in skulk("job", "cancel", job, **options).stdout
    assert "was cancelled" in skulk("job", "watch", job, status=1, **options).stderr


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_terminal_shows_progress_and_ctrl_c_cancels_the_job(daemon, is_remote):
    ours, theirs = pty.openpty()
    with launch(*ENDLESS, *["--server", daemon.address] * is_remote, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"running  [" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
    os.close(ours)
    assert process.returncode == 130
    assert [job.state for job in daemon.jobs()] == [analysis.JOB_STATE_CANCELLED] * is_remote


def test_analyze_outlasts_a_restart(daemon):
    flags = ["--step", "0.005", "--reach", "0.15", "--server", daemon.address]
    with launch("analyze", *COURTYARD, *flags, stdout=subprocess.PIPE) as process:
        wait_for(lambda: any(job.progress > 0 for job in daemon.jobs()))
        daemon.restart(signal.SIGKILL)
        assert b"optimal" in process.stdout.read()
    assert (process.returncode, daemon.jobs()[0].attempts) == (0, 2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--cell", "0"], "--cell: got 0; give a number above zero"),
        (["--step", "nan"], "--step: got nan"),
        (["--radius", "-1"], "--radius: got -1"),
        (["--fov", "400"], "--fov: got 400"),
        (["--cell", "1e-6"], "--cell: 1e-06 makes a grid"),
        (
            ["--strategies", "optimal,clever"],
            'no strategy "clever"; there are stand_still, optimal',
        ),
        (["--switch", "gate=on"], '--switch: the level has no switch named "gate"'),
        (["--switch", "gate=on@2"], '--switch: the level has no switch named "gate"'),
        (["--route", "nowhere"], 'no route named "nowhere"; it has "watchman"'),
        (["--image", "no/such/folder.png"], "no/such/folder.png: cannot write it"),
        (["--image", "map.gif"], "must end in .png or .svg"),
        (["--image", "map.png", "--width", "5"], "--width"),
        (["--detach"], "give a --server"),
    ],
)
def test_bad_flags_are_named(flags, message):
    done = skulk("analyze", WAREHOUSE, *flags, status=2)
    assert message in done.stderr
    assert not done.stdout


def test_bad_files_are_named(tmp_path):
    def error(level, route):
        Path(tmp_path, "level").write_text(level)
        Path(tmp_path, "route").write_text(route)
        return skulk("visibility", "level", "--route", "route", status=2, cwd=tmp_path).stderr

    room = "POLYGON ((0 0, 9 0, 9 9, 0 9))"
    assert "level: the file is empty" in error("", "1,1")
    assert "level: line 1: expected" in error(room[:-5], "1,1")
    assert "level: floors: the floor has no area" in error("POLYGON ((0 0, 9 9))", "1,1")
    assert "route: line 3: y: expected a finite number" in error(room, "x,y\n1,1\n2,NaN")
    assert "route: step 1 at (12, 3) is inside a wall" in error(room, "1,1\n12,3")
    assert "gone.wkt: cannot read it" in skulk("level", "get", "gone.wkt", status=2).stderr


def test_a_missing_server_or_store_is_named(daemon):
    daemon.stop()
    assert "is skulkd running" in skulk("job", "list", "--server", daemon.address, status=1).stderr
    assert "--store FILE" in skulk("job", "list", status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "level list",
        "level pins",
        "level get abcd",
        "level delete abcd",
        "job list",
        "job result 1",
        "model list",
        "model export abcd -o model.onnx",
        "training delete 1",
        "diff --jobs 1 2",
    ],
)
def test_a_mistyped_store_is_not_made_for_reading(command, tmp_path):
    done = skulk(*command.split(), "--store", "skluk.db", cwd=tmp_path, status=2)
    assert "skluk.db: there is no such store" in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_help_shows_the_flags_that_every_command_takes():
    options = skulk("--help").stdout.split("Subcommands:")[0]
    assert all(f"  {flag} " in options for flag in ("--server", "--store", "--json"))
