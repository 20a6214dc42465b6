"""`ResizeBilinear`, as a Primitive and as a layer, becomes `ResizeBilinearV2`.

`ops.interpolate` is no substitute: without `align_corners` it samples at other places. Where not
every call can be found or expressed, a small Cell with the old interface takes the old one's place.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import count

from msls.fixes.arguments import append_argument
from msls.fixes.expressions import is_literal
from msls.fixes.fix import Change, MaybeChange, combine, insert, replace, transform
from msls.fixes.imports import is_taken, spell
from msls.fixes.statements import add_before, enclosing
from msls.fixes.upgrades.importing import with_targets
from msls.fixes.upgrades.wiring import Wiring, arguments_by_name
from msls.knowledge.api import Api
from msls.syntax import tree
from msls.text.lines import newline_at
from msls.values.base import Site

NEW_PRIMITIVE = "mindspore.ops.ResizeBilinearV2"
OLD_PRIMITIVE, OLD_LAYER = "mindspore.ops.ResizeBilinear", "mindspore.nn.ResizeBilinear"

_NEW_NAME = NEW_PRIMITIVE.rpartition(".")[2]
_SETTINGS = ("size", "align_corners", "half_pixel_centers")
_LAYER_INPUTS = ("x", "size", "scale_factor", "align_corners")
_STAND_INS = {
    OLD_PRIMITIVE: (
        "ResizeBilinearTo",
        '''class {name}({cell}):
    """Bilinear resizing to a fixed size."""

    def __init__(self, size, align_corners=False, half_pixel_centers=False):
        super().__init__()
        self.size = tuple(size)
        self.resize = {primitive}(align_corners, half_pixel_centers)

    def construct(self, x):
        return self.resize(x, self.size)''',
    ),
    OLD_LAYER: (
        "ResizeBilinearLayer",
        '''class {name}({cell}):
    """Bilinear resizing to a size, or by a whole factor."""

    def __init__(self, half_pixel_centers=False):
        super().__init__()
        self.half_pixel_centers = half_pixel_centers

    def construct(self, x, size=None, scale_factor=None, align_corners=False):
        if size is None:
            size = (scale_factor * x.shape[2], scale_factor * x.shape[3])
        return {primitive}(align_corners, self.half_pixel_centers)(x, size)''',
    ),
}


def rewritten_resize(api: Api, site: Site, old: str) -> MaybeChange:
    """`site` names the class `old`, as an attribute or in an import."""
    rewrite = _Rewrite(api, site, old)
    if isinstance(site.node, tree.Attribute):
        return rewrite.in_place(site.node) or rewrite.by_stand_in(site.node)
    return rewrite.imported(site.node) if isinstance(site.node, tree.Alias) else None


class _Rewrite:
    def __init__(self, api: Api, site: Site, old: str) -> None:
        self._api, self._old, self._at = api, old, site.at
        self._source = site.source
        self._wiring = site.source.derived(Wiring)

    def _text(self, node: tree.Node) -> str:
        return self._at(node).text

    def _names_it(self, node: tree.Node) -> bool:
        module, _, name = (self._wiring.meaning(node) or "").rpartition(".")
        is_layer = module.startswith("mindspore.nn")
        return name == "ResizeBilinear" and is_layer == (self._old == OLD_LAYER)

    def imported(self, alias: tree.Alias) -> MaybeChange:
        wiring = self._wiring
        statement, scope = wiring.parent(alias), wiring.scope_of[alias]
        if not isinstance(statement, tree.ImportFrom) or wiring.is_exported:
            return None
        uses = self._source.index.references(alias.rename or alias.name, scope)
        if is_taken(self._source, _NEW_NAME):
            return None
        changes = [self.in_place(use) or self.by_stand_in(use) for use in uses]
        return combine(
            with_targets(self._at(statement), {alias: NEW_PRIMITIVE}, rebinds=True), *changes
        )

    def _renamed(self, use: tree.Node) -> MaybeChange:
        if not isinstance(use, tree.Attribute):
            return replace(self._at(use), _NEW_NAME)
        owner = self._wiring.meaning(use.value)
        if owner and self._api.canonical(f"{owner}.{_NEW_NAME}") == NEW_PRIMITIVE:
            return insert(self._source, use.end, "V2")
        spelling = spell(self._api, self._at(use), NEW_PRIMITIVE)
        return combine(replace(self._at(use), spelling.text), spelling.import_change)

    def in_place(self, use: tree.Node) -> MaybeChange:
        """With all that is assigned to the same holder, and all of its calls."""
        wiring = self._wiring
        made = wiring.call_of(use)
        if made is None:
            return None
        holder = wiring.holder_of(made)
        reads = wiring.reads(holder) if holder else [made]
        if not reads:
            return None
        values = [each.value for each in wiring.writes(holder)] if holder else [made]
        makers = [v for v in values if isinstance(v, tree.Call) and self._names_it(v.function)]
        calls = list(filter(None, map(wiring.call_of, reads)))
        if len(makers) < len(values) or len(calls) < len(reads):
            return None
        if self._old == OLD_LAYER:
            change = self._layer(makers, calls)
        else:
            change = self._primitive(makers, calls, holder)
        return combine(change, *(self._renamed(maker.function) for maker in makers))

    def _primitive(
        self, makers: Sequence[tree.Call], calls: Sequence[tree.Call], holder: tree.Expr | None
    ) -> MaybeChange:
        settings = [arguments_by_name(maker, *_SETTINGS) or {} for maker in makers]
        if not all("size" in each for each in settings) or not all(
            arguments_by_name(call, "") for call in calls
        ):
            return None
        sizes = [each["size"] for each in settings]
        changes: list[MaybeChange] = [
            transform(self._at(maker), "remove_items", maker.arguments.index(size))
            for maker, size in zip(makers, sizes)
        ]
        size = self._text(sizes[0].value)
        if holder is not None and not self._is_same_at(calls, makers, sizes[0].value):
            size = self._free_name(f"{self._text(holder)}_size")
            changes += (self._kept(maker, size, each.value) for maker, each in zip(makers, sizes))
        return combine(*changes, *(append_argument(self._at(call), size) for call in calls))

    def _is_same_at(
        self, calls: Sequence[tree.Call], makers: Sequence[tree.Call], size: tree.Expr
    ) -> bool:
        """Whether the expression surely gives at each call what it gave at the construction."""
        if len(makers) > 1:
            return False
        if all(is_literal(each) for each in tree.walk(size)):
            return True
        scope = self._wiring.scope_of[size]
        made, used = scope.statement_of(size), scope.statement_of(calls[0])
        is_local = isinstance(self._wiring.holder_of(makers[0]), tree.Name)
        if not is_local or len(calls) > 1 or not isinstance(used, (tree.Assign, tree.Return)):
            return False
        is_in_loop = any(isinstance(each, tree.Comprehension) for each in scope.ancestors(calls[0]))
        return (
            not is_in_loop
            and not self._source.text[made.end : used.start].strip()
            and (made.end < used.start and scope.parent_of(made) is scope.parent_of(used))
        )

    def _free_name(self, wanted: str) -> str:
        index = self._source.index
        for text in (f"{wanted}{number if number > 1 else ''}" for number in count(1)):
            name = text.rpartition(".")[2]
            is_attribute = index.attribute_reads(name) or index.attribute_writes(name)
            if not (is_attribute if "." in text else is_taken(self._source, name)):
                break
        return text

    def _kept(self, maker: tree.Call, holder: str, size: tree.Expr) -> MaybeChange:
        text = self._text(size)
        needs_brackets = len(text.splitlines()) > 1 and not isinstance(size, tree.Display)
        statement = self._wiring.scope_of[maker].statement_of(maker)
        return add_before(
            self._at(statement), f"{holder} = {f'({text})' if needs_brackets else text}"
        )

    def _layer(self, makers: Sequence[tree.Call], calls: Sequence[tree.Call]) -> MaybeChange:
        inputs = [_without_none(arguments_by_name(call, *_LAYER_INPUTS) or {}) for call in calls]
        aligned = {_flag(each.get("align_corners")) for each in inputs}
        if len(aligned) > 1 or None in aligned:
            return None
        changes = [self._layer_call(call, each) for call, each in zip(calls, inputs)]
        for maker in makers:
            if (given := arguments_by_name(maker, "half_pixel_centers")) is None:
                return None
            if given and maker.arguments[0].keyword is None:
                changes.append(transform(self._at(maker), "insert_items", 0, str(True in aligned)))
            elif True in aligned:
                changes.append(append_argument(self._at(maker), "align_corners=True"))
        return combine(*changes)

    def _layer_call(self, call: tree.Call, given: dict[str, tree.Argument]) -> MaybeChange:
        x, size, factor = map(given.get, _LAYER_INPUTS[:3])
        amount = size or factor
        if x is None or amount is None or (size and factor):
            return None
        places = [call.arguments.index(each) for each in (x, amount)]
        is_plain = len(call.arguments) == 2 and not amount.keyword
        kept = transform(self._at(call), "keep_by_position", *places)
        if size:
            return Change(self._source, ()) if is_plain else kept
        # These are written twice, so they must not do anything.
        simple = tree.dotted_name(amount.value) or isinstance(amount.value, tree.Constant)
        if not (simple and tree.dotted_name(x.value)):
            return None
        sizes = (f"{self._text(x.value)}.shape[{n}] * {self._text(amount.value)}" for n in (2, 3))
        return transform(self._at(call), "keep_by_position", places[0], f"({', '.join(sizes)})")

    def by_stand_in(self, use: tree.Node) -> MaybeChange:
        source = self._source
        name, template = _STAND_INS[self._old]
        defined = source.index.top.bindings.get(name, ())
        summary = template.split('"""')[1]
        if any(b.by.end < use.start and summary in self._text(b.by) for b in defined):
            return replace(self._at(use), name)
        if is_taken(source, name):
            return None
        mentions = (each for each in self._wiring.scope_of if self._names_it(each))
        first = self._at(min(mentions, key=lambda node: node.start))
        cell, primitive = (spell(self._api, first, n) for n in ("mindspore.nn.Cell", NEW_PRIMITIVE))
        definition = template.format(name=name, cell=cell.text, primitive=primitive.text)
        start = _start_with_comments(self._at(enclosing(first)[0]))
        text = newline_at(source.text, start).join([*definition.split("\n"), "", "", ""])
        imports = (cell.import_change, primitive.import_change)
        return combine(insert(source, start, text), replace(self._at(use), name), *imports)


def _start_with_comments(statement: Site) -> int:
    """Of a statement at the top level, with its decorators and the comments right above it."""
    text, lines = statement.source.text, statement.source.lines.starts
    first = next(iter(getattr(statement.node, "decorators", ())), statement.node)
    number = bisect_right(lines, first.start) - 1
    while number and text.startswith("#", lines[number - 1]):
        number -= 1
    return lines[number]


def _without_none(arguments: dict[str, tree.Argument]) -> dict[str, tree.Argument]:
    return {
        name: each
        for name, each in arguments.items()
        if not (isinstance(each.value, tree.Constant) and each.value.value is None)
    }


def _flag(argument: tree.Argument | None) -> bool | None:
    """False where it is left out, and None where it is no literal."""
    if argument is None:
        return False
    return bool(argument.value.value) if isinstance(argument.value, tree.Constant) else None
