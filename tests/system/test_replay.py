"""skulk replay and its page, on ticks recorded from a real server."""

import itertools
import json
import math
import signal

import pytest
from browser import Page, start_chromium
from games import Game, npc
from google.protobuf import json_format
from harness import EXAMPLES, point, refused, skulk, skulk_json, spec, wait_for
from models import Graph
from recordings import Recorder, example_text, with_numbers, write
from skulk.v1 import match_pb2 as match
from skulk.v1.perception_pb2 import ImportModelRequest
from skulk.v1.replay_pb2 import Recording, ReplayRequest
from skulk.v1.replay_pb2_grpc import ReplayServiceStub

EXAMPLE = EXAMPLES / "warehouse-recording.json"


def copy_of(recording):
    return Recording.FromString(recording.SerializeToString())


def failure_of(*arguments):
    done = skulk("replay", *arguments, status=2)
    assert done.stdout == ""
    return done.stderr


@pytest.fixture(scope="module")
def recording(shared_daemon):
    """Ticks 7 to 40 of a crowd, a guard and a seeker. The door was shut at the fifth."""
    game = Game(shared_daemon)
    recorder = Recorder(shared_daemon, game.level_id, first=6)
    seeker = match.TickObserver(
        id="seeker", position=point(1, 9), cone={"field_of_view": 90}, seeker={"speed": 3}
    )
    for _ in range(40):
        request = game.request(targets=[{"id": "n0", "position": game.npcs[0].position}])
        request.observers.append(seeker)
        reply = game.follow(recorder.ask(request))
        seeker.position.CopyFrom(reply.seekers[0].position)
        seeker.heading = reply.seekers[0].heading
    return recorder.recording


@pytest.fixture
def replay(shared_daemon, tmp_path):
    def run(recording, *flags, status=0):
        path = write(tmp_path / "match.json", recording)
        flags = [*flags, "--server", shared_daemon.address, "--json"]
        return json.loads(skulk("replay", path, *flags, status=status).stdout)

    return run


def test_the_answers_are_the_same_and_are_summed_up(recording, tmp_path):
    result = skulk_json("replay", write(tmp_path / "match.json", recording))
    assert (result["same"], result["ticks"], result["differingTicks"]) == (True, 34, 0)
    assert (result["startTime"], result["endTime"]) == (0.7, 4)
    assert len(result["npcs"]) == 16
    for i, summary in enumerate(result["npcs"]):
        moves = [tick.response.moves[i] for tick in recording.ticks]
        statuses = [move.status for move in moves]
        counts = [summary[key] for key in ("hidden", "moving", "willBeSeen", "seen")]
        assert counts == [statuses.count(status) for status in (1, 2, 3, 4)]
        runs = [status for status, _ in itertools.groupby(statuses)]
        assert summary["sightings"] == runs.count(match.NPC_STATUS_SEEN)
        starts = [
            move.nudged_to if move.HasField("nudged_to") else tick.request.npcs[i].position
            for move, tick in zip(moves, recording.ticks, strict=True)
        ]
        steps = [
            complex(move.position.x - start.x, move.position.y - start.y)
            for move, start in zip(moves, starts, strict=True)
        ]
        assert summary["agent"]["walked"] == pytest.approx(sum(map(abs, steps)))
        turns = [b / a for a, b in itertools.pairwise(steps) if a and b]
        assert summary["agent"]["reversals"] == sum(t.real < -0.5 * abs(t) for t in turns)
    states = [tick.response.seekers[0].state for tick in recording.ticks]
    (seeker,) = result["seekers"]
    assert [seeker[key] for key in ("exploring", "pursuing", "tracking")] == [
        states.count(state) for state in (1, 2, 3)
    ]


def test_the_first_token_is_used_and_no_game_is_counted(recording, replay, shared_daemon):
    def moves():
        return {k: v for k, v in shared_daemon.metrics().items() if "npc_moves" in k}

    before = moves()
    damaged = copy_of(recording)
    damaged.ticks[0].request.token = b"junk"
    result = replay(damaged, status=1)
    assert result["firstDifference"]["tick"] == "7"
    assert result["warnings"][0]["message"].startswith("tick 7: token: ")
    assert moves() == before != {}


def test_the_first_difference_is_named(recording, replay, tmp_path):
    changed = copy_of(recording)
    was = changed.ticks[10].response.moves[3].position
    now = f"({was.x:.10g}, {was.y:.10g})"
    was.x, was.y = 1.5, 2
    changed.ticks[12].response.seekers[0].gave_up = True
    changed.ticks[12].response.moves[3].cut_short = True
    result = replay(changed, status=1)
    assert (result["same"], result["differingTicks"]) == (False, 2)
    assert result["firstDifference"] == {
        "tick": "17",
        "time": 1.7,
        "agent": "n3",
        "field": "moves[3].position",
        "recorded": "(1.5, 2)",
        "replayed": now,
    }
    agents = [each["agent"] for each in result["npcs"] + result["seekers"]]
    assert {a["id"]: a["differing"] for a in agents if a["differing"]} == {"n3": 2, "seeker": 1}
    said = skulk("replay", tmp_path / "match.json", status=1).stdout
    assert f'tick 17, at 1.70 s, for "n3": moves[3].position was (1.5, 2), and is now {now}' in said

    changed = copy_of(recording)
    changed.ticks[2].response.notices[1].awareness += 1e-4
    first = replay(changed, status=1)["firstDifference"]
    assert (first["agent"], first["field"]) == ("seeker", "notices[1].awareness")
    del changed.ticks[1].response.moves[-1]
    first = replay(changed, status=1)["firstDifference"]
    assert (first["field"], first["recorded"], first["replayed"]) == ("moves", "15 of them", "16")


def test_any_engines_json_is_read(recording, shared_daemon, tmp_path):
    snake = json_format.MessageToDict(recording, preserving_proto_field_name=True)
    numbered = json_format.MessageToDict(recording, True, use_integers_for_enums=True)
    for tick in numbered["ticks"]:
        tick["request"]["tick"] = float(tick["request"]["tick"])
        tick["response"] = with_numbers(tick["response"], lambda x: round(x, 6))
        tick["response"]["skippedTicks"] = 2
    pretty = json.dumps(snake, indent=1).replace('"request"', '// A "} comment\n"request"')
    for text, encoding in [
        (json.dumps(with_numbers(snake, repr)), "utf-8"),
        (json.dumps(numbered, sort_keys=True), "utf-8-sig"),
        ("/* { */" + pretty.replace("\n", "\r\n"), "utf-16"),
    ]:
        (tmp_path / "match.json").write_bytes(text.encode(encoding))
        result = skulk_json("replay", tmp_path / "match.json", "--server", shared_daemon.address)
        assert (result["same"], result["ticks"]) == (True, 34)


def test_a_bad_recording_gets_a_clear_error(shared_daemon, tmp_path):
    good = EXAMPLE.read_text()
    path = tmp_path / "bad.json"
    for text, message in [
        ("", "the file is empty"),
        ('{"version": 1}', "ticks: there are none"),
        ((EXAMPLES / "warehouse.json").read_text(), "is not a recording"),
        (good.replace('"version":1', '"version":2,"new":1'), "version: it is 2, but this skulk"),
        (good[: len(good) // 2], "the JSON ends early"),
        (good.replace('"time":0.5}', '"time":0.5.}'), "ticks[1]: line 3: "),
        (good.replace('"reactionDelay"', '"delay"'), "ticks[0]: request.npcs[0]"),
        (good.replace("[\n", "[7,\n"), "ticks[0]"),
        (good.replace("[\n", '[{"request":{}},\n'), "ticks[0].response: give one"),
        (good.replace('"key":"office_door"', '"key":"x"'), "ticks[8].request.events[0].key: "),
        (good.replace('"floors":[', '"floors":[{},'), "definition.floors[0]"),
    ]:
        path.write_text(text)
        error = failure_of(path, "--server", shared_daemon.address)
        assert f"error: {path}: " in error
        assert message in error
    assert "cannot read it" in failure_of(tmp_path / "none.json")
    assert "is the recording itself" in failure_of(path, "--report", path)
    flags = ["--report", tmp_path / "page.html", "--first-tick", 99]
    assert "no tick has a number in the range" in failure_of(EXAMPLE, *flags)


def test_a_level_comes_from_the_server_or_a_flag(recording, replay, shared_daemon, tmp_path):
    bare = copy_of(recording)
    bare.ClearField("definition")
    assert replay(bare)["same"]
    assert "give the level's file as --level" in failure_of(tmp_path / "match.json")

    level = tmp_path / "room.json"
    skulk("level", "download", bare.level_id, "-o", level, "--server", shared_daemon.address)
    assert skulk_json("replay", tmp_path / "match.json", "--level", level)["same"]

    wall = {"line": [[7, 0], [7, 3]]}
    changed = json.loads(level.read_text())
    level.write_text(json.dumps({**changed, "barriers": [*changed["barriers"], wall]}))
    done = skulk("replay", write(tmp_path / "match.json", recording), "--level", level, status=1)
    assert "it was recorded on level" in done.stderr


def test_a_model_and_a_known_patrol_are_used_or_missed(start_daemon, tmp_path):
    # With one worker, a playbook that was built within the replay would wait for ever.
    daemon = start_daemon("--workers", "1")
    job = daemon.finish(daemon.create(spec()))
    (tmp_path / "model.onnx").write_bytes(onnx := Graph().chain().bytes())
    model = daemon.perception.ImportModel(ImportModelRequest(onnx=onnx)).model
    guard = [view.observers[0].position for view in daemon.views(job.level_id, spec()["scenario"])]
    recorder = Recorder(daemon, job.level_id)
    hider = match.Npc(id="a", position=point(6.625, 6.625), speed=3.75, strategy="STRATEGY_OPTIMAL")
    for step in range(20):
        request = match.TickRequest(
            time=step / 5,
            observers=[{"position": guard[step], "next": {"position": guard[step + 1]}}],
            npcs=[hider],
            targets=[{"id": "a", "position": hider.position}],
            perception={"model_id": model.id},
            known_patrol={"analysis_id": job.id, "time": step / 5},
        )
        hider.position.CopyFrom(recorder.ask(request).moves[0].position)
    ticks = recorder.recording.ticks
    assert match.MOTIVE_KNOWN_PATROL in [tick.response.moves[0].motive for tick in ticks]
    path = write(tmp_path / "match.json", recorder.recording)
    daemon.restart(signal.SIGTERM)
    assert skulk_json("replay", path, "--server", daemon.address)["same"]
    done = skulk("replay", path, "--server", daemon.address, "--model", "default", status=1)
    assert '"observers[0]": notices[0].rate was' in done.stdout

    error = failure_of(path)
    assert "ticks[0].request.perception.model_id: " in error
    assert "--model" in error
    error = failure_of(path, "--model", tmp_path / "model.onnx")
    assert "ticks[0].request.known_patrol.analysis_id: " in error
    assert "--server" in error


def test_a_replay_is_streamed_up_to_its_limits(shared_daemon):
    stub = ReplayServiceStub(shared_daemon.channel)
    level_id = shared_daemon.submit().level.id

    def ask(*batches):
        requests = (ReplayRequest(level_id=level_id, ticks=ticks) for ticks in batches)
        return list(stub.Replay(requests, timeout=300))

    # Later tokens are not read, so they can make it larger than one request may be.
    heavy = {"request": {"token": bytes(1 << 20)}, "response": {"valid_until": 0.4}}
    light = {"request": {}, "response": {"valid_until": 0.4}}
    *progress, last = ask([light], *[[heavy]] * 70)
    assert (last.result.same, last.result.ticks) == (True, 71)
    assert math.isclose(progress[-1].progress, 1)
    with refused("RESOURCE_EXHAUSTED", "replay the first 100000"):
        ask(*[[light] * 1000] * 101)
    crowds = [[{"id": f"{i} {j}"} for j in range(512)] for i in range(9)]
    with refused("RESOURCE_EXHAUSTED", "limit of 4096 NPCs"):
        ask([{"request": {"npcs": crowd}, "response": {}} for crowd in crowds])
    for batches in ([], [[]]):
        with refused("INVALID_ARGUMENT", "ticks: there are none"):
            ask(*batches)


def test_the_example_is_what_its_game_records(shared_daemon, tmp_path):
    fresh = tmp_path / EXAMPLE.name
    fresh.write_text(example_text(shared_daemon))
    assert fresh.read_text() == EXAMPLE.read_text(), f"if the change is meant, copy {fresh} over it"


@pytest.fixture(scope="module")
def driver():
    with start_chromium() as started:
        yield started


def choose(page, name):
    names = [row.get_property("textContent") for row in page.all("#strips tr[tabindex] th")]
    page.all("#strips tr[tabindex] th")[names.index(name)].click()
    page.settle()
    return page.text("#status"), page.text(".why-body")


def test_the_page_gives_the_reason_for_each_move(shared_daemon, replay, driver, tmp_path):
    """A guard stands west of the pillar, and a camera south. The game moves nobody."""
    evil = "<img src=x onerror=alert(1)>"
    npcs = [
        npc("statue", 2, 2, strategy="STRATEGY_STAND_STILL"),
        npc("runner", 5, 3.5),
        npc("sleepy", 5, 3, reaction_delay=5),
        npc("blind", 2, 8, known_observers={"ids": []}),
        npc("safe", 9, 5, strategy="STRATEGY_MAX_SHADOW"),
        npc("walker", 9, 4.8, goal=point(7, 5)),
        npc("stray", 9, 5.5, leash={"anchor": point(7, 5), "length": 0.5}),
        npc("grazing", 6.15, 5),
        npc("friend", 2, 3, team="staff"),
        npc(evil, 5, 5),
    ]
    camera = {"id": "camera", "team": "staff", "position": point(5, 0.5), "heading": 90}
    camera["cone"] = {"field_of_view": 20}
    recorder = Recorder(shared_daemon, shared_daemon.submit().level.id)
    for tick in range(4):
        guard = {"id": "guard", "team": "staff", "position": point(1, 5), "pace": 3}
        request = match.TickRequest(
            tick=100 + tick,
            time=tick / 10,
            step_seconds=0.1,
            observers=[guard, camera],
            npcs=npcs[tick == 3 :],
            targets=[{"id": "player", "position": point(2, 5), "radius": 0.2}],
            switches={"door": tick == 2},
            temporary_barriers=[{"corners": [point(7, 8), point(9, 8), point(8, 9.5)]}]
            * (tick == 2),
        )
        recorder.ask(request)
    recorder.recording.ticks[1].response.moves[1].position.x = 9
    replay(recorder.recording, "--report", tmp_path / "page.html", status=1)

    page = Page(driver, tmp_path / "page.html")
    assert (page.frame(), page.text("#why h2"), page.text("#step")) == (1, "runner", "tick 101")
    assert "Not as recorded: moves[1].position was (9, " in page.text("#details")
    page.click("#previous-tick")
    for name, status, *reasons in [
        ("statue", "Seen", "its strategy is stand_still", "seen now by guard."),
        ("runner", "Seen", "runs for the cover", "seen now by guard and camera."),
        ("sleepy", "Seen", "until its reaction delay is over", "reaction delay 5 s"),
        ("blind", "Seen", "does not know that it is in danger", "does not know of guard."),
        ("safe", None, "max_shadow"),
        ("walker", "Moving", "makes for its goal", "goal at (7.00"),
        ("stray", "Moving", "goes back within its leash"),
        ("grazing", None, "touched a barrier, and was planned from (6.2"),
        ("friend", "Hidden", "has no reason to move"),
        (evil, "Invalid", "its request is at fault: position: "),
        ("player", "Unnoticed", "guard sees 100% of it"),
    ]:
        shown, text = choose(page, name)
        assert status in (None, shown), name
        assert all(reason in text for reason in reasons), text

    choose(page, "statue")
    page.click("#next-change")
    assert (page.frame(), page.text("#gist")) == (3, "It is not in this tick.")
    assert "The game has it 0.5 units from where" in choose(page, "runner")[1]
    page.click("#previous-difference")
    assert page.frame() == 1

    pixel_of = page.locator()
    page.point_at(pixel_of(2, 8), drag_to=pixel_of(2, 8))
    assert page.text("#why h2") == "blind"
    page.point_at((0, 0))

    def colours():
        picture = page.picture()
        return [picture.getpixel(pixel_of(*place)) for place in [(8, 8.5), (5, 9), (5.6, 9.5)]]

    floor, door, behind = colours()
    page.click("#next-tick")
    assert colours()[:2] == [(0x2B, 0x2F, 0x36), (0x7B, 0x2F, 0xBE)] != [floor, door]
    assert colours()[2] == (0xE9, 0xE7, 0xE2) != behind
    assert page.complaints() == []
    assert page.requests() == [page.address]


def test_the_page_plays_a_part_and_explains_seekers(shared_daemon, driver, tmp_path):
    ticks = json.loads(EXAMPLE.read_text())["ticks"]
    flags = ["--report", tmp_path / "page.html", "--server", shared_daemon.address]
    skulk("replay", EXAMPLE, *flags, "--last-tick", 11)
    page = Page(driver, tmp_path / "page.html")
    assert page.text("h1") == "warehouse-recording"
    assert page.text("#notes") == "12 of the 16 ticks are drawn."
    choose(page, "watchman")
    gists = {"EXPLORING": "It has no lead", "TRACKING": "It looks for thief, last seen or heard "}
    gists["PURSUING"] = "It pursues thief, whom it has in sight"
    states = [tick["response"]["seekers"][0]["state"].split("_")[-1] for tick in ticks[:12]]
    assert set(states) == set(gists)
    for frame, state in enumerate(states):
        page.seek(frame)
        assert page.text("#status").upper() == state
        assert page.text("#gist").startswith(gists[state])

    strip = page.all("#strips canvas")[1]
    box = strip.rect
    middle = (round(box["x"] + box["width"] * 3.5 / 12), round(box["y"] + 4))
    page.point_at(middle, drag_to=middle)
    assert (page.frame(), page.text("#why h2")) == (3, "thief")
    drawn = page.run(
        "const row = arguments[0].getContext('2d').getImageData(0, 0, 12, 1);"
        "return [...new Uint32Array(row.data.buffer)]",
        strip,
    )
    statuses = [tick["response"]["moves"][0]["status"] for tick in ticks[:12]]
    assert len(set(zip(drawn, statuses, strict=True))) == len(set(drawn)) == len(set(statuses)) > 1

    page.choose("#rate", page.options("#rate")[-1])
    page.one("#play").click()
    wait_for(lambda: page.frame() == 11)
    assert page.complaints() == []


def test_a_page_with_too_much_sight_thins_it_and_says_so(shared_daemon, driver, tmp_path):
    cameras = [{"position": point(2, 2 + i / 100), "cone": {"range": 1}} for i in range(256)]
    tick = match.TickRequest(observers=cameras)
    request = ReplayRequest(level_id=shared_daemon.submit().level.id, report={})
    for number in range(300):
        request.ticks.add(request=tick, response={"valid_until": 0.4}).request.tick = number
    replies = ReplayServiceStub(shared_daemon.channel).Replay(iter([request]))
    (tmp_path / "page.html").write_bytes(b"".join(reply.chunk.data for reply in replies))
    page = Page(driver, tmp_path / "page.html")
    assert "Sight is drawn anew at only" in page.text("#notes")
    captions = []
    for frame in range(8):
        page.seek(frame)
        captions.append(page.text(".map-caption"))
    stale = next(frame for frame, caption in enumerate(captions) if caption)
    assert captions[stale] == f"Sight as at tick {stale - 1}"
    assert "" in captions[stale:]
