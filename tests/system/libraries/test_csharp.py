"""The C# package's own messages and JSON, and its files."""

import itertools
import json
import re

import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict
from harness import EXAMPLES, ROOT
from skulk.v1 import match_pb2 as api
from skulk.v1.replay_pb2 import Recording

from .drivers import CSHARP
from .ticks import (
    AWKWARD_TEXT,
)

ROOT_MESSAGES = [
    Recording,
    api.FindCoverRequest,
    api.FindCoverResponse,
    api.WarmLevelRequest,
    api.WarmLevelResponse,
]


@pytest.fixture
def csharp(borrow):
    return borrow("csharp")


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
