"""Reading a `CustomRegOp` chain."""

from __future__ import annotations

from msls.interpreter.state.custom_operators import CustomOperator, Step
from msls.knowledge.behaviours import LIST_VALUE_TYPES, SCALAR_VALUE_TYPES
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

OPERATOR_MADE = Text(
    "`ops.Custom` refuses the registration here", "`ops.Custom` 在此处拒绝该注册信息"
)

_SPELLINGS = {
    **{name.lower(): name for name in (*SCALAR_VALUE_TYPES, *LIST_VALUE_TYPES)},
    **{f"{kind}list": name for name, kind in LIST_VALUE_TYPES.items()},
    **{f"tuple{kind}": name for name, kind in LIST_VALUE_TYPES.items()},
    "liststring": "listStr",
    "int64": "int",
    "int64t": "int",
}


def intended_value_type(spelling: str | None) -> str | None:
    """The `value_type` that was meant, as by `list_int`."""
    return _SPELLINGS.get("".join(filter(str.isalnum, spelling or "")).lower())


def step_site(step: Step) -> Site:
    """One link of the chain, without the links before it."""
    site = step.call.site
    node = site.node
    if isinstance(node, tree.Call) and isinstance(node.function, tree.Attribute):
        return site.at(tree.Node(node.function.end - len(node.function.name), node.end))
    return site


def argument_site(step: Step, parameter: str) -> Site:
    return step.call.site_of(*step.place(parameter)) or step_site(step)


def is_compiled_kernel(operator: CustomOperator) -> bool:
    return operator.func_type == "aot"
