"""`jit` is called in a way that only older releases take.

The function was called `fn`, and the options could follow it by position.

Bad:

    def double(x):
        return x * 2

    print(ms.jit(fn=double)(Tensor([1.0])))

Good:

    def double(x):
        return x * 2

    print(ms.jit(double)(Tensor([1.0])))

Fix: Writes `function` for `fn`, and names the options. It is safe, as the call could only raise.
"""

from __future__ import annotations

from msls.fixes.arguments import argument_at
from msls.fixes.fix import Fix, combine, insert, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.upgrades import OLD_CALL_OF_JIT
from msls.rules.common.arguments import keyword_site
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.upgrade._jit import JIT, options_by_position
from msls.rules.wording import WRITE
from msls.text.language import Text

RULE = Rule(
    "MS735",
    "old-jit-call",
    __doc__,
    """`jit` 的这种调用方式只有旧版本才接受。

函数以前名为 `fn`，其后的选项可以按位置传入。

Fix: 把 `fn` 改为 `function`，并写明选项的名字。原调用只会报错，因此这是安全的修复。
""",
)

NO_FN = Text("`jit` has no `fn`; it is called `function`", "`jit` 没有 `fn`；应写作 `function`")
BY_NAME = Text("`jit` takes its options only by name", "`jit` 的选项只能按名字传入")
NAME_THEM = Text("name the options", "写明选项的名字")


@RULE.on(BuiltinCalled, JIT)
def check(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    if keyword := keyword_site(call, "fn"):
        fix = Fix(WRITE.format(text="function"), replace(keyword, "function"), safe=True)
        report.fault(OLD_CALL_OF_JIT, keyword, NO_FN, fixes=[fix])
    if second := argument_at(call, 1):
        sites = {name: argument_at(call, at) for name, at in options_by_position(call).items()}
        changes = (s and insert(s.source, s.node.start, f"{name}=") for name, s in sites.items())
        fix = Fix(NAME_THEM, combine(*changes), safe=True)
        report.fault(OLD_CALL_OF_JIT, second, BY_NAME, fixes=[fix])
