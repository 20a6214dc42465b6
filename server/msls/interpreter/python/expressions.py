"""Evaluates each kind of expression."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msls.interpreter.facts.python import IdentityCompared, LoopedOverDynamicSize, WatchedItemRead
from msls.interpreter.facts.sequences import ItemMissing
from msls.interpreter.python import arithmetic, attributes, containers, definitions, misuse, targets
from msls.interpreter.python.branching import decide, either, unrolled
from msls.interpreter.python.frames import Frame
from msls.interpreter.python.machine import Machine
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.constants import MAX_ITEMS, from_python, key_of
from msls.values.dimensions import Polynomial
from msls.values.join import any_sample
from msls.values.objects import DictValue, Entries, Instance, ListValue, Scope
from msls.values.paths import as_text
from msls.values.plain import (
    NONE,
    Array,
    Const,
    Lazy,
    Scalar,
    SliceValue,
    TupleValue,
    as_int,
    as_str,
    marked,
    marks_of,
)
from msls.values.sequences import any_element, elements, merged, with_entry


def _constant(machine: Machine, node: tree.Constant) -> Value:
    module = machine.frame.module
    value = module.sites.constants.get(node)
    if value is None:
        value = module.sites.constants[node] = Const(node.value, module.sites[node])
    return value


def _formatted(machine: Machine, node: tree.FormattedString) -> Value:
    parts = [as_text(machine.evaluate(part)) for part in node.parts]
    texts = [str(p.value) for p in parts if isinstance(p, Const) and type(p.value) in (str, int)]
    if len(texts) == len(parts):
        return from_python("".join(texts), machine.site(node))
    return Scalar("str").with_marks(marks_of(parts))


def _opaque(machine: Machine, node: tree.Opaque) -> Value:
    return UNKNOWN.with_marks(marks_of([machine.evaluate(part) for part in node.parts]))


def _attribute(machine: Machine, node: tree.Attribute) -> Value:
    owner, sites = machine.evaluate(node.value), machine.frame.module.sites
    return attributes.read_attribute(machine, owner, node.name, sites[node])


def _subscript(machine: Machine, node: tree.Subscript) -> Value:
    return read_item(machine, machine.evaluate(node.value), machine.evaluate(node.index), node)


def read_item(machine: Machine, owner: Value, index: Value, node: tree.Node) -> Value:
    site = machine.site(node)
    if isinstance(owner, Instance):
        method = attributes.method_of(machine, owner, "__getitem__")
        return machine.call(method, Call(site, [index])) if method else UNKNOWN
    if isinstance(owner, Array):
        result = machine.array_item(owner, index, site)
        return machine.after_raise(result) if machine.frame.is_raising else result
    if isinstance(owner, TupleValue) and owner.items is not None:
        position = as_int(index)
        if position is not None and not -len(owner.items) <= position < len(owner.items):
            machine.emit(ItemMissing(site, owner, position))
    if isinstance(owner, (ListValue, DictValue)) and owner.content.is_watched:
        machine.emit(WatchedItemRead(site, owner.content, index))
    elif owner.is_watched:
        machine.emit(WatchedItemRead(site, owner, index))
    if isinstance(owner, DictValue):
        return containers.read_entry(machine, owner, index, site)
    misuse.check_subscript(machine, owner, index, site)
    if type(owner) is Unknown and type(index) is TupleValue:
        return machine.item_of_unknown(index, site) or containers.read_item(owner, index)
    return containers.read_item(owner, index)


def _slice(machine: Machine, node: tree.Slice) -> Value:
    bounds = (node.lower, node.upper, node.step)
    return SliceValue(*(NONE if bound is None else machine.evaluate(bound) for bound in bounds))


def _call(machine: Machine, node: tree.Call) -> Value:
    evaluate, module = machine.evaluate, machine.frame.module
    sites = module.sites.arguments.get(node)
    if sites is None:
        module.sites.callees.add(node.function)
    callee = evaluate(node.function)
    if sites is None:
        if any(argument.star for argument in node.arguments):
            result = machine.call(callee, _unpacked_arguments(machine, node))
            return machine.after_raise(result) if machine.frame.is_raising else result
        sites = module.sites.arguments[node] = {
            argument.keyword or place: module.sites[argument.value]
            for place, argument in enumerate(node.arguments)
        }
    positional, keywords = [], {}
    literals = module.sites.constants
    for argument in node.arguments:
        value = literals.get(argument.value) or evaluate(argument.value)
        if argument.keyword is None:
            positional.append(value)
        else:
            keywords[argument.keyword] = value
    result = machine.call(callee, Call(module.sites[node], positional, keywords, sites))
    return machine.after_raise(result) if machine.frame.is_raising else result


def _unpacked_arguments(machine: Machine, node: tree.Call) -> Call:
    positional: list[Value] = []
    keywords: dict[str, Value] = {}
    sites: dict[int | str, Site] = {}
    more_positional = more_keywords = False
    for argument in node.arguments:
        value = machine.evaluate(argument.value)
        if argument.keyword is not None:
            keywords[argument.keyword] = value
            sites[argument.keyword] = machine.site(argument.value)
        elif argument.star == "**":
            entries = merged(Entries({}), value)
            more_keywords |= entries.open
            keywords.update((as_str(key) or "", item) for key, item in entries.pairs.values())
        elif more_positional:
            containers.escape(machine, [value])
        elif argument.star:
            items = elements(value).items
            more_positional = items is None
            positional += items or ()
        else:
            sites[len(positional)] = machine.site(argument.value)
            positional.append(value)
    return Call(machine.site(node), positional, keywords, sites, more_positional, more_keywords)


def _unary(machine: Machine, node: tree.Unary) -> Value:
    operand = machine.evaluate(node.operand)
    if node.operator != "not":
        return arithmetic.unary(machine, node.operator, operand, machine.site(node))
    truth = decide(machine, operand)
    return Scalar("bool").with_marks(operand.marks) if truth is None else Const(not truth)


def _binary(machine: Machine, node: tree.Binary) -> Value:
    left, right = machine.evaluate(node.left), machine.evaluate(node.right)
    return arithmetic.binary(machine, node.operator, left, right, machine.site(node))


def _boolean(machine: Machine, node: tree.Boolean) -> Value:
    left = machine.evaluate(node.left)
    truth = decide(machine, left)
    ends_on = node.operator == "or"
    if truth is not None:
        return left if truth == ends_on else machine.evaluate(node.right)
    return either(machine, left, lambda: left, lambda: machine.evaluate(node.right))


def truth(machine: Machine, node: tree.Expr) -> tuple[bool | None, Value]:
    """Whether a condition holds, and what it tests. `unknown and False` is known not to."""
    if isinstance(node, tree.Unary) and node.operator == "not":
        holds, value = truth(machine, node.operand)
        return None if holds is None else not holds, value
    if not isinstance(node, tree.Boolean):
        value = machine.evaluate(node)
        return decide(machine, value), value
    ends_on = node.operator == "or"
    first, left = truth(machine, node.left)
    if first is not None:
        return (first, left) if first == ends_on else truth(machine, node.right)
    outcomes: list[bool | None] = []

    def right() -> Value:
        outcome, value = truth(machine, node.right)
        outcomes.append(outcome)
        return value

    value = either(machine, left, lambda: left, right)
    return ends_on if outcomes == [ends_on] else None, value


def _compare(machine: Machine, node: tree.Compare) -> Value:
    operands = [machine.evaluate(operand) for operand in node.operands]
    results = [
        arithmetic.compare(machine, symbol, left, right, machine.site(node))
        for symbol, left, right in zip(node.operators, operands, operands[1:])
    ]
    if len(results) == 1:
        if node.operators[0] in ("is", "is not") and machine.context.may_be_compiled:
            machine.emit(IdentityCompared(machine.site(node), *operands))
        return results[0]
    truths = {decide(machine, result) for result in results}
    if False in truths or None not in truths:
        return Const(False not in truths)
    return UNKNOWN.with_marks(marks_of(results))


def _conditional(machine: Machine, node: tree.Conditional) -> Value:
    holds, test = truth(machine, node.test)
    if holds is not None:
        return machine.evaluate(node.then if holds else node.otherwise)
    values: list[Value] = []

    def alternative(branch: tree.Expr) -> Value:
        values.append(machine.evaluate(branch))
        return values[-1]

    joined = either(
        machine, test, partial(alternative, node.then), partial(alternative, node.otherwise)
    )
    machine.note_alternatives(node, test, values)
    return joined


def _display(machine: Machine, node: tree.Display) -> Value:
    items: list[Value] = []
    is_known = True
    for item in node.items:
        if isinstance(item, tree.Starred):
            content = elements(machine.evaluate(item.value))
            is_known &= content.items is not None and len(items) < MAX_ITEMS
            items += [content.element] if content.items is None else content.items
        else:
            items.append(machine.evaluate(item))
    return _collection(node.kind, items, is_known, machine.site(node))


def _collection(kind: str, items: Sequence[Value], is_known: bool, site: Site) -> Value:
    if kind == "set":
        keys = [key_of(item) for item in items]
        is_known &= None not in keys and len(set(keys)) == len(keys)
    element = UNKNOWN if is_known else any_sample(items) or UNKNOWN.with_marks(marks_of(items))
    content = TupleValue(tuple(items) if is_known else None, site, element)
    if kind == "tuple":
        return content
    return ListValue(content, site) if kind == "list" else Lazy(content, kind)


def _dict(machine: Machine, node: tree.DictDisplay) -> Value:
    entries = Entries({})
    for key, item in zip(node.keys, node.values):
        if key is None:
            entries = merged(entries, machine.evaluate(item))
        else:
            entries = with_entry(entries, machine.evaluate(key), machine.evaluate(item))
    return DictValue(entries, machine.site(node))


def _comprehension(machine: Machine, node: tree.Comprehension) -> Value:
    outer = machine.frame
    frame = Frame(outer.module, Scope(outer.scope), outer.function, outer.call_site)
    frame.receiver, frame.running = outer.receiver, outer.running
    items: list[Value] = []
    with machine.inside(frame):
        is_known = _generate(machine, node, 0, items)
    site = machine.site(node)
    if node.kind != "dict":
        return _collection(node.kind, items, is_known, site)
    entries = Entries({}, open=not is_known)
    for pair in items if is_known else ():
        key, value = elements(pair).items or (UNKNOWN, UNKNOWN)
        entries = with_entry(entries, key, value)
    return DictValue(entries, site)


def _generate(machine: Machine, node: tree.Comprehension, depth: int, items: list[Value]) -> bool:
    """Add the elements from clause `depth` on to `items`, and say if they are exactly these."""
    if depth == len(node.clauses):
        machine.budget.steps -= 1
        items.append(machine.evaluate(node.element))
        return len(items) <= MAX_ITEMS
    clause = node.clauses[depth]
    iterable = machine.evaluate(clause.iterable)
    if isinstance(iterable, Lazy) and isinstance(iterable.count, Polynomial):
        machine.emit(LoopedOverDynamicSize(machine.site(node), iterable.count))
    content = elements(iterable)
    known = unrolled(machine, content)
    is_exact = known is not None
    for element in [any_element(content)] if known is None else known:
        targets.assign(machine, clause.target, element)
        holds: bool | None = True
        for condition in clause.conditions:
            if holds is not False:
                outcome = truth(machine, condition)[0]
                holds = holds if outcome else outcome
        if holds is not False:
            is_exact &= _generate(machine, node, depth + 1, items) and holds is True
        if machine.budget.steps < 0 and known is not None and len(known) > 8:
            return False
    return is_exact


def _walrus(machine: Machine, node: tree.Walrus) -> Value:
    value = machine.evaluate(node.value)
    targets.assign(machine, node.target, value)
    return value


def _yield(machine: Machine, node: tree.Yield) -> Value:
    if node.value is not None:
        value = machine.evaluate(node.value)
        if machine.on_yield is not None:
            machine.on_yield(node, value)
        else:
            containers.escape(machine, [value])
    return UNKNOWN


EVALUATORS: dict[type[tree.Expr], Callable[[Machine, Any], Value]] = {
    tree.Constant: _constant,
    tree.FormattedString: _formatted,
    tree.Opaque: _opaque,
    tree.Attribute: _attribute,
    tree.Subscript: _subscript,
    tree.Slice: _slice,
    tree.Call: _call,
    tree.Unary: _unary,
    tree.Binary: _binary,
    tree.Boolean: _boolean,
    tree.Compare: _compare,
    tree.Conditional: _conditional,
    tree.Display: _display,
    tree.DictDisplay: _dict,
    tree.Starred: lambda machine, node: marked(UNKNOWN, machine.evaluate(node.value).marks),
    tree.Comprehension: _comprehension,
    tree.Walrus: _walrus,
    tree.Yield: _yield,
    tree.Lambda: definitions.make_function,
}
