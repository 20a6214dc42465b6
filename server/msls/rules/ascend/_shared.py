"""Pointing into a definition."""

from __future__ import annotations

from msls.project.operators import DefinedOperator
from msls.rules.report import Note
from msls.syntax import tree
from msls.syntax.ascend.definition import Port
from msls.text.language import Text
from msls.values.base import Site

_DEFINED = Text("it is defined here", "在此处定义")


def defined_at(operator: DefinedOperator, port: Port | None = None) -> Note:
    spanned = port or operator.definition
    return Site(operator.source, tree.Node(spanned.start, spanned.end)), _DEFINED
