"""Words and questions that several rules about data sets need."""

from __future__ import annotations

from collections.abc import Iterable

from msls.fixes.statements import enclosing
from msls.interpreter.state.data_sets import Column, DataSet
from msls.rules.report import Note
from msls.rules.wording import shortened
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site, Unknown, Value
from msls.values.dimensions import describe
from msls.values.objects import External
from msls.values.plain import is_none

COLUMN = Text("column", "列")
VALUE = Text("value", "值")
_NAMED = Text("the columns get their names here", "这些列在此处得名")
_MAX_LISTED = 12
_REPEATED = (tree.FunctionDef, tree.For, tree.While)


def listing(names: Iterable[str]) -> str:
    quoted = [f"`{shortened(name)}`" for name in names]
    return ", ".join(quoted[:_MAX_LISTED] + ["…"] * (len(quoted) > _MAX_LISTED))


def form_of(column: Column) -> str:
    return " ".join(filter(None, (column.dtype, describe(column.shape))))


def naming_step(data_set: DataSet) -> DataSet:
    """The last one that changed the names of the columns."""

    def names(each: DataSet) -> list[str]:
        return [column.name for column in each.known]

    while data_set.inputs and names(data_set.inputs[0]) == names(data_set):
        data_set = data_set.inputs[0]
    return data_set


def where_named(data_set: DataSet) -> Note:
    return method_name(naming_step(data_set).call.site), _NAMED


def method_name(call: Site) -> Site:
    """Of `a.b(c).name(d)`, the `name(d)`, as a chain of steps starts with its source."""
    callee = call.node.function if isinstance(call.node, tree.Call) else None
    if not isinstance(callee, tree.Attribute) or not isinstance(callee.value, tree.Call):
        return call
    return call.at(tree.Node(callee.end - len(callee.name), call.node.end))


def receiver_of(call: Site) -> Site | None:
    callee = call.node.function if isinstance(call.node, tree.Call) else None
    return call.at(callee.value) if isinstance(callee, tree.Attribute) else None


def is_dropped(call: Site) -> bool:
    """Whether the call is a statement of its own."""
    holders = enclosing(call)[-2:-1]
    return any(isinstance(each, tree.Evaluate) and each.value is call.node for each in holders)


def is_set(option: Value | None) -> bool:
    """Whether it is surely given, and not None."""
    return not (option is None or is_none(option) or isinstance(option, (Unknown, External)))


def is_never_read(step: Site) -> bool:
    """It is reading that raises, and a script may give the name to something else before."""
    *outer, statement, _ = None, *enclosing(step)
    if not isinstance(statement, tree.Assign) or any(isinstance(n, _REPEATED) for n in outer):
        return False
    index = step.source.index
    return all(
        isinstance(target, tree.Name) and not index.next_read(target.id, index.top, statement.end)
        for target in statement.targets
    )
