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

Fix: Wraps the input in `Tensor` or `mutable`. It is unsafe, as the graph gets a further input.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, combine, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge import behaviours
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import kind_of
from msls.text.language import Text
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

Fix: 用 `Tensor` 或 `mutable` 包装该输入。图会因此多一个输入，所以是不安全的修复。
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
            change = combine(
                site and surround(site, f"{wrapper.text}(", ")"), wrapper.import_change
            )
            message = MESSAGE.format(kind=kind_of(value))
            report.fault(
                behaviours.ALWAYS_WRONG,
                site or fact.call.site,
                message,
                fixes=[Fix(WRAP.format(name=name), change)],
            )
