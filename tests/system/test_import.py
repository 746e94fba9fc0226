"""Other tools' files, through the command and the service."""

import json
import os
import shutil

import pytest
from harness import EXAMPLES, ROOT, refused, skulk, skulk_json
from PIL import Image
from results import analysis_of
from skulk.v1 import import_pb2 as api
from skulk.v1.import_pb2_grpc import ImportServiceStub

NOT_LEVELS = ("examples", "match_token", "message_json", "onnx", "route", "tokens_file")
SEEDS = sorted(
    path for path in (ROOT / "tests/fuzz/seeds").glob("*/*") if path.parent.name not in NOT_LEVELS
)
TILESET = """<tileset name="rocks" tilewidth="10" tileheight="10" tilecount="1" columns="1">
 <tile id="0"><objectgroup><object x="0" y="0" width="5" height="10"/></objectgroup></tile>
</tileset>"""
MAP = """<map orientation="orthogonal" width="4" height="3" tilewidth="10" tileheight="10">
 <tileset firstgid="1" source="../art/rocks.tsx"/>
 <layer name="Rocks" width="4" height="3">
  <data encoding="csv">0,0,0,0,0,1,1,0,0,0,0,0</data>
 </layer>
 <objectgroup name="Hedges"><object x="35" y="0" width="5" height="5"/></objectgroup>
 <objectgroup name="Rounds">
  <object name="sentry" x="5" y="5"><polyline points="0,0 25,0"/></object>
 </objectgroup>
</map>"""
CRACKED = {
    "floors": {"rect": [[0, 0], [10, 10]]},
    "barriers": [{"line": [[5, 0], [5, 5]]}, {"line": [[5, 5.002], [5, 10]]}],
}


@pytest.fixture
def garden(tmp_path):
    for path, text in {"maps/garden.tmx": MAP, "art/rocks.tsx": TILESET}.items():
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_text(text)
    return tmp_path / "maps/garden.tmx"


@pytest.fixture
def imports(daemon):
    return ImportServiceStub(daemon.channel)


def files(**texts):
    paths = {"map": "garden.tmx", "tileset": "../art/rocks.tsx"}
    return [{"path": paths[key], "content": text.encode()} for key, text in texts.items()]


def chunks(kind, request, size=1 << 20):
    data = request.SerializeToString()
    for start in range(0, len(data), size):
        yield kind(chunk={"data": data[start : start + size], "last": start + size >= len(data)})


@pytest.mark.parametrize("path", SEEDS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_each_format_is_drawn_converted_and_analysed(path, tmp_path, imports):
    found = skulk_json("level", "inspect", path, "--image", tmp_path / "level.png")
    assert found["walkableArea"] > 0
    assert Image.open(tmp_path / "level.png").width == 1280
    skulk("level", "convert", path, "-o", tmp_path / "level.json")
    assert skulk_json("level", "get", tmp_path / "level.json")["level"]["id"] == found["levelId"]
    # Neither the name nor the way in changes the level.
    request = api.ImportFilesRequest(files=[{"content": path.read_bytes()}])
    assert imports.ImportFiles(request).submitted.level.id == found["levelId"]
    assert analysis_of(path, [], tmp_path)["outcomes"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_text_reads_the_same_however_it_was_saved(encoding, tmp_path):
    for path in SEEDS:
        if b"\0" in path.read_bytes():
            continue
        copy = tmp_path / path.name.upper()
        copy.write_bytes(("\n" + path.read_text()).replace("\n", "\r\n").encode(encoding))
        ids = [skulk_json("level", "inspect", each)["levelId"] for each in (path, copy)]
        assert ids[0] == ids[1], path


def test_a_choice_is_named_and_then_made(garden):
    plain = garden.with_name("plain.tmx")
    plain.write_text(
        MAP.replace('source="../art/rocks.tsx"', 'name="a" tilewidth="10" tileheight="10"')
    )
    listed = skulk("level", "inspect", plain)
    assert "layer:Rocks" in listed.stdout
    assert "--walls: " in listed.stderr
    assert "walkableArea" not in skulk_json("level", "inspect", plain)
    assert "layer:Hedges" in skulk("analyze", plain, status=2).stderr
    assert '"Hedge"' in skulk("level", "inspect", plain, "--walls", "Hedge", status=2).stderr

    found = skulk_json("level", "inspect", garden, "--walls", "rocks", "--sight-only", "Hedges")
    assert found["walkableArea"] == 1100
    roles = {part["name"]: (part["role"], part["chosen"]) for part in found["parts"]}
    assert roles["Hedges"] == ("PART_ROLE_SIGHT_ONLY", True)
    scaled = skulk_json("level", "inspect", garden, "--walls", "rocks", "--scale", 0.5)
    assert (scaled["walkableArea"], scaled["summary"]["walkableArea"]) == (1100, 275)


def test_a_guess_is_told():
    done = skulk("level", "get", EXAMPLES / "manor.txt", "--legend", "+=doors")
    assert "walls: guessed" in done.stderr


def test_options_that_would_do_nothing_are_refused(garden, daemon):
    assert (
        "--up: it does not apply to Tiled"
        in skulk("level", "get", garden, "--up", "z", status=2).stderr
    )
    assert "--scale" in skulk("level", "inspect", garden, "--scale", 0, status=2).stderr
    assert "none of walls" in skulk("level", "get", garden, "--legend", "#=rock", status=2).stderr
    stored = [daemon.submit().level.id, "--server", daemon.address]
    assert "only to a file" in skulk("level", "get", *stored, "--walls", "a", status=2).stderr
    assert (
        "being read"
        in skulk("level", "convert", garden, "--walls", "Rocks", "-o", garden, status=2).stderr
    )
    assert garden.read_text() == MAP


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"Kaydara FBX Binary  \0\x1a\0", "FBX"),
        (b"[gd_scene format=3]", "Godot"),
        (b"PK\3\4\0", "zip"),
    ],
)
def test_other_formats_are_refused_by_name(content, name, tmp_path):
    (tmp_path / "level").write_bytes(content)
    assert name in skulk("level", "inspect", tmp_path / "level", status=2).stderr


def test_siblings_are_found_in_any_letter_case_but_pipes_are_not_opened(garden, tmp_path, daemon):
    (tmp_path / "art").rename(tmp_path / "Art")
    flags = ["--walls", "Rocks", "--server", daemon.address]
    assert skulk_json("level", "inspect", garden, *flags)["walkableArea"] == 1100
    (tmp_path / "Art/rocks.tsx").unlink()
    os.mkfifo(tmp_path / "Art/rocks.tsx")
    assert "../art/rocks.tsx" in skulk("level", "get", garden, *flags, status=2).stderr


def test_a_project_keeps_the_choice(garden, tmp_path):
    scenario = {
        "step_seconds": 1,
        "cell_size": 1,
        "hider": {"speed": 3},
        "guards": [{"route": "sentry", "speed": 5}],
        "budgets": [{"measure": "never_seen_share", "at_most": "90%"}],
    }
    entry = {"file": "maps/garden.tmx", "walls": "Rocks", "routes": ["Rounds"]}
    project = tmp_path / "project.json"

    def write(**changes):
        levels = {"garden": {**entry, **changes}}
        project.write_text(json.dumps({"levels": levels, "scenarios": {"day": scenario}}))

    write()
    skulk("check", project)
    by_flags = skulk_json("level", "inspect", garden, "--walls", "Rocks", "--routes", "Rounds")
    for level in (garden, "garden"):
        found = skulk_json("level", "inspect", level, "--project", project)
        assert found["levelId"] == by_flags["levelId"]
    older = shutil.copy(garden, garden.with_name("older.tmx"))
    assert skulk_json("diff", older, garden, "--project", project)["editCount"] == 0
    project.write_text(json.dumps({"levels": {"garden": entry}}))
    assert skulk_json("level", "inspect", "garden", "--project", project) == by_flags
    assert "no budget" in skulk("check", project, status=2).stderr
    write(walls="Stones")
    done = skulk("check", project, status=2)
    assert 'walls: nothing in the file is "Stones"' in done.stdout + done.stderr
    write(up="sideways")
    assert 'levels["garden"].up' in skulk("check", project, status=2).stderr


def test_gaps_are_told_and_closed_on_request(tmp_path):
    path = tmp_path / "cracked.json"
    path.write_text(json.dumps(CRACKED))
    through = ["line-of-sight", path, "--from", "1,5.001", "--to", "9,5.001"]
    assert skulk_json(*through) != skulk_json(*through, "--close-gaps", 0.01)
    told = skulk("level", "convert", path).stderr
    assert "a gap of 0.002 between walls" in told
    assert "--close-gaps" in told
    assert "leaks" in skulk("level", "convert", path, "--close-gaps", 0.001).stderr
    assert "leaks" not in skulk("level", "convert", path, "--close-gaps", 0.01).stderr


def test_the_server_reads_only_what_it_is_sent(imports, garden, tmp_path):
    options = {"walls": ["Rocks"]}
    found = imports.InspectFiles(api.InspectFilesRequest(files=files(map=MAP), options=options))
    assert found.missing_files == ["../art/rocks.tsx"]
    absolute = MAP.replace("../art/rocks.tsx", str(tmp_path / "art/rocks.tsx"))
    for text, cause in ((MAP, "missing"), (absolute, "only relative paths")):
        with refused("NOT_FOUND", cause):
            imports.ImportFiles(api.ImportFilesRequest(files=files(map=text), options=options))
    whole = api.ImportFilesRequest(files=files(map=MAP, tileset=TILESET), options=options)
    level = imports.ImportFiles(whole).submitted.level
    assert (level.name, level.summary.walkable_area) == ("garden", 1100)


def test_bad_requests_store_nothing(imports, daemon):
    both = files(map=MAP, tileset=TILESET)
    for code, text, fields in [
        ("INVALID_ARGUMENT", "files: give", {}),
        ("INVALID_ARGUMENT", "files[2]", {"files": [*both, both[1]]}),
        ("INVALID_ARGUMENT", "not a relative", {"files": [{"path": "/a.tmx"}]}),
        ("INVALID_ARGUMENT", "options.scale", {"files": both, "options": {"scale": -1}}),
        ("INVALID_ARGUMENT", "options.up", {"files": both, "options": {"up": 9}}),
        ("FAILED_PRECONDITION", "walls: ", {"files": both, "options": {"walls": ["none"]}}),
        ("RESOURCE_EXHAUSTED", "4096", {"files": [{"path": str(n)} for n in range(5000)]}),
    ]:
        with refused(code, text):
            imports.ImportFiles(api.ImportFilesRequest(**fields))
    assert skulk_json("level", "list", "--server", daemon.address)["levels"] == []


def test_a_large_bundle_travels_in_chunks(imports):
    padded = files(map=MAP + f"<!-- {'padding ' * 1_000_000} -->", tileset=TILESET)
    fields = {"files": padded, "options": {"walls": ["Rocks"]}}
    request = api.InspectFilesRequest(**fields, picture={}, with_definition=True)
    replies = imports.InspectUpload(chunks(api.InspectUploadRequest, request))
    found = api.InspectFilesResponse.FromString(b"".join(each.chunk.data for each in replies))
    assert found.picture.startswith(b"\x89PNG")
    assert found.definition.barriers
    pieces = list(chunks(api.ImportUploadRequest, api.ImportFilesRequest(**fields)))
    assert imports.ImportUpload(iter(pieces)).imported.submitted.level.id == found.level_id
    with refused("INVALID_ARGUMENT", "before a chunk marked last"):
        imports.ImportUpload(iter(pieces[:-1]))


def test_the_picture_has_coordinates_and_the_routes_that_are_not_the_levels(tmp_path):
    def draw(*flags):
        skulk("level", "inspect", "room.json", "--image", "room.png", *flags, cwd=tmp_path)
        return Image.open(tmp_path / "room.png").convert("RGB")

    def has_route_at(picture, y):
        return picture.getpixel((100, 96 + 60 * (10 - y))) == (0xD8, 0x1B, 0x9A)

    # It is 1,200 pixels wide from 40, and 600 high from 96.
    (tmp_path / "room.json").write_text('{"floors": {"rect": [[0, 0], [20, 10]]}}')
    (tmp_path / "south.wkt").write_text("LINESTRING (0.5 2, 19 2)")
    guard = {"route": [[0.5, 8], [19, 8]], "speed": 1}
    scenario = {"step_seconds": 1, "cell_size": 1, "hider": {"speed": 3}, "guards": [guard]}
    project = {"levels": {"room": "room.json"}, "scenarios": {"day": scenario}}
    (tmp_path / "project.json").write_text(json.dumps(project))
    plain, routed = draw(), draw("--route", "south.wkt", "--project", "project.json")
    assert [has_route_at(each, y) for each in (plain, routed) for y in (2, 8)] == [0, 0, 1, 1]
    ticks = [x for x in range(1280) if plain.getpixel((x, 705)) != (255, 255, 255)]
    assert {round((x - 40) / 60) for x in ticks} == set(range(0, 21, 2))
    ticks = [y for y in range(90, 702) if plain.getpixel((31, y)) != (255, 255, 255)]
    assert {round((696 - y) / 60) for y in ticks} == set(range(0, 11, 2))
