"""One small mistake at a time, of the kinds that people make when they call a tensor library."""

from __future__ import annotations

import ast
import random
import re
from collections import defaultdict
from collections.abc import Container, Iterator

# The kind of slip, what it replaces, and with what.
Slip = tuple[str, ast.expr, str]
# In these calls only the data's shape and dtype are changed: the fault is to lie in its use.
_MAKES_DATA = re.compile(r"(np|numpy)\.|(\w+\.)?[Tt]ensor$")
_OTHER_DTYPES = {
    "float32": ("int32", "float16", "float64", "bool_"),
    "float16": ("int32", "float32"),
    "float64": ("int64", "float32"),
    "int32": ("float32", "int64"),
    "int64": ("float32", "int32"),
    "uint8": ("float32",),
    "bool_": ("float32",),
}


def is_int(node: ast.AST) -> bool:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        node = node.operand
    return isinstance(node, ast.Constant) and type(node.value) is int


def argument_slips(node: ast.expr, chance: random.Random) -> Iterator[Slip]:
    text = ast.unparse(node)
    if is_int(node):
        number = ast.literal_eval(node)
        yield "number", node, str(chance.choice([number + 1, number - 1, number * 2 + 2]))
        yield "form", node, chance.choice([f"{number}.0", f"[{number}]", f"({number}, {number})"])
    elif isinstance(node, ast.Constant) and type(node.value) is float:
        yield "number", node, str(chance.choice([-node.value - 1, node.value + 1]))
        yield "form", node, str(round(node.value))
    elif isinstance(node, ast.Constant) and type(node.value) is bool:
        yield "flag", node, chance.choice([str(not node.value), str(int(node.value))])
    elif isinstance(node, ast.Constant) and type(node.value) is str and node.value.isidentifier():
        yield "string", node, repr(chance.choice([node.value + "s", node.value.swapcase()]))
    elif isinstance(node, (ast.Tuple, ast.List)) and len(node.elts) > 1:
        items = [ast.unparse(item) for item in node.elts]
        same, other = ("({},)", "[{}]") if isinstance(node, ast.Tuple) else ("[{}]", "({},)")
        yield "form", node, chance.choice([items[0], other.format(", ".join(items))])
        yield "length", node, same.format(", ".join(chance.choice([items[1:], items + items[-1:]])))
        if ints := [item for item in node.elts if is_int(item)]:
            item = chance.choice(ints)
            yield "number", item, str(ast.literal_eval(item) + 1)
    elif isinstance(node, ast.Attribute) and node.attr in _OTHER_DTYPES:
        yield "dtype", node, f"{ast.unparse(node.value)}.{chance.choice(_OTHER_DTYPES[node.attr])}"
    elif isinstance(node, ast.Name):
        yield "value", node, chance.choice([f"{text}[0]", f"{text}.asnumpy()", f"{text}[None]"])


def slips_in(tree: ast.AST, chance: random.Random) -> Iterator[Slip]:
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call):
            continue
        callee = ast.unparse(call.func)
        if callee in ("print", "super", "isinstance", "len", "range", "type", "repr", "str"):
            continue
        makes_data = _MAKES_DATA.match(callee)
        for argument in [*call.args, *(keyword.value for keyword in call.keywords)]:
            for slip in argument_slips(argument, chance):
                if not makes_data or slip[0] in ("number", "length", "dtype"):
                    yield slip
        written = [ast.unparse(argument) for argument in [*call.args, *call.keywords]]
        if len(call.args) > 1 and not makes_data:
            at = chance.randrange(len(call.args) - 1)
            swapped = [*written[:at], written[at + 1], written[at], *written[at + 2 :]]
            yield "swap", call, f"{callee}({', '.join(swapped)})"
        if len(written) > 1 and not makes_data:
            yield "drop", call, f"{callee}({', '.join(written[:-1])})"


def mutants_of(
    source: str, chance: random.Random, count: int, lines: Container[int] | None = None
) -> Iterator[tuple[str, str]]:
    """Up to `count` of (kind of slip, new source), each of another kind."""
    kinds = defaultdict(list)
    for slip in slips_in(ast.parse(source), chance):
        if lines is None or slip[1].lineno in lines:
            kinds[slip[0]].append(slip)
    data = source.encode()
    starts = [0, 0]
    for line in data.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    for kind in chance.sample(sorted(kinds), min(count, len(kinds))):
        _, node, text = chance.choice(kinds[kind])
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = starts[node.lineno] + node.col_offset
        end = starts[node.end_lineno] + node.end_col_offset
        yield kind, (data[:start] + text.encode() + data[end:]).decode()
