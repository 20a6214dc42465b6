"""Fixes for an attribute that compiled code assigns: make it a Parameter, or a local variable."""

from __future__ import annotations

from msls.fixes.fix import Fix, MaybeChange, combine, replace, surround
from msls.fixes.statements import enclosing
from msls.interpreter.facts.python import AttributeAssigned
from msls.knowledge.dtypes import FLOATS
from msls.rules.report import Report
from msls.syntax import tree
from msls.syntax.bindings import FileIndex, ScopeIndex, targets_of
from msls.text.language import Text
from msls.values.base import Value
from msls.values.plain import scalar_kind
from msls.values.tensors import Role, Tensor

PARAMETER = Text("make `{name}` a Parameter", "把 `{name}` 改为 Parameter")
LOCAL = Text("use a local variable", "改用局部变量")

_DTYPES = {"int": "int32", "float": "float32", "bool": "bool_"}


def state_fixes(fact: AttributeAssigned, report: Report) -> list[Fix]:
    path = enclosing(fact.target)
    functions = [node for node in path if isinstance(node, tree.FunctionDef)]
    classes = [node for node in path if isinstance(node, tree.ClassDef)]
    if not functions or not classes:
        return []
    local = None if fact.by_item else _as_local(fact, functions[-1])
    parameter = _as_parameter(fact, classes[-1], report)
    return [Fix(LOCAL, local), Fix(PARAMETER.format(name=fact.name), parameter)]


def _as_local(fact: AttributeAssigned, function: tree.FunctionDef) -> MaybeChange:
    """Where this function always writes the attribute before reading it, and no other reads it."""
    site, name, index = fact.target, fact.name, fact.target.source.index
    scopes = list(index.scopes(own := index.scope(function)))
    reads = [read for scope in scopes for read in scope.attribute_reads.get(name, ())]
    writes = [write for scope in scopes for write in scope.attribute_writes.get(name, ())]
    uses = list(dict.fromkeys([*(write.target for write in writes), *reads]))
    first = writes[0].by if writes else None
    if not isinstance(first, tree.Assign) or first not in function.body:
        return None
    if (
        any(read.start < first.end for read in reads)
        or len(index.attribute_reads(name)) > len(reads)
        or any(name in scope.bindings or name in scope.references for scope in scopes)
        or len(uses) < 2
        or not all(map(own.is_on_first_parameter, uses))
    ):
        return None
    return combine(*(replace(site.at(use), name) for use in uses))


def _assignments(
    index: FileIndex, within: ScopeIndex, name: str
) -> list[tuple[tree.FunctionDef, tree.Expr]]:
    """Each method's plain `self.name = value`, as (method, value)."""
    return [
        (scope.node, value)
        for scope in index.scopes(within)
        if isinstance(scope.node, tree.FunctionDef)
        for _, by, value in scope.attribute_writes.get(name, ())
        if value is not None and len(targets_of(by)) == 1
    ]


def _can_hold(old: Value | None, new: Value) -> bool:
    """A Parameter keeps the shape that it starts with."""
    if isinstance(old, Tensor) and old.role is Role.DATA:
        shape = old.shape
    elif scalar_kind(old) in _DTYPES:
        shape = ()
    else:
        return False
    return not isinstance(new, Tensor) or None in (shape, new.shape) or shape == new.shape


def _as_parameter(fact: AttributeAssigned, owner: tree.ClassDef, report: Report) -> MaybeChange:
    site, new, index = fact.target, fact.value, fact.target.source.index
    assignments = _assignments(index, index.scope(owner), fact.name)
    initial = [site.at(value) for method, value in assignments if method.name.id == "__init__"]
    if not initial:
        assignments = _assignments(index, index.top, fact.name)
        initial = [site.at(value) for method, value in assignments if method.name.id == "__init__"]
    if len(initial) != 1 or not (
        (fact.by_item and isinstance(fact.old, Tensor)) or _can_hold(fact.old, new)
    ):
        return None
    parameter, tensor = (
        report.spell(initial[0], f"mindspore.{n}") for n in ("Parameter", "Tensor")
    )
    closing = ", requires_grad=False)"
    kind = scalar_kind(fact.old)
    if kind is None:
        return combine(surround(initial[0], f"{parameter.text}(", closing), parameter.import_change)
    holds_floats = scalar_kind(new) == "float" or (
        isinstance(new, Tensor) and new.dtype in (*FLOATS, None)
    )
    dtype = report.spell(
        initial[0], f"mindspore.{_DTYPES['float' if holds_floats and kind == 'int' else kind]}"
    )
    changes: list[MaybeChange] = [
        surround(initial[0], f"{parameter.text}({tensor.text}(", f", {dtype.text}){closing}")
    ]
    # Outside a graph, a Parameter accepts only a Tensor.
    for method, value in assignments:
        if method.name.id != "__init__" and isinstance(value, tree.Constant):
            changes.append(surround(site.at(value), f"{tensor.text}(", f", {dtype.text})"))
    return combine(*changes, parameter.import_change, tensor.import_change, dtype.import_change)
