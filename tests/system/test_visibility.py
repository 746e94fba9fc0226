import math

import pytest
from harness import line, point, rectangle, refused
from skulk.v1 import visibility_pb2 as visibility


def stream(daemon, patrols, definition=None, switches=None, **fields):
    level_id = (daemon.submit(definition) if definition else daemon.submit()).level.id
    scenario = {"patrols": patrols, "switches": switches}
    request = visibility.StreamViewsRequest(level_id=level_id, scenario=scenario, **fields)
    return list(daemon.visibility.StreamViews(request))


def area_of(polygons):
    rings = [ring.points for polygon in polygons for ring in (polygon.outline, *polygon.holes)]
    return sum(p[i - 1].x * p[i].y - p[i].x * p[i - 1].y for p in rings for i in range(len(p))) / 2


def test_a_view_and_its_shadows_for_each_step(daemon):
    replies = stream(daemon, [{"route": line((0, 0), (5, 0)), "speed": 12.5}], with_shadows=True)
    views = [reply.view for reply in replies]
    assert [(view.step, view.time, view.observers[0].position.x) for view in views] == [
        (0, 0, 0),
        (1, 0.2, 2.5),
        (2, 0.4, 5),
    ]
    assert views[2].area == 100 - (2 + 5) / 2 * 6
    for view in views:
        assert area_of(view.polygons) == pytest.approx(view.area)
        assert area_of(view.shadows) == pytest.approx(96 - view.area)


def test_cones_ranges_and_several_observers(daemon):
    cone = {"field_of_view": 90, "range": 1}
    patrols = [{"route": line((2, 2)), "headings": [heading], "cone": cone} for heading in (0, 45)]
    (reply,) = stream(daemon, patrols, arc_tolerance=0.01)
    assert reply.view.area == pytest.approx(3 * math.pi / 8, rel=1e-12)
    assert 0.98 * reply.view.area < area_of(reply.view.polygons) < reply.view.area


def test_a_huge_view_comes_in_chunks(daemon):
    count = 200_000
    teeth = [(i, 1 + (i % 2) / count) for i in range(count, -1, -1)]
    definition = {"floors": [{"outline": line((0, -count), (count, -count), *teeth)}]}
    replies = stream(daemon, [{"route": line((count / 2, -count / 2))}], definition)
    assert [reply.chunk.last for reply in replies] == [False] * (len(replies) - 1) + [True]
    view = visibility.View.FromString(b"".join(reply.chunk.data for reply in replies))
    assert len(view.polygons[0].outline.points) == count + 3


def test_lines_of_sight(daemon):
    definition = {
        "floors": [rectangle(0, 0, 10, 10)],
        "barriers": [
            {"line": line((5, 0), (5, 4)), "switch_key": "door"},
            {"polygon": rectangle(4, 6, 6, 8), "kind": "BARRIER_KIND_LOW_COVER"},
        ],
    }
    level_id = daemon.submit(definition).level.id

    def check(*lines, **fields):
        request = visibility.CheckLinesOfSightRequest(level_id=level_id, lines=lines, **fields)
        return list(daemon.visibility.CheckLinesOfSight(request).seen)

    def across(y, stance=None, **observer):
        return {
            "observer": {"position": point(1, y), **observer},
            "target": point(9, y),
            "stance": stance,
        }

    assert check(across(2), across(4), across(7), across(7, "STANCE_CROUCHING")) == [0, 1, 1, 0]
    assert check(across(2), switches={"door": False}) == [1]
    assert check(across(5, cone={"range": 8}), across(5, cone={"range": 7.9})) == [1, 0]
    assert check(*(across(5, heading=h, cone={"field_of_view": 90}) for h in (45, 46))) == [1, 0]
    with refused("INVALID_ARGUMENT", "lines[1].observer.position: (1, 12) is inside a wall"):
        check(across(2), across(12))
    with refused("INVALID_ARGUMENT", "lines[0].observer.heading"):
        check(across(2, heading=math.nan))


def test_bad_requests_are_refused_before_any_view(daemon):
    with refused("INVALID_ARGUMENT", "scenario.patrols[0].route: step 1 at (4.5, 5) is inside"):
        stream(daemon, [{"route": line((1, 1), (4.5, 5))}])
    with refused("INVALID_ARGUMENT", 'scenario.switches: the level has no switch named "gate"'):
        stream(daemon, [{"route_name": "round"}], switches={"gate": True})
    with refused("INVALID_ARGUMENT", "arc_tolerance"):
        stream(daemon, [{"route_name": "round"}], arc_tolerance=0)
    with refused("NOT_FOUND", "level_id"):
        list(daemon.visibility.StreamViews(visibility.StreamViewsRequest(level_id="none")))
