"""Which operators are Ascend C, and where the project defines them."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.stdlib.paths import located
from msls.interpreter.state.custom_operators import CustomOperator, RegInfo
from msls.knowledge.ascend import ACLNN
from msls.project.discovery import OPERATOR_SUFFIXES
from msls.project.operators import DefinedOperator
from msls.syntax.ascend.tokens import tokens_of
from msls.values.plain import as_str


def ascend_name(machine: MindSporeMachine, subject: CustomOperator | RegInfo) -> str | None:
    """Such as `aclnnAdd`, from `"infer.cc:aclnnAdd"`; None for another kind of operator."""
    if isinstance(subject, RegInfo):
        info, written = subject, as_str(subject.name)
    elif subject.func_type == "aot":
        info, written = subject.reg_info or RegInfo(None, subject.call), as_str(subject.get("func"))
    else:
        return None
    file, _, name = (written or "").rpartition(":")
    targets = [step.text("target") for step in info.of("target")]
    device = targets[-1] if targets else machine.device_target
    if name.startswith(ACLNN) or not name:
        return name or None
    if device is None and isinstance(subject, CustomOperator):
        # Only Ascend C has operators without a file, or with a definition.
        is_ascend = (name.isidentifier() and not file) or bool(machine.reader.operator(name))
    else:
        is_ascend = device == "Ascend" and not file.endswith(".so")
    return name if is_ascend else None


def definition_of(
    machine: MindSporeMachine, subject: CustomOperator | RegInfo
) -> DefinedOperator | None:
    name = ascend_name(machine, subject)
    return machine.reader.operator(name.removeprefix(ACLNN)) if name else None


def has_own_kernel(machine: MindSporeMachine, operator: CustomOperator) -> bool:
    """Whether `func` names a library, CUDA, or C++ that has a function of the operator's name."""
    file, _, name = (as_str(operator.get("func")) or "").rpartition(":")
    if not file.endswith(OPERATOR_SUFFIXES):
        return bool(file)
    source = machine.reader.source(path) if (path := located(machine, file)) else None
    return source is not None and any(token.text == name for token in tokens_of(source.text))
