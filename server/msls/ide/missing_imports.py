"""The imports that a pasted snippet takes for granted. Without them its names mean nothing."""

from __future__ import annotations

import builtins
import re
from typing import TYPE_CHECKING, NamedTuple

from msls.project.source import Source
from msls.syntax import tree
from msls.text.edits import Edit
from msls.text.lines import line_end, line_start, newline_at

if TYPE_CHECKING:
    from msls.knowledge.api import Api

# The names that MindSpore's modules commonly go by. Of several, the first that fits is meant.
_MODULES = {
    "mindspore": ["mindspore"],
    "ms": ["mindspore"],
    **{name: [f"mindspore.{name}"] for name in ("nn", "ops", "mint", "context", "amp", "train")},
    "mstype": ["mindspore.dtype"],
    "mnp": ["mindspore.numpy"],
    "P": ["mindspore.ops.operations"],
    "F": ["mindspore.ops.functional"],
    "C": ["mindspore.ops.composite", "mindspore.dataset.vision", "mindspore.dataset.transforms"],
    "init": ["mindspore.common.initializer"],
    "ds": ["mindspore.dataset"],
    **{name: [f"mindspore.dataset.{name}"] for name in ("vision", "transforms")},
}
# Where a bare name, such as `Tensor` or `CustomRegOp`, is looked for.
_HOMES = ("", ".train", ".common.initializer", ".dataset", ".nn", ".ops")
# Other names in lower case with no `_` are likelier the snippet's own.
_PLAIN_WORDS = ("jit", "initializer", "mutable", "constexpr", "kernel", "grad", "export")
_COMPANIONS = {
    **{name: f"import {name}" for name in ("math", "numpy", "os", "sys", "time")},
    "np": "import numpy as np",
}
# What tells MindSpore from PyTorch, whose `nn`, `F` and `Tensor` are much alike.
_TELLING = re.compile(
    r"(?<![\w.])(?:(?:mindspore|ms|mstype|mnp|mint|ops|P)\.\w|nn\.(?:(?:Sequential)?Cell|Dense)"
    r"|context\.set_context|ds\.\w+Dataset|def construct\b|Cell\)|CustomRegOp|value_and_grad)"
)
_RIVAL = re.compile(r"\b(?:torch|keras|tensorflow|paddle|flax|nn\.(?:Module|Layer))\b")
# Ported code often names the library that it came from.
_CELL = re.compile(r"\bCell\):")
_DOTTED = re.compile(r"(?<![\w.])(\w+)(?=[.(])|@(\w+)|\((Cell)\)")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from [\w. ]+ )?import\b(?:[ \t]*\([^)]*\)|(?:\\\r?\n|.)*)")
_FIRST_LINE_ONLY = re.compile(r"#!|#.*coding[:=]")


class MissingImports(NamedTuple):
    """`uses` are the places that read the `names`, in order."""

    names: list[str]
    uses: list[tree.Name]
    edit: Edit


def may_lack_imports(text: str) -> bool:
    """A quick look, which spares plain Python the parser."""
    return _TELLING.search(text) is not None


def missing_imports(source: Source, api: Api, uses_mindspore: bool) -> MissingImports | None:
    if not uses_mindspore and _RIVAL.search(source.text) and not _CELL.search(source.text):
        return None
    lines: dict[str, str] = {}
    uses: dict[str, list[tree.Name]] = {}
    for name in source.derived(_suspects):
        is_known = name in _MODULES or name in _COMPANIONS or _home_of(name, api)
        found = _unbound_uses(source, name) if is_known else []
        if found and (line := _import_of(source, api, name, found)):
            lines[name], uses[name] = line, found
    if not lines.keys() - _COMPANIONS.keys():
        return None
    places = sorted((use for each in uses.values() for use in each), key=lambda use: use.start)
    edit = _insertion(source, places[0].start, _merged(sorted(lines.values(), key=_order)))
    names = list(dict.fromkeys(use.id for use in places))
    return MissingImports(names, places, edit) if source.accepts([edit]) else None


def _suspects(source: Source) -> list[str]:
    """The names that are called or have a dot after them, and that no import seems to give."""
    imported = set(re.findall(r"\w+|\*", " ".join(_IMPORT.findall(source.text))))
    written = {"".join(groups) for groups in _DOTTED.findall(source.text)} - set(vars(builtins))
    # `from mindspore import nn` does not bind `mindspore`.
    return [] if "*" in imported else sorted(written - (imported - {"mindspore", "numpy"}))


def _unbound_uses(source: Source, name: str) -> list[tree.Name]:
    index = source.index
    uses = [] if name in index.top.bindings else index.references(name)
    return [] if uses and any(name in scope.outer_names for scope in index.scopes()) else uses


def _home_of(name: str, api: Api) -> str | None:
    if name.islower() and "_" not in name and name not in _PLAIN_WORDS:
        return None
    homes = (f"mindspore{home}" for home in _HOMES)
    return next((home for home in homes if api.symbol(api.member(api.module(home), name))), None)


def _import_of(source: Source, api: Api, name: str, uses: list[tree.Name]) -> str | None:
    if name in _COMPANIONS:
        return _COMPANIONS[name]
    if name not in _MODULES:
        return f"from {_home_of(name, api)} import {name}"
    members = {a.name for a in source.index.of_kind(tree.Attribute) if a.value in uses}
    for module in _MODULES[name]:
        if any(api.has_member(api.canonical(module), member) for member in members):
            package, _, last = module.rpartition(".")
            renamed = last if last == name else f"{last} as {name}"
            return f"from {package} import {renamed}" if package else f"import {renamed}"
    return None


def _order(line: str) -> tuple[bool, bool, str]:
    return "mindspore" in line, line.startswith("from"), line.replace(" import ", " ")


def _merged(lines: list[str]) -> list[str]:
    """One line for all that comes from one module under its own name."""
    names: dict[str, list[str]] = {}
    for line in lines:
        head, _, name = line.rpartition(" ")
        is_shared = head.startswith("from") and head.endswith("import")
        names.setdefault(head if is_shared else line, []).extend([name] * is_shared)
    return [f"{head} {', '.join(each)}".strip() for head, each in names.items()]


def _insertion(source: Source, first_use: int, lines: list[str]) -> Edit:
    """After the imports above the first use, or else above the code."""
    text, newline = source.text, newline_at(source.text, first_use)
    body = [statement for statement in source.module.body if statement.start <= first_use]
    block = newline.join(lines)
    # A statement that shares its line with the next one is no place to insert after.
    ends = [
        end
        for one, following in zip(body, body[1:])
        if isinstance(one, (tree.Import, tree.ImportFrom))
        and (end := line_end(text, one.end)) < following.start
    ]
    if ends:
        return Edit(ends[-1], ends[-1], newline + block)
    first = next((each for each in body if _is_code(source, each)), body[-1])
    start = line_start(text, first.start)
    floor = max((cell.start for cell in source.cells if cell.start <= start), default=0)
    while start > floor and _is_comment(source, above := line_start(text, start - len(newline))):
        start = above
    return Edit(start, start, block + newline * (3 if _is_definition(first) else 2))


def _is_as_written(source: Source, offset: int) -> bool:
    """Not IPython's own syntax, which is overwritten."""
    return source.accepts([Edit(offset, offset + 1, "")])


def _is_code(source: Source, statement: tree.Stmt) -> bool:
    is_text = isinstance(statement, tree.Evaluate) and isinstance(statement.value, tree.Constant)
    return not is_text and _is_as_written(source, statement.start)


def _is_comment(source: Source, start: int) -> bool:
    is_plain = source.text.startswith("#", start) and not _FIRST_LINE_ONLY.match(source.text, start)
    return is_plain and _is_as_written(source, start)


def _is_definition(statement: tree.Stmt) -> bool:
    return isinstance(tree.loaded(statement), (tree.FunctionDef, tree.ClassDef))
