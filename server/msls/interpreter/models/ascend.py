"""Which operators are Ascend C, and where the project defines them."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.custom_operators import CustomOperator, RegInfo
from msls.knowledge.ascend import ACLNN
from msls.project.operators import DefinedOperator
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
    is_ascend = name.startswith(ACLNN) or (device == "Ascend" and not file.endswith(".so"))
    return name if name and is_ascend else None


def definition_of(
    machine: MindSporeMachine, subject: CustomOperator | RegInfo
) -> DefinedOperator | None:
    name = ascend_name(machine, subject)
    return machine.reader.operator(name.removeprefix(ACLNN)) if name else None
