"""`c_transforms` and `py_transforms` become the unified transforms, in all of a file at once.

The old module decided whether PIL or OpenCV did the work, and on which axis the channels were. The
new classes take that from arguments and from their neighbours, so the rewrite writes it down.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from msls.fixes.arguments import append_argument
from msls.fixes.fix import MaybeChange, combine, insert, replace, surround, transform
from msls.fixes.imports import is_taken
from msls.fixes.statements import starts_its_line
from msls.fixes.upgrades.importing import from_module, with_targets
from msls.fixes.upgrades.wiring import Wiring, arguments_by_name
from msls.knowledge import upgrades
from msls.knowledge.upgrades import OLD_TRANSFORM_MODULES, TRANSFORMS, VISION
from msls.project.source import Source
from msls.syntax import tree
from msls.text.lines import indentation_at, newline_at
from msls.values.base import Site


class Outcome(NamedTuple):
    """Without a change, `obstacle` is the code whose meaning could not be carried over."""

    change: MaybeChange
    obstacle: Site | None = None


class _Old(NamedTuple):
    """A place that names something of an old module."""

    node: tree.Node
    name: str
    package: str
    is_python: bool

    def is_python_one_of(self, names: frozenset[str]) -> bool:
        return self.is_python and self.name in names


class _ObstacleError(Exception):
    def __init__(self, node: tree.Node) -> None:
        self.node = node


def unified(source: Source) -> Outcome:
    try:
        return Outcome(combine(*_Rewrite(source).changes()))
    except _ObstacleError as error:
        return Outcome(None, Site(source, error.node))


def _package_of(module: str) -> str:
    return module.rpartition(".")[0]


class _Rewrite:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._wiring = source.derived(Wiring)
        self._old = {old.node: old for old in self._old_names()}
        self._makes_pil = any(
            old.is_python and (old.name in upgrades.GIVE_PIL or self._is_dual(old))
            for old in self._old.values()
        )
        # The names that each `from` statement must import too.
        self._needed: dict[tree.Node, dict[str, None]] = {}

    def _at(self, node: tree.Node) -> Site:
        return Site(self._source, node)

    def _old_names(self) -> Iterator[_Old]:
        wiring = self._wiring
        reads = (
            each for scope in self._source.index.scopes() for each in scope.references.values()
        )
        names = [node for each in reads for node in each]
        for node in (*names, *self._source.index.of_kind(tree.Attribute)):
            meanings = wiring.meanings(node)
            for module, _, name in (each.rpartition(".") for each in meanings if each):
                is_module = f"{module}.{name}" in OLD_TRANSFORM_MODULES
                if is_module and not isinstance(wiring.parent(node), tree.Attribute):
                    raise _ObstacleError(node)
                if module in OLD_TRANSFORM_MODULES:
                    if len(meanings) > 1:
                        raise _ObstacleError(node)
                    yield _Old(node, name, _package_of(module), module.endswith(".py_transforms"))

    def changes(self) -> list[MaybeChange]:
        found = [change for old in self._old.values() for change in self._carried_over(old)]
        return [*found, *self._imports()]

    def _imports(self) -> Iterator[MaybeChange]:
        index = self._source.index
        for statement in index.of_kind(tree.Import):
            for alias in statement.aliases:
                if alias.name in OLD_TRANSFORM_MODULES:
                    rename = f" as {alias.rename}" if alias.rename else ""
                    yield replace(self._at(alias), _package_of(alias.name) + rename)
        for node in index.of_kind(tree.ImportFrom):
            if node.module in OLD_TRANSFORM_MODULES:
                yield from self._imported_classes(node)
            elif modules := [
                each
                for each in node.aliases
                if f"{node.module}.{each.name}" in OLD_TRANSFORM_MODULES
            ]:
                yield with_targets(self._at(node), dict.fromkeys(modules, node.module))

    def _imported_classes(self, statement: tree.ImportFrom) -> Iterator[MaybeChange]:
        may_lend = self._wiring.is_exported and statement.module.endswith(".py_transforms")
        for alias in statement.aliases:
            # The calls in other files cannot be rewritten from here.
            is_lent = may_lend and not self._source.index.references(alias.rename or alias.name)
            is_plain = alias.name not in (*upgrades.WITHOUT_EQUAL, *upgrades.BASE_CLASSES, "*")
            if is_lent or not is_plain:
                raise _ObstacleError(alias)
        yield from_module(self._at(statement), _package_of(statement.module))
        if needed := self._needed.get(statement):
            yield insert(self._source, statement.aliases[-1].end, f", {', '.join(needed)}")

    def _sibling(self, old: _Old, name: str) -> str:
        """How to write another class of the same package."""
        node, wiring = old.node, self._wiring
        if isinstance(node, tree.Attribute):
            package = node.value.value if isinstance(node.value, tree.Attribute) else node.value
            return f"{self._at(package).text}.{name}"
        statement = self._import_of(old)
        bindings = wiring.scope_of[statement].bindings.get(name, ())
        modules = (each.by.module for each in bindings if isinstance(each.by, tree.ImportFrom))
        if not any(module.startswith(old.package) for module in modules):
            if is_taken(self._source, name):
                raise _ObstacleError(node)
            self._needed.setdefault(statement, {})[name] = None
        return name

    def _carried_over(self, old: _Old) -> Iterator[MaybeChange]:
        node, call = old.node, self._wiring.call_of(old.node)
        if old.name in upgrades.WITHOUT_EQUAL or old.is_python_one_of(
            upgrades.WITHOUT_EQUAL_IN_PYTHON
        ):
            raise _ObstacleError(node)
        if isinstance(node, tree.Attribute):
            if isinstance(node.value, tree.Attribute):
                yield replace(self._at(tree.Node(node.value.value.end, node.value.end)), "")
            if old.name in upgrades.BASE_CLASSES:
                yield insert(self._source, node.end - len(old.name), "transforms.")
        implied = upgrades.IMPLIED_IN_PYTHON.get(old.name) if old.is_python else None
        if not (implied or self._is_dual(old) or old.name in ("Compose", "Decode")):
            return
        if call is None:
            raise _ObstacleError(node)
        if implied:
            yield append_argument(self._at(call), implied)
        elif old.name == "Decode":
            yield from self._without_rgb(call)
        elif not old.is_python:
            yield from self._kept_on_opencv(old, call)
        elif old.name == "Compose":
            yield from self._kept_in_python(old, call)
        else:
            yield from self._kept_on_pil(old, call)

    def _is_dual(self, old: _Old) -> bool:
        return old.name in upgrades.WITH_PIL_OR_OPENCV or old.name in upgrades.CHOOSERS

    def _without_rgb(self, call: tree.Call) -> Iterator[MaybeChange]:
        """Only True ever ran, and in its place now stands `to_pil`."""
        if call.arguments:
            yield transform(self._at(call), "remove_items", *range(len(call.arguments)))

    def _made(self, item: tree.Node) -> _Old | None:
        """The old class that an item of a list is an instance of."""
        value = self._wiring.origin(item)
        return self._old.get(value.function) if isinstance(value, tree.Call) else None

    def _items_of(self, call: tree.Call) -> tuple[tree.Expr, ...] | None:
        """Of a Compose or a chooser, if they are written out and nothing adds to them."""
        given = (arguments_by_name(call, "transforms", "prob", "num_ops") or {}).get("transforms")
        listed = given and self._wiring.origin(given.value)
        if given is None or not isinstance(listed, tree.Display):
            return None
        is_shared = listed is not given.value and self._wiring.reads(given.value) != [given.value]
        return None if is_shared else listed.items

    def _owner_of(self, place: tree.Node) -> _Old | None:
        """The Compose or chooser in whose list `place` stands."""
        wiring = self._wiring
        display = wiring.parent(place)
        uses = wiring.destinations(display) if isinstance(display, tree.Display) else None
        for use in uses or ():
            argument = wiring.parent(use)
            call = wiring.parent(argument) if isinstance(argument, tree.Argument) else None
            if isinstance(call, tree.Call) and call.function in self._old:
                return self._old[call.function]
        return None

    def _before(self, place: tree.Node) -> tree.Node | None:
        display = self._wiring.parent(place)
        items = display.items if isinstance(display, tree.Display) else ()
        return next((first for first, second in zip(items, items[1:]) if second is place), None)

    def _places(self, call: tree.Call) -> list[tree.Node] | None:
        """Where a transform is used, less the lists of choosers, which are settled as a whole."""
        places = self._wiring.destinations(call)
        if places is None:
            return None
        owners = map(self._owner_of, places)
        return [p for p, owner in zip(places, owners) if not (owner and _chooses(owner))]

    def _method_given(self, place: tree.Node) -> tree.Attribute | None:
        """The method that `place` is an argument of."""
        parent = self._wiring.parent(place)
        call = self._wiring.parent(parent) if isinstance(parent, tree.Argument) else None
        method = call.function if isinstance(call, tree.Call) else None
        return method if isinstance(method, tree.Attribute) else None

    def _is_in_a_list(self, place: tree.Node) -> bool:
        parent, method = self._wiring.parent(place), self._method_given(place)
        is_item = isinstance(parent, tree.Display) and parent.kind == "list"
        return is_item or (method is not None and method.name == "append")

    def _put_before(self, place: tree.Node, text: str) -> Iterator[MaybeChange]:
        if not self._is_in_a_list(place):
            raise _ObstacleError(place)
        if method := self._method_given(place):
            yield surround(self._at(place), f"[{text}, ", "]")
            yield replace(self._at(tree.Node(method.end - len("append"), method.end)), "extend")
        else:
            yield insert(self._source, place.start, f"{text}, ")

    def _gives_pil(self, item: tree.Node | None) -> bool:
        old = item and self._made(item)
        is_dual = old and old.is_python and self._is_dual(old)
        return bool(old and (is_dual or old.is_python_one_of(upgrades.GIVE_PIL)))

    def _kept_on_pil(self, old: _Old, call: tree.Call) -> Iterator[MaybeChange]:
        """The old class took only PIL pictures, which `ToPIL` passes on as they are."""
        items = self._items_of(call) if _chooses(old) else ()
        if others := [item for item in items or () if not self._gives_pil(item)]:
            for item in others:
                yield from self._in_python(old, item)
            return
        places = self._places(call)
        later = [each for each in places or () if not self._wiring.call_of(each)]
        later = [each for each in later if not self._gives_pil(self._before(each))]
        if items is None:
            raise _ObstacleError(call)
        if places is None or not all(map(self._is_in_a_list, later)):
            yield from self._in_python(old, call)
            return
        for place in later:
            yield from self._put_before(place, f"{self._to_pil(old)}()")

    def _in_python(self, old: _Old, step: tree.Node) -> Iterator[MaybeChange]:
        """`RandomOrder` of one step is that step, called from Python wherever it stands."""
        if (known := self._of_package(TRANSFORMS, old)) is not None:
            name = self._sibling(known, "RandomOrder")
        else:
            name, statement = "RandomOrder", self._import_of(old)
            if is_taken(self._source, name) or not starts_its_line(self._at(statement)):
                raise _ObstacleError(step)
            text, start = self._source.text, statement.start
            line_break = newline_at(text, start) + indentation_at(text, start)
            yield insert(self._source, start, f"from {TRANSFORMS} import {name}{line_break}")
        yield surround(self._at(step), f"{name}([", "])")

    def _of_package(self, package: str, near: _Old) -> _Old | None:
        """A name from that package whose import is in force at `near`."""
        scope_of = self._wiring.scope_of
        visible = (self._source.index.top, scope_of[self._import_of(near)])
        candidates = (each for each in (near, *self._old.values()) if each.package == package)
        return next((c for c in candidates if scope_of[self._import_of(c)] in visible), None)

    def _import_of(self, old: _Old) -> tree.Node:
        root = old.node
        while isinstance(root, tree.Attribute):
            root = root.value
        return self._wiring.writes(root)[-1].by

    def _to_pil(self, old: _Old) -> str:
        if (known := self._of_package(VISION, old)) is None:
            raise _ObstacleError(old.node)
        return self._sibling(known, "ToPIL")

    def _kept_on_opencv(self, old: _Old, call: tree.Call) -> Iterator[MaybeChange]:
        """The old class turned a PIL picture into an array, where the new one would keep it."""
        wiring = self._wiring
        is_for_pictures = old.package == VISION or any(
            (made := self._made(item)) is None or made.package == VISION
            for item in self._items_of(call) or (call,)
        )
        vision = self._of_package(VISION, old)
        if vision is None or not is_for_pictures:
            return
        if (places := self._places(call)) is None and self._makes_pil:
            raise _ObstacleError(call)
        for place in places or ():
            if applied := wiring.call_of(place):
                if len(applied.arguments) == 1 and not self._is_array(applied.arguments[0].value):
                    to_numpy = self._sibling(vision, "ToNumpy")
                    yield surround(self._at(applied.arguments[0].value), f"{to_numpy}()(", ")")
            elif self._makes_pil and self._may_follow_python(place):
                yield from self._put_before(place, f"{self._sibling(vision, 'ToNumpy')}()")

    def _is_array(self, value: tree.Node) -> bool:
        """Whether NumPy or an old transform in C++ gave it."""
        made = self._wiring.origin(value)
        if not isinstance(made, tree.Call):
            return False
        old = self._made(made.function)
        is_numpy = (self._wiring.meaning(made.function) or "").startswith("numpy.")
        return is_numpy or (old is not None and not old.is_python)

    def _may_follow_python(self, place: tree.Node) -> bool:
        if (before := self._before(place)) is not None:
            old = self._made(before)
            is_written_here = isinstance(self._wiring.origin(before), (tree.Call, tree.Lambda))
            return old.is_python if old else not is_written_here
        # It may be the first of a part that is added to a list.
        parent = self._wiring.parent(place)
        is_first = isinstance(parent and self._wiring.parent(parent), tree.Assign)
        return not (is_first or self._is_only_mapped(place))

    def _kept_in_python(self, old: _Old, call: tree.Call) -> Iterator[MaybeChange]:
        """When it was called, the old Compose gave a tuple. The new one needs a step in Python."""
        items = self._items_of(call)
        made = [self._made(item) for item in items or ()]
        if self._is_only_mapped(call) or any(
            each
            and each.is_python
            and (self._is_dual(each) or each.name in upgrades.ONLY_IN_PYTHON)
            for each in made
        ):
            return
        step = next((item for item, each in zip(items or (), made) if each), None)
        if step is None:
            raise _ObstacleError(call)
        yield from self._in_python(old, step)

    def _is_only_mapped(self, value: tree.Node) -> bool:
        wiring = self._wiring

        def is_mapped(place: tree.Node) -> bool:
            parent = wiring.parent(place)
            if isinstance(parent, tree.Display):
                return self._is_only_mapped(parent)
            method = self._method_given(place)
            return method is not None and method.name == "map"

        places = wiring.destinations(value)
        return places is not None and all(map(is_mapped, places))


def _chooses(old: _Old) -> bool:
    """Whether it is a list of alternatives, to which no step can be added."""
    return old.name in upgrades.CHOOSERS or old.name in ("RandomOrder", "RandomSelectSubpolicy")
