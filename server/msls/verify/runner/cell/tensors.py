"""Makes inputs from their descriptions, and boils outputs down to what can be compared."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..libraries import ms, np

_SAMPLES = 4096


def _dtype(name: str) -> Any:
    return getattr(ms, "bool_" if name == "bool" else name)


def make(spec: dict[str, Any], random: Any, size: int = 0) -> Any:
    """A dynamic axis is a pair of sizes, of which `size` picks one."""
    if "items" in spec:
        items = [make(item, random, size) for item in spec["items"]]
        return items if spec["is_list"] else tuple(items)
    if "constant" in spec:
        return spec["constant"]
    shape = [axis[size] if isinstance(axis, list) else axis for axis in spec["shape"]]
    if "float" in spec["dtype"] or "complex" in spec["dtype"]:
        values = np.asarray(random.standard_normal(shape), np.float32)
    else:
        # Whole numbers are mostly indices, labels or masks, for which these two are in range.
        values = np.asarray(random.randint(0, 2, shape))
    if spec["dtype"] == "bfloat16":
        return ms.Tensor(values, ms.bfloat16)
    return ms.Tensor(values.astype(spec["dtype"]))


def make_all(specs: list[dict[str, Any]], seed: int, size: int = 0) -> list[Any]:
    random = np.random.RandomState(seed)
    return [make(spec, random, size) for spec in specs]


def is_dynamic(spec: dict[str, Any]) -> bool:
    return any(isinstance(axis, list) for axis in spec.get("shape", ()))


def placeholders(specs: list[dict[str, Any]]) -> list[Any]:
    """The inputs as `set_inputs` takes them."""
    return [
        ms.Tensor(
            shape=[None if isinstance(axis, list) else axis for axis in spec["shape"]],
            dtype=_dtype(spec["dtype"]),
        )
        if is_dynamic(spec)
        else value
        for spec, value in zip(specs, make_all(specs, 0))
    ]


def is_tensor(value: object) -> bool:
    return hasattr(value, "asnumpy")


def is_float(value: Any) -> bool:
    return is_tensor(value) and "float" in str(value.dtype).lower()


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    if isinstance(value, (tuple, list)):
        for item in value:
            yield from leaves(item)
    elif value is not None:
        yield value


def as_array(tensor: Any) -> Any:
    is_bfloat = "bfloat" in str(tensor.dtype).lower()
    return (tensor.astype(ms.float32) if is_bfloat else tensor).asnumpy()


def summarise(value: Any, samples: int = _SAMPLES) -> list[dict[str, Any]]:
    """Reading the values also brings out an error that a kernel has yet to report."""
    found = []
    for leaf in leaves(value):
        if is_tensor(leaf):
            array, dtype = as_array(leaf), str(leaf.dtype).lower()
        elif isinstance(leaf, (int, float, np.ndarray, np.generic)):
            # A graph may return as a tensor what Python returns as a number.
            array, dtype = np.asarray(leaf), None
        else:
            continue
        flat = array.reshape(-1)
        picked = flat[np.linspace(0, flat.size - 1, min(flat.size, samples)).astype(np.int64)]
        if picked.dtype.kind == "c":
            picked = picked.real + picked.imag
        numbers = picked.astype(np.float64).tolist() if picked.dtype.kind in "biuf" else []
        found.append({"shape": list(array.shape), "dtype": dtype, "values": numbers})
    return found
