"""A Tensor's `size` or `shape` is called.

`x.size` is the number of elements, and `x.shape` is a tuple. PyTorch's `x.size(0)` is
`x.shape[0]`.

Bad:

    x = Tensor([[1.0, 2.0, 3.0]])
    print(x.size(1))

Good:

    x = Tensor([[1.0, 2.0, 3.0]])
    print(x.shape[1])

Fix: Writes the attribute. It is unsafe, as the same code may also be given PyTorch's tensors.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, replace
from msls.fixes.statements import call_of
from msls.interpreter.facts.api import PropertyCalled
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, last_name
from msls.syntax import tree
from msls.text.language import Text

RULE = Rule(
    "MS722",
    "size-call",
    __doc__,
    """把 Tensor 的 `size` 或 `shape` 当成方法调用。

`x.size` 是元素个数，`x.shape` 是元组。PyTorch 的 `x.size(0)` 应写作 `x.shape[0]`。

Fix: 改为访问属性。同一段代码也可能用于 PyTorch 的张量，因此是不安全的修复。
""",
)

MESSAGE = Text(
    "`Tensor.{name}` is an attribute, not a method; write `.{right}`",
    "`Tensor.{name}` 是属性，不是方法；请写作 `.{right}`",
)


@RULE.on(PropertyCalled)
def check(fact: PropertyCalled, report: Report) -> None:
    call = call_of(fact.site)
    if call is None or fact.name == "name":
        return
    right = "shape" if fact.name == "size" else fact.name
    axes = [fact.site.at(each.value).text for each in call.arguments if not each.star]
    if right == "shape" and axes:
        right = f"shape[{axes[0]}]"
    site = fact.site.at(tree.Node(last_name(fact.site).node.start, call.end))
    fix = Fix(WRITE.format(text=right), replace(site, right) if len(call.arguments) < 2 else None)
    report.fault(ALWAYS_RAISES, site, MESSAGE.format(name=fact.name, right=right), fixes=[fix])
