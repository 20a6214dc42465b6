"""The tree that the analyser reads. Spans are code-point offsets and agree with `ast`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from typing import TypeVar

from msls.text.records import record

AnyNode = TypeVar("AnyNode", bound="Node")


@record
class Node:
    start: int
    end: int


class Expr(Node):
    pass


class Stmt(Node):
    pass


Block = tuple[Stmt, ...]


@record
class Name(Expr):
    id: str


@record
class Constant(Expr):
    value: object


@record
class FormattedString(Expr):
    """Literal text is a Constant; a field with a conversion or a format is Opaque."""

    parts: tuple[Expr, ...]


@record
class Opaque(Expr):
    """An expression whose value is never known, though its parts are evaluated."""

    parts: tuple[Expr, ...]


@record
class Attribute(Expr):
    value: Expr
    name: str


@record
class Subscript(Expr):
    value: Expr
    index: Expr


@record
class Slice(Expr):
    lower: Expr | None
    upper: Expr | None
    step: Expr | None


@record
class Argument(Node):
    keyword: str | None
    star: str
    value: Expr


@record
class Call(Expr):
    function: Expr
    arguments: tuple[Argument, ...]


@record
class Unary(Expr):
    operator: str
    operand: Expr


@record
class Binary(Expr):
    operator: str
    left: Expr
    right: Expr


@record
class Boolean(Expr):
    operator: str
    left: Expr
    right: Expr


@record
class Compare(Expr):
    operators: tuple[str, ...]
    operands: tuple[Expr, ...]


@record
class Conditional(Expr):
    then: Expr
    test: Expr
    otherwise: Expr


@record
class Display(Expr):
    """A tuple, list or set, as `kind` says."""

    kind: str
    items: tuple[Expr, ...]


@record
class DictDisplay(Expr):
    """A key is None for `**mapping`."""

    keys: tuple[Expr | None, ...]
    values: tuple[Expr, ...]


@record
class Starred(Expr):
    value: Expr


@record
class ForClause(Node):
    target: Expr
    iterable: Expr
    conditions: tuple[Expr, ...]


@record
class Comprehension(Expr):
    """`kind` is list, set, generator or dict; a dict's element is a pair."""

    kind: str
    element: Expr
    clauses: tuple[ForClause, ...]


@record
class Walrus(Expr):
    target: Expr
    value: Expr


@record
class Yield(Expr):
    value: Expr | None
    delegates: bool  # `yield from`


class ParameterKind(Enum):
    POSITIONAL = "positional"
    STAR = "*"
    KEYWORD = "keyword"
    DOUBLE_STAR = "**"


@record
class Parameter(Node):
    name: str
    kind: ParameterKind
    annotation: Expr | None
    default: Expr | None


@record
class Lambda(Expr):
    parameters: tuple[Parameter, ...]
    body: Expr


@record
class Evaluate(Stmt):
    value: Expr


@record
class Assign(Stmt):
    targets: tuple[Expr, ...]
    annotation: Expr | None
    value: Expr | None


@record
class AugmentedAssign(Stmt):
    target: Expr
    operator: str
    value: Expr


@record
class Return(Stmt):
    value: Expr | None


@record
class Raise(Stmt):
    exception: Expr | None


@record
class Assert(Stmt):
    test: Expr


@record
class Delete(Stmt):
    target: Expr


@record
class Keyword(Stmt):
    """`pass`, `break`, `continue`, or `global` and `nonlocal` with their names."""

    word: str
    names: tuple[str, ...]


@record
class Alias(Node):
    name: str
    rename: str | None


@record
class Import(Stmt):
    aliases: tuple[Alias, ...]


@record
class ImportFrom(Stmt):
    """`module` keeps its leading dots; a star import has the one alias `*`."""

    module: str
    aliases: tuple[Alias, ...]


@record
class If(Stmt):
    test: Expr
    body: Block
    otherwise: Block


@record
class While(Stmt):
    test: Expr
    body: Block
    otherwise: Block


@record
class For(Stmt):
    target: Expr
    iterable: Expr
    body: Block
    otherwise: Block


@record
class WithItem(Node):
    manager: Expr
    target: Expr | None


@record
class With(Stmt):
    items: tuple[WithItem, ...]
    body: Block


@record
class Handler(Node):
    caught: Expr | None
    target: Expr | None
    body: Block


@record
class Try(Stmt):
    body: Block
    handlers: tuple[Handler, ...]
    otherwise: Block
    cleanup: Block


@record
class Case(Node):
    """Of a pattern, only the names that it may bind are kept."""

    names: tuple[str, ...]
    body: Block


@record
class Match(Stmt):
    subject: Expr
    cases: tuple[Case, ...]


@record
class FunctionDef(Stmt):
    """`signature` spans the name and the parentheses."""

    decorators: tuple[Expr, ...]
    name: Name
    signature: Node
    parameters: tuple[Parameter, ...]
    body: Block
    suspends: bool  # a generator or a coroutine: calling it does not run its body


@record
class ClassDef(Stmt):
    decorators: tuple[Expr, ...]
    name: Name
    bases: tuple[Argument, ...]
    body: Block


@record
class Broken(Stmt):
    """Text that did not parse, with a guess at the dotted names that it binds or changes."""

    binds: tuple[str, ...]
    changes: tuple[str, ...]
    returns: bool


@record
class Deferred(Stmt):
    """A `def` or `class` that is parsed on first use, so that unused imports cost little."""

    name: str
    load: Callable[[], Stmt]


def loaded(statement: Stmt) -> Stmt:
    return statement.load() if isinstance(statement, Deferred) else statement


def dotted_name(node: Node) -> str | None:
    if isinstance(node, Attribute):
        owner = dotted_name(node.value)
        return owner and f"{owner}.{node.name}"
    return node.id if isinstance(node, Name) else None


def children(node: Node) -> list[Node]:
    if isinstance(node, Deferred):
        return [node.load()]
    found = []
    for field in vars(node).values():
        if type(field) is tuple:
            found += [item for item in field if isinstance(item, Node)]
        elif isinstance(field, Node):
            found.append(field)
    return found


def walk(node: Node, *, enter_definitions: bool = True) -> Iterator[Node]:
    """`node` and all below it, parents first."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        nested = isinstance(current, (FunctionDef, ClassDef, Lambda, Deferred))
        if enter_definitions or current is node or not nested:
            pending.extend(reversed(children(current)))


def walk_statements(statement: Node) -> Iterator[Node]:
    """`statement` and those nested in it, but not those of nested definitions."""
    yield statement
    if isinstance(statement, (If, While, For, With, Try, Handler, Match, Case)):
        for child in children(statement):
            if isinstance(child, (Stmt, Handler, Case)):
                yield from walk_statements(child)


def shifted(node: AnyNode, distance: int) -> AnyNode:
    """A copy of `node` whose spans lie `distance` further on."""
    fields = dict(vars(node))
    fields["start"] += distance
    fields["end"] += distance
    for name, field in fields.items():
        if isinstance(field, Node):
            fields[name] = shifted(field, distance)
        elif type(field) is tuple:
            fields[name] = tuple(shifted(i, distance) if isinstance(i, Node) else i for i in field)
    copy = object.__new__(type(node))
    vars(copy).update(fields)
    return copy
