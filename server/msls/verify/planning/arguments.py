"""The analyser's values as the runner takes them: source for arguments, and specs for inputs."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msls.engine.target import InputSpec
from msls.interpreter.facts.cells import CellCreated
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.constants import NotConstantError
from msls.values.dimensions import Dim, Polynomial, example_of
from msls.values.objects import Class, DictValue, External, Function, Instance, ListValue, items_of
from msls.values.plain import Const, DType
from msls.values.signatures import Signature
from msls.values.tensors import Role, Tensor

# A tensor has `shape` and `dtype`, where a dynamic axis is the two sizes to try. A sequence has
# `items` and `is_list`. Anything else is a `constant`.
Spec = dict[str, Any]

_MAX_DEPTH = 8


def source_of_arguments(call: Call, made: Mapping[Instance, CellCreated], path: Path) -> str | None:
    """Source that gives the same arguments in the file at `path`, if all of them are known."""

    def arguments(call: Call, depth: int) -> str:
        if not call.is_complete:
            raise NotConstantError
        words = [source(value, depth) for value in call.positional]
        words += [f"{name}={source(value, depth)}" for name, value in call.keywords.items()]
        return ", ".join(words)

    def source(value: Value, depth: int) -> str:
        depth += 1
        if depth > _MAX_DEPTH:
            raise NotConstantError
        if isinstance(value, Const):
            plain = value.value
            is_odd = isinstance(plain, float) and not math.isfinite(plain)
            return f"float('{plain}')" if is_odd else repr(plain)
        if (items := items_of(value)) is not None:
            listed = ", ".join(source(item, depth) for item in items)
            return (
                f"[{listed}]"
                if isinstance(value, ListValue)
                else f"({listed}{',' * (len(items) == 1)})"
            )
        if isinstance(value, DictValue) and not value.content.open:
            pairs = value.content.pairs.values()
            return (
                "{" + ", ".join(f"{source(k, depth)}: {source(v, depth)}" for k, v in pairs) + "}"
            )
        if isinstance(value, DType) and value.name and not value.from_numpy:
            return "mindspore." + value.name.replace("bool", "bool_")
        if isinstance(value, External) and value.name.startswith("mindspore."):
            return value.name
        if isinstance(value, (Class, Function)) and value.module.source.path == path:
            if (value.parent if isinstance(value, Class) else value.closure) is value.module and (
                value.name != "lambda"
            ):
                return value.name
        elif isinstance(value, Instance) and value in made:
            return f"{source(value.mro[0], depth)}({arguments(made[value].call, depth)})"
        raise NotConstantError

    try:
        return arguments(call, 0)
    except NotConstantError:
        return None


def _two_sizes(axis: int, rank: int, example: int | None = None) -> list[int]:
    if axis == 0:
        return [example or 2, (example or 2) + 1]
    # The sides of an image must survive some halvings.
    first = example or (32 if rank > 3 else 8)
    return [first, first * 2]


def given_specs(inputs: Sequence[InputSpec]) -> list[Spec]:
    named: dict[str, list[int]] = {}
    return [
        {
            "shape": [
                named.setdefault(size, _two_sizes(axis, len(sizes)))
                if isinstance(size, str)
                else size
                for axis, size in enumerate(sizes)
            ],
            "dtype": dtype,
        }
        for sizes, dtype in inputs
    ]


def input_specs(
    call: Call, construct: Signature | None, example: Call | None = None
) -> list[Spec] | None:
    """In the order of `construct`. `example` is a real call, where `call` only declares."""
    if not call.is_complete:
        return None
    values, keywords = list(call.positional), dict(call.keywords)
    for name in construct.names[len(values) :] if construct else ():
        if not keywords or construct is None:
            break
        value = keywords.pop(name, None) or construct.function.defaults.get(name)
        if value is None:
            return None
        values.append(value)
    examples = example.positional if example else ()
    try:
        specs = [_spec(v, examples[n] if n < len(examples) else v, 0) for n, v in enumerate(values)]
    except NotConstantError:
        return None
    return None if keywords else specs


def _spec(value: Value, example: Value, depth: int) -> Spec:
    if isinstance(value, Const) and isinstance(value.value, (int, float, str, type(None))):
        return {"constant": value.value}
    if (items := items_of(value)) is not None and depth < _MAX_DEPTH:
        specs = [_spec(item, item, depth + 1) for item in items]
        return {"items": specs, "is_list": isinstance(value, ListValue)}
    if not isinstance(value, Tensor) or value.role is Role.NUMPY:
        raise NotConstantError
    if value.shape is None or value.dtype is None:
        raise NotConstantError
    rank = len(value.shape)
    seen = example.shape if isinstance(example, Tensor) and example.shape else ()

    def size(axis: int, dim: Dim) -> int | list[int]:
        if isinstance(dim, Polynomial):
            return _two_sizes(axis, rank, example_of(seen[axis] if len(seen) == rank else dim))
        if dim is None:
            raise NotConstantError
        return dim

    return {"shape": [size(*each) for each in enumerate(value.shape)], "dtype": value.dtype}


def describe(spec: Spec, size: int) -> str:
    """As `--input` takes it. `size` picks one of a dynamic axis's two sizes."""
    if "items" in spec:
        return "(" + "; ".join(describe(item, size) for item in spec["items"]) + ")"
    if "constant" in spec:
        return repr(spec["constant"])
    sizes = (str(n[size] if isinstance(n, list) else n) for n in spec["shape"])
    return f"{','.join(sizes)}:{spec['dtype']}"
