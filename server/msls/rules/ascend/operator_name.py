"""An aot `ops.Custom` names no file, and its `out_shape` is no function.

`func` is `"file:Name"`, where the file has the kernel or the infer functions. An Ascend C operator
may go by its name alone, but then `out_shape` must be a function, even for a fixed shape. Otherwise
`ops.Custom` raises TypeError on every device. MindSpore 2.0 always needs the file.

Bad:

    op = ops.Custom("aclnnTotal", (1,), ms.float16, func_type="aot")

Good:

    op = ops.Custom("aclnnTotal", lambda *_: (1,), ms.float16, func_type="aot")

Fix: Returns the shape from a function. It is safe where the shape is written out.
"""

from __future__ import annotations

from msls.fixes.fix import Fix, surround
from msls.interpreter.facts.custom_operators import CustomCreated
from msls.knowledge.ascend import AOT_NAME_WITHOUT_FILE
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, kind_of, shortened
from msls.syntax import tree
from msls.text.language import Text
from msls.values.objects import content_of
from msls.values.plain import NONE, as_str

RULE = Rule(
    "MS805",
    "aot-name-without-file",
    __doc__,
    """aot 类型的 `ops.Custom` 没有指明文件，而 `out_shape` 又不是函数。

`func` 的形式是 `"文件:名字"`，文件中是内核或推导函数。Ascend C 算子可以只写名字，但此时即使形状
固定，`out_shape` 也必须是函数，否则 `ops.Custom` 在任何设备上都会抛出 TypeError。MindSpore 2.0 总是
需要文件。

Fix: 改为由函数返回该形状。形状是直接写出的时候是安全的。
""",
    result_stands=True,
)

NEEDS_FUNCTION = Text(
    '"{name}" names no file, so `out_shape` must be a function, not {have}; or write '
    '"infer.cc:{name}" to infer in C++',
    '"{name}" 没有指明文件，因此 `out_shape` 必须是函数，不能是{have}；也可以写成 '
    '"infer.cc:{name}"，在 C++ 中推导',
)
NEEDS_FILE = Text(
    '`func` must be "file:Name", with one colon, not "{name}"',
    '`func` 必须是 "文件:名字" 的形式（只有一个冒号），不能是 "{name}"',
)
WRAP = Text("return the shape from a function", "改为由函数返回该形状")


@RULE.on(CustomCreated)
def check(fact: CustomCreated, report: Report) -> None:
    operator, call = fact.operator, fact.operator.call
    name, shape = as_str(operator.get("func")), operator.get("out_shape")
    if operator.func_type != "aot" or name is None or name.count(":") == 1:
        return
    is_no_function = shape is None or content_of(shape) is not None
    if not is_no_function or not name.isidentifier() or report.holds(AOT_NAME_WITHOUT_FILE):
        behaviour = ALWAYS_RAISES if is_no_function else AOT_NAME_WITHOUT_FILE
        site = call.site_of(*operator.place("func")) or call.site
        report.fault(behaviour, site, NEEDS_FILE.format(name=shortened(name)))
        return
    written, fix = call.site_of(*operator.place("out_shape")), None
    if shape and written:
        node = written.node
        is_safe = isinstance(node, tree.Display) and all(
            isinstance(item, tree.Constant) for item in node.items
        )
        fix = Fix(WRAP, surround(written, "lambda *_: ", ""), safe=is_safe)
    message = NEEDS_FUNCTION.format(name=name, have=kind_of(shape or NONE))
    related = [(shape.origin if shape else None, VALUE_COMES_FROM)]
    report.fault(ALWAYS_RAISES, written or call.site, message, related, [fix])
