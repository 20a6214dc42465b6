"""Seeds: calls that run, recorded while a documented example or one of our own is executed."""

from __future__ import annotations

import ast
import builtins
import contextlib
import doctest
import importlib
import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import mindspore
import numpy as np

from samples import frozen

_MOST_SEEDS = 12
_MOST_ELEMENTS = 5_000_000
# An example that does any of these would reach outside, or wait for others.
_NOT_RUN = re.compile(
    r"communication|distributed|\binit\(\)|http|download|[Pp]rofiler|subprocess|socket|"
    r"multiprocessing|\bos\.|shutil"
)
# Seeds are recorded in PyNative on the CPU, whatever the example selects.
_SKIPPED_CALLS = ("set_context", "set_device", "print")


class Arguments(NamedTuple):
    positional: tuple[Any, ...]
    keywords: dict[str, Any]


class Seed(NamedTuple):
    """`then` are the arguments with which what `first` built was called."""

    first: Arguments
    then: Arguments | None = None
    receiver: Any = None


class _Enough(BaseException):
    pass


def resolve(name: str) -> Any:
    found: Any = mindspore
    for depth, part in enumerate(name.split(".")[1:], 2):
        if not hasattr(found, part):
            importlib.import_module(".".join(name.split(".")[:depth]))
        found = getattr(found, part)
    return found


def is_method(name: str) -> bool:
    return inspect.isclass(resolve(name.rpartition(".")[0]))


@cache
def own_examples() -> dict[str, str]:
    """In `own_seeds.txt`, `## NAME...` heads the code for those APIs. The top is common to all."""
    text = Path(__file__).with_name("own_seeds.txt").read_text("utf-8")
    common, *sections = text.split("\n## ")
    parts = (section.partition("\n") for section in sections)
    return {
        f"mindspore.{name}": f"{common}\n{code.replace('NAME', name)}"
        for names, _, code in parts
        for name in names.split()
    }


def _documented_example(name: str) -> str:
    try:
        examples = doctest.DocTestParser().get_examples(resolve(name).__doc__ or "")
    except (ValueError, TypeError):
        return ""
    source = "".join(example.source for example in examples)
    return "" if _NOT_RUN.search(source) else source


class _Watching(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        callee = node.func
        if ast.unparse(callee).rpartition(".")[2] in _SKIPPED_CALLS:
            node.func = ast.Name("_skip_", ast.Load())
        elif isinstance(callee, ast.Attribute):
            watched = [callee.value, ast.Constant(callee.attr)]
            node.func = ast.Call(ast.Name("_member_", ast.Load()), watched, [])
        else:
            node.func = ast.Call(ast.Name("_callee_", ast.Load()), [callee], [])
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list = [
            each for each in node.decorator_list if not re.search("jit|ms_f", ast.unparse(each))
        ]
        return self.generic_visit(node)


class _Recorder:
    def __init__(self, name: str) -> None:
        self.seeds: list[Seed] = []
        self.attempts: list[Seed] = []
        self._target = resolve(name)
        owner, _, self._last = name.rpartition(".")
        self._owner = resolve(owner) if is_method(name) else None
        # Much of Tensor and mint has no example, but the function of the same name in ops has.
        has_twin = self._owner is mindspore.Tensor or owner.startswith("mindspore.mint")
        self.function = getattr(mindspore.ops, self._last, None) if has_twin else None
        self.is_documented = False
        self._built: list[tuple[Any, Arguments]] = []

    def member(self, holder: Any, name: str) -> Any:
        found = getattr(holder, name)
        if self._owner and name == self._last and isinstance(holder, self._owner):
            return self._recording(found, lambda given: Seed(given, None, frozen(holder)))
        if holder is self._owner and name == self._last:
            return self._as_method
        return self.callee(found)

    def _as_method(self, receiver: Any, *positional: Any, **keywords: Any) -> Any:
        return self.member(receiver, self._last)(*positional, **keywords)

    def callee(self, found: Any) -> Any:
        if found is self.function and self._owner:
            return self._as_method
        if not self._owner and (found is self._target or found is self.function):
            return self._recording(self._target, Seed)
        for instance, first in self._built:
            if found is instance:
                return self._recording(found, lambda given, first=first: Seed(first, given))
        return found

    def _recording(self, function: Any, seed_of: Callable[..., Seed]) -> Any:
        def call(*positional: Any, **keywords: Any) -> Any:
            if any(isinstance(a, mindspore.Tensor) and a.size > _MOST_ELEMENTS for a in positional):
                raise _Enough
            given = Arguments(frozen(positional), {k: frozen(v) for k, v in keywords.items()})
            seed = seed_of(given)
            self.attempts.append(seed)
            result = function(*positional, **keywords)
            self.seeds.append(seed)
            if isinstance(result, (mindspore.nn.Cell, mindspore.ops.Primitive)):
                if function is self._target and inspect.isclass(function):
                    self._built.append((result, given))
            elif (
                self.is_documented
                and inspect.isclass(function)
                and ".dataset" in function.__module__
            ):
                # The rest would start a pipeline.
                raise _Enough
            if len(self.seeds) >= _MOST_SEEDS:
                raise _Enough
            return result

        return call


def seeds_of(name: str, announce: Callable[[str], bool], even_failed: bool = False) -> list[Seed]:
    recorder = _Recorder(name)
    sources = {"own example": own_examples().get(name, ""), "example": _documented_example(name)}
    if recorder.function and not sources["example"]:
        sources["example"] = _documented_example(f"mindspore.ops.{name.rpartition('.')[2]}")
    for source in (source for title, source in sources.items() if announce(title)):
        recorder.is_documented = source is sources["example"]
        scope = {
            **vars(mindspore),
            **vars(builtins),
            "mindspore": mindspore,
            "ms": mindspore,
            "np": np,
        }
        scope.update(_member_=recorder.member, _callee_=recorder.callee, __name__="example")
        scope["_skip_"] = lambda *_, **__: None
        with contextlib.suppress(_Enough, SyntaxError):
            for statement in _Watching().visit(ast.parse(source)).body:
                module = ast.fix_missing_locations(ast.Module([statement], []))
                with contextlib.suppress(Exception):
                    exec(compile(module, "example", "exec"), scope)
    return recorder.attempts if even_failed else recorder.seeds
