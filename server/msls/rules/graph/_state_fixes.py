"""Fixes for an attribute that compiled code assigns: make it a Parameter, or a local variable."""

from __future__ import annotations

import re

from msls.fixes.fix import Fix, MaybeChange, combine, replace, surround
from msls.fixes.statements import enclosing
from msls.interpreter.facts.python import AttributeAssigned
from msls.knowledge.dtypes import FLOATS
from msls.rules.report import Report
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.text.language import Text
from msls.values.base import Site, Value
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


def _uses(node: tree.Node, name: str) -> list[tree.Attribute]:
    return [n for n in tree.walk(node) if isinstance(n, tree.Attribute) and n.name == name]


def _as_local(fact: AttributeAssigned, function: tree.FunctionDef) -> MaybeChange:
    """Where this function always writes the attribute before reading it, and no other reads it."""
    site, name = fact.target, fact.name
    uses = _uses(function, name)
    first = next((s for s in function.body if _uses(s, name)), None)
    if not isinstance(first, tree.Assign) or first.value is None or _uses(first.value, name):
        return None
    text = site.source.text
    outside = text[: function.start] + text[function.end :]
    is_read_elsewhere = re.search(rf"\.{name}\b(?!\s*=[^=])", outside)
    is_name_taken = re.search(rf"(?<![.\w]){name}\b", text[function.start : function.end])
    if (
        is_read_elsewhere
        or is_name_taken
        or len(uses) < 2
        or len({site.at(u).text for u in uses}) > 1
    ):
        return None
    return combine(*(replace(site.at(use), name) for use in uses))


def _assignments(owner: tree.Node, name: str) -> list[tuple[tree.FunctionDef, tree.Expr]]:
    """Each method's plain `self.name = value`, as (method, value)."""
    return [
        (method, node.value)
        for method in tree.walk(owner)
        if isinstance(method, tree.FunctionDef)
        for top in method.body
        for node in tree.walk_statements(top)
        if isinstance(node, tree.Assign) and node.value is not None and len(targets_of(node)) == 1
        if isinstance(node.targets[0], tree.Attribute) and node.targets[0].name == name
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
    site, new = fact.target, fact.value
    assignments = _assignments(owner, fact.name)
    initial = [site.at(value) for method, value in assignments if method.name.id == "__init__"]
    if not initial:
        assignments = _assignments_in_file(site, fact.name)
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


def _assignments_in_file(site: Site, name: str) -> list[tuple[tree.FunctionDef, tree.Expr]]:
    return [
        found for statement in site.source.module.body for found in _assignments(statement, name)
    ]
