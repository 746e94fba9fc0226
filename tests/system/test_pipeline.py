"""skulk check and skulk diff, as a build runs them."""

import copy
import json
import shlex
import shutil
import signal
import subprocess
import xml.etree.ElementTree as ET

import pytest
from browser import Page, start_chromium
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
    for file in small[:2]:  # The level's, and an analysis's.
        file.write_bytes(file.read_bytes()[:-3])
    shutil.copy(small[3], small[2])
    assert counts(project.check(PASS, "--cache", moved)) == (2, 1)
    project.set_level({"rect": [[0, 7], [1, 8]]})
    assert counts(project.check(PASS, "--cache", moved)) == (3, 0)


def test_a_failure_says_what_changed_and_its_commands_run(project, tmp_path):
    def run(step):
        command = f"PATH={shlex.quote(str(PROGRAMS))}; {step['command']}"
        subprocess.run(["/bin/sh", "-c", command], cwd=tmp_path, env=ENVIRONMENT, check=True)

    def changes(check):
        return check["levelChanged"], check["scenarioChanged"]

    name = "-it's $(exit 1); late"
    project.write(AS_IT_WAS, name=name)
    [accept] = project.check(UNDECIDED)["checks"][0]["nextSteps"]
    run(accept)
    shutil.copy(tmp_path / "hall.json", tmp_path / "OLD")
    project.set_level({"line": [[4, 3.5], [4.5, 4]]})
    text = skulk("check", project.path, "--junit", tmp_path / "junit.xml", status=FAIL).stdout
    [check] = project.check(FAIL)["checks"]
    diff, accept = check["nextSteps"]
    assert changes(check) == (True, False)
    for told in (text, ET.parse(tmp_path / "junit.xml").find(".//failure").text):
        for part in ("the level has changed", diff["command"], accept["command"]):
            assert part in told
    run(diff)
    assert (tmp_path / "where.png").exists()
    run(accept)
    assert project.check(PASS)["checks"][0]["nextSteps"] == []

    project.write(AS_IT_WAS | {"at_most": 0.1}, name=name, duration=5)
    [check] = project.check(FAIL)["checks"]
    assert changes(check) == (False, True)
    assert ["limit" in step["purpose"] for step in check["nextSteps"]] == [True]


def test_a_path_that_falls_short_blames_the_guards_the_time_or_the_walls(project):
    def reason(budget, **changes):
        project.write(budget, **changes)
        return project.budgets(FAIL)[0]["reason"]

    assert "out of time" in reason(VAULT | {"deadline": 2})
    assert "out of time" in reason(VAULT, duration=2)
    project.set_level({"line": [[3, 0], [3, 8]]})
    assert "walled off" in reason(VAULT)
    # Blind or not, a sentry in the only corridor leaves no room to pass.
    project.set_level({"rect": [[2, 0], [5, 3.4]]}, {"rect": [[2, 4.6], [5, 8]]})
    sentry = {"route": [[3.5, 4]], "speed": 1, "range": 1}
    broad = {"speed": 1.5, "radius": 0.45}
    assert "the guards are in the way" in reason(VAULT, guards=[sentry], hider=broad)


def test_what_did_not_pass_comes_again_at_the_end(project, tmp_path):
    content = project.write(VAULT, {"measure": "never_seen_area", "at_most": 40})
    content["levels"] |= {"annex": "gone.json", "yard": "hall.json"}
    content["scenarios"]["night"]["levels"] = ["annex", "hall"]
    content["scenarios"]["day"] = SCENARIO | {"levels": ["yard"], "budgets": [VAULT]}
    project.path.write_text(json.dumps(content))
    flags = ["--junit", tmp_path / "junit.xml", "--reports", tmp_path / "pages"]
    text = skulk("check", project.path, *flags, status=ERROR).stdout
    _, end = text.split("What did not pass")
    assert "gone.json: cannot read it" in end
    assert "never_seen_area: is 48" in end
    assert "yard" not in end
    assert "reachable" not in end
    assert "2 passed, 1 failed, 0 undecided, 1 error." in end

    root = ET.parse(tmp_path / "junit.xml").getroot()
    assert all(float(each.get("time")) >= 0 for each in [root, *root, *root.iter("testcase")])
    for case in root[1].iter("testcase"):
        assert f"[[ATTACHMENT|{tmp_path}/pages/hall.night.html]]" in case.findtext("system-out")


def test_the_pages_say_which_budget_failed_and_why(project, tmp_path):
    name = "</script><b>little"
    content = project.write(VAULT, {"name": name, "measure": "never_seen_area", "at_most": 40})
    content["scenarios"]["day"] = SCENARIO | {"budgets": [VAULT]}
    project.path.write_text(json.dumps(content))
    flags = ["--html", tmp_path / "verdicts.html", "--reports", tmp_path / "pages #1?"]
    reason = project.check(FAIL, *flags)["checks"][1]["budgets"][1]["reason"]
    rows = [
        ["fail", name, "48", "at most 40", reason],
        ["pass", "reachable from door to vault", "yes", "yes", ""],
    ]
    with start_chromium() as chromium:
        page = Page(chromium, tmp_path / "verdicts.html", shows=".verdicts")
        assert [each.text for each in page.all("h2")] == ["hall: night", "hall: day"]
        assert page.rows("#check-0") == rows
        page.one("#check-0 a").click()
        wait_for(lambda: page.all("#stage"))
        assert page.rows("#verdict") == rows
        assert page.complaints() == []

        project.path.write_text("{")
        project.check(ERROR, *flags)
        page = Page(chromium, tmp_path / "verdicts.html", shows="main .error")
        assert "the JSON ends early" in page.text("main")


def test_an_error_leaves_no_earlier_report(project, tmp_path):
    def pages_after(status, *flags):
        project.check(status, "--reports", pages, "--cache", tmp_path / "cache", *flags)
        return {page.name for page in pages.iterdir()} - others

    pages = tmp_path / "pages"
    content = project.write(VAULT, name="other")
    other = shutil.copy(project.path, tmp_path / "other.json")
    skulk("check", other, "--reports", pages, "--cache", tmp_path / "cache")
    (pages / "index.html").write_text("mine")
    others = {"index.html", "hall.other.html"}
    content["scenarios"] = dict.fromkeys(["day", "night"], content["scenarios"]["other"])
    project.path.write_text(json.dumps(content))
    assert pages_after(PASS) == {"hall.day.html", "hall.night.html"}
    (tmp_path / "hall.json").write_text("{")
    assert pages_after(ERROR, "--only", "day") == {"hall.night.html"}
    project.path.write_text("{")
    assert pages_after(ERROR, "--only", "day") == set()
    assert {page.name for page in pages.iterdir()} == others


def test_warnings_are_the_same_cold_and_warm(project, tmp_path):
    def told():
        flags = ["--cache", tmp_path / "cache", "-o", tmp_path / "out.json"]
        done = skulk("check", project.path, *flags, "--junit", tmp_path / "junit.xml")
        [check] = json.loads((tmp_path / "out.json").read_text())["checks"]
        in_junit = ET.parse(tmp_path / "junit.xml").findtext(".//system-err").splitlines()
        assert in_junit == check["warnings"]
        return done.stdout.split("Analyses")[0], done.stderr, check

    halves = [([x, 6], [x, 6.5], [x, 6.502], [x, 7]) for x in (0.5, 1, 1.5, 2, 2.5)]
    project.set_level(*({"line": line} for each in halves for line in (each[:2], each[2:])))
    project.write({"measure": "never_seen_share", "at_least": 0})
    text, _, check = cold = told()
    assert told() == cold
    assert ["sight leaks" in warning for warning in check["warnings"]] == [True] * 5
    assert (text.count("sight leaks"), "lists 2 more" in text) == (3, True)


def test_each_run_is_shown_beside_its_own_baseline(project):
    project.write(AS_IT_WAS)
    project.check(PASS, "--accept")
    baseline = json.loads(project.baseline.read_text())
    baseline["accepted"]["hall"]["night"]["values"]["never_seen_share"]["half_step"] = 0.5
    project.baseline.write_text(json.dumps(baseline))
    assert project.budgets(UNDECIDED)[0]["reason"].startswith(
        "the baseline is 75%, a change of +0.0%; "
        "at half the step it is 75% and its baseline is 50%, a change of +50.0%"
    )


def test_the_only_scenario_on_a_level_need_not_be_named(project, tmp_path):
    content = project.write(VAULT, levels=["hall"])
    old = shutil.copy(tmp_path / "hall.json", tmp_path / "old.json")
    content["levels"]["yard"] = shutil.copy(old, tmp_path / "yard.json").name
    for name in ("dawn", "dusk"):
        content["scenarios"][name] = SCENARIO | {"levels": ["yard"], "duration": 2}
    project.path.write_text(json.dumps(content))
    flags = ["--project", project.path]
    for level in ("hall", tmp_path / "hall.json"):
        assert skulk_json("analyze", level, *flags)["steps"] == 21
        assert skulk_json("diff", old, level, *flags)["editCount"] == 0
    assert skulk("analyze", "yard", *flags, status=2).stderr.endswith('of "dawn", "dusk"\n')
    assert skulk_json("analyze", "hall", *flags, "--scenario", "dusk")["steps"] == 5


def test_a_level_is_imported_again_only_if_a_file_or_an_option_changed(project, tmp_path, daemon):
    def check(status=PASS, *flags):
        return project.check(status, "--cache", tmp_path / "cache", *flags)["checks"][0]

    def write_rock(width):
        shape = f'<objectgroup><object x="0" y="0" width="{width}" height="1"/></objectgroup>'
        tileset = f'<tileset tilewidth="2" tileheight="2" tilecount="1"><tile id="0">{shape}</tile>'
        (tmp_path / "rocks.tsx").write_text(tileset + "</tileset>")

    (tmp_path / "garden.tmx").write_text(
        '<map orientation="orthogonal" width="2" height="2" tilewidth="2" tileheight="2">'
        '<tileset firstgid="1" source="rocks.tsx"/><layer name="Collision" width="2" height="2">'
        '<data encoding="csv">0,0,0,1</data></layer></map>'
    )
    write_rock(1)
    guards = [{"route": [[1, 1]], "speed": 1}]
    content = project.write({"measure": "never_seen_share", "at_least": 0}, guards=guards)
    content["levels"]["hall"] = "garden.tmx"
    project.path.write_text(json.dumps(content))
    first = check()
    assert "guessed" in first["importRemarks"][0]
    # What is imported is submitted.
    assert check(PASS, "--server", daemon.address) == first
    assert skulk_json("level", "list", "--server", daemon.address)["levels"] == []

    write_rock(2)
    second = check()
    content["levels"]["hall"] = {"file": "garden.tmx", "scale": 2}
    project.path.write_text(json.dumps(content))
    assert len({each["levelId"] for each in (first, second, check())}) == 3
    (tmp_path / "rocks.tsx").unlink()
    assert "rocks.tsx" in check(ERROR)["error"]


def test_a_star_stands_for_every_switch_that_is_not_named(project):
    project.set_level(*({"line": [[x, 0], [x, 8]], "switch": f"door {x}"} for x in (2, 3)))
    doubts = {"alternatives": {"turned": [GUARD | {"headings": [45]}]}}
    project.write(VAULT, switches={"*": False}, uncertainty=doubts)
    project.check(PASS)
    [path] = skulk_json("analyze", "hall", "--project", project.path)["findings"]["paths"]
    assert path["end"] == "PATH_END_ARRIVES"
    project.write(VAULT, switches={"*": False, "door 3": True})
    assert "walled off" in project.budgets(FAIL)[0]["reason"]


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
