"""The HTML report, in real Chromium."""

import json
import re

import pytest
from browser import Page, start_chromium
from harness import ROOM, Daemon, line, point, rectangle, refused, spec, wait_for
from results import findings_of, joined, reports
from selenium.webdriver.common.keys import Keys
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import findings_pb2, report_pb2
from skulk.v1.common_pb2 import Point, Polyline, Region

FLOOR = (0xE9, 0xE7, 0xE2)
WALL = (0x2B, 0x2F, 0x36)
NEVER_SEEN = (0x2F, 0x6D, 0xB5)
LOW_COVER = (0xB9, 0x9A, 0x76)
SWITCH = (0x7B, 0x2F, 0xBE)
GUARD = (0x11, 0x11, 0x11)
HIDER = (0xFF, 0xFF, 0xFF)

STRATEGIES = {
    "Stand still": analysis.STRATEGY_STAND_STILL,
    "Optimal": analysis.STRATEGY_OPTIMAL,
    "Max shadow": analysis.STRATEGY_MAX_SHADOW,
}
STEP_SECONDS = 0.2
DOOR_SHUTS = 20
DASH = Polyline(**line((1, 1), (9, 1)))
LEVEL = {
    **ROOM,
    "barriers": [
        *ROOM["barriers"],
        {"polygon": rectangle(1, 8, 2, 9), "kind": "BARRIER_KIND_LOW_COVER"},
    ],
    "frame": {"units": "m"},
}
SCENARIO = {
    "patrols": [{"route_name": "round", "speed": 2.5}],
    "events": [{"time": DOOR_SHUTS * STEP_SECONDS, "key": "door", "on": True}],
    "duration": 4.4,
}


def questions(name="dash"):
    alternative = {"name": name, "scenario": {"patrols": [{"route_name": name, "speed": 4}]}}
    return {
        "spots": {"min_seconds": 1},
        "never_seen": {},
        "ambushes": {"distance": 6},
        "paths": [{"name": name, "kind": "PATH_KIND_LONGEST_LIVED", "from": point(7, 7)}],
        "least_speed": {},
        "comparison": {"speeds": [1.25, 3.75], "scenarios": [alternative]},
        "uncertainty": {"variations": 3, "speed_spread": 0.3},
    }


class Report:
    """An analysis, and its page in a file."""

    def __init__(self, daemon, folder, level, asked, title="", name="Room", labels=None):
        self.daemon = daemon
        self.level_id = daemon.submit(level, name=name, labels=labels).level.id
        self.job = daemon.finish(daemon.create(asked, self.level_id, labels=labels))
        assert self.job.state == analysis.JOB_STATE_SUCCEEDED, self.job.failure
        self.summary = self.job.summary
        self.path = folder / f"{self.job.id}.html"
        self.path.write_bytes(render(daemon, self.job, title))

    def findings(self):
        return findings_of(self.daemon, self.job)

    def survival(self, strategy):
        """By the centre of each cell."""
        grid = self.summary.grid
        return {
            (
                (grid.first_column + index % grid.columns + 0.5) * grid.cell_size,
                (grid.first_row + index // grid.columns + 0.5) * grid.cell_size,
            ): steps
            for index, steps in enumerate(self.daemon.survival(self.job, strategy=strategy))
        }


def render(daemon, job, title=""):
    request = report_pb2.RenderReportRequest(id=job.id, title=title)
    return joined(reports(daemon).RenderReport(request))


def number(text):
    return float(re.search(r"[\d,.]+", text)[0].replace(",", ""))


def colours_near(picture, pixel, reach):
    x, y = pixel
    return set(picture.crop((x - reach, y - reach, x + reach + 1, y + reach + 1)).getdata())


@pytest.fixture(scope="module")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture(scope="module")
def make_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    daemon = Daemon(folder)
    yield lambda *arguments, **fields: Report(daemon, folder, *arguments, **fields)
    assert daemon.stop() == 0


@pytest.fixture(scope="module")
def full(make_report):
    """With every question asked."""
    level = {**LEVEL, "routes": {**ROOM["routes"], "dash": DASH}}
    asked = spec(
        scenario=SCENARIO,
        hider={"speed": 1.25},
        strategies=STRATEGIES.values(),
        crowds=["CROWD_RULE_FORWARD", "CROWD_RULE_REVERSE"],
        capacity={},
        questions=questions(),
    )
    return make_report(level, asked, labels={"build": "1234"})


@pytest.fixture
def show(chromium):
    """Opens reports. None may log anything, or ask for anything but itself."""
    opened = []

    def check():
        if opened:
            assert opened[-1].complaints() == []
            assert opened[-1].requests() == [opened[-1].address]

    def open_page(report, *hidden_layers, **size):
        check()
        opened.append(Page(chromium, report.path, **size))
        for layer in hidden_layers:
            opened[-1].click(f"#show-{layer}")
        return opened[-1]

    yield open_page
    check()


def test_the_figures_are_the_apis(full, show):
    page = show(full)
    summary = full.summary
    curves = full.daemon.curves(full.job)
    assert page.text("h1") == page.driver.title == "Room"
    optimal = curves[analysis.STRATEGY_OPTIMAL][-1]
    assert f"{optimal / summary.starts:.1%}{optimal} of {summary.starts} starts" in page.text("dl")
    for step in (0, 7, summary.steps - 1):
        page.seek(step)
        rows = {name: cells for name, *cells in page.rows("#survivors")}
        for name, strategy in STRATEGIES.items():
            assert list(map(number, rows[name][:2])) == [curves[strategy][i] for i in (step, -1)]
    assert number(rows["Forward crowd"][0]) == summary.crowds[0].final_survivors
    assert number(rows["Capacity"][0]) == summary.capacity.lower_bound
    page.seek(0)
    rows = {name: cells for name, *cells in page.rows("#survivors")}
    assert number(rows["Reverse crowd"][0]) == summary.crowds[1].final_survivors
    assert len(page.all("#survivors .curve")) == len(rows) == 6
    for fact in (full.level_id, summary.engine_version, "build1234", "dooroff, on at 4 s"):
        assert fact in page.text("#parameters")
    assert json.loads(page.text("#spec"))["hider"] == {"speed": 1.25}


def test_the_findings_are_the_apis(full, show):
    page = show(full)
    findings = full.findings()
    for section, patches in (
        ("#spots", [spot.patch for spot in findings.spots.spots]),
        ("#ambushes", [ambush.patch for ambush in findings.ambushes.ambushes]),
        ("#never-seen", findings.never_seen.patches),
    ):
        areas = [number(row[-1]) for row in page.rows(section)]
        assert areas
        assert areas == pytest.approx([patch.area for patch in patches[:6]], rel=1e-3)
    bottlenecks = full.summary.capacity.bottlenecks[:6]
    assert [number(row[-1]) for row in page.rows("#bottlenecks")] == [b.hiders for b in bottlenecks]
    assert [list(map(number, row[1:])) for row in page.rows("#comparison")] == [
        [case.starts, *(outcome.final_survivors for outcome in case.outcomes)]
        for case in findings.cases
    ]
    assert len(page.all("#comparison .halves .curve")) == len(findings.cases)
    shares = {name: number(share) for name, _, share in page.rows("#uncertainty")}
    for name, outcome in zip(STRATEGIES, findings.uncertainty.outcomes, strict=True):
        assert shares[name] == pytest.approx(100 * outcome.mean_share, abs=0.1)
    assert page.all("#least-speed .curve")


def test_the_map_shows_and_reads_each_starts_survival(full, show):
    page = show(full, "sight", "hiders", "tracks", "names")
    pixel_of = page.locator()
    for name in ("Optimal", "Stand still"):
        page.choose("#map-chooser", f"Survival: {name.lower()}")
        assert page.chosen("#troupe-chooser") == name
        page.point_at((0, 0))
        picture = page.picture()
        survival = full.survival(STRATEGIES[name])
        clear = {(x, y): steps for (x, y), steps in survival.items() if x > 6.2 and y > 2}
        for place, steps in clear.items():
            colour = picture.getpixel(pixel_of(*place))
            assert (colour == NEVER_SEEN) == (steps == full.summary.steps), place
            assert (colour == FLOOR) == (steps == 0), place
        steps, place = max((s, place) for place, s in clear.items() if s < full.summary.steps)
        assert page.reading(pixel_of(*place))[0] == f"First seen at {steps * STEP_SECONDS:g} s"
    assert picture.getpixel(pixel_of(5, 5)) == WALL
    assert picture.getpixel(pixel_of(1.5, 8.5)) == LOW_COVER


def test_every_map_can_be_chosen(full, show):
    page = show(full, "sight", "hiders")
    names = page.options("#map-chooser")
    assert len(full.summary.maps) == 8
    assert len(names) == 6 + 2 * len(STRATEGIES) + len(["None"])
    legends = set()
    for name in names:
        page.choose("#map-chooser", name)
        legends.add(page.text("#heat-legend"))
    assert len(legends) == 9


def test_the_slider_replays_the_guard_its_sight_and_the_door(full, show):
    page = show(full, "hiders", "tracks", "names")
    page.choose("#map-chooser", "None")
    pixel_of = page.locator()
    for step, guard, seen, unseen in ((0, (1, 1), (3, 7), (7, 7)), (16, (9, 1), (7, 7), (3, 7))):
        page.seek(step)
        picture = page.picture()
        assert GUARD in colours_near(picture, pixel_of(*guard), 8)
        assert FLOOR not in colours_near(picture, pixel_of(*seen), 3)
        assert colours_near(picture, pixel_of(*unseen), 3) == {FLOOR}
    for step in (DOOR_SHUTS - 1, DOOR_SHUTS):
        page.seek(step)
        picture = page.picture()
        door = [colours_near(picture, pixel_of(5, 7 + i / 50), 0) for i in range(50)]
        assert all(SWITCH in colours for colours in door) == (step == DOOR_SHUTS)


def test_sight_keeps_to_the_cone_and_the_range(make_report, show):
    cone = {"field_of_view": 60, "range": 4}
    patrol = {"route": line((1, 2), (2, 2)), "speed": 1, "cone": cone}
    page = show(make_report(ROOM, spec(scenario={"patrols": [patrol]})), "hiders", "tracks")
    page.choose("#map-chooser", "None")
    pixel_of = page.locator()
    picture = page.picture()
    for place, is_seen in (((4.7, 2), True), ((5.3, 2), False), ((2, 3.5), False)):
        assert (picture.getpixel(pixel_of(*place)) != FLOOR) == is_seen


def test_hiders_go_and_are_found_as_the_api_says(make_report, show):
    # So few starts that the sample is all of them.
    starts = {"region": {"polygons": [rectangle(6, 6, 8, 8)]}}
    crowds = ["CROWD_RULE_FORWARD"]
    asked = spec(hider={"speed": 1.3}, starts=starts, strategies=STRATEGIES.values(), crowds=crowds)
    report = make_report(ROOM, asked)
    page = show(report, "sight", "tracks", "names")
    page.choose("#map-chooser", "None")
    pixel_of = page.locator()
    for name in (*STRATEGIES, "Forward crowd"):
        page.choose("#troupe-chooser", name)
        for step in (0, 8, 12, report.summary.steps - 1):
            page.seek(step)
            now = next(row[1] for row in page.rows("#survivors") if row[0] == name)
            assert page.text("#tally").startswith(f"{now} of {report.summary.starts} ")

    for name in ("Optimal", "Max shadow"):
        strategy = STRATEGIES[name]
        survival = report.survival(strategy)
        path = report.daemon.path(report.job, max(survival, key=survival.get), strategy=strategy)
        end = pixel_of(path[-1].position.x, path[-1].position.y)
        assert path[-1].position != path[0].position
        page.choose("#troupe-chooser", name)
        page.seek(len(path) - 1)
        assert HIDER in colours_near(page.picture(), end, 2)

    page.choose("#troupe-chooser", "Stand still")
    page.seek(report.summary.steps - 1)
    survival = report.survival(analysis.STRATEGY_STAND_STILL)
    _, found = min((steps, place) for place, steps in survival.items() if steps)
    assert any(r > 200 and g < 70 for r, g, _ in colours_near(page.picture(), pixel_of(*found), 2))


def test_the_keyboard_and_the_play_button_move_time(full, show):
    page = show(full)
    last = full.summary.steps - 1
    page.press("#time-slider", Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert (page.text("#time"), page.text("#step")) == ("0.4 / 4.4 s", "step 2")
    page.choose("#rate", "4×")  # noqa: RUF001
    page.one("#time-slider").send_keys(Keys.SPACE)
    wait_for(lambda: page.frame() == last)
    assert page.one("#play").accessible_name == "Play"

    page.choose("#rate", "0.25×")  # noqa: RUF001
    play_and_pause = """
        const play = document.querySelector("#play");
        return [0, 1].map(() => (play.click(), play.ariaLabel));"""
    assert page.run(play_and_pause) == ["Pause", "Play"]
    assert page.frame() == 0
    page.click("#survivors .chart")
    assert 0.3 * last < page.frame() < 0.6 * last


@pytest.mark.parametrize("y_down", [False, True])
def test_the_map_is_the_right_way_up_and_zooms_and_pans(make_report, show, y_down):
    page = show(make_report({**LEVEL, "frame": {"y_down": y_down}}, spec()), "sight", "hiders")
    pixel_of = page.locator()
    assert (pixel_of(5, 9)[1] > pixel_of(5, 1)[1]) == y_down
    assert page.picture().getpixel(pixel_of(1.5, 8.5)) == LOW_COVER
    ten_units = pixel_of(10, 0)[0] - pixel_of(0, 0)[0]
    bar = page.one(".scale-bar")
    assert bar.size["width"] == pytest.approx(ten_units * number(bar.text) / 10, abs=2)

    page.click("[aria-label='Zoom in']")
    zoomed = page.locator()
    assert zoomed(10, 0)[0] - zoomed(0, 0)[0] == pytest.approx(2 * ten_units, abs=4)
    x, y = zoomed(5, 5)
    page.point_at((x, y), drag_to=(x + 80, y - 50))
    page.settle()
    assert page.locator()(5, 5) == pytest.approx((x + 80, y - 50), abs=2)
    page.press(".surface", "0")
    assert page.locator()(2, 3) == pytest.approx(pixel_of(2, 3), abs=1)


def test_choosing_a_row_shows_its_place_and_time(full, show):
    page = show(full)
    ambush = full.findings().ambushes.ambushes[0]
    page.click("#ambushes tbody tr")
    assert page.frame() == round(ambush.time / STEP_SECONDS)
    assert page.chosen("#map-chooser") == "Ambushes"
    pixel = page.locator()(ambush.patch.place.x, ambush.patch.place.y)
    assert page.picture().getpixel(pixel) == (0xFF, 0xD2, 0x3F)
    assert number(page.reading(pixel)[0]) == pytest.approx(ambush.distance, rel=1e-3)

    page.press("#bottlenecks tbody tr", Keys.ENTER)
    assert page.frame() == full.summary.capacity.bottlenecks[0].first_step
    assert page.chosen("#troupe-chooser") == "Capacity"

    page.click("#paths tbody tr")
    path = full.findings().paths[0]
    end = path.waypoints[-1]
    is_found = path.end == findings_pb2.PATH_END_FOUND
    assert page.frame() == round(end.time / STEP_SECONDS) + is_found
    page.seek(page.frame() - is_found)
    pixel = page.locator()(end.position.x, end.position.y)
    assert page.picture().getpixel(pixel) == (0xD8, 0x1B, 0x9A)
    page.press("#paths tbody tr", Keys.ESCAPE)
    assert not page.all("#paths [aria-current=true]")


def test_what_was_not_asked_is_left_out(make_report, show):
    page = show(make_report({**ROOM, "frame": {"units": "ft"}}, spec(), name=""))
    sections = [section.get_attribute("id") for section in page.all("section")]
    assert sections == ["stage", "survivors", "parameters"]
    assert page.text("h1") == "Unnamed level"
    assert not page.all("#warnings")


def test_one_step_with_no_starts_has_a_page_that_warns(make_report, show):
    scenario = {"patrols": [{"route": line((1, 1))}]}
    report = make_report({"floors": ROOM["floors"]}, spec(scenario=scenario, capacity={}))
    page = show(report)
    page.click("#play")
    assert report.summary.warnings[0].message in page.text("#warnings")
    assert not re.search("NaN|undefined|Infinity", page.text("main") + page.text("header"))


def test_a_large_analysis_is_thinned_and_says_so(make_report, show):
    long = make_report(ROOM, spec(cell=0.5, speed=0.0123))
    page = show(long)
    assert "one step in 4" in page.text("#notes")
    page.press("#time-slider", Keys.END)
    assert page.frame() <= 2000
    assert number(page.text("#step")) == long.summary.steps - 1
    assert number(page.rows("#survivors")[0][1]) == long.summary.outcomes[1].final_survivors

    fine = make_report(ROOM, spec(cell=0.005, speed=40))
    assert "blocks of 2 " in show(fine).text("#notes")
    assert max(long.path.stat().st_size, fine.path.stat().st_size) < 1_000_000


def test_many_long_patrols_are_thinned_and_still_in_step(make_report, show):
    # Each view has hundreds of corners, and all of them together do not fit.
    posts = [rectangle(x, y, x + 0.1, y + 0.1) for x in range(1, 10) for y in range(2, 10)]
    level = {"floors": ROOM["floors"], "barriers": [{"polygon": post} for post in posts]}
    trace = line(*((0.5 + step / 100, 1) for step in range(802)))
    report = make_report(level, spec(cell=1, scenario={"patrols": [{"route": trace}] * 12}))
    page = show(report, "hiders", "tracks")
    assert "one step in 2" in page.text("#notes")
    assert "spec are cut short" in page.text("#notes")
    pixel_of = page.locator()
    for frame, step in ((100, 200), (401, 801)):
        page.seek(frame)
        assert page.text("#step") == f"step {step}"
        assert GUARD in colours_near(page.picture(), pixel_of(0.5 + step / 100, 1), 8)


@pytest.mark.parametrize(
    "text", ["</script></title><img src=x onerror=document.title=1>", "<!--<script>&amp;{title}"]
)
def test_users_text_stays_text(make_report, show, text):
    door = {"line": line((5, 6), (5, 10)), "switch_key": text}
    level = {
        "floors": ROOM["floors"],
        "barriers": [ROOM["barriers"][0], door],
        "routes": {text: DASH},
        "points": {text: Point(x=2, y=8)},
        "regions": {text: Region(polygons=ROOM["floors"])},
        "frame": {"units": text},
    }
    asked = spec(
        scenario={"patrols": [{"route_name": text, "speed": 2.5}]},
        starts={"region_name": text},
        questions=questions(text),
    )
    asked["questions"]["comparison"]["scenarios"].append(
        {"name": "b", "scenario": asked["scenario"]}
    )
    report = make_report(level, asked, title=text, name=text, labels={text: text, "__proto__": "x"})
    page = show(report)
    page.click("#paths tbody tr")
    assert page.driver.title == page.text("h1") == page.rows("#paths")[0][0] == text
    assert text in page.text(".scale-bar")
    assert any(row[0].startswith(text) for row in page.rows("#comparison"))
    for fact in (f"Level{text}", f"{text}{text}", f"{text}on", f"Guard 0{text}", "__proto__x"):
        assert fact in page.text("#parameters")
    assert not page.all("img")
    assert len(page.all("script:not([type='application/octet-stream'])")) == 1


def test_the_policy_lets_nothing_else_load_or_become_markup(full, show):
    page = show(full)
    policy = page.one("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy
    markup = "try { document.body.innerHTML = '<b>' } catch (error) { return error.name }"
    assert page.run(markup) == "TypeError"
    assert all("TrustedHTML" in complaint for complaint in page.complaints())


@pytest.mark.parametrize("width", [340, 800, 1100])
def test_it_fits_a_narrow_window(full, show, width):
    page = show(full, width=width, height=700)
    assert page.run("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")
    assert page.map_box()["width"] > width / 2
    page.click("#never-seen tbody tr")
    box = page.map_box()
    assert 0 < box["y"] + box["height"] / 2 < 700


def test_the_same_question_gives_the_same_bytes(make_report):
    labels = {name: name for name in "abcdefgh"}
    asked = spec(strategies=STRATEGIES.values(), capacity={})
    first, second = (make_report(ROOM, asked, labels=labels) for _ in range(2))
    assert first.job.id != second.job.id
    assert first.path.read_bytes() == second.path.read_bytes()


def test_a_title_that_is_too_long_is_refused(full):
    with refused("INVALID_ARGUMENT", "title"):
        render(full.daemon, full.job, "x" * 300)
