"""The options of the old `jit`."""

from __future__ import annotations

from msls.values.arguments import Call
from msls.values.plain import as_str

JIT = ("mindspore.jit", "mindspore.ms_function")

_BY_POSITION = ("input_signature", "hash_args", "jit_config")


def options_by_position(call: Call) -> dict[str, int]:
    """In some releases, `mode` came first."""
    names = ("mode", *_BY_POSITION) if as_str(call.get(1)) else _BY_POSITION
    return dict(zip(names, range(1, len(call.positional))))
