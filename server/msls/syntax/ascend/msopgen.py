"""Reads the JSON from which msopgen makes an operator project."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from msls.syntax.ascend.definition import Definition, Port

_SECTIONS = {"input_desc": "input", "attr": "attr", "output_desc": "output"}
_VALUE_TYPES = {
    "int": "int",
    "float": "float",
    "bool": "bool",
    "string": "str",
    "str": "str",
    "listint": "listInt",
    "listfloat": "listFloat",
    "listbool": "listBool",
    "liststring": "listStr",
}
_MAX_PORTS = 256
_BETWEEN_OBJECTS = re.compile(r"[\s\[,]*")


def read_msopgen(text: str) -> list[Definition]:
    definitions = []
    for data, start, end in _objects(text):
        name = data.get("op")
        if isinstance(name, str) and name.isidentifier() and "input_desc" in data:
            span = _span_of("op", name, text, start, end)
            definitions.append(Definition(name, _ports(data, text, start, end), *span))
    return definitions


def _objects(text: str) -> Iterator[tuple[dict[str, Any], int, int]]:
    """Those of the outer list, each with its span, up to the first that is broken."""
    decoder, end = json.JSONDecoder(), 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and text.startswith("{", gap.end()):
        try:
            data, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            return
        yield data, gap.end(), end


def _span_of(key: str, name: str, text: str, start: int, end: int) -> tuple[int, int]:
    match = re.compile(rf'"{key}"\s*:\s*("{name}")').search(text, start, end)
    return match.span(1) if match else (start, start)


def _ports(data: dict[str, Any], text: str, start: int, end: int) -> tuple[Port, ...] | None:
    ports = []
    for section, method in _SECTIONS.items():
        items, at = data.get(section) or [], max(text.find(f'"{section}"', start, end), start)
        for item in items if isinstance(items, list) and len(items) <= _MAX_PORTS else [None]:
            if not isinstance(item, dict) or not str(name := item.get("name", "")).isidentifier():
                return None
            name, param_type = str(name), str(item.get("param_type", "required")).lower()
            if param_type not in ("required", "optional", "dynamic"):
                return None
            kinds, formats = _words(item.get("type")), _words(item.get("format"))
            span = _span_of("name", name, text, at, end)
            at = span[1]
            if method == "attr":
                value_type = _VALUE_TYPES.get("".join(kinds).replace("_", "").lower())
                ports.append(Port(method, name, param_type, value_type, (), (), *span))
            else:
                ports.append(Port(method, name, param_type, None, kinds, formats, *span))
    return tuple(ports)


def _words(value: object) -> tuple[str, ...]:
    return tuple(v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str))
