"""What a YAML or JSON file holds, with the place of each part."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

MAX_CHARACTERS = 100_000
MAX_DEPTH = 32

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_NUMBER = re.compile(r"(-?)(0|[1-9]\d*|(?=\.\d))(?:\.(\d*))?(?:[eE]([-+]?)(\d+))?")


class Datum(NamedTuple):
    """`data` is a scalar, a list or a tuple of these, or a dict from key to the pair of them."""

    data: object
    start: int
    end: int


def json_document(text: str) -> Datum | None:
    """None if the text is not valid, or is past a limit."""
    if len(text) > MAX_CHARACTERS:
        return None
    decoder = json.JSONDecoder()

    def skip(offset: int) -> int:
        gap = _BETWEEN_VALUES.match(text, offset)
        return gap.end() if gap else offset

    def read(start: int, depth: int) -> Datum:
        if text[start] not in "[{":
            scalar, end = decoder.raw_decode(text, start)
            return Datum(scalar, start, end)
        if depth > MAX_DEPTH:
            raise RecursionError
        parts, offset = [], skip(start + 1)
        while text[offset] not in "]}":
            parts.append(read(offset, depth + 1))
            offset = skip(parts[-1].end)
        if text[start] == "[":
            return Datum(parts, start, offset + 1)
        pairs = {key.data: (key, item) for key, item in zip(parts[::2], parts[1::2])}
        return Datum(pairs, start, offset + 1)

    try:
        json.loads(text)
        return read(skip(0), 1)
    except (ValueError, RecursionError):
        return None


def as_yaml_number(text: str) -> str | None:
    """`1e-2` as `1.0e-2`: YAML 1.1 wants a dot, and a sign on the exponent. JSON reads it too."""
    match = _NUMBER.fullmatch(text)
    if match is None:
        return None
    sign, whole, fraction, exponent_sign, exponent = match.groups()
    if fraction is None and exponent is None:
        return text
    power = f"e{exponent_sign or '+'}{exponent}" if exponent else ""
    return f"{sign}{whole or 0}.{fraction or 0}{power}"
