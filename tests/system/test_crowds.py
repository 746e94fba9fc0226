"""Crowds and the capacity, through the API and the command."""

import collections
import csv

from harness import EXAMPLES, refused, skulk, skulk_json, spec
from skulk.v1 import analysis_pb2 as analysis

COURTYARD = [EXAMPLES / "courtyard.wkt", "--route", EXAMPLES / "courtyard-patrol.csv", "--step", 1]


def read_crowd(daemon, job, rule):
    paths = collections.defaultdict(list)
    pieces = list(daemon.analyses.ReadCrowd(analysis.ReadCrowdRequest(id=job.id, rule=rule)))
    for piece in pieces:
        for path in piece.paths:
            assert path.first_step == len(paths[path.hider])
            paths[path.hider] += path.cells
    return list(paths.values()), len(pieces)


def test_long_paths_and_curves_come_in_pieces(daemon):
    wanted = spec(cell=1, speed=0.002, crowds=["CROWD_RULE_FORWARD"], capacity={})
    job = daemon.finish(daemon.create(wanted))
    summary = job.summary
    assert summary.steps > 40_000
    paths, pieces = read_crowd(daemon, job, "CROWD_RULE_CAPACITY")
    assert pieces > 1
    assert [len(path) for path in paths] == [summary.steps] * summary.capacity.upper_bound

    paths, _ = read_crowd(daemon, job, "CROWD_RULE_FORWARD")
    curve = skulk_json("job", "result", job.id, "--server", daemon.address)["crowds"][0][
        "survivors"
    ]
    assert curve == [sum(len(path) > step for path in paths) for step in range(summary.steps)]
    with refused("INVALID_ARGUMENT", 'rule: the analysis has no crowd "spaced"'):
        read_crowd(daemon, job, "CROWD_RULE_SPACED")


def test_bad_crowds_are_refused(daemon):
    with refused("INVALID_ARGUMENT", "spec.crowds[0]: give forward, reverse or random"):
        daemon.create(spec(crowds=["CROWD_RULE_SPACED"]))
    with refused("RESOURCE_EXHAUSTED", "the limit for crowds is 28"):
        daemon.create(spec(hider={"speed": 40}, capacity={}))
    assert "is not forward" in skulk("analyze", *COURTYARD, "--crowds", "mob", status=2).stderr


def test_the_command_shows_crowds_and_writes_their_paths(tmp_path):
    flags = [*COURTYARD, "--radius", 0.4, "--crowds", "reverse,random", "--capacity"]
    result = skulk_json("analyze", *flags, "--crowd-paths", tmp_path / "paths.csv")
    capacity, (reverse, _) = result["capacity"], result["crowds"]
    assert reverse["backwards"]
    assert 0 < capacity["spaced"] < capacity["lowerBound"] == capacity["upperBound"]
    with (tmp_path / "paths.csv").open() as file:
        rows = collections.Counter(row["crowd"] for row in csv.DictReader(file))
    assert rows["reverse"] == sum(reverse["survivors"])
    assert rows["spaced"] == capacity["spaced"] * result["steps"]
    assert rows["cut"] == sum(each["hiders"] for each in capacity["bottlenecks"])

    hurried = skulk("analyze", *flags, "--capacity-budget", 0)
    assert "raise --capacity-budget" in hurried.stderr
    assert "bottlenecks" in hurried.stdout
