"""CompareAnalyses and RenderDifference."""

import copy
import random

import pytest
from harness import ROOM, line, rectangle, refused, spec
from results import EVERY_QUESTION, SHELTER, analyse, findings_of, joined, reports
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import report_pb2 as report
from skulk.v1.common_pb2 import Point, Polyline, Region
from test_pictures import FLOOR, Map

ADDED, REMOVED, CHANGED = (
    report.EDIT_KIND_ADDED,
    report.EDIT_KIND_REMOVED,
    report.EDIT_KIND_CHANGED,
)


def compare(daemon, old, new, **fields):
    request = report.CompareAnalysesRequest(old_id=old.id, new_id=new.id, **fields)
    return reports(daemon).CompareAnalyses(request)


def render(daemon, old, new, **fields):
    analyses = {"old_id": old.id, "new_id": new.id}
    request = report.RenderDifferenceRequest(analyses=analyses, **fields)
    return joined(reports(daemon).RenderDifference(request))


def corners(box):
    return box.min.x, box.min.y, box.max.x, box.max.y


def edits(daemon, old_level, new_level):
    scenario = {"patrols": [{"route": line((1, 1), (2, 1))}]}
    jobs = [
        analyse(daemon, spec(cell=1, scenario=scenario), each) for each in (old_level, new_level)
    ]
    return [(e.kind, e.what, corners(e.bounds)) for e in compare(daemon, *jobs).edits]


def with_barriers(*barriers, level=ROOM):
    return {**level, "barriers": [*level["barriers"], *barriers]}


def survival_by_cell(daemon, job, most_steps):
    grid, steps = job.summary.grid, job.summary.steps
    return {
        (grid.first_row + i // grid.columns, grid.first_column + i % grid.columns): (
            most_steps if survival == steps else survival
        )
        for i, survival in enumerate(daemon.survival(job))
    }


def slow_places(daemon, old, new):
    """Each as (safer, area, bounds, mean seconds gained), in the API's order."""
    most_steps = max(old.summary.steps, new.summary.steps)
    was, now = (survival_by_cell(daemon, job, most_steps) for job in (old, new))
    gains = {cell: now.get(cell, 0) - was.get(cell, 0) for cell in was | now}
    unvisited = {cell for cell, gain in gains.items() if gain}
    size, places = new.summary.grid.cell_size, []
    for seed in sorted(unvisited):
        if seed not in unvisited:
            continue
        unvisited.remove(seed)
        cells = [seed]
        for j, i in cells:
            for near in (j - 1, i), (j + 1, i), (j, i - 1), (j, i + 1):
                if near in unvisited and gains[near] * gains[seed] > 0:
                    unvisited.remove(near)
                    cells.append(near)
        ys, xs = ([(index + 0.5) * size for index in axis] for axis in zip(*cells, strict=True))
        bounds = min(xs), min(ys), max(xs), max(ys)
        mean = sum(gains[cell] for cell in cells) / len(cells) * new.summary.step_seconds
        places.append((gains[seed] > 0, len(cells) * size**2, bounds, pytest.approx(mean)))
    return sorted(places, key=lambda place: -place[1])


def seeded_analysis(daemon, chance, pillars):
    """The floor's extent and the patrol's speed vary, and so the window and the steps."""
    floor = rectangle(-chance.randint(0, 3), -chance.randint(0, 3), chance.randint(10, 13), 10)
    barriers = [{"polygon": rectangle(x, y, x + 0.3, y + 0.3)} for x, y in pillars]
    level = {**ROOM, "floors": [floor], "barriers": barriers}
    speed = chance.choice([2, 2.5])
    return analyse(daemon, spec(cell=0.125, speed=speed, hider={"speed": 0.7}), level)


@pytest.mark.parametrize("seed", range(6))
def test_places_match_a_slow_recomputation(daemon, seed):
    chance = random.Random(seed)
    pillars = [(chance.uniform(0, 8), chance.uniform(2, 9)) for _ in range(40)]
    old = seeded_analysis(daemon, chance, pillars[:30])
    new = seeded_analysis(daemon, chance, pillars[10:])
    expected, found = slow_places(daemon, old, new), compare(daemon, old, new)
    assert found.place_count == len(expected) > 5
    listed = [(p.safer, p.area, corners(p.bounds), p.mean_seconds_gained) for p in found.places]
    assert listed == expected[:200]
    assert found.safer_area == sum(place[1] for place in expected if place[0])
    assert found.less_safe_area == sum(place[1] for place in expected if not place[0])


def test_lasting_to_the_end_of_a_longer_scenario_is_no_change(daemon):
    old, new = (
        analyse(daemon, spec(scenario={"patrols": [{"route": line(*[(1, 1)] * steps)}]}))
        for steps in (3, 30)
    )
    found = compare(daemon, old, new)
    assert (found.place_count, found.edit_count) == (0, 0)
    assert found.warnings == ["the specs differ in scenario"]
    assert not compare(daemon, old, old).warnings


def test_figures_are_those_of_the_two_analyses(daemon):
    old = analyse(daemon, spec(crowds=["CROWD_RULE_FORWARD"]))
    new = analyse(daemon, spec(capacity={}), with_barriers({"polygon": rectangle(1, 7, 2, 9)}))
    figures = {
        figure.name: tuple(
            getattr(figure, field) if figure.HasField(field) else None
            for field in ("old_value", "new_value")
        )
        for figure in compare(daemon, old, new).figures
    }
    was, now = old.summary, new.summary
    assert figures["floor area"] == (96, 94)
    assert figures["starts"] == (was.starts, now.starts)
    survivors = was.outcomes[1].final_survivors, now.outcomes[1].final_survivors
    assert figures["optimal: never seen"] == survivors
    assert figures["forward crowd: never seen"] == (was.crowds[0].final_survivors, None)
    assert figures["capacity"] == (None, now.capacity.lower_bound)


def test_findings_are_compared_too(daemon):
    jobs = [analyse(daemon, EVERY_QUESTION, level) for level in (ROOM, SHELTER)]
    figures = {f.name: [f.old_value, f.new_value] for f in compare(daemon, *jobs).figures}
    findings = [findings_of(daemon, job) for job in jobs]
    assert figures["never-seen floor: area"] == [each.never_seen.area for each in findings]
    assert figures["spots: count"] == [each.spots.count for each in findings]
    assert figures["ambushes: area"] == [each.ambushes.area for each in findings]
    assert figures["path '=stay': walked"] == [each.paths[0].walked for each in findings]
    assert figures["path 2: seconds"] == [each.paths[1].seconds for each in findings]


def test_writing_a_level_another_way_is_no_edit(daemon):
    slanted = [(7, 2), (8, 3), (8.5, 3.5), (7, 4)]
    old = with_barriers({"polygon": {"outline": line(*slanted)}}, {"line": line((1, 5), (3, 7))})
    new = copy.deepcopy(ROOM)
    new["floors"] = [{"outline": line((10, 10), (10, 0), (3, 0), (0, 0), (0, 10), (10, 10))}]
    new["barriers"] = [
        {"line": line((3, 7), (2, 6))},
        {"polygon": {"outline": line((8.5, 3.5), (7, 2), (7, 2), (7, 4))}},
        *reversed(ROOM["barriers"]),
        {"line": line((1, 5), (2, 6))},
    ]
    assert edits(daemon, old, new) == []


def test_each_kind_of_edit_is_named_and_placed(daemon):
    crate, glass = {"polygon": rectangle(7, 2, 8, 4)}, {"line": line((1, 7), (1, 8))}
    old = with_barriers(crate, {**glass, "kind": "BARRIER_KIND_MOVEMENT_ONLY"})
    old |= {
        "points": {"exit": Point(x=1, y=2)},
        "regions": {"bay": Region(polygons=ROOM["floors"])},
    }
    new = {
        "floors": [rectangle(0, 0, 10, 11)],
        "barriers": [
            {"polygon": rectangle(4, 4, 6.5, 6)},
            {"line": line((5, 6), (5, 10)), "switch_key": "door"},
            {**crate, "kind": "BARRIER_KIND_LOW_COVER"},
            {"line": line((2, 8), (3, 9)), "kind": "BARRIER_KIND_SIGHT_ONLY"},
        ],
        "routes": {"round": Polyline(**line((9, 9), (9, 1), (1, 1)))},
        "points": {"exit": Point(x=1, y=3), "safe": Point(x=2, y=2)},
    }
    assert set(edits(daemon, old, new)) == {
        (CHANGED, "floor outline", (0, 10, 10, 11)),
        (CHANGED, "wall", (6, 4, 6.5, 6)),
        (REMOVED, "wall", (7, 2, 8, 4)),
        (ADDED, "low cover", (7, 2, 8, 4)),
        (REMOVED, "movement-only barrier", (1, 7, 1, 8)),
        (ADDED, "sight-only barrier", (2, 8, 3, 9)),
        (CHANGED, "switch 'door'", (5, 6, 5, 10)),
        (CHANGED, "route 'round'", (1, 1, 9, 9)),
        (CHANGED, "point 'exit'", (1, 2, 1, 3)),
        (ADDED, "point 'safe'", (2, 2, 2, 2)),
        (REMOVED, "region 'bay'", (0, 0, 10, 10)),
    }


def test_a_tile_in_a_long_wall_is_one_small_edit(daemon):
    notched = line((0, 0), (500, 0), (500, 1), (501, 1), (501, 0), (900, 0), (900, 90), (0, 90))
    old, new = {"floors": [rectangle(0, 0, 900, 90)]}, {"floors": [{"outline": notched}]}
    assert edits(daemon, old, new) == [(CHANGED, "floor outline", (500, 0, 501, 1))]


def test_only_the_largest_edits_are_listed(daemon):
    posts = [(x, y) for x in range(5, 100, 6) for y in range(5, 100, 6)]
    old = {"floors": [rectangle(0, 0, 100, 100)]}
    new = {**old, "barriers": [{"line": line((x, y), (x + x / 100, y))} for x, y in posts]}
    scenario = {"patrols": [{"route": line((1, 1), (99, 1))}]}
    found = compare(daemon, *(analyse(daemon, spec(1, scenario=scenario), e) for e in (old, new)))
    assert (found.edit_count, len(found.edits)) == (256, 200)
    assert min(edit.bounds.min.x for edit in found.edits) == 23


def test_the_picture_shows_gains_losses_and_edits(daemon):
    bare = {**ROOM, "barriers": []}
    scenario = {"patrols": [{"route": line((5, 1), (5, 1))}]}
    old, new = (
        analyse(daemon, spec(scenario=scenario), with_barriers({"line": wall}, level=bare))
        for wall in (line((1, 5), (4, 5)), line((6, 5), (9, 5)))
    )
    picture = Map(render(daemon, old, new))
    (red, _, blue), (more_red, _, less_blue) = picture.at(9.5, 7), picture.at(0.5, 7)
    assert blue > red + 80
    assert more_red > less_blue + 80
    assert picture.at(5, 8) == FLOOR
    assert picture.at(6.5, 5) == (0x00, 0xA8, 0x78)
    assert (0xD8, 0x1B, 0x9A) in {picture.at(1.2 + i / 100, 5) for i in range(20)}
    assert render(daemon, old, new) == render(daemon, old, new)
    assert b"<svg" in render(daemon, old, old, format=analysis.IMAGE_FORMAT_SVG)


def test_what_cannot_be_compared_is_refused(daemon):
    old = analyse(daemon, spec(strategies=["STRATEGY_STAND_STILL"]))
    still = {"strategy": "STRATEGY_STAND_STILL"}
    slower = {**spec()["scenario"], "step_seconds": 0.5}
    for other, text in [
        (spec(cell=0.5), "new_id: its cell size is 0.5, and the old analysis's is 0.25"),
        (spec(grid_shift={"x": 0.5}), "new_id: its grid shift is (0.5, 0)"),
        (spec(scenario=slower), "new_id: its step in seconds is 0.5"),
    ]:
        with refused("INVALID_ARGUMENT", text):
            compare(daemon, old, analyse(daemon, other), **still)
    with refused("INVALID_ARGUMENT", "strategy: the old analysis did not run"):
        compare(daemon, old, analyse(daemon, spec()))
    with refused("NOT_FOUND", "old_id: "):
        compare(daemon, analysis.Analysis(id="none"), old)
    with refused("NOT_FOUND", "analyses.new_id: "):
        render(daemon, old, analysis.Analysis(id="none"))
    with refused("INVALID_ARGUMENT", "width: got 5"):
        render(daemon, old, old, width=5)

    far = {"floors": [rectangle(1e6, 1e6, 1e6 + 10, 1e6 + 10)]}
    there = spec(scenario={"patrols": [{"route": line((1e6, 1e6))}]})
    with refused("RESOURCE_EXHAUSTED", "new_id: the two grids together span"):
        compare(daemon, old, analyse(daemon, there, far), **still)
