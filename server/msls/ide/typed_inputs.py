"""A Cell's inputs as people type them: `2,3 N:int32`, `(2, 3)`, or a hint's `f32[N,3]`."""

from __future__ import annotations

import re

from msls.engine.target import InputSpec, parse_input
from msls.values.notation import DTYPES_BY_NAME

# What a Chinese keyboard gives.
_FULL_WIDTH = str.maketrans("，：（）【】", ",:()[]")
_BRACKETED = re.compile(r"(\w*)[(\[]([\w, ]*?),? *[)\]](?::(\w+))?(?: *,)?")


def parse_inputs(text: str) -> list[InputSpec]:
    """Raises UserError."""
    plain = _BRACKETED.sub(_without_brackets, text.translate(_FULL_WIDTH))
    # The space before `:int32` may part two inputs, of which the second has no axes.
    words = re.sub(r"\s*,\s*", ",", re.sub(r":\s+", ":", plain)).split()
    return list(map(parse_input, words))


def _without_brackets(found: re.Match[str]) -> str:
    dtype = found[1] or found[3] or "float32"
    return f" {found[2].strip()}:{DTYPES_BY_NAME.get(dtype, dtype)} "
