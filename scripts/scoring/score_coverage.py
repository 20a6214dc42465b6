"""Measures the share of a corpus's tensor calls that give a known result from known inputs.

    python scripts/scoring/score_coverage.py CORPUS [--sample FILES] [--skip GLOB] [--list APIS]

Both figures count call sites, and neither is enough alone.

- Written: every call of a function of `ops`, `mint` or `mindspore.numpy`, every construction of a
  Primitive or a layer, and every call of a method that only tensors have, in the files that import
  MindSpore. It counts if the API has a shape function or a model. That takes in all of the code,
  but not the forms of arguments.
- Reached: the calls and subscripts that the interpreter meets with all of their arguments known,
  shapes and dtypes included. One counts if each such meeting gives a known shape and dtype. That
  tests the arithmetic, but only where an input arrives.

APIs that compute no tensor, such as optimizers, containers and `grad`, are left out of both.
"""

from __future__ import annotations

import argparse
import ast
import random
import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from unittest import mock

sys.path.append(str(Path(__file__).resolve().parents[2] / "server"))

from msls.engine.analysis import Analysis
from msls.engine.run import RecordingReader, conditions_of
from msls.interpreter.models.hooks import Interpreter
from msls.interpreter.models.registry import model_of
from msls.interpreter.state.layers import builtin_name, construction_of
from msls.knowledge.api import Api
from msls.knowledge.api.symbols import CELL, TENSOR
from msls.knowledge.release import GUESSED
from msls.operators import OPERATORS
from msls.project.settings import parse_settings
from msls.project.workspace import Workspace
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.objects import External, Instance, items_of
from msls.values.plain import Const, DType, SliceValue, as_dim
from msls.values.tensors import Role, Tensor

API = Api(GUESSED)
IMPORTS = re.compile(rb"(import|from) mindspore")
TENSOR_APIS = re.compile(r"mindspore\.(ops|nn|mint|numpy|Tensor)\.")
COMPUTES_NO_TENSOR = re.compile(
    r"mindspore\.(mint\.(distributed|optim)|nn\.(probability|utils)|mint\.nn\.init)\."
    r"|.*\.(Cell|CellList|CellDict|SequentialCell|GraphCell|\w*(With\w+|OneStep\w*|Update)Cell"
    r"|GradOperation|HyperMap|Map|MultitypeFuncGraph|Partial|partial|Primitive\w*|Custom|constexpr"
    r"|grad|value_and_grad|vmap|jvp|vjp|get_activation|prim_attr_register|DistributedGradReducer"
    r"|ScalarCast|item|tolist|tuple_len|make_range|add_flags"
    r"|Print|print_|\w+Summary|\w+_lr|\w+LR|LearningRateSchedule|LossBase|typeof|isconstant)$"
)
OTHERS_METHODS = {name for kind in (str, list, dict, set, Path, re.Match) for name in dir(kind)}


def computes_tensor(name: str) -> bool:
    symbol = API.described(name)
    if symbol is None or not TENSOR_APIS.match(name) or COMPUTES_NO_TENSOR.match(name):
        return False
    is_operator = symbol.kind in ("cell", "primitive", "function", "method")
    return is_operator and "mindspore.nn.Optimizer" not in (name, *symbol.bases)


def is_only_of_tensors(method: str) -> bool:
    return method not in OTHERS_METHODS and API.described(f"{CELL}.{method}") is None


def written_in(path: Path) -> Iterator[str]:
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (SyntaxError, ValueError):
        return
    imported = {"self": "", "cls": "", "super": ""}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                first = alias.name.partition(".")[0]
                imported[alias.asname or first] = alias.name if alias.asname else first
        elif isinstance(node, ast.ImportFrom):
            imported.update((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
    for node in nodes:
        if not isinstance(node, ast.Call):
            continue
        root, members = node.func, list[str]()
        while isinstance(root, ast.Attribute):
            members.insert(0, root.attr)
            root = root.value
        home = imported.get(root.id) if isinstance(root, ast.Name) else None
        if home:
            yield API.canonical(".".join([home, *members]))
        elif len(members) > (home is not None) and is_only_of_tensors(members[-1]):
            yield f"{TENSOR}.{members[-1]}"


def is_known(value: Value) -> bool:
    if isinstance(value, Tensor):
        return value.dtype is not None and value.shape is not None and None not in value.shape
    items = value.bounds if isinstance(value, SliceValue) else items_of(value)
    if items is not None:
        return all(map(is_known, items))
    is_named = isinstance(value, DType) and value.name is not None
    return is_named or isinstance(value, Const) or as_dim(value) is not None


class Reached(dict[tuple[str, Path, int], bool]):
    """By API and call site, whether each result was known."""

    def note(self, name: str, site: Any, given: tuple[Value, ...], result: Value) -> None:
        if all(map(is_known, given)):
            key = (name, site.source.path, site.node.end)
            self[key] = self.get(key, True) and is_known(result)

    def called(self, callee: Value, call: Call, result: Value) -> None:
        name = callee.name if isinstance(callee, External) else ""
        if name.endswith((".construct", ".__call__")) and call.positional:
            callee, call = call.positional[0], call.without_first()
        settings: tuple[Value, ...] = ()
        if isinstance(callee, Instance) and (made := construction_of(callee)):
            is_inherited = name.endswith(".construct") or isinstance(callee.mro[0], External)
            name, settings = builtin_name(callee) if is_inherited else "", made.call.values
        elif (symbol := API.symbol(name)) and symbol.kind != "function":
            return
        if call.is_complete and computes_tensor(name):
            self.note(name, call.site, (*settings, *call.values), result)

    def noting_calls(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        def run(machine: Interpreter, callee: Value, call: Call) -> Any:
            if (result := hook(machine, callee, call)) is not None:
                self.called(callee, call, result)
            return result

        return run

    def noting_items(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        def run(machine: Interpreter, owner: Tensor, index: Value, *more: Any) -> Any:
            result = hook(machine, owner, index, *more)
            if owner.role is not Role.NUMPY and machine.frame.statement:
                self.note(f"{TENSOR}.__getitem__", machine.frame.statement, (owner, index), result)
            return result

        return run


def reached_from(paths: list[Path], corpus: Path) -> Reached:
    reached = Reached()
    workspace = Workspace(parse_settings({"mindspore-version": GUESSED.label}, corpus), [corpus])
    with mock.patch.multiple(
        Interpreter,
        call_external=reached.noting_calls(Interpreter.call_external),
        call_built_in=reached.noting_calls(Interpreter.call_built_in),
        array_item=reached.noting_items(Interpreter.array_item),
    ):
        for path in paths:
            project = workspace.project_of(path)
            reader = RecordingReader(project.files, project.resolver, project.overview)
            if (source := project.files.source(path)) is not None:
                Analysis(source, reader, conditions_of(project)).run()
    return reached


def show(title: str, calls: Counter[str], missed: Counter[str], listed: int) -> None:
    total, lost = sum(calls.values()), sum(missed.values())
    print(f"{title}: {total - lost} of {total} call sites ({1 - lost / max(total, 1):.1%})")
    worst = [f"{n.removeprefix('mindspore.')} {count}" for n, count in missed.most_common(listed)]
    print(*worst, sep=", ")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, metavar="FILES", help="to interpret; default: all")
    parser.add_argument("--skip", metavar="GLOB", help="paths that are counted but not interpreted")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", type=int, default=20, metavar="APIS", help="of those missed")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    corpus = options.corpus.resolve()
    paths = [path for path in sorted(corpus.rglob("*.py")) if IMPORTS.search(path.read_bytes())]

    names = Counter(name for path in paths for name in written_in(path))
    written = Counter({name: count for name, count in names.items() if computes_tensor(name)})
    bare = {n: c for n, c in written.items() if n not in OPERATORS and model_of(n) is None}
    show("written", written, Counter(bare), options.list)

    paths = [p for p in paths if not fnmatchcase(str(p.relative_to(corpus)), options.skip or "")]
    random.Random(options.seed).shuffle(paths)
    reached = reached_from(paths[: options.sample], corpus)
    missed = Counter(name for (name, _, _), known in reached.items() if not known)
    show("reached", Counter(name for name, _, _ in reached), missed, options.list)


if __name__ == "__main__":
    main()
