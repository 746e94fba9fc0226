"""skulk check and skulk diff, as a build runs them."""

import copy
import json
import shutil
import signal
import subprocess
import xml.etree.ElementTree as ET

import pytest
from harness import ENVIRONMENT, PROGRAMS, skulk, skulk_json, wait_for
from skulk.v1 import analysis_pb2 as analysis

PASS, FAIL, ERROR, UNDECIDED = 0, 1, 2, 3

# A guard who faces a wall sees the south-east corner, a quarter of the floor, and nothing else.
HALL = {
    "floors": [{"rect": [[0, 0], [8, 8]]}],
    "points": {"door": [1, 1]},
    "regions": {"vault": {"rect": [[6, 6], [8, 8]]}},
}
GUARD = {"route": [[4, 4]], "speed": 1, "field_of_view": 90, "headings": [-45]}
SCENARIO = {
    "step_seconds": 0.5,
    "cell_size": 0.25,
    "duration": 10,
    "hider": {"speed": 1.5},
    "guards": [GUARD],
}
VAULT = {"measure": "reachable", "from": "door", "to": "vault"}
AS_IT_WAS = {"measure": "never_seen_share", "within": "10%"}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "skulk.json"
        self.baseline = folder / "skulk.baseline.json"
        self.set_level()

    def set_level(self, *barriers):
        (self.folder / "hall.json").write_text(json.dumps(HALL | {"barriers": barriers}))

    def write(self, *budgets, name="night", **changes):
        scenario = SCENARIO | {"budgets": budgets} | changes
        content = {"levels": {"hall": "hall.json"}, "scenarios": {name: scenario}}
        self.path.write_text(json.dumps(content))
        return copy.deepcopy(content)

    def check(self, status, *flags):
        return json.loads(skulk("check", self.path, "--json", *flags, status=status).stdout)

    def budgets(self, status, *flags):
        return self.check(status, *flags)["checks"][0]["budgets"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_each_verdict_has_its_exit_code_and_its_junit_element(project, tmp_path):
    passing = {"measure": "never_seen_share", "at_least": 0.7, "at_most": "80%"}
    failing = {"name": "=<b>&\x07\uffff", "measure": "never_seen_area", "at_most": 40}
    project.write(passing, VAULT)
    assert project.budgets(PASS)[0]["runs"][0]["low"] == 0.75
    project.write(passing, AS_IT_WAS)
    assert "--accept" in project.budgets(UNDECIDED)[1]["reason"]
    project.write(passing, AS_IT_WAS, failing)
    result = project.check(FAIL, "--junit", tmp_path / "junit.xml", "-o", tmp_path / "out.json")

    assert json.loads((tmp_path / "out.json").read_text()) == result
    assert "the largest patch is at" in result["checks"][0]["budgets"][2]["reason"]
    root = ET.parse(tmp_path / "junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "skipped", "errors")] == list("3110")
    cases = list(root.iter("testcase"))
    assert [case[0].tag for case in cases] == ["system-out", "skipped", "failure"]
    assert cases[2].get("name").startswith("=<b>&")
    assert "1 passed, 1 failed, 1 undecided" in skulk("check", project.path, status=FAIL).stdout


def test_every_measure_is_read(project):
    path = {"from": "door", "to": [7, 7], "deadline": 9}
    expected = [
        ({"measure": "survivor_share", "strategy": "max_shadow"}, 1),
        ({"measure": "survivor_area"}, 48),
        ({"measure": "mean_survival_seconds"}, 10),
        ({"measure": "survived_share", "strategy": "stand_still"}, 0.75),
        ({"measure": "spot_count"}, 1),
        ({"measure": "spot_area"}, 48),
        ({"measure": "ambush_count"}, 1),
        ({"measure": "ambush_area"}, 9.4),
        ({"measure": "arrival_seconds", **path}, 6.2),
        ({"measure": "seconds_to_spare", **path}, 2.8),
        ({"measure": "survival_seconds", "from": [1, 1]}, 10),
        ({"measure": "capacity_area"}, 48),
    ]
    turned = GUARD | {"headings": [45]}
    project.write(
        *(budget | {"at_least": 0} for budget, _ in expected),
        {"measure": "lasts", "from": "door"},
        ambushes={"distance": 2},
        uncertainty={"alternatives": {"turned": [turned]}},
    )
    for budget, (_, value) in zip(project.budgets(PASS), expected, strict=False):
        for run in budget["runs"]:
            assert run["low"] == pytest.approx(value, rel=0.15), budget["quantity"]


def test_nobody_hops_across_a_narrow_cone(project):
    beam = {"route": [[4.01, 0]], "speed": 1, "field_of_view": 0.01, "headings": [90]}
    project.write(VAULT, guards=[beam])
    hop = ["analyze", project.folder / "hall.json", "--project", project.path]
    paths = skulk_json(*hop, "--sneak", "door:vault")["findings"]["paths"]
    assert [path["end"] for path in paths] == ["PATH_END_ARRIVES", "PATH_END_FALLS_SHORT"]
    assert "cannot arrive" in project.budgets(FAIL)[0]["reason"]
    project.write(VAULT | {"is": False}, guards=[beam])
    project.check(PASS)
    for wanted in (True, False):
        project.write(VAULT | {"is": wanted, "work_budget": 10}, guards=[beam])
        assert "ran out of budget" in project.budgets(UNDECIDED)[0]["reason"]


@pytest.mark.parametrize(("middle", "phrase"), [(6, "shifted"), (6.0625, "half the step")])
def test_a_verdict_that_hangs_on_the_grid_is_undecided(project, middle, phrase):
    """A slit in a thick wall lets the hider through only if a row of cells lies in it."""
    low, high = middle - 0.02, middle + 0.02
    project.set_level({"rect": [[2, 0], [3.5, low]]}, {"rect": [[2, high], [3.5, 8]]})
    for wanted in (True, False):
        project.write(VAULT | {"is": wanted})
        assert phrase in project.budgets(UNDECIDED)[0]["reason"]


@pytest.mark.parametrize(
    "measure",
    [
        {"measure": "never_seen_share"},
        {"measure": "survivor_share", "strategy": "stand_still"},
        {"measure": "mean_survival_seconds", "strategy": "stand_still"},
        {"measure": "survivor_share"},
        {"measure": "spot_area"},
        {"measure": "ambush_area"},
    ],
)
def test_no_measure_passes_on_a_searchlight_that_skips(project, measure):
    """It turns twice between two steps, so that every grid sees it face one way."""
    light = {
        "route": [[4, 4]] * 121,
        "headings": [0, 120, 240] * 40 + [0],
        "point_seconds": 0.25 / 3,
        "field_of_view": 20,
    }
    guards = [light, {"route": [[0, 1], [8, 1]], "speed": 0.8, "range": 0.01}]
    settings = {"guards": guards, "ambushes": {"distance": 0.5}}
    project.write(measure | {"at_least": 0}, **settings)
    given = project.budgets(PASS)[0]["runs"][0]["low"]
    project.write(measure | {"at_least": given / 2}, **settings)
    assert "between the steps" in project.budgets(UNDECIDED)[0]["reason"]


def test_a_gap_that_every_grid_misses_does_not_make_the_vault_safe(project):
    project.set_level({"rect": [[2, 0], [3.5, 5.8]]}, {"rect": [[2, 6.24], [3.5, 8]]})
    project.write(VAULT | {"is": False}, hider={"speed": 1.5, "radius": 0.21})
    assert "slimmer" in project.budgets(UNDECIDED)[0]["reason"]


@pytest.mark.parametrize(
    ("budget", "changes", "text"),
    [
        (VAULT | {"is": False}, {"cell_size": 1}, "100% of its speed"),
        (VAULT | {"is": False}, {"hider": {"speed": 1.5, "radius": 5}}, "has no start"),
        (VAULT | {"is": False, "deadline": 9}, {"duration": 1}, "before the deadline"),
        (
            {"measure": "spot_area", "at_most": 1},
            {"starts": {"region": {"rect": [[9, 9], [10, 10]]}}},
            "none of the cells",
        ),
    ],
)
def test_what_was_never_tried_is_undecided(project, budget, changes, text):
    project.write(budget, **changes)
    assert text in project.budgets(UNDECIDED)[0]["reason"]


def test_a_recheck_past_a_budget_or_a_goal_with_no_cell_is_undecided(project):
    project.write({"measure": "survivor_share", "at_least": 0})
    assert "--max-work" in project.budgets(UNDECIDED, "--max-work", 1e6)[0]["reason"]
    project.write(VAULT | {"to": {"rect": [[7.01, 7.01], [7.02, 7.02]]}, "is": False})
    assert "fits on no cell" in project.budgets(UNDECIDED)[0]["reason"]


def test_a_baseline_tells_a_changed_level_from_an_upgrade(project):
    project.write(
        AS_IT_WAS, {"measure": "arrival_seconds", "from": [7, 1], "to": "vault", "within": "0%"}
    )
    project.check(PASS, "--accept")
    accepted = project.baseline.read_text()
    project.check(PASS, "--accept")
    assert project.baseline.read_text() == accepted
    engine = project.check(PASS)["engineVersion"]
    assert engine in skulk("--version").stdout

    project.write(AS_IT_WAS, guards=[GUARD | {"field_of_view": 180}])
    assert "with other settings of the scenario" in project.budgets(FAIL)[0]["reason"]
    project.write(AS_IT_WAS)
    project.set_level({"line": [[4, 3.5], [4.5, 4]]})
    assert "the baseline is 75%" in project.budgets(FAIL)[0]["reason"]
    project.baseline.write_text(accepted.replace(engine, "older"))
    assert "tell the two changes apart" in project.budgets(UNDECIDED)[0]["reason"]
    project.set_level()
    assert project.budgets(PASS)[0]["verdict"] == "pass"
    project.baseline.write_text(accepted.replace(engine, "older").replace("0.75", "0.5"))
    assert "the level has not changed" in project.budgets(UNDECIDED)[0]["reason"]


def test_one_bad_level_stops_neither_the_others_nor_spoils_the_baseline(project, tmp_path):
    content = project.write(VAULT, AS_IT_WAS)
    project.check(PASS, "--accept")
    accepted = project.baseline.read_text()
    content["levels"]["annex"] = "levels\\annex.json"
    project.path.write_text(json.dumps(content))
    result = project.check(ERROR, "--accept", "--junit", tmp_path / "junit.xml")
    assert [each["verdict"] for each in result["checks"]] == ["error", "pass"]
    assert "levels/annex.json: cannot read it" in (tmp_path / "junit.xml").read_text()
    assert project.baseline.read_text() == accepted

    (tmp_path / "levels").mkdir()
    shutil.copy(tmp_path / "hall.json", tmp_path / "levels" / "annex.json")
    assert len(project.check(PASS, "--accept", "--only", "annex")["checks"]) == 1
    assert project.check(PASS)["analysesRun"] == 4
    assert '"anex"' in project.check(ERROR, "--only", "anex")["error"]


def test_a_cache_moves_and_mends_itself(project, tmp_path):
    def counts(result):
        return result.pop("analysesRun"), result.pop("analysesFromCache")

    project.write(VAULT, name="../night")
    reports = ["--reports", tmp_path / "pages"]
    first = project.check(PASS, "--cache", tmp_path / "cache", *reports)
    [page] = (tmp_path / "pages").iterdir()
    content = page.read_text()
    page.unlink()
    moved = shutil.move(tmp_path / "cache", tmp_path / "elsewhere")
    second = project.check(PASS, "--cache", moved, *reports)
    assert (counts(first), counts(second)) == ((3, 0), (0, 3))
    assert (first, page.read_text()) == (second, content)

    small = sorted(moved.iterdir(), key=lambda file: file.stat().st_size)
    small[0].write_bytes(small[0].read_bytes()[:-3])
    shutil.copy(small[2], small[1])
    assert counts(project.check(PASS, "--cache", moved)) == (2, 1)
    project.set_level({"rect": [[0, 7], [1, 8]]})
    assert counts(project.check(PASS, "--cache", moved)) == (3, 0)


@pytest.mark.parametrize(
    ("budget", "changes", "text"),
    [
        (VAULT, {"step_second": 1}, 'scenarios["night"]: unknown key "step_second"'),
        (VAULT, {"guards": [GUARD | {"fov": 9}]}, 'guards[0]: unknown key "fov"'),
        (VAULT, {"guards": [GUARD | {"range": -1}]}, 'scenarios["night"].guards[0].range:'),
        (VAULT, {"hider": {"sped": 1}}, 'hider: unknown key "sped"'),
        (VAULT, {"cell_size": None}, "cell_size: is missing"),
        (VAULT, {"levels": ["hal"]}, '"hal" is not one of the project\'s levels'),
        (VAULT, {"budgets": []}, "no budget to check"),
        (VAULT | {"to": "safe"}, {}, "budgets[0].to:"),
        (VAULT | {"at_most": 1}, {}, 'unknown key "at_most"'),
        (AS_IT_WAS | {"at_most": None}, {}, "at_most: is null"),
        ({"mesure": "lasts"}, {}, 'unknown key "mesure"'),
        ({"measure": "never_seen"}, {}, "one of never_seen_share"),
        ({"measure": "spot_count"}, {}, "give a limit"),
        ({"measure": "never_seen_share", "at_most": 5}, {}, "a share from 0 to 1"),
        ({"measure": "never_seen_share", "within": 10}, {}, "a percentage"),
        ({"measure": "ambush_area", "at_most": 5}, {}, "needs the key ambushes"),
    ],
)
def test_a_mistake_in_the_project_is_named(project, tmp_path, budget, changes, text):
    project.write(budget, **changes)
    done = skulk("check", project.path, "--junit", tmp_path / "junit.xml", status=ERROR)
    assert text in done.stderr + done.stdout
    assert ET.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_a_check_runs_as_jobs_that_ctrl_c_cancels(project, daemon):
    project.write(VAULT)
    project.check(PASS, "--server", daemon.address)
    assert {job.labels["grid"] for job in daemon.jobs()} == {"given", "half_step", "shifted"}

    slow = {"step_seconds": 0.01, "cell_size": 0.005, "duration": 4000}
    project.write({"measure": "survivor_share", "at_least": 0}, name="slow", **slow)
    command = [PROGRAMS / "skulk", "check", project.path, "--server", daemon.address]
    with subprocess.Popen(command, env=ENVIRONMENT) as process:
        wait_for(lambda: len(daemon.jobs(labels={"scenario": "slow"})) >= 2)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    states = {job.state for job in daemon.jobs(labels={"scenario": "slow"})}
    assert states == {analysis.JOB_STATE_CANCELLED}


def test_diff_says_what_a_new_wall_hides(project, tmp_path):
    project.write(VAULT)
    old = shutil.copy(tmp_path / "hall.json", tmp_path / "old.json")
    project.set_level({"line": [[4, 2], [6, 4]]})
    command = ["diff", old, tmp_path / "hall.json", "--project", project.path]
    change = skulk_json(*command, "--image", tmp_path / "where.png")
    assert [edit["kind"] for edit in change["edits"]] == ["EDIT_KIND_ADDED"]
    assert (change["saferArea"], change["lessSafeArea"]) == (pytest.approx(14, abs=0.3), 0)
    assert (tmp_path / "where.png").read_bytes().startswith(b"\x89PNG")
    assert "wall" in skulk(*command).stdout
    assert "the new level" in skulk("diff", old, "gone.json", *command[3:], status=2).stderr
