"""The `func_type` of an `ops.Custom` does not suit its `func`.

`"pyfunc"` takes a plain Python function, `"hybrid"` one that is decorated with `@ops.kernel`, and
`"aot"` a string such as `"./lib.so:Name"`. Name the type: its default is `"hybrid"` on
MindSpore 2.0 and `"pyfunc"` from 2.7, which no longer has `"julia"`.

Bad:

    def cube(x):
        return x**3

    op = ops.Custom(cube, lambda s: s, lambda t: t, func_type="hybrid")
    print(op(Tensor([2.0])))

Good:

    def cube(x):
        return x**3

    op = ops.Custom(cube, lambda s: s, lambda t: t, func_type="pyfunc")
    print(op(Tensor([2.0])))

Fix: Writes the type that suits `func`. It is safe where the type was left out, and else unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix
from msls.interpreter.facts.custom_operators import CustomCreated
from msls.interpreter.state.custom_operators import IS_KERNEL
from msls.knowledge import behaviours
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.text.language import Text
from msls.values.objects import Function
from msls.values.plain import scalar_kind

RULE = Rule(
    "MS207",
    "custom-func-type",
    __doc__,
    """`ops.Custom` 的 `func_type` 与 `func` 不匹配。

`"pyfunc"` 需要普通的 Python 函数，`"hybrid"` 需要用 `@ops.kernel` 装饰的函数，
`"aot"` 需要 `"./lib.so:Name"`
这样的字符串。请写明类型：MindSpore 2.0 的默认值是 `"hybrid"`，从 2.7 起是 `"pyfunc"`，
并且不再有 `"julia"`。

Fix: 写上与 `func` 匹配的类型。原来没有写类型时是安全的，否则是不安全的修复。
""",
)

UNKNOWN_TYPE = Text('there is no `func_type` "{given}"', '不存在名为 "{given}" 的 `func_type`')
NOT_A_KERNEL = Text(
    '"hybrid" needs a function decorated with `@ops.kernel`, and `{name}` is a plain one',
    '"hybrid" 需要用 `@ops.kernel` 装饰的函数，而 `{name}` 是普通函数',
)
DEFAULT_IS_HYBRID = Text(
    '`func_type` defaults to "hybrid", which needs `@ops.kernel`; a plain function is "pyfunc"',
    '`func_type` 默认为 "hybrid"，需要 `@ops.kernel`；普通函数应使用 "pyfunc"',
)
NEEDS_STRING = Text(
    '"aot" needs a string such as "./lib.so:Name", not a function',
    '"aot" 需要 "./lib.so:Name" 这样的字符串，而不是函数',
)
NEEDS_AOT = Text(
    'a kernel that is named by a string needs `func_type="aot"`',
    '用字符串指定的内核需要 `func_type="aot"`',
)
WRITE = Text('use `func_type="{text}"`', '改用 `func_type="{text}"`')


@RULE.on(CustomCreated)
def check(fact: CustomCreated, report: Report) -> None:
    operator = fact.operator
    function, given = operator.get("func"), operator.func_type
    is_left_out = operator.get("func_type") is None
    is_string = scalar_kind(function) == "str"
    is_plain = isinstance(function, Function) and IS_KERNEL not in function.slots
    behaviour = behaviours.ALWAYS_RAISES
    if given == "julia":
        behaviour, message = behaviours.FUNC_TYPE_JULIA, UNKNOWN_TYPE.format(given=given)
    elif given is not None and given not in behaviours.FUNC_TYPES:
        message = UNKNOWN_TYPE.format(given=given)
    elif is_string and (is_left_out or given in ("pyfunc", "hybrid")):
        message = NEEDS_AOT
    elif isinstance(function, Function) and given == "aot":
        message = NEEDS_STRING
    elif isinstance(function, Function) and is_plain and given == "hybrid":
        message = NOT_A_KERNEL.format(name=function.name)
    elif is_plain and is_left_out:
        behaviour, message = behaviours.DEFAULT_FUNC_TYPE_IS_HYBRID, DEFAULT_IS_HYBRID
    else:
        return
    right = (
        "aot"
        if is_string
        else "pyfunc"
        if is_plain
        else "hybrid"
        if isinstance(function, Function)
        else None
    )
    place = operator.place("func_type")
    change = (
        arguments.set_argument(operator.call, *place, f'"{right}"')
        if right and given != "julia"
        else None
    )
    fix = Fix(WRITE.format(text=right), change, safe=is_left_out)
    report.fault(
        behaviour, operator.call.site_of(*place) or operator.call.site, message, fixes=[fix]
    )
