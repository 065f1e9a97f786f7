"""Dataclasses to JSON and back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(value: object, without: set[str] | None = None) -> str:
    kind: type = type(value)
    return _adapter(kind).dump_json(value, exclude=without, exclude_defaults=True).decode()


def decode(kind: type[T], raw: str) -> T:
    value: T = _adapter(kind).validate_json(raw)  # type: ignore[arg-type]
    return value


def pack(value: object) -> str:
    """JSON that also names its class, for one of a family."""
    return f"{type(value).__name__} {encode(value)}"


def unpack(family: type[T], packed: str) -> T:
    name, _, raw = packed.partition(" ")
    return decode(members(family)[name], raw)


def members(family: type[T]) -> dict[str, type[T]]:
    found = {kind.__name__: kind for kind in family.__subclasses__()}
    for kind in list(found.values()):
        found |= members(kind)
    return found
