"""The playground, in real Chromium and against a real server."""

import json
import math
import signal

import pytest
from browser import start_chromium
from harness import ENDLESS, EXAMPLES, ROOT, skulk_json, skulkd, wait_for
from playground import SERVER_FLAGS, Playground
from selenium.webdriver import ActionChains, Keys
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1.level_pb2 import ListLevelsRequest

SEEDS = ROOT / "tests/fuzz/seeds"
# Two rooms of 10 by 10, with a shut door between them.
ROOMS = {
    "frame": {"units": "m"},
    "floors": {"rect": [[0, 0], [20, 10]]},
    "barriers": [
        {"line": [[10, 0], [10, 4]]},
        {"line": [[10, 4], [10, 6]], "switch": "gate"},
        {"line": [[10, 6], [10, 10]]},
    ],
    "routes": {"sentry": [[5, 5], [5, 8]]},
}


@pytest.fixture(scope="module")
def driver():
    with start_chromium() as chromium:
        yield chromium


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(*SERVER_FLAGS, http=True)


@pytest.fixture
def visit(driver, daemon, tmp_path):
    def open_page(mode="", level=None, **options):
        page = Playground(driver, daemon.url, mode, **options)
        page.await_level("Museum")
        if level:
            (tmp_path / "rooms.json").write_text(json.dumps(level))
            page.pick(tmp_path / "rooms.json")
            page.await_level("rooms")
            page.ticks()
        return page

    yield open_page
    log = driver.get_log("browser")
    driver.get("about:blank")
    assert [entry["message"] for entry in log if entry["source"] != "network"] == []


@pytest.fixture
def downloads(driver, tmp_path):
    folder = tmp_path / "downloads"
    behaviour = {"behavior": "allow", "downloadPath": str(folder)}
    driver.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)

    def take(name):
        wait_for(lambda: (folder / name).exists() and (folder / name).stat().st_size)
        return (folder / name).rename(tmp_path / f"saved-{name}")

    return take


def place_of(someone):
    return someone["position"]["x"], someone["position"]["y"]


def number(text):
    return float(text.split()[0].replace(",", ""))


def test_it_opens_on_a_moving_scene_and_asks_only_its_own_server(visit, daemon):
    page = visit()
    assert page.figure("Hidden now").endswith("/16")
    assert {url.split("/")[2] for url in page.requests()} == {daemon.url.split("/")[2]}
    first = page.await_tick()
    page.await_tick(lambda t: math.dist(*(place_of(e["observers"][0]) for e in (t, first))) > 2)
    page.await_reply(lambda reply: any(move["waypoints"] for move in reply["moves"][1:]))
    colours = {colour for _, colour in page.picture().crop((0, 60, 950, 750)).getcolors(1 << 24)}
    assert {page.colour("hider"), page.colour("guard"), page.colour("floor")} <= colours

    # A table is built only while the processor is idle.
    page.type("p")
    wait_for(lambda: any("WarmLevel" in name and n for name, n in daemon.metrics().items()), 300)
    page.type("p")
    page.await_tick(lambda tick: tick["npcs"][1]["strategy"] == "STRATEGY_LOOKAHEAD")
    assert page.complaints() == []


def test_the_guard_is_steered_and_the_hiders_take_the_chosen_strategy(visit):
    page = visit("guard", ROOMS)
    page.figure("Hidden now")
    at = page.locator()
    page.push("Greedy")
    page.await_tick(lambda tick: tick["npcs"][1]["strategy"] == "STRATEGY_SIMPLE_GREEDY")

    def guard_reaches(test):
        return any(test(*place_of(tick["observers"][0])) for tick in page.ticks()[0])

    page.click_at(at(8, 1))
    wait_for(lambda: guard_reaches(lambda x, y: math.dist((x, y), (8, 1)) < 0.1))
    assert not page.control("Patrol by itself").is_selected()

    # Pressed against the wall, it slides along it.
    ActionChains(page.driver).key_down("d").perform()
    wait_for(lambda: guard_reaches(lambda x, y: x > 9.8))
    page.hold("w", lambda: guard_reaches(lambda x, y: y > 7))
    ActionChains(page.driver).key_up("d").perform()
    assert 9.5 < place_of(page.await_tick()["observers"][0])[0] < 10


def test_seekers_track_notice_and_catch_the_thief(visit):
    page = visit("thief", {**ROOMS, "barriers": []})
    page.control("Know the map").click()
    reply = page.await_reply(lambda reply: any(m["beliefs"] for m in reply["searchMaps"]))
    assert sum(reply["searchMaps"][0]["beliefs"][0]["probabilities"]) == pytest.approx(1, 0.01)
    page.await_text(".verdict", "Caught")
    assert "Pursuing" in page.text("#seekers")
    assert "100" in [bar.get_attribute("aria-valuenow") for bar in page.all("#seekers .meter")]
    page.ticks()
    page.push("Play again")
    assert page.await_tick()["time"] == 0
    assert not page.all(".verdict")


def test_the_belief_is_drawn_where_a_noise_was_thrown(visit):
    page = visit("thief")
    page.figure("Jewels")
    pixel = page.locator()(10, 6.5)
    page.point_at(pixel)
    page.type("n")
    noise = page.await_tick(lambda tick: tick["time"] > 0 and tick["search"]["evidence"])
    assert place_of(noise["search"]["evidence"][0]) == pytest.approx((10, 6.5), abs=0.1)

    def is_pink():
        page.type("n")
        red, green, blue = page.picture().getpixel(pixel)
        return min(red, blue) > green + 25

    wait_for(is_pink)


def test_sight_follows_the_observer_its_cone_and_the_doors(visit):
    page = visit("sight", ROOMS)
    page.control("Cone").send_keys(Keys.END)
    page.await_figure("Area seen", "100 m²")
    at = page.locator()
    page.click_at(at(10, 5))
    # A doorway 2 wide at 5 away is 6 wide at 15.
    page.await_figure("Area seen", "140 m²")
    page.control("gate").click()
    page.await_figure("Area seen", "100 m²")

    page.control("Cone").send_keys(Keys.HOME, *[Keys.RIGHT] * 8)
    page.await_figure("Area seen", "25 m²")
    page.point_at(at(5, 5), drag_to=at(17, 5))
    wait_for(lambda: number(page.figure("Area seen")) == pytest.approx(9, abs=0.2))
    x, y = at(17, 5)
    page.point_at((x + 56, y), drag_to=(x, y - 90))
    wait_for(lambda: number(page.figure("Area seen")) == pytest.approx(23, abs=0.2))
    assert page.control("Heading").get_property("value") == "90"
    page.settle()
    picture = page.picture()
    assert picture.getpixel(at(15.7, 8.2))[0] > picture.getpixel(at(15.7, 2.2))[0] + 20


def test_a_level_is_drawn_erased_undone_and_saved(visit, daemon, downloads):
    page = visit("draw")
    page.push("New")
    page.await_level("Empty room")
    at = page.locator()
    page.point_at(at(20, 0), drag_to=at(20, 24))
    page.await_text("#warnings", "floor")
    page.push("Door")
    page.point_at(at(20, 10), drag_to=at(20, 12))
    page.await_text("#warnings", "None")
    page.push("Line")
    page.push("Foliage")
    page.click_at(at(2, 20), at(6, 20), at(4, 22), at(2, 20))
    page.push("Box")
    page.push("Low cover")
    page.point_at(at(4, 4), drag_to=at(8, 6))
    page.point_at(at(30, 4), drag_to=at(34, 8))
    page.push("Patrol")
    page.click_at(at(2, 2), at(12, 2), at(12, 16), at(12, 16))
    page.push("Erase")
    page.click_at(at(6, 5), at(32, 6))
    page.await_figure("Barriers", "4")
    page.push("Undo")
    page.push("Undo")
    page.push("Redo")
    page.driver.refresh()
    page.push("Save as a file")

    saved = downloads("empty-room.json")
    level = json.loads(saved.read_text())
    assert level["barriers"] == [
        {"line": [[20, 0], [20, 10]]},
        {"line": [[20, 12], [20, 24]]},
        {"switch": "door1", "line": [[20, 10], [20, 12]]},
        {"kind": "sight_only", "polygon": [[2, 20], [6, 20], [4, 22]]},
        {"kind": "low_cover", "polygon": [[30, 4], [34, 4], [34, 8], [30, 8]]},
    ]
    assert level["routes"] == {"patrol1": [[2, 2], [12, 2], [12, 16]]}
    assert not daemon.levels.ListLevels(ListLevelsRequest()).levels
    page.push("Guard")
    assert page.await_tick()["levelId"] == skulk_json("level", "get", saved)["level"]["id"]


def test_the_keyboard_alone_can_draw(visit, downloads):
    page = visit("draw", {**ROOMS, "barriers": [], "routes": {}}, width=1000)
    page.type("b", Keys.RIGHT, " ", Keys.RIGHT, Keys.RIGHT, Keys.UP, " ")
    ActionChains(page.driver).key_down(Keys.CONTROL).send_keys("s").key_up(Keys.CONTROL).perform()
    barriers = json.loads(downloads("rooms.json").read_text())["barriers"]
    assert barriers == [{"polygon": [[10.5, 5], [11.5, 5], [11.5, 5.5], [10.5, 5.5]]}]


def test_each_format_opens_as_the_command_reads_it(visit, downloads):
    page = visit("draw")
    formats = "geojson/yard.geojson gltf/yard.glb ldtk/rooms.ldtk obj/hall.obj png/rooms.png"
    formats += " svg/flat.svg tiled/rooms.tmx uvtt/crypt.dd2vtt"
    for path in [SEEDS / name for name in formats.split()]:
        page.drop(path)
        page.push("Open this level")
        page.await_level(path.stem)
        page.push("Save as a file")
        saved = downloads(f"{path.stem}.json")
        ids = [skulk_json("level", "inspect", file)["levelId"] for file in (saved, path)]
        assert ids[0] == ids[1], path


def test_an_import_asks_for_choices_and_missing_files(visit, tmp_path):
    page = visit("draw")
    page.pick(EXAMPLES / "manor.txt")
    page.await_text("#import .problem", "no role is known")
    page.choose('[aria-label="symbol +"]', "Doors")
    page.push("Open this level")
    page.await_figure("Doors", "1")

    (tmp_path / "yard.tmx").write_text(
        """<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="../art/rocks.tsx"/>
        <layer name="Walls" width="3" height="1"><data encoding="csv">0,0,1</data></layer></map>"""
    )
    (tmp_path / "rocks.tsx").write_text('<tileset name="rocks" tilewidth="8" tileheight="8"/>')
    page.pick(tmp_path / "yard.tmx")
    page.await_text("#import .missing", "../art/rocks.tsx")
    page.drop(tmp_path / "rocks.tsx")
    wait_for(lambda: not page.all("#import .missing"))
    page.push("Open this level")
    page.await_figure("Barriers", "1")


def test_a_bad_file_is_explained_and_its_text_stays_text(visit, tmp_path):
    page = visit("sight")
    path = tmp_path / "<img src=x>.json"
    path.write_text('{"floors": {"rect": [[0, 0], [9, 9]]}, "<u>walls": []}')
    page.drop(path)
    page.await_text("#toasts", "Cannot open <img src=x>.json")
    assert "<u>walls" in page.text("#toasts")
    assert not page.all("#toasts img, #toasts u")
    assert page.text("#top option") == "Museum"


def test_an_analysis_gives_its_map_and_its_report(visit, daemon, downloads):
    page = visit("analyse", ROOMS)
    page.push("Run the analysis")
    page.await_text("#outcome", "Open the report")
    (job,) = daemon.jobs()
    for outcome in job.summary.outcomes:
        assert f"{outcome.final_survivors / job.summary.starts:.1%}" in page.text("#outcome")
    at = page.locator()
    wait_for(lambda: page.reading(at(15, 5))[0] == "Never seen")
    assert page.reading(at(5, 9))[0] == ""
    page.click_at(at(15, 5))
    wait_for(lambda: any(url.endswith("/ReadPath") for url in page.requests()))
    # Another strategy's map keeps the start, and shows that strategy's path from it.
    page.push("Stand still")
    wait_for(lambda: any(url.endswith("/ReadPath") for url in page.requests()))
    wait_for(lambda: page.picture().getpixel(at(15, 5)) == page.colour("hider"))

    page.push("Open the report")
    page.driver.switch_to.frame(wait_for(lambda: page.all("#report iframe"), 60)[0])
    wait_for(lambda: page.all("#stage canvas"))
    assert page.text("h1") == "rooms"
    page.driver.switch_to.default_content()
    page.push("Save", "#report")
    assert downloads("rooms-report.html").read_text().lower().startswith("<!doctype html>")


def test_a_refused_analysis_says_why(visit):
    page = visit("analyse", {**ROOMS, "barriers": [{"rect": [[4, 6], [6, 7]]}]})
    page.push("Run the analysis")
    page.await_text("#toasts", "inside a wall")


def test_jobs_are_listed_opened_cancelled_and_deleted(visit, daemon):
    page = visit("jobs")
    page.await_text(".empty:not([hidden])", "no jobs")
    job = daemon.create(ENDLESS, daemon.submit(name="<b>Cell</b>").level.id)
    page.await_text(".job", "Running")
    assert page.text(".job h3") == "<b>Cell</b>"
    page.push("Open", ".job")
    page.await_level("<b>Cell</b>")
    page.await_text("#outcome", "Running")
    daemon.stop(signal.SIGKILL)
    page.await_text("#trouble", "out of reach")
    daemon.start()
    wait_for(lambda: page.text("#trouble") == "")
    page.driver.back()
    page.push("Cancel", ".job")
    page.await_text(".job", "Cancelled")
    assert daemon.get(job).state == analysis.JOB_STATE_CANCELLED
    page.push("Delete")
    assert len(daemon.jobs()) == 1
    page.push("Really?")
    wait_for(lambda: not page.all(".job"))
    assert not daemon.jobs()


def test_a_match_goes_on_with_a_server_that_has_lost_everything(visit, daemon, tmp_path):
    page = visit()
    before = page.await_tick(lambda tick: tick["time"] > 1)
    daemon.stop(signal.SIGKILL)
    page.await_text("#trouble", "out of reach")
    page.await_text("#connection", "Reconnecting")
    page.ticks()
    daemon.store = tmp_path / "empty.db"
    daemon.start()
    resumed = page.await_tick()
    assert resumed["token"]
    assert resumed["matchId"] == before["matchId"]
    assert page.await_reply(lambda reply: "moves" in reply)["warnings"] == []
    wait_for(lambda: page.text("#trouble") == "" and page.text("#connection") == "Connected")


def test_a_token_is_asked_for_and_kept(driver, start_daemon, tmp_path):
    tokens = tmp_path / "tokens.json"
    token = skulkd("add-token", "visitor", "--tokens", tokens, "--scopes", "query").stdout.strip()
    daemon = start_daemon("--tokens", tokens, *SERVER_FLAGS, http=True)
    page = Playground(driver, daemon.url)
    page.control("Token").send_keys("wrong", Keys.ENTER)
    page.await_text("#token", "refused")
    page.control("Token").send_keys(f" {token} ", Keys.ENTER)
    page.figure("Hidden now")
    driver.refresh()
    page.figure("Hidden now")
    page.push("Analyse")
    page.push("Run the analysis")
    page.await_text("#toasts", "analyse")
    driver.get("about:blank")


def test_the_map_pans_and_zooms(visit):
    page = visit("sight")
    page.figure("Area seen")
    home = page.locator()
    page.point_at((30, 100), drag_to=(130, 150))
    assert page.locator()(24, 16) == pytest.approx(
        [a + b for a, b in zip(home(24, 16), (100, 50), strict=True)], abs=2
    )
    page.type("0", "+")
    at = page.locator()
    assert math.dist(at(0, 0), at(20, 0)) == pytest.approx(
        1.5 * math.dist(home(0, 0), home(20, 0)), 0.01
    )


def test_a_narrow_sharp_light_screen(visit):
    page = visit("sight", width=380, height=720, ratio=2, scheme="light")
    page.figure("Area seen")
    assert page.one("canvas").get_property("width") == 760
    for tab in ("Jobs", "Analyse", "Draw", "Thief", "Guard", "Sight"):
        page.push(tab, "nav")
        overflows = "return [...document.querySelectorAll('html, #panel')]"
        assert page.run(overflows + ".every(e => e.scrollWidth <= e.clientWidth)"), tab
    assert min(page.picture().getpixel((4, 300))) > 200
    page.control("Light or dark").click()
    wait_for(lambda: max(page.picture().getpixel((4, 300))) < 40)
