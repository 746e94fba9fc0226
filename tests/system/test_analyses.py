import itertools
import math

from harness import ENDLESS, line, point, rectangle, refused, spec, wait_for
from skulk.v1 import analysis_pb2 as analysis

OPTIMAL, STAND_STILL = analysis.STRATEGY_OPTIMAL, analysis.STRATEGY_STAND_STILL


def test_curves_planes_and_paths_tell_one_story(daemon):
    job = daemon.finish(daemon.create(spec()))
    summary, curves = job.summary, daemon.curves(job)
    assert (job.state, job.progress, summary.steps) == (analysis.JOB_STATE_SUCCEEDED, 1, 33)
    assert summary.cells == 96 * 16
    assert curves[STAND_STILL][-1] < curves[OPTIMAL][-1] <= summary.starts
    for outcome in summary.outcomes:
        plane = daemon.survival(job, strategy=outcome.strategy)
        assert curves[outcome.strategy] == [sum(s > step for s in plane) for step in range(33)]
        assert outcome.final_survivors == curves[outcome.strategy][-1]
        assert math.isclose(outcome.mean_survival, sum(plane) / summary.starts)

    row, column = divmod(daemon.survival(job).index(33), summary.grid.columns)
    start = ((column + 0.5) / 4, (row + 0.5) / 4)
    places = [(w.position.x, w.position.y) for w in daemon.path(job, start)]
    assert (len(places), places[0]) == (33, start)
    assert 0 < max(math.dist(a, b) for a, b in itertools.pairwise(places)) <= 0.75
    assert len(daemon.path(job, start, strategy=STAND_STILL)) < 33
    with refused("INVALID_ARGUMENT", "start: (1, 1) is not a start"):
        daemon.path(job, (1, 1))


def test_starts_can_be_limited_to_a_region(daemon):
    starts = {"region": {"polygons": [rectangle(7, 7, 8, 8)]}, "reachable_from": point(1, 1)}
    assert daemon.finish(daemon.create(spec(starts=starts))).summary.starts == 16


def test_a_retry_makes_no_second_job(daemon):
    labels = {str(key): "value" for key in range(20)}
    first, again = (daemon.create(spec(), request_id="r", labels=labels) for _ in range(2))
    assert first.id == again.id
    with refused("ALREADY_EXISTS", "request_id"):
        daemon.create(spec(cell=0.5), request_id="r")
    assert len(daemon.jobs()) == 1


def test_watching_cancelling_listing_and_deleting(start_daemon):
    daemon = start_daemon("--workers", "1")
    running = daemon.create(ENDLESS, labels={"size": "large"})
    updates = daemon.watch(running)
    progress = list(itertools.islice((job.progress for job in updates if job.progress), 2))
    assert 0 < progress[0] < progress[1] < 1

    waiting, dropped = daemon.create(spec()), daemon.create(spec())
    assert [job.id for job in daemon.jobs(state="JOB_STATE_QUEUED")] == [dropped.id, waiting.id]
    assert [job.id for job in daemon.jobs(labels={"size": "large"})] == [running.id]
    with refused("FAILED_PRECONDITION", "its state is queued"):
        daemon.curves(waiting)

    for job in dropped, running:
        daemon.analyses.CancelAnalysis(analysis.CancelAnalysisRequest(id=job.id))
    assert list(updates)[-1].state == analysis.JOB_STATE_CANCELLED
    assert daemon.finish(waiting).state == analysis.JOB_STATE_SUCCEEDED
    assert daemon.get(dropped).attempts == 0

    doomed = daemon.create(ENDLESS)
    daemon.await_running(doomed)
    daemon.analyses.DeleteAnalysis(analysis.DeleteAnalysisRequest(id=doomed.id))
    wait_for(lambda: daemon.metrics()["skulk_workers_busy"] == 0)
    with refused("NOT_FOUND", doomed.id):
        daemon.get(doomed)


def test_300000_steps_are_read_within_the_default_limits(daemon):
    trace = line(*[(1.5, 1.5)] * 299_999, (9, 9))
    job = daemon.finish(daemon.create(spec(cell=1, scenario={"patrols": [{"route": trace}]})))
    curve = daemon.curves(job)[STAND_STILL]
    assert (len(curve), curve[-2], curve[-1]) == (300_000, job.summary.starts, 0)
    path = daemon.path(job, (8.5, 8.5))
    assert (len(path), path[-1].time) == (299_999, 59_999.6)

    assert not daemon.analyses.GetAnalysis(analysis.GetAnalysisRequest(id=job.id)).HasField("spec")
    replies = daemon.analyses.DownloadSpec(analysis.DownloadSpecRequest(id=job.id))
    stored = analysis.AnalysisSpec.FromString(b"".join(reply.chunk.data for reply in replies))
    assert len(stored.scenario.patrols[0].route.points) == 300_000


def test_6_million_cells_are_read_within_the_default_limits(daemon):
    job = daemon.finish(daemon.create(spec(cell=0.004, speed=40)))
    plane = daemon.survival(job)
    assert (len(plane), len(plane) - plane.count(0)) == (2500**2, job.summary.starts)


def test_bad_specs_are_refused_by_field(start_daemon):
    daemon = start_daemon("--max-work", "1e9", "--job-memory-mib", "8")
    in_wall = {"patrols": [{"route": line((1, 5), (9, 5)), "speed": 5}]}
    for changes, text in [
        ({"cell_size": 0}, "spec.cell_size: got 0; give a number above zero"),
        ({"hider": {}}, "spec.hider.speed"),
        ({"hider": {"speed": 1, "radius": math.nan}}, "spec.hider.radius: got nan"),
        ({"scenario": {}}, "spec.scenario.patrols"),
        ({"scenario": in_wall}, "step 4 at (5, 5) is inside a wall"),
        ({"strategies": [OPTIMAL, 99]}, "spec.strategies[1]"),
        ({"starts": {"region_name": "vault"}}, "spec.starts.region_name"),
        ({"starts": {"reachable_from": point(5, 5)}}, "spec.starts.reachable_from"),
    ]:
        with refused("INVALID_ARGUMENT", text):
            daemon.create(spec(**changes))
    for too_large, text in [
        (spec(cell=1e-5), "the limit is 128000000"),
        (spec(speed=1e-9), "the limit is 1000000"),
        (ENDLESS, "--max-work"),
        (spec(cell=0.01, speed=40), "--job-memory-mib"),
    ]:
        with refused("RESOURCE_EXHAUSTED", text):
            daemon.create(too_large)
    assert not daemon.jobs()


def test_a_hider_whose_reach_rounds_to_zero_stands_still(daemon):
    played = ["STRATEGY_HYBRID", "STRATEGY_MAX_SHADOW", "STRATEGY_SIMPLE_GREEDY"]
    slow = spec(cell=0.5, hider={"speed": 5e-324}, strategies=["STRATEGY_STAND_STILL", *played])
    job = daemon.finish(daemon.create(slow))
    still = daemon.survival(job, strategy="STRATEGY_STAND_STILL")
    assert len(set(still)) > 2
    assert [daemon.survival(job, strategy=each) for each in played] == [still] * 3
