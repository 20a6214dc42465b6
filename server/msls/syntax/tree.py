"""The tree that the analyser reads. Spans are code-point offsets and agree with `ast`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    start: int
    end: int


class Expr(Node):
    pass


class Stmt(Node):
    pass


Block = tuple[Stmt, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Name(Expr):
    id: str


@dataclass(frozen=True, eq=False, repr=False)
class Constant(Expr):
    value: object


@dataclass(frozen=True, eq=False, repr=False)
class FormattedString(Expr):
    """Literal text is a Constant; a field with a conversion or a format is Opaque."""

    parts: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Opaque(Expr):
    """An expression whose value is never known, though its parts are evaluated."""

    parts: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Attribute(Expr):
    value: Expr
    name: str


@dataclass(frozen=True, eq=False, repr=False)
class Subscript(Expr):
    value: Expr
    index: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Slice(Expr):
    lower: Expr | None
    upper: Expr | None
    step: Expr | None


@dataclass(frozen=True, eq=False, repr=False)
class Argument(Node):
    keyword: str | None
    star: str
    value: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Call(Expr):
    function: Expr
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Unary(Expr):
    operator: str
    operand: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Binary(Expr):
    operator: str
    left: Expr
    right: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Boolean(Expr):
    operator: str
    left: Expr
    right: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Compare(Expr):
    operators: tuple[str, ...]
    operands: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Conditional(Expr):
    then: Expr
    test: Expr
    otherwise: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Display(Expr):
    """A tuple, list or set, as `kind` says."""

    kind: str
    items: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class DictDisplay(Expr):
    """A key is None for `**mapping`."""

    keys: tuple[Expr | None, ...]
    values: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Starred(Expr):
    value: Expr


@dataclass(frozen=True, eq=False, repr=False)
class ForClause(Node):
    target: Expr
    iterable: Expr
    conditions: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Comprehension(Expr):
    """`kind` is list, set, generator or dict; a dict's element is a pair."""

    kind: str
    element: Expr
    clauses: tuple[ForClause, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Walrus(Expr):
    target: Expr
    value: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Yield(Expr):
    value: Expr | None


class ParameterKind(Enum):
    POSITIONAL = "positional"
    STAR = "*"
    KEYWORD = "keyword"
    DOUBLE_STAR = "**"


@dataclass(frozen=True, eq=False, repr=False)
class Parameter(Node):
    name: str
    kind: ParameterKind
    annotation: Expr | None
    default: Expr | None


@dataclass(frozen=True, eq=False, repr=False)
class Lambda(Expr):
    parameters: tuple[Parameter, ...]
    body: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Evaluate(Stmt):
    value: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Assign(Stmt):
    targets: tuple[Expr, ...]
    annotation: Expr | None
    value: Expr | None


@dataclass(frozen=True, eq=False, repr=False)
class AugmentedAssign(Stmt):
    target: Expr
    operator: str
    value: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Return(Stmt):
    value: Expr | None


@dataclass(frozen=True, eq=False, repr=False)
class Raise(Stmt):
    exception: Expr | None


@dataclass(frozen=True, eq=False, repr=False)
class Assert(Stmt):
    test: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Delete(Stmt):
    target: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Keyword(Stmt):
    """`pass`, `break`, `continue`, or `global` and `nonlocal` with their names."""

    word: str
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Alias(Node):
    name: str
    rename: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Import(Stmt):
    aliases: tuple[Alias, ...]


@dataclass(frozen=True, eq=False, repr=False)
class ImportFrom(Stmt):
    """`module` keeps its leading dots; a star import has the one alias `*`."""

    module: str
    aliases: tuple[Alias, ...]


@dataclass(frozen=True, eq=False, repr=False)
class If(Stmt):
    test: Expr
    body: Block
    otherwise: Block


@dataclass(frozen=True, eq=False, repr=False)
class While(Stmt):
    test: Expr
    body: Block
    otherwise: Block


@dataclass(frozen=True, eq=False, repr=False)
class For(Stmt):
    target: Expr
    iterable: Expr
    body: Block
    otherwise: Block


@dataclass(frozen=True, eq=False, repr=False)
class WithItem(Node):
    manager: Expr
    target: Expr | None


@dataclass(frozen=True, eq=False, repr=False)
class With(Stmt):
    items: tuple[WithItem, ...]
    body: Block


@dataclass(frozen=True, eq=False, repr=False)
class Handler(Node):
    caught: Expr | None
    target: Expr | None
    body: Block


@dataclass(frozen=True, eq=False, repr=False)
class Try(Stmt):
    body: Block
    handlers: tuple[Handler, ...]
    otherwise: Block
    cleanup: Block


@dataclass(frozen=True, eq=False, repr=False)
class Case(Node):
    """Of a pattern, only the names that it may bind are kept."""

    names: tuple[str, ...]
    body: Block


@dataclass(frozen=True, eq=False, repr=False)
class Match(Stmt):
    subject: Expr
    cases: tuple[Case, ...]


@dataclass(frozen=True, eq=False, repr=False)
class FunctionDef(Stmt):
    """`signature` spans the name and the parentheses."""

    decorators: tuple[Expr, ...]
    name: Name
    signature: Node
    parameters: tuple[Parameter, ...]
    body: Block
    suspends: bool  # a generator or a coroutine: calling it does not run its body


@dataclass(frozen=True, eq=False, repr=False)
class ClassDef(Stmt):
    decorators: tuple[Expr, ...]
    name: Name
    bases: tuple[Argument, ...]
    body: Block


@dataclass(frozen=True, eq=False, repr=False)
class Broken(Stmt):
    """Text that did not parse, with a guess at the dotted names that it binds or changes."""

    binds: tuple[str, ...]
    changes: tuple[str, ...]
    returns: bool


@dataclass(frozen=True, eq=False, repr=False)
class Deferred(Stmt):
    """A `def` or `class` that is parsed on first use, so that unused imports cost little."""

    name: str
    load: Callable[[], Stmt]


AnyNode = TypeVar("AnyNode", bound=Node)


def loaded(statement: Stmt) -> Stmt:
    return statement.load() if isinstance(statement, Deferred) else statement


def children(node: Node) -> Iterator[Node]:
    if isinstance(node, Deferred):
        yield node.load()
        return
    for field in vars(node).values():
        if isinstance(field, Node):
            yield field
        elif type(field) is tuple:
            yield from (item for item in field if isinstance(item, Node))


def walk(node: Node, *, enter_definitions: bool = True) -> Iterator[Node]:
    """`node` and all below it, parents first."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        nested = isinstance(current, (FunctionDef, ClassDef, Lambda, Deferred))
        if enter_definitions or current is node or not nested:
            pending.extend(reversed(list(children(current))))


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
