"""Which assignments to plain attributes the LAX syntax level compiles into something else."""

from __future__ import annotations

from msls.fixes.statements import statement_at
from msls.interpreter.facts.context import FrameView
from msls.interpreter.facts.python import AttributeAssigned
from msls.interpreter.query import Query
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Mark
from msls.values.objects import Function
from msls.values.plain import is_none

ITEM = Text(
    "a write to one of its items does not last until the next call",
    "对其元素的赋值不会保留到下一次调用",
)
DROPPED = Text(
    "the write is dropped, as the result of `{name}` is not used",
    "由于 `{name}` 的返回值没有被使用，赋值会被丢弃",
)
TESTED = Text(
    "the test before this write keeps the branch of the first call",
    "赋值之前的判断会一直走第一次调用时的分支",
)
STUCK = Text(
    "every later call sees the value of the first", "之后的每次调用看到的都是第一次调用的值"
)


def why_lost(fact: AttributeAssigned, query: Query) -> Text | None:
    """Why the assignment goes wrong; None where it works, or where that is not known."""
    if fact.by_item:
        return ITEM
    frames = [frame for frame in query.frames if frame.receiver is fact.owner and frame.function]
    for frame in frames[1:]:
        if frame.function and _result_is_ignored(frame):
            return DROPPED.format(name=frame.function.name)
    is_tested = any(_tests_before(frame, fact.name) for frame in frames)
    if is_tested and is_none(fact.old):
        return None
    if is_tested:
        return TESTED
    function = query.frame.function
    if (
        fact.value.marks & Mark.GRAPH_INPUT
        and function
        and not _updates_old_value(fact, function, query)
    ):
        return STUCK
    return None


def _result_is_ignored(frame: FrameView) -> bool:
    statement = frame.call_site and statement_at(frame.call_site)
    node = statement and statement.node
    return (
        isinstance(node, tree.Evaluate)
        and frame.call_site is not None
        and node.value is frame.call_site.node
    )


def _tests_before(frame: FrameView, name: str) -> bool:
    assert frame.function is not None
    now = frame.statement.node.start if frame.statement else 0
    index = frame.function.index
    until = min([now, *(write.by.start for write in index.attribute_writes.get(name, ()))])
    return any(
        isinstance(holder, (tree.If, tree.While, tree.Conditional))
        and holder.start < until
        and holder.test.start <= read.start < holder.test.end
        for read in index.attribute_reads.get(name, ())
        for holder in index.ancestors(read)
    )


def _updates_old_value(fact: AttributeAssigned, function: Function, query: Query) -> bool:
    """Whether the new value may come from the old: directly, or through locals or methods."""
    statement = function.index.statement_of(fact.target.node)
    if not isinstance(statement, tree.Assign) or statement.value is None:
        return isinstance(statement, tree.AugmentedAssign)
    sources: dict[str, list[tree.Node]] = {}
    for name, bindings in function.index.bindings.items():
        for _, by, _ in bindings:
            if isinstance(by, (tree.Assign, tree.AugmentedAssign)) and by.value is not None:
                sources.setdefault(name, []).append(by.value)
    for method in query.methods_of(function.owner) if function.owner else ():
        if method is not function:
            sources[f".{method.name}"] = list(method.body)
    # A parameter may carry the old value in from the caller.
    caller = query.frame.call_site
    for parameter in function.positional[1:] if caller and len(query.frames) > 1 else ():
        sources.setdefault(parameter.name, []).append(caller.node if caller else parameter)
    pending: list[tree.Node] = [statement.value]
    while pending:
        for node in tree.walk(pending.pop()):
            if isinstance(node, tree.Attribute) and node.name == fact.name:
                return True
            key = node.id if isinstance(node, tree.Name) else f".{getattr(node, 'name', '')}"
            pending += sources.pop(key, ())
    return False
