"""The value of an expression that is written out in full, as `ast.literal_eval` gives it."""

from __future__ import annotations

from typing import Any

from msls.syntax import tree

_CONTAINERS = {"tuple": tuple, "list": list, "set": set}


def literal_value(node: tree.Node | None) -> Any:
    """Raises ValueError if it is no literal."""
    try:
        if isinstance(node, tree.Constant):
            return node.value
        if isinstance(node, tree.Display):
            return _CONTAINERS[node.kind](map(literal_value, node.items))
        if isinstance(node, tree.DictDisplay):
            return dict(zip(map(literal_value, node.keys), map(literal_value, node.values)))
        if isinstance(node, tree.Unary) and node.operator in ("+", "-"):
            number = literal_value(node.operand)
            return -number if node.operator == "-" else +number
    except TypeError as error:
        raise ValueError(str(error)) from None
    raise ValueError("not a literal")
