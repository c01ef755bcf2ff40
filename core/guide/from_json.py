"""JSON that anyone may have edited, back into the dataclass that it was made from."""

import sys
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

Kind = TypeVar("Kind")


def from_json(kind: type[Kind], value: object) -> Kind:
    """Raises a ValueError that names the first key whose value is missing or of the wrong kind."""
    checked: Kind = _checked(kind, value, "the content")
    return checked


def _checked(kind: Any, value: Any, key: str) -> Any:
    if isinstance(kind, UnionType):
        fitting = (each for each in get_args(kind) if _is_a(each, value))
        return _checked(next(fitting, get_args(kind)[0]), value, key)
    if not _is_a(kind, value):
        raise ValueError(f"{key} has the wrong kind of value")
    if get_origin(kind) is tuple:
        return tuple(_checked(get_args(kind)[0], each, key) for each in value)
    if get_origin(kind) is dict:
        return {name: _checked(get_args(kind)[1], each, key) for name, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        given = {}
        for field in fields(kind):
            if field.name in value:
                given[field.name] = _checked(field.type, value[field.name], field.name)
            elif field.default is MISSING and field.default_factory is MISSING:
                raise ValueError(f"{field.name} is missing")
        return kind(**given)
    return value


def _is_a(kind: Any, value: Any) -> bool:
    if kind is float:  # NaN and infinity fail the comparison
        return type(value) in (int, float) and abs(value) <= sys.float_info.max
    if is_dataclass(kind):
        return isinstance(value, dict)
    container = get_origin(kind)
    return kind is object or type(value) is (list if container is tuple else container or kind)
