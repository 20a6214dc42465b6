"""Pointing into a definition, and how an operator is called."""

from __future__ import annotations

from msls.interpreter.state.custom_operators import site_in
from msls.knowledge.ascend import ACLNN, ACLNN_FOR_EVERY_NAME
from msls.project.operators import DefinedOperator
from msls.rules.report import Note, Report
from msls.syntax.ascend.definition import Port
from msls.text.language import Text

_DEFINED = Text("it is defined here", "在此处定义")


def defined_at(operator: DefinedOperator, port: Port | None = None) -> Note:
    return site_in(operator, port), _DEFINED


def is_called_through_aclnn(name: str, report: Report) -> bool:
    return name.startswith(ACLNN) or report.holds(ACLNN_FOR_EVERY_NAME)
