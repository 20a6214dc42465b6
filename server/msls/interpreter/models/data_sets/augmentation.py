"""What the code that makes a row shows of arrays whose sizes are in the files."""

from __future__ import annotations

from msls.interpreter.models.machine import MindSporeMachine
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import Site, Unknown, Value
from msls.values.objects import Bound, Class, Function, Instance, ListValue, items_of
from msls.values.pictures import DRAWN_AT_RANDOM
from msls.values.plain import NONE, Const, SliceValue, TupleValue, as_int, is_none
from msls.values.tensors import Role, Tensor, shape_of

_MAX_DRAWS = 4


def distance(machine: MindSporeMachine, start: Site, stop: tree.Expr) -> int | None:
    """From `top` to `top + size`, or from `middle - half` to `middle + half`."""

    def number(node: tree.Expr) -> int | None:
        if any(isinstance(part, tree.Call) for part in tree.walk(node)):
            return None
        with machine.silenced():
            return as_int(machine.evaluate(node))

    def text(node: tree.Node) -> str:
        return start.at(node).text

    first = start.node
    if not isinstance(stop, tree.Binary) or stop.operator != "+":
        return None
    if start.text in (text(stop.left), text(stop.right)):
        width = number(stop.right if start.text == text(stop.left) else stop.left)
    elif type(first) is tree.Binary and first.operator == "-":
        before, after = number(first.right), number(stop.right)
        width = before and after and before + after if text(first.left) == text(stop.left) else 0
    else:
        return None
    return width if width and width > 0 else None


def with_windows(machine: MindSporeMachine, index: Value, site: Site) -> Value:
    """The index, with the width of each slice that is a crop. A crop is taken to fit."""
    if not isinstance(site.node, tree.Subscript):
        return index
    written = site.node.index
    nodes = written.items if isinstance(written, tree.Display) else (written,)
    entries = list(index.items or ()) if isinstance(index, TupleValue) else [index]
    if len(nodes) != len(entries):
        return index
    # On the first axis alone, fixed bounds are mostly a limit: `boxes[:50]`.
    is_cut_behind = False
    for place, (node, entry) in reversed(list(enumerate(zip(nodes, entries)))):
        if not (isinstance(node, tree.Slice) and isinstance(entry, SliceValue) and node.upper):
            continue
        lower, upper, step = entry.bounds
        start, stop = 0 if is_none(lower) else as_int(lower), as_int(upper)
        width = None
        if start is not None and stop is not None:
            width = stop - start if 0 <= start < stop and (place or is_cut_behind) else None
        elif node.lower:
            width = distance(machine, site.at(node.lower), node.upper)
        if width and is_none(step):
            entries[place], is_cut_behind = entry.copied(width=width), True
    if not is_cut_behind:
        return index
    return TupleValue(tuple(entries)) if isinstance(index, TupleValue) else entries[0]


def unpacked_shape(machine: MindSporeMachine, owner: Value, site: Site) -> Value | None:
    """`height, width, _ = image.shape` tells the rank of the array that `image` holds."""
    statement, node, scope = machine.frame.running, site.node, machine.frame.scope
    if not isinstance(statement, tree.Assign) or statement.value is not node:
        return None
    target, holder = statement.targets[0], getattr(node, "value", None)
    if not isinstance(target, tree.Display) or not isinstance(holder, tree.Name):
        return None
    known = owner if isinstance(owner, Tensor) else Tensor(None, None, site, Role.NUMPY)
    has_star = any(isinstance(part, tree.Starred) for part in target.items)
    if has_star or holder.id not in scope.slots or len(target.items) < len(known.leading):
        return None
    settled = known.copied(shape=known.sizes_at_rank(len(target.items)), leading=())
    machine.heap.write(scope, holder.id, settled)
    return shape_of(settled)


def _is_operation(value: Value) -> bool:
    return isinstance(value, (Function, Bound)) or (
        isinstance(value, Instance)
        and any(isinstance(base, Class) and "__call__" in base.slots for base in value.mro)
    )


def drawn(
    position: int | None, keyword: str, machine: MindSporeMachine, call: Call
) -> Value | None:
    """Of the user's own operations, the first stands for all, as their rows share a batch."""
    if not machine.is_sampling:
        return None
    given, asked = call.get(0, "seq", "a", "population"), call.get(position, keyword)
    if not (items := items_of(given)):
        return DRAWN_AT_RANDOM if isinstance(given, (Unknown, ListValue)) else None
    # A policy is a list of operations, or of their descriptions.
    steps = items_of(items[-1])
    if not (all(map(_is_operation, steps or items)) or (steps and items_of(steps[0]))):
        return None
    if keyword != "k" and is_none(asked or NONE):
        return items[0]
    count = as_int(asked or Const(1)) or 0
    return ListValue(TupleValue(items[:1] * count)) if 0 < count <= _MAX_DRAWS else DRAWN_AT_RANDOM
