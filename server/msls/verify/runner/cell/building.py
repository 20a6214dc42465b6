"""Runs only as much of the user's code as one Cell needs."""

from __future__ import annotations

import copy
import importlib
import os
import sys
import tokenize
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from ..libraries import ms
from ..loading import enter, new_module
from ..mirror import mirrored
from .effects import Effects
from .replay import Replay
from .slicing import statements_for

_JOINING_A_CLUSTER = {
    "mindspore.communication": "init",
    "mindspore.communication.management": "init",
    "mindspore.mint.distributed": "init_process_group",
}
_COLLECTIVES = ("AllReduce", "AllGather", "ReduceScatter", "Broadcast", "AlltoAll")


class NeedsClusterError(Exception):
    """The argument names the operator."""


class Builder(NamedTuple):
    """`left_out` describes the statements that might have set its arguments, but failed."""

    build: Callable[[], Any]
    left_out: list[str]


def load_builder(job: dict[str, Any]) -> Builder:
    """What makes the Cell. Training loops and other work are not run."""
    _stay_alone()
    texts = {}
    for path in (mirrored(job["mirror"], each) for each in job["code"]):
        with suppress(OSError, SyntaxError, UnicodeError), tokenize.open(path) as file:
            texts[path] = file.read()
    effects = Effects(texts)
    if not job["route"]:
        return _from_the_call(job, effects)
    replay = Replay(job, effects)
    replay.run(job["route"])

    def build() -> Any:
        return replay.function(*map(_fresh, replay.arguments), **_fresh_values(replay.keywords))

    return Builder(build, replay.left_out)


def _stay_alone() -> None:
    """One process has no cluster to join."""
    for module, name in _JOINING_A_CLUSTER.items():
        with suppress(ImportError):
            setattr(importlib.import_module(module), name, lambda *_, **__: None)

    def refuse(operator: Any, *_: Any, **__: Any) -> None:
        raise NeedsClusterError(type(operator).__name__)

    # Without a cluster, these crash the process.
    for kind in (getattr(ms.ops, name) for name in _COLLECTIVES if hasattr(ms.ops, name)):
        kind.__init__ = refuse


def _fresh(value: Any) -> Any:
    """The Cell is built several times, and a constructor may use up what it is given."""
    try:
        return copy.deepcopy(value)
    except Exception:
        return value


def _fresh_values(values: dict[str, Any]) -> dict[str, Any]:
    return {name: _fresh(value) for name, value in values.items()}


def _from_the_call(job: dict[str, Any], effects: Effects) -> Builder:
    namespace = {"mindspore": ms, **_load_own_file(job, effects)}
    left_out = []
    for path, names in job["borrowed"].items():
        file = mirrored(job["mirror"], path)
        loaded = (m for m in list(sys.modules.values()) if getattr(m, "__dict__", None))
        values = next((vars(m) for m in loaded if vars(m).get("__file__") == file), {})
        if not values.keys() >= set(names):
            replay = Replay(job, effects)
            replay.run([(path, 0, 0)], f"dict({', '.join(f'{name}={name}' for name in names)})")
            values = replay.keywords
            left_out += replay.left_out
        namespace.update({name: values[name] for name in names})
    call = compile(job["call"], "<constructor>", "eval")
    given = {name: namespace[name] for name in call.co_names if name in namespace}
    return Builder(lambda: eval(call, {**namespace, **_fresh_values(given)}), left_out)


def _load_own_file(job: dict[str, Any], effects: Effects) -> dict[str, Any]:
    path, module, package = enter(job, as_script=False)
    stem = os.path.splitext(os.path.basename(path))[0]
    name = stem if stem.isidentifier() and stem not in sys.modules else "_msls_target"
    if package:
        name = package if stem == "__init__" else f"{package}.{stem}"
        importlib.import_module(package)
    if name in sys.modules:
        # Its package has imported it, so it is a library module, with no training loop.
        return vars(sys.modules[name])
    namespace = new_module(name, path, package)
    future = [s for s in module.body if getattr(s, "module", None) == "__future__"]
    for statement, is_needed in statements_for(module, job["name"], job["call"], effects):
        module.body = [*future, statement]
        try:
            exec(compile(module, path, "exec", dont_inherit=True), namespace)
        except Exception:
            if is_needed:
                raise
    return namespace
