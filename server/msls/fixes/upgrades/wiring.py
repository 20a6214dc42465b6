"""What the names of a file mean, and where the value of an expression goes.

A rewrite must also reach the code that no run evaluates, so this reads the index of bindings.
"""

from __future__ import annotations

from collections.abc import Iterator

from msls.project.source import Source
from msls.syntax import tree
from msls.syntax.bindings import Binding, ScopeIndex


class Wiring:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.scope_of = {node: scope for scope in source.index.scopes() for node in scope.nodes}

    @property
    def is_exported(self) -> bool:
        """Whether other files may well use what this one imports."""
        return "__all__" in self.source.index.top.bindings or self.source.path.stem == "__init__"

    def parent(self, node: tree.Node) -> tree.Node | None:
        return self.scope_of[node].parent_of(node)

    def call_of(self, node: tree.Node) -> tree.Call | None:
        parent = self.parent(node)
        return parent if isinstance(parent, tree.Call) and parent.function is node else None

    def _scopes_around(self, node: tree.Node) -> Iterator[ScopeIndex]:
        yield (scope := self.scope_of[node])
        while scope.node is not None:
            yield (scope := self.scope_of[scope.node])

    def _home(self, name: tree.Name) -> ScopeIndex:
        own, *outer = self._scopes_around(name)
        visible = (own, *(each for each in outer if not isinstance(each.node, tree.ClassDef)))
        return next((each for each in visible if each.is_local(name.id)), self.source.index.top)

    def _class_around(self, node: tree.Node) -> ScopeIndex | None:
        return next(
            (each for each in self._scopes_around(node) if isinstance(each.node, tree.ClassDef)),
            None,
        )

    def _is_on_self(self, node: tree.Node) -> bool:
        methods = (scope for scope in self._scopes_around(node) if scope.node is not None)
        return any(
            isinstance(self.scope_of[scope.node].node, tree.ClassDef)
            and scope.is_on_first_parameter(node)
            for scope in methods
            if scope.node
        )

    def meanings(self, node: tree.Node) -> set[str | None]:
        """Each dotted name that imports may give to `node`. None is for any other binding."""
        if isinstance(node, tree.Attribute):
            return {owner and f"{owner}.{node.name}" for owner in self.meanings(node.value)}
        if not isinstance(node, tree.Name):
            return {None}
        home = self._home(node)
        bindings = home.bindings.get(node.id, [])
        if all(home.parent_of(each.by) is None for each in bindings):
            is_at_once = home is self.scope_of[node]
            earlier = [b for b in bindings if not is_at_once or b.by.end <= node.start]
            bindings = (earlier or bindings)[-1:]
        return set(map(_imported, bindings)) or {None}

    def meaning(self, node: tree.Node) -> str | None:
        first, *others = self.meanings(node)
        return None if others else first

    def writes(self, holder: tree.Node) -> list[Binding]:
        """Of a variable, or of an attribute of `self` in its class."""
        if isinstance(holder, tree.Name):
            return self._home(holder).bindings.get(holder.id, [])
        if not isinstance(holder, tree.Attribute) or not self._is_on_self(holder):
            return []
        owner = self._class_around(holder)
        return [
            each
            for each in self.source.index.attribute_writes(holder.name)
            if self._class_around(each.target) is owner and self._is_on_self(each.target)
        ]

    def reads(self, holder: tree.Node) -> list[tree.Node] | None:
        """As `writes`. None if something else may read it, such as a subclass."""
        index = self.source.index
        if isinstance(holder, tree.Name):
            home = self._home(holder)
            is_shared = isinstance(home.node, tree.ClassDef) or any(
                holder.id in scope.outer_names for scope in index.scopes()
            )
            return None if is_shared else list(index.references(holder.id, home))
        if not isinstance(holder, tree.Attribute) or not self._is_on_self(holder):
            return None
        reads = [each for each in index.attribute_reads(holder.name) if not self.meaning(each)]
        if not all(self._is_own(each) for each in reads):
            return None
        owner = self._class_around(holder)
        return [each for each in reads if self._class_around(each) is owner]

    def _is_own(self, read: tree.Attribute) -> bool:
        """Whether the class in which it is read gives it its value."""
        owner = self._class_around(read)
        is_defined = owner is not None and read.name in owner.bindings
        return self._is_on_self(read) and (is_defined or bool(self.writes(read)))

    def holder_of(self, value: tree.Node) -> tree.Expr | None:
        """The one variable or attribute that `value` is assigned to."""
        parent = self.parent(value)
        if not isinstance(parent, tree.Assign) or parent.value is not value:
            return None
        target, *others = parent.targets
        return target if not others and isinstance(target, (tree.Name, tree.Attribute)) else None

    def destinations(self, value: tree.Node) -> list[tree.Node] | None:
        """Where the value is used: in place, or through its holder. None if that is not known."""
        holder = self.holder_of(value)
        if holder is None:
            return [value]
        reads, scope = self.reads(holder), self.scope_of[value]
        is_in_loop = any(isinstance(n, (tree.For, tree.While)) for n in scope.ancestors(value))
        if reads is None or is_in_loop or len(self.writes(holder)) == 1:
            return reads
        # What the same function has read before was another value, as in `x = Compose(x)`.
        is_local = isinstance(holder, tree.Name)
        return [
            r for r in reads if not (is_local and self.scope_of[r] is scope and r.start < value.end)
        ]

    def origin(self, node: tree.Node) -> tree.Node:
        """The value of a holder that is assigned once, or else `node`."""
        writes = self.writes(node)
        return writes[0].value if len(writes) == 1 and writes[0].value else node


def _imported(binding: Binding) -> str | None:
    alias, statement = binding.target, binding.by
    if not isinstance(alias, tree.Alias):
        return None
    if isinstance(statement, tree.ImportFrom):
        return f"{statement.module}.{alias.name}"
    return alias.name if alias.rename else alias.name.partition(".")[0]


def arguments_by_name(call: tree.Call, *parameters: str) -> dict[str, tree.Argument] | None:
    """None for a star, or for an argument that is not among the parameters."""
    found = {}
    for position, argument in enumerate(call.arguments):
        name = argument.keyword or (parameters[position] if position < len(parameters) else "")
        if argument.star or name not in parameters or name in found:
            return None
        found[name] = argument
    return found
