"""RenderHeatMap and RenderCurves, judged by their pixels."""

import io
import math

import pytest
from harness import ROOM, line, point, refused, spec
from PIL import Image
from results import EVERY_QUESTION, SHELTER, analyse, findings_of, joined, map_of, reports
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import report_pb2

FLOOR, WALL, BLUE = (0xE9, 0xE7, 0xE2), (0x2B, 0x2F, 0x36), (0x2F, 0x6D, 0xB5)
EMBERS = [0x7A1420, 0xC23B2B, 0xEA7B3B, 0xF7BA5C, 0xFDEDA0]
DUSK = [0x5B2A86, 0x3F63A8, 0x21968F, 0x62C462, 0xE8CF2A]
HUES = [(0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00), (0x00, 0x9E, 0x73)]


def heat_map(daemon, job, **fields):
    return joined(daemon.analyses.RenderHeatMap(analysis.RenderHeatMapRequest(id=job.id, **fields)))


def plot(daemon, job, **fields):
    return joined(reports(daemon).RenderCurves(report_pb2.RenderCurvesRequest(id=job.id, **fields)))


def image_of(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


class Map:
    """A picture of a level that spans 0 to 10 each way, at the usual width."""

    def __init__(self, png):
        self.image = image_of(png)

    def at(self, x, y):
        return self.image.getpixel((int(140 + 100 * x), int(1096 - 100 * y)))


def blend(stops, share):
    index = min(int(4 * share), 3)
    ends = zip(*(stop.to_bytes(3, "big") for stop in stops[index : index + 2]), strict=True)
    return pytest.approx(tuple(a + (b - a) * (4 * share - index) for a, b in ends), abs=1)


def colour_rules(job, findings, values):
    """For each map, the colour that a value should have."""
    steps = job.summary.steps

    def survival(value):
        return BLUE if value == steps else blend(EMBERS, value / (steps - 1))

    def spot(rank):
        spot = findings.spots.spots[int(rank) - 1]
        moves = spot.lasts_to_end and spot.least_walk
        return (0x8D, 0xBC, 0xE6) if moves else survival(spot.survival)

    def effort(value, most):
        if math.isinf(value):
            return 0xB9, 0xA9, 0xA0
        return blend(EMBERS, 1 - value / most) if value else BLUE

    return {
        analysis.MAP_KIND_SURVIVAL: survival,
        analysis.MAP_KIND_SPOTS: spot,
        analysis.MAP_KIND_WALKING: lambda walk: effort(walk, max(values)),
        analysis.MAP_KIND_NEVER_SEEN: lambda unseen: BLUE if unseen else (0xF6, 0xE3, 0xB4),
        analysis.MAP_KIND_AMBUSHES: lambda distance: blend(DUSK, distance / max(values)),
        analysis.MAP_KIND_LEAST_SPEED: lambda speed: effort(speed, 3),
        analysis.MAP_KIND_SURVIVED_SHARE: lambda part: BLUE if part == 1 else blend(EMBERS, part),
        analysis.MAP_KIND_BOTTLENECKS: lambda time: blend(DUSK, time / (0.2 * (steps - 1))),
    }


def test_every_map_colours_its_cells_by_their_values(daemon):
    job = analyse(daemon, EVERY_QUESTION, SHELTER)
    findings = findings_of(daemon, job)
    assert set(job.summary.maps) == set(analysis.MapKind.values()[1:])
    for kind in job.summary.maps:
        values, picture = map_of(daemon, job, kind), Map(heat_map(daemon, job, map=kind))
        colour_of = colour_rules(job, findings, values.values())[kind]
        right = sum(picture.at(*cell) == colour_of(value) for cell, value in values.items())
        # Tags, paths and the patrol cover the rest.
        assert right > 0.85 * len(values) > 0, analysis.MapKind.Name(kind)
        assert picture.at(5, 5) == WALL
        assert picture.at(3, 3) == FLOOR or kind == analysis.MAP_KIND_NEVER_SEEN


def test_hidden_paths_are_drawn_and_keyed_on_the_survival_map(daemon):
    job, plain = (analyse(daemon, each, SHELTER) for each in (EVERY_QUESTION, spec()))
    picture = Map(heat_map(daemon, job))
    hues = [(0x00, 0xA6, 0x51), (0x8E, 0x3B, 0xD9)]
    for path, hue in zip(findings_of(daemon, job).paths, hues, strict=False):
        start = path.waypoints[0].position
        assert picture.at(start.x - 0.03, start.y - 0.03) == hue
    key = picture.image.crop((0, Map(heat_map(daemon, plain)).image.height, *picture.image.size))
    assert set(hues) <= set(key.getdata())


def heights_of(image, colour, column):
    return [y for y in range(image.height) if image.getpixel((column, y)) == colour]


def last_height(image, colour):
    """Of the dot that ends a curve, which is left of its figure."""
    dots = (
        y
        for x in range(image.width - 1, 0, -1)
        for y in heights_of(image, colour, x)
        if image.crop((x - 1, y - 1, x + 2, y + 2)).getcolors() == [(9, colour)]
    )
    return next(dots)


def test_curves_end_at_their_survivors(daemon):
    job = analyse(daemon, spec(hider={"speed": 2}), SHELTER)
    image = image_of(plot(daemon, job))
    top, bottom = 128, 640
    for outcome, colour in zip(job.summary.outcomes, [(0x76, 0x7C, 0x85), HUES[0]], strict=True):
        share = (bottom - last_height(image, colour)) / (bottom - top)
        assert share == pytest.approx(outcome.final_survivors / job.summary.starts, abs=0.006)


def test_compared_cases_share_a_panel_while_colours_last(daemon):
    job = analyse(daemon, spec(questions={"comparison": {"speeds": [1.3, 2, 4]}}), SHELTER)
    image = image_of(plot(daemon, job))
    for case, hue in zip(findings_of(daemon, job).cases, HUES, strict=True):
        share = (640 - last_height(image, hue)) / (640 - 128)
        assert share == pytest.approx(case.outcomes[1].final_survivors / case.starts, abs=0.006)

    comparison = {"speeds": [1 + i / 4 for i in range(8)], "radii": [i / 20 for i in range(8)]}
    many = image_of(plot(daemon, analyse(daemon, spec(questions={"comparison": comparison}))))
    panels = [many.crop((40 + 400 * i, 96, 440 + 400 * i, 396)) for i in range(3)]
    assert all(HUES[0] in set(panel.getdata()) for panel in panels)


@pytest.mark.parametrize("name", ["</svg><script>&", "\x00\x1b[2J\ufffe\U0010ffff", "字" * 85])
def test_any_name_can_be_drawn(daemon, name):
    paths = [{"name": name, "kind": "PATH_KIND_LONGEST_LIVED", "from": point(7, 7)}]
    comparison = {"scenarios": [{"name": name, "scenario": spec()["scenario"]}]}
    asked = spec(questions={"paths": paths, "comparison": comparison})
    job = analyse(daemon, asked, {**ROOM, "frame": {"units": name}}, name)
    for draw in heat_map, plot:
        image = image_of(draw(daemon, job))
        assert image.crop((1250, 0, 1280, 90)).getcolors() == [(30 * 90, (255, 255, 255))]
        assert b"<script" not in draw(daemon, job, format=analysis.IMAGE_FORMAT_SVG)


def test_one_step_and_no_starts_can_be_drawn(daemon):
    questions = {"spots": {}, "never_seen": {}, "ambushes": {"distance": 1}, "least_speed": {}}
    asked = spec(scenario={"patrols": [{"route": line((1, 1))}]}, capacity={}, questions=questions)
    job = analyse(daemon, asked, {"floors": ROOM["floors"]})
    assert job.summary.starts == 0
    for kind in job.summary.maps:
        assert image_of(heat_map(daemon, job, map=kind, width=640)).width == 640
    assert image_of(plot(daemon, job, width=2000)).width == 2000


def test_pictures_repeat_and_bad_requests_are_refused_by_field(daemon):
    job = analyse(daemon, spec())
    for draw in heat_map, plot:
        assert draw(daemon, job) == draw(daemon, job)
        with refused("INVALID_ARGUMENT", "width: got 9000"):
            draw(daemon, job, width=9000)
        with refused("INVALID_ARGUMENT", "format: 7"):
            draw(daemon, job, format=7)
        with refused("NOT_FOUND", "id: "):
            draw(daemon, analysis.Analysis(id="none"))
    with refused("INVALID_ARGUMENT", "map: the analysis was not asked"):
        heat_map(daemon, job, map=analysis.MAP_KIND_SPOTS)
    with refused("INVALID_ARGUMENT", "map: 99"):
        heat_map(daemon, job, map=99)
