"""Makes of one call a function that `jit` can compile."""

from __future__ import annotations

import itertools
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import mindspore

_numbers = itertools.count()


def function_of(
    callee: Any, method: str, positional: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[Callable[..., Any], list[Any]]:
    """The call's tensors are its inputs, and all else its constants. `method` is like `.sum`."""
    arguments = {f"a{n}": value for n, value in enumerate([*positional, *keywords.values()])}
    prefixes = [""] * len(positional) + [f"{key}=" for key in keywords]
    written = ", ".join(prefix + name for prefix, name in zip(prefixes, arguments))
    values = {"callee": callee, **arguments}
    inputs = {name: value for name, value in values.items() if _holds_tensors(value)}
    # `jit` needs a real file, and looks a global up in the module that the function names.
    path = Path(f"probe{next(_numbers)}.py").resolve()
    path.write_text(f"def run({', '.join(inputs)}):\n    return callee{method}({written})\n")
    scope = vars(sys.modules.setdefault(path.stem, types.ModuleType(path.stem)))
    scope.update((name, value) for name, value in values.items() if name not in inputs)
    exec(compile(path.read_text(), str(path), "exec"), scope)
    return scope["run"], list(inputs.values())


def _holds_tensors(value: Any) -> bool:
    items = value if type(value) in (tuple, list) and value else [value]
    return all(isinstance(item, mindspore.Tensor) for item in items)
