"""What designers ask, through the API and the command."""

import math

import pytest
from harness import ENDLESS, EXAMPLES, line, point, refused, skulk, skulk_json, spec, wait_for
from results import findings_of
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import findings_pb2

WAREHOUSE = [EXAMPLES / "warehouse.json", "--step", 0.6, "--cell", 0.2, "--fov", 120]
SNEAK = {"kind": "PATH_KIND_EARLIEST_ARRIVAL", "from": point(9, 9), "to": point(1, 1)}


def plane_of(daemon, job, kind, **fields):
    request = analysis.ReadMapRequest(id=job.id, map=f"MAP_KIND_{kind}", **fields)
    return [value for reply in daemon.analyses.ReadMap(request) for value in reply.values]


def test_maps_and_findings_agree_with_survival(daemon):
    questions = {
        "spots": {"min_seconds": 0},
        "never_seen": {},
        "ambushes": {"distance": 5},
        "least_speed": {},
        "uncertainty": {"variations": 4, "speed_spread": 0.5},
    }
    job = daemon.create(spec(questions=questions))
    seen = list(daemon.watch(job))
    assert [each.progress for each in seen] == sorted(each.progress for each in seen)
    summary, found = seen[-1].summary, findings_of(daemon, job)
    optimal = daemon.survival(job)
    still = daemon.survival(job, strategy="STRATEGY_STAND_STILL")

    assert [v == 1 for v in plane_of(daemon, job, "NEVER_SEEN")] == [
        s == summary.steps for s in still
    ]
    speeds = plane_of(daemon, job, "LEAST_SPEED")
    assert [math.isfinite(v) for v in speeds] == [s == summary.steps for s in optimal]
    assert found.least_speeds.rungs[-1].survivors == summary.outcomes[1].final_survivors > 0
    walks = plane_of(daemon, job, "WALKING")
    assert [v > 0 for v in walks] == [a > b for a, b in zip(optimal, still, strict=True)]
    assert found.spots.area == pytest.approx(summary.starts / 16)
    assert plane_of(daemon, job, "SPOTS").count(1) == found.spots.spots[0].patch.area * 16
    assert sum(v <= 5 for v in plane_of(daemon, job, "AMBUSHES")) == found.ambushes.area * 16 > 0
    shares = [v for v in plane_of(daemon, job, "SURVIVED_SHARE") if not math.isnan(v)]
    assert found.uncertainty.outcomes[1].mean_share == pytest.approx(sum(shares) / len(shares))
    with refused("INVALID_ARGUMENT", "map: the analysis was not asked"):
        plane_of(daemon, job, "BOTTLENECKS")


def test_a_path_waits_for_its_moment(daemon):
    job = daemon.finish(daemon.create(spec(questions={"paths": [SNEAK | {"name": "out"}]})))
    [path] = findings_of(daemon, job).paths
    assert (path.name, path.end) == ("out", findings_pb2.PATH_END_ARRIVES)
    assert path.seconds + path.seconds_to_spare == pytest.approx(6.4)
    places = [(each.position.x, each.position.y) for each in path.waypoints]
    assert math.dist(places[0], (9, 9)) < 0.25 > math.dist(places[-1], (1, 1))
    assert path.walked == pytest.approx(sum(map(math.dist, places, places[1:])))


def patrol(**fields):
    return {"scenario": {"patrols": [{"route_name": "round", "speed": 2, **fields}]}}


def ask(**questions):
    return {"questions": questions}


IN_THE_BOX = {"scenario": {"patrols": [{"route": line((5, 5))}]}}


@pytest.mark.parametrize(
    ("changes", "code", "text"),
    [
        (patrol(pauses=[{"point": 3}]), "INVALID", "patrols[0].pauses[0].point: got 3"),
        (patrol(pauses=[{"seconds": -1}]), "INVALID", "pauses[0].seconds"),
        (patrol(pauses=[{"seconds": 1e9}]), "RESOURCE", "the limit is 1000000"),
        (patrol(loop=7), "INVALID", "patrols[0].loop: 7"),
        (patrol(loop=1, speed=1e6), "INVALID", "loop: a lap takes less than one step"),
        (patrol(delay=math.nan), "INVALID", "patrols[0].delay"),
        (patrol(point_seconds=1), "INVALID", "point_seconds"),
        ({"grid_shift": point(1, 0)}, "INVALID", "spec.grid_shift"),
        (ask(spots={"min_area": -1}), "INVALID", "spec.questions.spots.min_area"),
        (ask(ambushes={}), "INVALID", "spec.questions.ambushes.distance"),
        (ask(paths=[{}]), "INVALID", "paths[0].kind: give one"),
        (ask(paths=[SNEAK, SNEAK | {"from": point(5, 5)}]), "INVALID", "paths[1].from: nobody"),
        (ask(paths=[{"kind": 3, "from": point(9, 9)}]), "INVALID", "paths[0].to: give"),
        (ask(paths=[SNEAK | {"kind": 1}]), "INVALID", "only the earliest arrival has a goal"),
        (ask(paths=[SNEAK] * 65), "RESOURCE", "spec.questions.paths"),
        (ask(recheck={"samples": 0}), "INVALID", "recheck.samples"),
        (ask(least_speed={"max_speed": 0}), "INVALID", "least_speed.max_speed"),
        (ask(comparison={"speeds": [1, -1]}), "INVALID", "comparison.speeds"),
        (ask(comparison={"speeds": [1] * 9, "radii": [0] * 8}), "RESOURCE", "72 cases"),
        (ask(comparison={"scenarios": [IN_THE_BOX]}), "INVALID", "scenarios[0].scenario.patrols"),
        (ask(uncertainty={"variations": 2}), "INVALID", "give a spread"),
        (ask(uncertainty={"variations": 1001, "delay_spread": 1}), "RESOURCE", "1001 runs"),
        (ask(uncertainty={"alternatives": [IN_THE_BOX]}), "INVALID", "alternatives[0].scenario"),
    ],
)
def test_bad_questions_are_refused_before_any_job(shared_daemon, changes, code, text):
    codes = {"INVALID": "INVALID_ARGUMENT", "RESOURCE": "RESOURCE_EXHAUSTED"}
    with refused(codes[code], text):
        shared_daemon.create(spec(**changes))
    assert not shared_daemon.jobs()


@pytest.mark.parametrize(
    "questions",
    [
        {"spots": {}},
        {"never_seen": {}},
        {"comparison": {"radii": [0, 0.1]}},
        {"paths": [{"kind": "PATH_KIND_LEAST_WALKING", "from": point(9, 9)}]},
    ],
)
def test_a_question_can_be_cancelled(start_daemon, questions):
    daemon = start_daemon("--max-work", "1e16")
    job = daemon.create(ENDLESS | {"questions": questions})
    daemon.await_running(job)
    daemon.analyses.CancelAnalysis(analysis.CancelAnalysisRequest(id=job.id))
    wait_for(lambda: daemon.metrics()["skulk_workers_busy"] == 0)


def test_compared_cases_equal_separate_commands():
    both = ["--speed", "1,2", "--radius", "0,0.3", "--compare-route", "watchman"]
    cases = skulk_json("analyze", *WAREHOUSE, *both)["findings"]["cases"]
    assert len(cases) == 8
    alone = skulk_json("analyze", *WAREHOUSE, "--speed", 2, "--radius", 0.3)
    assert cases[3]["outcomes"] == cases[7]["outcomes"] == alone["outcomes"]


def test_each_guard_keeps_its_own_pace_and_cone(tmp_path):
    (tmp_path / "aisle.wkt").write_text("LINESTRING (34 18, 34 14)")
    guard = f"{tmp_path}/aisle.wkt,speed=0.5,fov=60,loop=back_and_forth,pause=1:0.4@180"
    flags = ["--step", 4, "--route", "watchman", "--guard", guard, "--duration", 1.4]
    views = skulk_json("visibility", EXAMPLES / "warehouse.json", *flags)["views"]
    second = [view["observers"][1] for view in views]
    assert [each["position"]["y"] for each in second] == [18, 16, 14, 14, 14, 16, 18, 16]
    assert [each["heading"] % 360 for each in second[2:6]] == [270, 180, 180, 90]
    assert [each["cone"]["fieldOfView"] for each in second] == [60] * 8
    assert "cone" not in views[0]["observers"][0]


def test_the_command_prints_each_answer():
    asked = ["--spots", "--never-seen", "--ambush", 2, "--least-speed", "--variations", 2]
    paths = ["--sneak", "entrance:bay", "--least-walk-from", "1,1", "--longest-from", "9,3"]
    text = skulk("analyze", *WAREHOUSE, *asked, *paths, "--strict", "--recheck").stdout
    for phrase in ("Hiding spots:", "never seen:", "Ambushes:", "to spare", "seen at the start"):
        assert phrase in text
    assert "optimal's survivors" in text


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (["--guard", "watchman,sped=2"], '--guard: unknown key "sped"'),
        (["--guard", "watchman,pause=9:1"], "pause=9:1: pauses[0].point: got 9"),
        (["--sneak", "entrance"], "--sneak: expected FROM:TO"),
        (["--sneak", "entrance:vault"], '"vault"'),
        (["--longest-from", "13,14"], "--longest-from: nobody can stand"),
        (["--image", "x.png", "--map", "ambushes"], "--map: give --ambush too"),
        (["--project", EXAMPLES / "warehouse-project.json"], "--project excludes --step"),
    ],
)
def test_the_command_names_the_flag_at_fault(flags, text):
    assert text in skulk("analyze", *WAREHOUSE, *flags, status=2).stderr
