"""ExportTables gives the API's own numbers, in CSV that is safe to open."""

import csv
import io

import pytest
from harness import ROOM, line, rectangle, refused, spec
from results import EVERY_QUESTION, SHELTER, analyse, findings_of, map_of, reports
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import report_pb2
from test_pictures import heat_map


def stream(daemon, job):
    return reports(daemon).ExportTables(report_pb2.ExportTablesRequest(id=job.id))


def files_of(daemon, job):
    files, ended = {}, set()
    for reply in stream(daemon, job):
        assert reply.table not in ended
        files[reply.table] = files.get(reply.table, b"") + reply.chunk.data
        if reply.chunk.last:
            ended.add(reply.table)
    assert ended == set(files)
    return files


def value_of(field):
    try:
        return float(field)
    except ValueError:
        return {"": None, "true": True, "false": False}.get(field, field)


def rows_of(data):
    columns, *rows = csv.reader(io.StringIO(data.decode(), newline=""), strict=True)
    return [dict(zip(columns, map(value_of, row), strict=True)) for row in rows]


def tables_of(daemon, job):
    return {name: rows_of(data) for name, data in files_of(daemon, job).items()}


def column(rows, name):
    return [row[name] for row in rows]


def parameters(tables):
    return {row["name"]: row["value"] for row in tables["parameters"]}


def fields(message, names):
    """None for one that is absent."""
    optional = {field.name for field in message.DESCRIPTOR.fields if field.containing_oneof}
    return {
        name: None if name in optional and not message.HasField(name) else getattr(message, name)
        for name in names.split()
    }


def bounds(box):
    return {"min_x": box.min.x, "min_y": box.min.y, "max_x": box.max.x, "max_y": box.max.y}


def patch_row(rank, patch):
    place = fields(patch.place, "x y")
    return {"rank": rank, "area": patch.area, **place, **bounds(patch.bounds)}


OUTCOME = "final_survivors mean_survival rescue_share mean_distance"
STRATEGIES = {"stand_still": analysis.STRATEGY_STAND_STILL, "optimal": analysis.STRATEGY_OPTIMAL}


def test_a_plain_analysis_has_four_tables(daemon):
    job = analyse(daemon, spec(), name="Room", labels={"build": "a1"})
    tables = tables_of(daemon, job)
    assert list(tables) == ["parameters", "outcomes", "curves", "cells"]
    expected = {
        "level_name": "Room",
        "labels.build": "a1",
        "engine_version": value_of(job.summary.engine_version),
        "starts": job.summary.starts,
        "spec.hider.speed": 3.75,
        "spec.scenario.patrols[0].route_name": "round",
    }
    assert expected.items() <= parameters(tables).items()
    assert tables["outcomes"] == [
        {"name": name, **fields(outcome, OUTCOME)}
        for name, outcome in zip(STRATEGIES, job.summary.outcomes, strict=True)
    ]
    for name, strategy in STRATEGIES.items():
        assert column(tables["curves"], name) == daemon.curves(job)[strategy]
    assert files_of(daemon, job) == files_of(daemon, job)
    with refused("NOT_FOUND", "id: "):
        files_of(daemon, analysis.Analysis(id="none"))


def test_crowds_and_bottlenecks(daemon):
    job = analyse(daemon, spec(crowds=["CROWD_RULE_FORWARD", "CROWD_RULE_REVERSE"], capacity={}))
    tables = tables_of(daemon, job)
    [reply] = daemon.analyses.ReadResult(analysis.ReadResultRequest(id=job.id))
    (forward, reverse), capacity = reply.result.crowds, reply.result.capacity
    assert column(tables["curves"], "hidden_area") == reply.result.hidden_area
    assert column(tables["curves"], "forward_crowd") == forward.survivors
    assert column(tables["curves"], "reverse_crowd") == reverse.survivors[::-1]
    survivors = {row["name"]: row["final_survivors"] for row in tables["outcomes"]}
    assert survivors["capacity_lower_bound"] == capacity.lower_bound > 0
    for row, each in zip(tables["bottlenecks"], capacity.bottlenecks, strict=True):
        assert (
            fields(each, "hiders first_step last_step") | bounds(each.area)
        ).items() <= row.items()
        assert row["last_time"] == pytest.approx(0.2 * each.last_step)


def test_cells_hold_every_map(daemon):
    job = analyse(daemon, EVERY_QUESTION, SHELTER)
    cells = tables_of(daemon, job)["cells"]
    names = set(cells[0]) - {"x", "y"}
    assert len(names) == 10
    for name in names:
        strategy = next((each for each in STRATEGIES if name.endswith(each)), None)
        kind = "MAP_KIND_" + name.removesuffix(f"_{strategy}").upper()
        expected = map_of(daemon, job, kind, strategy=STRATEGIES.get(strategy))
        found = {(row["x"], row["y"]): row[name] for row in cells if row[name] is not None}
        assert found == pytest.approx(expected, rel=1e-7), name


def test_findings_are_the_apis(daemon):
    questions = {**EVERY_QUESTION["questions"], "comparison": {"speeds": [2, 3], "radii": [0, 0.1]}}
    job = analyse(daemon, {**EVERY_QUESTION, "questions": questions}, SHELTER)
    tables, findings = tables_of(daemon, job), findings_of(daemon, job)
    assert len(tables) == 14
    assert all(tables.values())

    spot_fields = "survival seconds lasts_to_end least_walk mean_walk still_seconds"
    assert tables["spots"] == [
        patch_row(rank, spot.patch) | fields(spot, spot_fields)
        for rank, spot in enumerate(findings.spots.spots, 1)
    ]
    patches = enumerate(findings.never_seen.patches, 1)
    assert tables["never_seen"] == [patch_row(*each) for each in patches]
    assert tables["ambushes"] == [
        patch_row(rank, ambush.patch) | fields(ambush, "time distance patrol")
        for rank, ambush in enumerate(findings.ambushes.ambushes, 1)
    ]
    assert parameters(tables)["never_seen.floor_area"] == findings.never_seen.floor_area

    path_fields = "seconds walked seconds_to_spare distance_left seen_between_steps cut_short"
    for row, path in zip(tables["paths"], findings.paths, strict=True):
        assert fields(path, path_fields).items() <= row.items()
    assert column(tables["paths"], "name") == ["'=stay", None, "seen"]
    assert (tables["paths"][2]["kind"], tables["paths"][2]["end"]) == (
        "longest_lived",
        "seen_at_start",
    )
    assert tables["waypoints"] == [
        {"path": number, "time": waypoint.time, **fields(waypoint.position, "x y")}
        for number, path in enumerate(findings.paths, 1)
        for waypoint in path.waypoints
    ]

    rungs = findings.least_speeds.rungs
    assert tables["least_speeds"] == [fields(rung, "speed survivors") for rung in rungs]
    assert tables["cases"] == [
        {"case": number, "scenario": None, "strategy": name}
        | fields(case, "speed radius starts steps")
        | fields(outcome, OUTCOME)
        for number, case in enumerate(findings.cases, 1)
        for name, outcome in zip(STRATEGIES, case.outcomes, strict=True)
    ]
    optimal = [count for case in findings.cases for count in case.outcomes[1].survivors]
    assert column(tables["case_curves"], "optimal") == optimal
    outcomes = findings.uncertainty.outcomes
    starts = [count for outcome in outcomes for count in outcome.starts_by_runs_survived]
    assert column(tables["uncertainty"], "starts") == starts


def test_users_text_stays_text_and_negative_numbers_stay_numbers(daemon):
    formulas = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\uff1d1", "'quoted"]
    harmless = ['a,"b"\r\n=c', "a;=1", "naïve"]
    labels = {f"={i}": text for i, text in enumerate(formulas + harmless)}
    level = {"floors": [rectangle(-10, -10, 0, 0)], "barriers": [{"line": line((-5, -8), (-5, 0))}]}
    asked = spec(scenario={"patrols": [{"route": line((-1.5, -1))}]})
    job = analyse(daemon, asked, level, '=HYPERLINK("x")', labels=labels)
    files = files_of(daemon, job)
    found = parameters({"parameters": rows_of(files["parameters"])})
    assert found["level_name"] == '\'=HYPERLINK("x")'
    guarded = ["'" + text for text in formulas] + harmless
    assert [found[f"labels.{key}"] for key in labels] == guarded
    assert b',"a;=1"\r\n' in files["parameters"]
    assert b"route.points[0].x,-1.5\r\n" in files["parameters"]
    assert max(column(rows_of(files["cells"]), "x")) < -5


def test_a_large_table_streams_and_a_stalled_reader_holds_up_nobody(start_daemon):
    daemon = start_daemon("--workers", "1")
    # Over four million cells, which is more than the server holds of a map at once.
    strip = {"region": {"polygons": [rectangle(6.5, 6.5, 8, 10)]}}
    job = analyse(daemon, spec(cell=0.004, speed=40, starts=strip), ROOM)
    stalled = stream(daemon, job)
    next(stalled)
    assert heat_map(daemon, job, width=640)
    stalled.cancel()

    _, *rows = files_of(daemon, job)["cells"].splitlines()
    assert len(set(rows)) == len(rows) == job.summary.starts
    survival = [int(row.rsplit(b",", 1)[1]) for row in rows]
    assert survival == [steps for steps in daemon.survival(job) if steps]
