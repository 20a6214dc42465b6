"""Where a file binds and reads each name and attribute. Each scope is indexed on first use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Union

from msls.syntax import tree

Definition = Union[tree.FunctionDef, tree.ClassDef, tree.Lambda]

_DEFINITIONS = (tree.FunctionDef, tree.ClassDef, tree.Lambda)


class Binding(NamedTuple):
    """`by` is the statement, clause or parameter. `value` is None where the target gets a part."""

    target: tree.Node
    by: tree.Node
    value: tree.Expr | None


def targets_of(node: tree.Node) -> list[tree.Expr]:
    """What a statement or a clause assigns to, with patterns taken apart."""
    if isinstance(node, tree.Assign):
        pending = list(node.targets) if node.value is not None else []
    elif isinstance(node, (tree.AugmentedAssign, tree.For, tree.Walrus, tree.ForClause)):
        pending = [node.target]
    elif isinstance(node, (tree.WithItem, tree.Handler)):
        pending = [node.target] if node.target else []
    else:
        return []
    found = []
    while pending:
        target = pending.pop(0)
        if isinstance(target, tree.Display):
            pending += target.items
        elif isinstance(target, tree.Starred):
            pending.append(target.value)
        else:
            found.append(target)
    return found


class ScopeIndex:
    """A file's top level, a class body, a function or a lambda. All lists are in source order.

    Of a nested definition it has the decorators, defaults and bases, which run in this scope.
    """

    def __init__(self, node: Definition | None, body: Sequence[tree.Node]) -> None:
        self.node = node
        self.nodes: list[tree.Node] = []
        self._parents: dict[tree.Node, tree.Node] = {}
        pending = list(reversed(body))
        while pending:
            current = pending.pop()
            current = current.load() if isinstance(current, tree.Deferred) else current
            self.nodes.append(current)
            if parts := _parts_in_this_scope(current):
                self._parents.update(dict.fromkeys(parts, current))
                pending += reversed(parts)

    def parent_of(self, node: tree.Node) -> tree.Node | None:
        return self._parents.get(node)

    def ancestors(self, node: tree.Node) -> Iterator[tree.Node]:
        """What holds `node` in this scope, innermost first."""
        while (parent := self._parents.get(node)) is not None:
            yield (node := parent)

    def statement_of(self, node: tree.Node) -> tree.Node:
        """The innermost one, or `node` itself if no statement of this scope holds it."""
        return next((n for n in (node, *self.ancestors(node)) if isinstance(n, tree.Stmt)), node)

    def is_called(self, node: tree.Node) -> bool:
        parent = self._parents.get(node)
        return isinstance(parent, tree.Call) and parent.function is node

    @cached_property
    def _by_kind(self) -> dict[type[tree.Node], list[Any]]:
        found = defaultdict(list)
        for node in self.nodes:
            found[type(node)].append(node)
        return dict(found)

    def of_kind(self, *kinds: type[tree.AnyNode]) -> list[tree.AnyNode]:
        if len(kinds) == 1:
            return self._by_kind.get(kinds[0], [])
        found = [node for kind in kinds for node in self._by_kind.get(kind, ())]
        return sorted(found, key=lambda node: node.start)

    @cached_property
    def definitions(self) -> list[Definition]:
        return [node for node in self.nodes if isinstance(node, _DEFINITIONS)]

    @property
    def calls(self) -> list[tree.Call]:
        return self.of_kind(tree.Call)

    @cached_property
    def _assignments(self) -> list[Binding]:
        return [
            Binding(target, node, _whole_value(node, target))
            for node in self.of_kind(*_ASSIGNING)
            for target in targets_of(node)
        ]

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        found = defaultdict(list)
        for parameter in getattr(self.node, "parameters", ()):
            found[parameter.name].append(Binding(parameter, parameter, None))
        for binding in self._assignments:
            if isinstance(binding.target, tree.Name):
                found[binding.target.id].append(binding)
        for node in self.of_kind(*_DECLARING):
            if isinstance(node, (tree.FunctionDef, tree.ClassDef)):
                found[node.name.id].append(Binding(node.name, node, None))
            for alias in node.aliases if isinstance(node, (tree.Import, tree.ImportFrom)) else ():
                name = alias.rename or alias.name.partition(".")[0]
                found[name].append(Binding(alias, node, None))
        return {name: sorted(each, key=lambda b: b.target.start) for name, each in found.items()}

    @cached_property
    def rebound(self) -> dict[str, list[Binding]]:
        """The names that are bound more than once, and not by imports alone."""
        return {
            name: each
            for name, each in self.bindings.items()
            if len(each) > 1
            and not all(isinstance(b.by, (tree.Import, tree.ImportFrom)) for b in each)
        }

    @cached_property
    def outer_names(self) -> frozenset[str]:
        """Those that it declares `global` or `nonlocal`."""
        return frozenset(n for k in self.of_kind(tree.Keyword) for n in k.names)

    @property
    def first_parameter(self) -> str | None:
        """In a method, the name of the receiver."""
        parameters = getattr(self.node, "parameters", ())
        return parameters[0].name if parameters else None

    def is_on_first_parameter(self, node: tree.Node) -> bool:
        """Whether it is like `self.name`."""
        owner = node.value if isinstance(node, tree.Attribute) else None
        return isinstance(owner, tree.Name) and owner.id == self.first_parameter

    def is_local(self, name: str) -> bool:
        return name in self.bindings and name not in self.outer_names

    @cached_property
    def _only_written(self) -> set[tree.Node]:
        return {b.target for b in self._assignments if not isinstance(b.by, tree.AugmentedAssign)}

    @cached_property
    def references(self) -> dict[str, list[tree.Name]]:
        """The places that read each name."""
        found = defaultdict(list)
        for node in self.of_kind(tree.Name):
            if node not in self._only_written:
                found[node.id].append(node)
        return dict(found)

    @cached_property
    def attribute_reads(self) -> dict[str, list[tree.Attribute]]:
        found = defaultdict(list)
        for node in self.of_kind(tree.Attribute):
            if node not in self._only_written:
                found[node.name].append(node)
        return dict(found)

    @cached_property
    def attribute_writes(self) -> dict[str, list[Binding]]:
        found = defaultdict(list)
        for binding in self._assignments:
            if isinstance(binding.target, tree.Attribute):
                found[binding.target.name].append(binding)
        return dict(found)


class FileIndex:
    """A question about the whole file parses all of it; one about a function, only that."""

    def __init__(self, body: tree.Block) -> None:
        self._body = body
        self._scopes: dict[Definition, ScopeIndex] = {}

    @cached_property
    def top(self) -> ScopeIndex:
        return ScopeIndex(None, self._body)

    def scope(self, node: Definition) -> ScopeIndex:
        if node not in self._scopes:
            body = (node.body,) if isinstance(node, tree.Lambda) else node.body
            self._scopes[node] = ScopeIndex(node, body)
        return self._scopes[node]

    def scopes(self, within: ScopeIndex | None = None) -> Iterator[ScopeIndex]:
        """`within`, or the top level, and all that are nested in it."""
        pending = [within or self.top]
        while pending:
            yield (scope := pending.pop())
            pending += map(self.scope, reversed(scope.definitions))

    def references(self, name: str, within: ScopeIndex | None = None) -> list[tree.Name]:
        """The places that read a variable of `within`, or of the top level."""
        home = within or self.top
        found: list[tree.Name] = []
        pending = [home]
        while pending:
            scope = pending.pop()
            is_hidden = scope is not home and scope.is_local(name)
            found += () if is_hidden else scope.references.get(name, ())
            # A class's own names are not seen from its methods.
            if not is_hidden or isinstance(scope.node, tree.ClassDef):
                pending += map(self.scope, scope.definitions)
        return sorted(found, key=lambda node: node.start)

    def next_read(self, name: str, within: ScopeIndex, offset: int) -> tree.Name | None:
        """The first read in a statement that starts from `offset` on, unless a write is earlier."""
        for read in self.references(name, within):
            if (start := within.statement_of(read).start) >= offset:
                is_overwritten = any(
                    offset <= within.statement_of(binding.by).start < start
                    for binding in within.bindings.get(name, ())
                    if not isinstance(binding.by, (tree.ForClause, tree.Parameter))
                )
                return None if is_overwritten else read
        return None

    def of_kind(
        self, kind: type[tree.AnyNode], within: ScopeIndex | None = None
    ) -> list[tree.AnyNode]:
        return [node for scope in self.scopes(within) for node in scope.of_kind(kind)]

    def attribute_reads(self, name: str) -> list[tree.Attribute]:
        return [node for scope in self.scopes() for node in scope.attribute_reads.get(name, ())]

    def attribute_writes(self, name: str) -> list[Binding]:
        return [each for scope in self.scopes() for each in scope.attribute_writes.get(name, ())]


_DECLARING: tuple[type[tree.Stmt], ...] = (
    tree.FunctionDef,
    tree.ClassDef,
    tree.Import,
    tree.ImportFrom,
)
_ASSIGNING: tuple[type[tree.Node], ...] = (
    tree.Assign,
    tree.AugmentedAssign,
    tree.For,
    tree.ForClause,
    tree.Walrus,
    tree.WithItem,
    tree.Handler,
)


def _whole_value(node: tree.Node, target: tree.Expr) -> tree.Expr | None:
    if isinstance(node, tree.Assign) and target in node.targets:
        return node.value
    return node.value if isinstance(node, tree.Walrus) else None


def _parts_in_this_scope(node: tree.Node) -> Sequence[tree.Node]:
    kind = type(node)
    if kind is tree.Name or kind is tree.Constant:
        return ()
    if not isinstance(node, _DEFINITIONS):
        return tree.children(node)
    if isinstance(node, tree.ClassDef):
        return (*node.decorators, *node.bases)
    defaults = [parameter.default for parameter in node.parameters if parameter.default]
    return (*getattr(node, "decorators", ()), *defaults)
