# SPDX-License-Identifier: Apache-2.0
"""Messages from plain Python: dictionaries, pairs, arrays and short names."""

import difflib
from collections.abc import Iterable, Mapping, MutableMapping, MutableSequence
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import Message

from ._errors import Error, invalid

Fields = Mapping[str, Any]
M = TypeVar("M", bound=Message)

# The field that a bare list stands for.
_SHORTHANDS = {"Polyline": "points", "Ring": "points", "Polygon": "outline", "ObserverIds": "ids"}


def message_of(kind: type[M], value: M | Fields) -> M:
    """Always a new one."""
    message = kind()
    _fill(message, value, "")
    return message


def short_name(enum: Any, number: int) -> str:
    """Such as "stand_still" for STRATEGY_STAND_STILL. A newer server's value stays a number."""
    value = enum.values_by_number.get(number)
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return str(value.name.removeprefix(prefix).lower() if value else number)


def _fill(message: Message, value: Any, path: str) -> None:
    if isinstance(value, type(message)):
        message.CopyFrom(value)
        return
    message.SetInParent()
    descriptor: Any = message.DESCRIPTOR
    for key, item in _fields_of(descriptor.name, value, path).items():
        place = f"{path}.{key}" if path else str(key)
        field = descriptor.fields_by_name.get(str(key))
        if not (field := field or descriptor.fields_by_camelcase_name.get(str(key))):
            near = difflib.get_close_matches(str(key), list(descriptor.fields_by_name), n=1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise invalid(f"{place}: {descriptor.name} has no such field{hint}")
        if item is None:
            continue
        if field.containing_oneof and (rival := message.WhichOneof(field.containing_oneof.name)):
            raise invalid(f"{place}: give this or {rival}, not both")
        try:
            _set(message, field, item, place)
        except Error:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise invalid(f"{place}: {item!r:.60} does not fit: {error}") from None


def _fields_of(kind: str, value: Any, path: str) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    if kind in _SHORTHANDS:
        return {_SHORTHANDS[kind]: value}
    if kind == "Point" and _is_list(value) and len(pair := list(value)) == 2:
        return {"x": pair[0], "y": pair[1]}
    wanted = "(x, y)" if kind == "Point" else f"a dictionary or a {kind}"
    raise invalid(f"{path or kind}: got {value!r:.60}; give {wanted}")


def _set(message: Message, field: Any, value: Any, path: str) -> None:
    target = getattr(message, field.name)
    if isinstance(target, Message):
        _fill(target, value, path)
    elif isinstance(target, MutableMapping):
        if not isinstance(value, Mapping):
            raise invalid(f"{path}: got {value!r:.60}; give a dictionary")
        _set_entries(target, field.message_type.fields_by_name["value"], value, path)
    elif isinstance(target, MutableSequence):
        if not _is_list(value):
            raise invalid(f"{path}: got {value!r:.60}; give a list")
        _append(target, field, value, path)
    else:
        setattr(message, field.name, _scalar(field, value, path))


def _set_entries(target: Any, field: Any, entries: Mapping[Any, Any], path: str) -> None:
    for key, item in entries.items():
        if field.message_type:
            _fill(target[key], item, f"{path}[{key!r}]")
        else:
            target[key] = _scalar(field, item, f"{path}[{key!r}]")


def _append(target: Any, field: Any, items: Iterable[Any], path: str) -> None:
    for index, item in enumerate(items):
        if field.message_type:
            _fill(target.add(), item, f"{path}[{index}]")
        else:
            target.append(_scalar(field, item, f"{path}[{index}]"))


def _scalar(field: Any, value: Any, path: str) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if not (field.enum_type and isinstance(value, str)):
        return value
    enum = field.enum_type
    for each in enum.values:
        if value.lower() in (short_name(enum, each.number), each.name.lower()):
            return each.number
    names = ", ".join(short_name(enum, each.number) for each in enum.values[1:])
    raise invalid(f"{path}: got {value!r:.60}; give one of {names}")


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
