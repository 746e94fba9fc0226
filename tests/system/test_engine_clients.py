"""What the C# and Godot clients do beyond test_clients.py, and their examples."""

import itertools
import json
import math
import random
import re
import struct
import subprocess
import time

import pytest
import test_clients as suite
from client_drivers import DRIVERS, DriverProcess, compile_csharp
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict, Parse, ParseDict
from harness import ENVIRONMENT, EXAMPLES, ROOT, point, skulk, skulk_json
from skulk.v1 import match_pb2 as api
from skulk.v1.replay_pb2 import Recording
from test_clients import LEVEL, NOISE, SHUT, npc, tick
from test_security import certify, presenting

CSHARP = ROOT / "clients" / "csharp"
GODOT = ROOT / "clients" / "godot"
ROOT_MESSAGES = [
    Recording,
    api.FindCoverRequest,
    api.FindCoverResponse,
    api.WarmLevelRequest,
    api.WarmLevelResponse,
]
AWKWARD_TEXT = "a\"\\/\n\t\x01\x0b\x7f'é\u2028😀"


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    return {name: DRIVERS[name].command(folder) for name in ("csharp", "godot")}


@pytest.fixture
def start_driver(commands, start_daemon):
    """It takes `start_daemon` so that matches close before servers stop."""
    started = []

    def start(name, *flags):
        started.append(suite.Match([*commands[name], *flags]))
        return started[-1]

    yield start
    for driver in started:
        driver.close()


@pytest.fixture(params=["csharp", "godot"])
def match(request, start_driver):
    return start_driver(request.param)


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(http=True)


@pytest.fixture(scope="module")
def csharp(commands):
    driver = DriverProcess(commands["csharp"])
    yield driver
    driver.close()


def begin(match, daemon, **options):
    usual = {"address": f"127.0.0.1:{daemon.http_port}", "definition": LEVEL}
    assert match.ask(open={**usual, **options}) == {}
    return match


def pascal_case(name):
    return name.title().replace("_", "")


def fill(message, numbers):
    """Gives every field a value, and every list two."""
    for field in message.DESCRIPTOR.fields:
        if field.containing_oneof and message.WhichOneof(field.containing_oneof.name):
            continue
        held = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            value_field = field.message_type.fields_by_name["value"]
            if value_field.message_type:
                fill(held[AWKWARD_TEXT], numbers)
            else:
                held[AWKWARD_TEXT] = sample(value_field, numbers)
        elif field.label == field.LABEL_REPEATED and field.message_type:
            fill(held.add(), numbers)
            # The second takes the last choice of each oneof.
            other = held.add()
            for oneof in other.DESCRIPTOR.oneofs:
                if oneof.fields[-1].message_type:
                    fill(getattr(other, oneof.fields[-1].name), numbers)
            fill(other, numbers)
        elif field.label == field.LABEL_REPEATED:
            held.extend(sample(field, numbers) for _ in range(2))
        elif field.message_type:
            fill(held, numbers)
        else:
            setattr(message, field.name, sample(field, numbers))
    return message


def sample(field, numbers):
    number = next(numbers)
    if field.enum_type:
        return field.enum_type.values[number % len(field.enum_type.values)].number
    return {
        FieldDescriptor.TYPE_BOOL: number % 3 > 0,
        FieldDescriptor.TYPE_BYTES: b"\xff%d" % number,
        FieldDescriptor.TYPE_DOUBLE: number + 2**-30,
        FieldDescriptor.TYPE_FLOAT: number + 0.25,
        FieldDescriptor.TYPE_STRING: f"{AWKWARD_TEXT}{number}",
        FieldDescriptor.TYPE_UINT32: 2**32 - number,
        FieldDescriptor.TYPE_UINT64: 2**64 - number,
    }[field.type]


def as_csharp_holds(value):
    """Every field by its C# name, with None for what is not given."""
    if hasattr(value, "DESCRIPTOR"):
        held = {}
        for field in value.DESCRIPTOR.fields:
            item = getattr(value, field.name)
            if field.has_presence and not value.HasField(field.name):
                item = None
            elif field.type == field.TYPE_BYTES:
                item = MessageToDict(value).get(field.json_name, "")
            held[pascal_case(field.name)] = as_csharp_holds(item)
        return held
    if hasattr(value, "items"):
        return {key: as_csharp_holds(item) for key, item in value.items()}
    return list(map(as_csharp_holds, value)) if hasattr(value, "extend") else value


def reachable_types(descriptor):
    yield descriptor
    for field in getattr(descriptor, "fields", ()):
        if inner := field.message_type or field.enum_type:
            yield from reachable_types(inner)


TYPES = {each.name: each for root in ROOT_MESSAGES for each in reachable_types(root.DESCRIPTOR)}
ENUMS = {name: each for name, each in TYPES.items() if hasattr(each, "values")}
MESSAGES = [each for each in TYPES.values() if each.name not in ENUMS]
MESSAGES = [each._concrete_class for each in MESSAGES if not each.GetOptions().map_entry]


def test_csharp_classes_hold_just_what_the_protos_do(csharp):
    for kind in MESSAGES:
        zeros = [f for f in kind.DESCRIPTOR.fields if f.has_presence and not f.message_type]
        messages = [kind(), kind(**{field.name: 0 for field in zeros})]
        # Enough to give each enum each of its values.
        messages += [fill(kind(), itertools.count(first)) for first in range(1, 10)]
        for i, message in enumerate(messages):
            text = json.dumps(MessageToDict(message, preserving_proto_field_name=i % 2))
            shown = csharp.ask(read={"type": kind.DESCRIPTOR.name, "text": text})
            assert shown.get("fields") == as_csharp_holds(message), shown
            assert shown["written"] == MessageToDict(message)


def test_csharp_enums_are_those_of_the_protos(csharp):
    assert csharp.ask(enums=None) == {
        name: {pascal_case(value.name).removeprefix(name): value.number for value in enum.values}
        for name, enum in ENUMS.items()
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1: expected a value"),
        ('{\n"time": 1,5}', "line 2: expected a key"),
        ('{"time": 1, "time": 2}', '"time" is given twice'),
        ('{"npcs": [{"id": "a', "closing quote"),
        ('{"npcs": [{"id": "\\u12"}]}', "an escape"),
        ("[" * 100_000, "nested too deeply"),
        ('{"npcs": {}}', "npcs: expected a list"),
        ('{"npcs": [{}, {"sped": 1}]}', 'npcs[1]: Npc has no key "sped"'),
        ('{"npcs": [{"speed": "fast"}]}', "npcs[0]: speed: expected a number"),
        ('{"npcs": [{"stance": "low"}]}', "STANCE_CROUCHING"),
        ('{"workBudget": -1}', "workBudget: expected a whole number"),
        ('{"search": {"seed": 12345678901234567}}', "in quotes"),
    ],
    ids=lambda value: value[:20],
)
def test_csharp_names_the_fault_in_json(csharp, text, cause):
    assert cause in csharp.ask(read={"type": "TickRequest", "text": text})["thrown"]


def test_csharp_says_how_to_convert_a_level_file(csharp):
    text = (EXAMPLES / "warehouse.json").read_text()
    assert "skulk level get" in csharp.ask(read={"type": "LevelDefinition", "text": text})["thrown"]


def test_every_file_of_the_unity_package_has_its_meta():
    assets = {*CSHARP.glob("*"), *CSHARP.glob("Runtime/**/*")} - {CSHARP / "Samples~"}
    metas = {path for path in assets if path.suffix == ".meta"}
    assert {path.with_suffix("") for path in metas} == assets - metas
    guids = {re.search("^guid: ([0-9a-f]{32})$", path.read_text(), re.M)[1] for path in metas}
    assert len(guids) == len(metas)
    package = json.loads((CSHARP / "package.json").read_text())
    assert f"project(Skulk VERSION {package['version']} " in (ROOT / "CMakeLists.txt").read_text()
    assert all((CSHARP / each["path"]).is_dir() for each in package["samples"])


def awkward_numbers(count):
    dice = random.Random(1)
    doubles = [dice.uniform(-1, 1) * 10 ** dice.uniform(-25, 12) for _ in range(count)]
    singles = [struct.unpack("f", struct.pack("f", each))[0] for each in doubles]
    powers = [10.0**power for power in range(-25, 13)]
    beside = [math.nextafter(power, side) for power in powers for side in (0, 1e12)]
    return [*doubles, *singles, *powers, *beside, *(round(each, 3) for each in doubles), 0.1 + 0.2]


def test_godot_writes_numbers_exactly(start_driver):
    numbers = [*awkward_numbers(2000), 1e-250, 1e150, 2**53 - 1]
    godot = start_driver("godot")
    assert godot.ask(write=numbers)["written"] == numbers
    others = [math.nan, -math.inf, 2**63 - 1]
    assert godot.ask(write=others)["written"] == ["NaN", "-Infinity", str(2**63 - 1)]


def test_a_recording_is_exact_and_text_stays_text(match, daemon, tmp_path):
    npcs = [npc(f"{AWKWARD_TEXT}{i}", 7 + i / 7, 5 + 1 / 3, goal=point(9, 9)) for i in range(3)]
    request = tick(1, npcs=[*npcs, npc('"token":"x', 7, 5)], nudge=1e-7 / 3)
    (answer,) = begin(match, daemon).play(request)
    assert [move.id for move in answer.moves] == [each["id"] for each in request["npcs"]]
    (recorded,) = match.recording(tmp_path).ticks
    given = ParseDict(request, api.TickRequest())
    assert (recorded.request.npcs, recorded.request.nudge) == (given.npcs, given.nudge)
    assert recorded.response.moves == daemon.matches.Tick(recorded.request).moves


def test_a_large_level_tick_and_answer_pass(match, daemon):
    routes = {"long": {"points": [point(1 + i / 7000, 1 + i % 2) for i in range(5000)]}}
    npcs = [npc(f"{i:0250}", 7, 5) for i in range(512)]
    begin(match, daemon, definition={**LEVEL, "routes": routes}, silenceSeconds=suite.NEVER)
    (answer,) = match.play(tick(1, npcs=npcs))
    assert len(answer.moves) == 512


def test_a_number_that_json_lacks_is_refused_by_its_field(match, daemon):
    begin(match, daemon).send(tick(1, nudge="NaN"))
    match.error("INVALID_ARGUMENT", "nudge")


def test_cover_is_found_even_if_the_level_has_gone(match, daemon):
    question = {"observers": [{"position": point(1, 5)}], "npc": npc("", 3, 8)}
    request = ParseDict(question, api.FindCoverRequest(level_id=daemon.submit().level.id))
    expected = daemon.matches.FindCover(request)
    assert expected.spots
    begin(match, daemon).play(tick(1))
    skulk("level", "delete", request.level_id, "--server", daemon.address)
    found = match.ask(cover=question)
    suite.assert_same([ParseDict(found["answer"], api.FindCoverResponse())], [expected])
    refusal = match.ask(cover={**question, "maxSeconds": -1})["error"]
    assert (refusal["code"], refusal["message"][:11]) == ("INVALID_ARGUMENT", "max_seconds")
    daemon.stop()
    assert match.ask(cover=question)["error"]["code"] == "UNAVAILABLE"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"address": ""}, "address"),
        ({"address": "grpc://127.0.0.1:1"}, "address"),
        ({"token": "a\r\nHost: b"}, "token"),
        ({"keptTicks": -1}, "kept"),
        ({"silenceSeconds": 0}, "silence"),
    ],
)
def test_a_bad_setting_is_named(match, options, cause):
    usual = {"address": "127.0.0.1:1", "levelId": "0" * 64}
    assert match.ask(open={**usual, **options})["thrown"].lower().startswith(cause)


def test_the_port_of_grpc_is_reported_as_out_of_reach(match, daemon):
    begin(match, daemon, address=daemon.address).error("UNAVAILABLE", "cannot reach 127.0.0.1")


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Their keys are RSA's, but for the last."""
    folder, made = tmp_path_factory.mktemp("certificates"), {}
    for name, subject, signer, alternatives in [
        ("ours", "authority", None, None),
        ("namesake", "authority", None, None),
        ("plain", "localhost", "ours", None),
        ("listed", "server", "ours", f"DNS:{'a' * 60}.{'b' * 60}.test,IP:127.0.0.1,DNS:localhost"),
        ("unlisted", "localhost", "ours", "DNS:*.localhost,DNS:localhost.test,IP:127.0.0.2"),
        ("misnamed", "elsewhere", "ours", None),
        ("forged", "localhost", "misnamed", None),
    ]:
        cert, key = made[name] = folder / f"{name}.pem", folder / f"{name}.key"
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
        command += ["-subj", f"/CN={subject}", "-out", cert, "-keyout", key]
        if signer:
            command += ["-CA", made[signer][0], "-CAkey", made[signer][1]]
            command += ["-addext", "basicConstraints=CA:FALSE"]
        if alternatives:
            command += ["-addext", f"subjectAltName={alternatives}"]
        subprocess.run(command, check=True, capture_output=True)
    made["forged"][0].write_text(made["forged"][0].read_text() + made["misnamed"][0].read_text())
    return {**made, "self-signed": certify(folder, "localhost")}


@pytest.mark.parametrize(
    ("presented", "trusted", "is_accepted"),
    [
        ("plain", "ours", True),
        ("listed", "ours", True),
        ("self-signed", "self-signed", True),
        ("plain", "namesake", False),
        ("plain", None, False),
        ("unlisted", "ours", False),
        ("misnamed", "ours", False),
        ("forged", "ours", False),
        ("self-signed", "ours", False),
    ],
)
def test_tls_checks_the_signer_and_the_name(
    match, start_daemon, certificates, presented, trusted, is_accepted
):
    daemon = start_daemon(*presenting(certificates[presented]), http=True)
    root = {"rootCertificate": str(certificates[trusted][0])} if trusted else {}
    begin(match, daemon, address=f"https://localhost:{daemon.http_port}", asGiven=True, **root)
    state = match.wait(lambda state: state.connected or state.error)
    assert state.connected == is_accepted, state.error
    assert is_accepted or state.error["message"].startswith("cannot reach")


@pytest.mark.parametrize("presented", ["listed", "unlisted"])
def test_csharp_checks_an_address_too(start_driver, start_daemon, certificates, presented):
    daemon = start_daemon(*presenting(certificates[presented]), http=True)
    root = str(certificates["ours"][0])
    match = begin(start_driver("csharp"), daemon, rootCertificate=root, asGiven=True)
    state = match.wait(lambda state: state.connected or state.error)
    assert state.connected == (presented == "listed")


def test_csharp_checks_the_name_under_an_authority_of_the_system(
    start_driver, start_daemon, certificates
):
    daemon = start_daemon(*presenting(certificates["misnamed"]), http=True)
    match = begin(start_driver("csharp"), daemon, rootCertificate=str(certificates["ours"][0]))
    match.error("UNAVAILABLE", "CERTIFICATE_VERIFY_FAILED")


def test_an_idle_match_answers_pings(match, start_daemon):
    daemon = start_daemon("--stall-seconds", "1", http=True)
    begin(match, daemon).play(tick(1))
    deadline = time.monotonic() + 3
    while time.monotonic() < deadline:
        assert match.poll().connected
        time.sleep(0.05)


def test_godot_learns_an_error_though_it_loses_what_comes_with_a_close(start_driver, daemon):
    """As Godot 4 does."""
    match = begin(start_driver("godot", "--lossy"), daemon)
    answers = match.play(tick(1, [SHUT]))
    match.send(tick(2, [{"key": "hatch"}], [NOISE]))
    match.error("INVALID_ARGUMENT", "events[0]")
    answers += match.play(tick(3))
    skulk("level", "delete", daemon.submit().level.id, "--server", daemon.address)
    answers += match.play(tick(4), tick(5))
    ticks = [tick(1, [SHUT]), tick(3, [], [NOISE]), tick(4), tick(5)]
    suite.assert_same(answers, suite.unbroken(daemon, ticks))


@pytest.mark.parametrize("is_whole", [False, True])
def test_godot_takes_a_level_as_text_and_keeps_it_exact(start_driver, daemon, tmp_path, is_whole):
    points = [point(1 + i / 7001, 1 + 1 / (3 + i)) for i in range(5000)]
    routes = {name: {"points": points} for name in ("definition", '}"\\')}
    level = {**LEVEL, "routes": routes}
    text = json.dumps({"id": "}", "definition": level, "z": {}} if is_whole else level, indent=1)
    match = begin(start_driver("godot"), daemon, definition=text)
    match.play(tick(1))
    assert MessageToDict(match.recording(tmp_path).definition) == level
    refusal = match.ask(open={"address": daemon.url, "definition": text[:-1]})["thrown"]
    assert refusal == "level: the text is not a JSON object"


def assert_the_thief_hid(recording_file):
    ticks = Parse(recording_file.read_text(), Recording()).ticks
    first, last = (each.request.npcs[0].position for each in (ticks[0], ticks[-1]))
    assert ticks[-1].request.time > 4.5
    assert first != last
    assert api.NPC_STATUS_MOVING in [each.response.moves[0].status for each in ticks]
    assert ticks[-1].response.moves[0].status != api.NPC_STATUS_SEEN


def test_the_csharp_example_hides_its_thief(daemon, tmp_path):
    library = tmp_path / "Skulk.dll"
    compile_csharp(library, "-target:library", *(CSHARP / "Runtime").rglob("*.cs"))
    source = CSHARP / "Samples~" / "Console" / "GameLoop.cs"
    program = compile_csharp(tmp_path / "GameLoop.exe", f"-reference:{library}", source)
    level = skulk("level", "get", EXAMPLES / "warehouse.json", "--json").stdout
    (tmp_path / "level.json").write_text(level)
    subprocess.run([*program, daemon.url, "level.json"], cwd=tmp_path, check=True, timeout=300)
    assert_the_thief_hid(tmp_path / "match.json")


def test_the_godot_example_hides_its_thief(daemon, tmp_path):
    level = skulk_json("level", "submit", EXAMPLES / "warehouse.json", "--server", daemon.address)
    environment = {
        "PATH": ENVIRONMENT["PATH"],
        "HOME": tmp_path,
        "SKULK_GATEWAY": daemon.url,
        "LEVEL_ID": level["level"]["id"],
    }
    command = ["godot3-server", "--path", GODOT]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert (done.returncode, "SCRIPT ERROR" in done.stderr) == (0, False), done.stderr
    assert_the_thief_hid(next(tmp_path.rglob("match.json")))
