"""Pointing into a definition."""

from __future__ import annotations

from msls.interpreter.state.custom_operators import site_in
from msls.project.operators import DefinedOperator
from msls.rules.report import Note
from msls.syntax.ascend.definition import Port
from msls.text.language import Text

_DEFINED = Text("it is defined here", "在此处定义")


def defined_at(operator: DefinedOperator, port: Port | None = None) -> Note:
    return site_in(operator, port), _DEFINED
