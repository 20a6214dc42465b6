"""`export` is given an input that is no tensor, and freezes it.

A number, or a plain tuple or list, becomes a constant of the exported graph, which then has fewer
inputs. Calling it as before fails with "The input number of parameters is not Compatible". Pass a
Tensor, or wrap a tuple in `mutable`. Flags, strings and None are taken to be meant as constants.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Scaler(nn.Cell):
        def construct(self, x, factor):
            return x * factor

    ms.export(Scaler(), Tensor([1.0]), 2.0, file_name="scaler", file_format="MINDIR")
    print(nn.GraphCell(ms.load("scaler.mindir"))(Tensor([1.0]), Tensor(5.0)))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)

    class Scaler(nn.Cell):
        def construct(self, x, factor):
            return x * factor

    ms.export(Scaler(), Tensor([1.0]), Tensor(2.0), file_name="scaler", file_format="MINDIR")
    print(nn.GraphCell(ms.load("scaler.mindir"))(Tensor([1.0]), Tensor(5.0)))

Fix: Wraps the input in `Tensor` or `mutable`, here and where the file calls the loaded graph. It
is unsafe, as the graph gets a further input.
"""

from __future__ import annotations

from collections.abc import Iterator

from msls.fixes.expressions import is_literal
from msls.fixes.fix import Fix, combine, surround
from msls.fixes.imports import imported_as
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge import behaviours
from msls.rules.common.variables import held_by
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import kind_of
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Site
from msls.values.objects import items_of
from msls.values.plain import scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS317",
    "export-input",
    __doc__,
    """传给 `export` 的输入不是张量，会被固化。

数字以及普通的元组或列表会变成导出图中的常量，图的输入因此变少。再按原来的方式调用会报错
"The input number of parameters is not Compatible"。应传入 Tensor，元组则用 `mutable` 包装。
布尔值、字符串和 None 被视为有意固化的常量。

Fix: 用 `Tensor` 或 `mutable` 包装该输入，本文件中调用所加载的图之处也一并包装。图会因此多一个输入，
所以是不安全的修复。
""",
)

MESSAGE = Text(
    "this input is {kind}, so `export` freezes it, and the exported graph does not take it",
    "这个输入是{kind}，`export` 会把它固化，导出的图不再接受它",
)
WRAP = Text("wrap it in `{name}`", "用 `{name}` 包装")


@RULE.on(BuiltinCalled, ["mindspore.export"])
def check(fact: BuiltinCalled, report: Report) -> None:
    for position, value in enumerate(fact.call.positional[1:], 1):
        holds_tensors = any(isinstance(item, Tensor) for item in items_of(value) or ())
        if holds_tensors or scalar_kind(value) in ("int", "float"):
            site, name = fact.call.sites.get(position), "mutable" if holds_tensors else "Tensor"
            wrapper = report.spell(site or fact.call.site, f"mindspore.{name}")
            sites = [site, *_later_arguments(fact.call, position, report)] if site else []
            wrapped = (surround(each, f"{wrapper.text}(", ")") for each in sites)
            change = combine(*wrapped, wrapper.import_change)
            message = MESSAGE.format(kind=kind_of(value))
            report.fault(
                behaviours.ALWAYS_WRONG,
                site or fact.call.site,
                message,
                fixes=[Fix(WRAP.format(name=name), change)],
            )


def _later_arguments(export: Call, position: int, report: Report) -> Iterator[Site]:
    """What the loaded graph is called with in this input's place, if that is no tensor."""
    frame, frozen = report.query.frame, export.sites[position]
    index = export.site.source.index
    for scope in index.scopes():
        for call in scope.calls:
            is_alike = len(call.arguments) == len(export.positional) - 1
            if not is_alike or not _is_graph(export.site.at(call.function), scope, report):
                continue
            given = export.site.at(call.arguments[position - 1].value)
            is_number = scalar_kind(held_by(given.node, frame.scope)) is not None
            if is_literal(given.node) or is_number or given.text == frozen.text:
                yield given


def _is_graph(callee: Site, scope: ScopeIndex, report: Report) -> bool:
    node, api = callee.node, report.query.api
    values: list[tree.Node | None] = [node]
    if isinstance(node, tree.Name):
        home = scope if scope.is_local(node.id) else callee.source.index.top
        earlier = [b for b in home.bindings.get(node.id, ()) if b.by.start < node.start]
        values = [binding.value for binding in earlier[-1:]]
    return any(
        isinstance(value, tree.Call)
        and imported_as(api, callee.at(value.function)) == api.canonical("mindspore.nn.GraphCell")
        for value in values
    )
