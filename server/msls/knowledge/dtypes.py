"""Names of element types, and how they combine."""

from __future__ import annotations

HALF_PRECISION = ("float16", "bfloat16")
FLOATS = (*HALF_PRECISION, "float32", "float64")
INTEGERS = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64")
INDEX_TYPES = ("int32", "int64")
_SIGNED = ("bool", "int8", "int16", "int32", "int64")

_SHARED = {
    **{name: name for name in (*FLOATS, *INTEGERS, "complex64", "complex128", "bool")},
    "bool_": "bool",
    "half": "float16",
    "single": "float32",
    "double": "float64",
    "float_": "float64",
    "int_": "int64",
}

DTYPE_NAMES = {
    **{
        f"{library}.{alias}": name
        for alias, name in _SHARED.items()
        for library in ("mindspore", "numpy")
    },
    "mindspore.long": "int64",
}


def promoted(left: str | None, right: str | None) -> str | None:
    """The type of arithmetic on two tensors, where all releases agree."""
    if left == right:
        return left
    if left is None or right is None or "bfloat16" in (left, right):
        return None
    floats = [name for name in (left, right) if name in FLOATS]
    if floats and all(name in (*FLOATS, *INTEGERS, "bool") for name in (left, right)):
        return max(floats, key=FLOATS.index)
    if left in _SIGNED and right in _SIGNED:
        return max(left, right, key=_SIGNED.index)
    return None
