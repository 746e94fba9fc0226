import math

import pytest
from harness import ENDLESS, ROOM, line, rectangle, refused, wait_for
from skulk.v1 import level_pb2 as level
from skulk.v1.common_pb2 import Polyline


def list_levels(daemon, **fields):
    return daemon.levels.ListLevels(level.ListLevelsRequest(**fields))


def upload(daemon, data, size, is_complete=True):
    starts = range(0, len(data), size)
    chunks = ({"data": data[i : i + size], "last": is_complete and i == starts[-1]} for i in starts)
    return daemon.levels.UploadLevel(level.UploadLevelRequest(chunk=c) for c in chunks).submitted


def test_twice_is_once(daemon):
    first = daemon.submit(name="Room", labels={"team": "red"})
    second = daemon.submit(labels={"build": "7"})
    assert (first.created, second.created) == (True, False)
    (stored,) = list_levels(daemon).levels
    assert stored.id == first.level.id == second.level.id
    assert (stored.name, stored.labels) == ("Room", {"team": "red", "build": "7"})
    assert stored.summary.open_area == 96

    got = daemon.levels.GetLevel(level.GetLevelRequest(id=stored.id))
    assert got.definition == level.LevelDefinition(**ROOM)
    assert (got.details.switches, got.details.routes) == ({"door": False}, ["round"])


def test_the_reply_places_each_repair_and_warning(daemon):
    bow_tie = {"polygon": {"outline": line((2, 2), (2, 2), (6, 6), (6, 2), (2, 6))}}
    details = daemon.submit({**ROOM, "barriers": [bow_tie]}).details
    notes = [
        (note.code, note.place.x, note.place.y) for note in (*details.repairs, *details.warnings)
    ]
    assert notes == [(level.NOTE_CODE_REPEATED_POINT, 2, 2), (level.NOTE_CODE_SELF_CROSSING, 4, 4)]


def test_a_large_level_travels_in_chunks(daemon):
    angles = (i * math.tau / 250_000 for i in range(250_000))
    ring = line(*((math.cos(angle), math.sin(angle)) for angle in angles))
    request = level.SubmitLevelRequest(definition={"floors": [{"outline": ring}]})
    assert request.ByteSize() > 4 << 20
    stored = upload(daemon, request.SerializeToString(), 1 << 20).level
    assert stored.summary.open_area == pytest.approx(math.pi)

    assert not daemon.levels.GetLevel(level.GetLevelRequest(id=stored.id)).HasField("definition")
    replies = daemon.levels.DownloadLevel(level.DownloadLevelRequest(id=stored.id))
    data = b"".join(reply.chunk.data for reply in replies)
    assert level.LevelDefinition.FromString(data) == request.definition


def test_a_broken_upload_stores_nothing(daemon):
    data = level.SubmitLevelRequest(definition=ROOM).SerializeToString()
    with refused("INVALID_ARGUMENT", "before a chunk marked last"):
        upload(daemon, data, 50, is_complete=False)
    with refused("INVALID_ARGUMENT", "do not join"):
        upload(daemon, data[:-3], 50)
    with refused("RESOURCE_EXHAUSTED", "64 MiB"):
        upload(daemon, bytes(66 << 20), 1 << 20)
    assert not list_levels(daemon).levels


def test_pages_hold_each_level_once(daemon):
    for size in range(1, 8):
        daemon.submit({"floors": [rectangle(0, 0, size, 1)]}, labels={"odd": str(size % 2)})
    areas, token = [], ""
    for _ in range(2):
        page = list_levels(daemon, page_size=2, page_token=token, labels={"odd": "1"})
        areas += [each.summary.open_area for each in page.levels]
        token = page.next_page_token
    assert (areas, token) == ([7, 5, 3, 1], "")
    with refused("INVALID_ARGUMENT", "page_token"):
        list_levels(daemon, page_token="nonsense")


def test_deleting_takes_force_while_an_analysis_refers_to_it(daemon):
    job = daemon.create(ENDLESS)
    daemon.await_running(job)
    with refused("FAILED_PRECONDITION", job.id):
        daemon.levels.DeleteLevel(level.DeleteLevelRequest(id=job.level_id))
    deleted = daemon.levels.DeleteLevel(level.DeleteLevelRequest(id=job.level_id, force=True))
    assert deleted.deleted_analyses == 1
    wait_for(lambda: daemon.metrics()["skulk_workers_busy"] == 0)
    with refused("NOT_FOUND", "level_id: there is no level"):
        daemon.create(ENDLESS, job.level_id)


def test_bad_levels_are_refused_by_field(start_daemon):
    daemon = start_daemon("--max-crossings", "1")
    for definition, text in [
        ({}, "definition.floors: the floor has no area"),
        ({"floors": [{"outline": line((0, 0), (1, 1), (2, 2))}]}, "no area"),
        ({"floors": [rectangle(0, 0, math.nan, 1)]}, "definition.floors[0].outline[1].x: got nan"),
        (
            {**ROOM, "routes": {"r": Polyline(**line((1, math.inf)))}},
            'definition.routes["r"][0].y: got inf',
        ),
        ({**ROOM, "barriers": [{}]}, "definition.barriers[0].shape"),
        ({**ROOM, "barriers": [{"line": line((1, 1)), "kind": 9}]}, "definition.barriers[0].kind"),
    ]:
        with refused("INVALID_ARGUMENT", text):
            daemon.submit(definition)
    with refused("INVALID_ARGUMENT", "name"):
        daemon.submit(name="é" * 10_000)
    with refused("RESOURCE_EXHAUSTED", "--max-crossings"):
        daemon.submit({**ROOM, "barriers": [{"line": line((-1, 5), (11, 5))}]})
    with refused("NOT_FOUND", "id: there is no level"):
        daemon.levels.GetLevel(level.GetLevelRequest(id="x" * 100_000))
    assert not list_levels(daemon).levels
