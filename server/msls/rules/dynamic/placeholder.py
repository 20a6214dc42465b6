"""A placeholder for a dynamic shape is made or used wrongly.

Write `Tensor(shape=[None, 3], dtype=ms.float32)`: the shape by keyword, with a dtype and no `init`.
MindSpore 2.0 also refuses -1 for None, and `shape=None`. A placeholder only declares, in
`set_inputs` or `export`. It has no data, and computing with it can crash the process. None is no
size for any other way of making or reshaping a tensor.

Bad:

    net = nn.ReLU()
    net.set_inputs(Tensor([None, 4], dtype=ms.float32))

Good:

    net = nn.ReLU()
    net.set_inputs(Tensor(shape=[None, 4], dtype=ms.float32))

Fix: Adding `shape=` and writing None for -1 are safe. Adding float32 as the dtype is unsafe.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.fix import Fix, combine, replace, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.inputs import PlaceholderComputed
from msls.interpreter.state.inputs import is_dynamic_axis
from msls.knowledge import behaviours
from msls.operators.facts import Reshaped, Sized
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import items_of
from msls.values.plain import as_int, is_none, scalar_kind

RULE = Rule(
    "MS406",
    "placeholder",
    __doc__,
    """动态形状的占位张量创建或使用有误。

应写成 `Tensor(shape=[None, 3], dtype=ms.float32)`：用关键字传形状，给出 dtype，不带 `init`。
MindSpore 2.0 还不接受用 -1 代替 None，也不接受 `shape=None`。占位张量只用于在 `set_inputs` 或
`export` 中声明，
它没有数据，用它计算可能使进程崩溃。用其他方式创建张量或 reshape 时，None 都不是合法的尺寸。

Fix: 补上 `shape=` 和把 -1 改为 None 是安全的。补上 float32 作为 dtype 是不安全的修复。
""",
)

AS_DATA = Text(
    "the first argument of `Tensor` is its data; give a dynamic shape as `shape=`",
    "`Tensor` 的第一个参数是数据；动态形状应通过 `shape=` 传入",
)
NO_DTYPE = Text("a placeholder needs a `dtype`", "占位张量需要 `dtype`")
WITH_INIT = Text("a placeholder cannot have `init`", "占位张量不能带 `init`")
NOT_NONE = Text(
    "a dynamic axis is written None, in a shape of known rank",
    "动态轴应写作 None，且形状的维数必须已知",
)
COMPUTED = Text(
    "this is a placeholder, which has no data; pass a real tensor",
    "这是占位张量，没有数据；应传入真实的张量",
)
NONE_SIZE = Text(
    "None is no size here; only `Tensor(shape=..., dtype=...)` declares a dynamic axis",
    "这里的尺寸不能是 None；只有 `Tensor(shape=..., dtype=...)` 才能声明动态轴",
)
NONE_IN_RESHAPE = Text(
    "None is no size in a reshape; -1 leaves an axis free", "reshape 的尺寸不能是 None；应使用 -1"
)
MADE = Text("the placeholder is made here", "占位张量在此处创建")
AS_SHAPE = Text("pass it as `shape=`", "通过 `shape=` 传入")
ADD_DTYPE = Text("add `dtype=float32`", "补上 `dtype=float32`")


def _is_absent(value: Value | None) -> bool:
    return value is None or is_none(value)


@RULE.on(BuiltinCalled, ["mindspore.Tensor"])
def check_creation(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    data = items_of(call.get(0, "input_data")) or ()
    if any(map(is_none, data)) and all(
        is_none(size) or scalar_kind(size) == "int" for size in data
    ):
        site = call.sites.get(0)
        dtype = call.sites.get(1)
        changes = [
            site and surround(site, "shape=", ""),
            *([surround(dtype, "dtype=", "")] if dtype else []),
        ]
        fix = Fix(AS_SHAPE, combine(*changes) if len(call.positional) < 3 else None, safe=True)
        report.fault(behaviours.ALWAYS_RAISES, site or call.site, AS_DATA, fixes=[fix])
    elif _is_absent(call.get(0, "input_data")):
        _check_declaration(call, report)


def _check_declaration(call: Call, report: Report) -> None:
    shape, init = call.get(2, "shape"), call.get(3, "init")
    sizes = items_of(shape) or ()
    site = call.site_of(2, "shape") or call.site
    if is_none(shape) and _is_absent(init):
        report.fault(behaviours.PLACEHOLDER_OF_UNKNOWN_RANK, site, NOT_NONE)
    if not any(map(is_dynamic_axis, sizes)):
        return
    if _is_absent(call.get(1, "dtype")):
        dtype = report.spell(call.site, "mindspore.float32")
        fix = Fix(
            ADD_DTYPE,
            combine(arguments.set_argument(call, 1, "dtype", dtype.text), dtype.import_change),
        )
        report.fault(behaviours.ALWAYS_RAISES, call.site, NO_DTYPE, fixes=[fix])
    elif "init" in call.keywords and not is_none(init):
        report.fault(behaviours.ALWAYS_RAISES, call.site_of(3, "init") or call.site, WITH_INIT)
    elif not any(map(is_none, sizes)) and (
        negative := [size for size in sizes if as_int(size) == -1]
    ):
        change = combine(
            *(
                replace(s.origin if s.origin and site.contains(s.origin) else None, "None")
                for s in negative
            )
        )
        fix = Fix(WRITE.format(text=None), change, safe=True)
        report.fault(behaviours.PLACEHOLDER_WITHOUT_NONE, site, NOT_NONE, fixes=[fix])


@RULE.on(PlaceholderComputed)
def check_use(fact: PlaceholderComputed, report: Report) -> None:
    report.fault(behaviours.ALWAYS_RAISES, fact.site, COMPUTED, [(fact.placeholder.origin, MADE)])


def _written_none(sizes: tuple[Value, ...], call_site: Site) -> list[Site]:
    """A None from elsewhere is often a default that the real caller replaces."""
    return [s.origin for s in sizes if is_none(s) and s.origin and call_site.contains(s.origin)]


@RULE.on(Sized)
def check_sizes(fact: Sized, report: Report) -> None:
    for site in _written_none(fact.sizes, fact.site)[:1]:
        report.fault(behaviours.ALWAYS_RAISES, site, NONE_SIZE)


@RULE.on(Reshaped)
def check_reshape(fact: Reshaped, report: Report) -> None:
    sites = _written_none(fact.sizes, fact.call.site)
    is_only_free_axis = len(sites) == 1 and -1 not in map(as_int, fact.sizes)
    for site in sites[:1]:
        fix = Fix(
            WRITE.format(text=-1), replace(site, "-1") if is_only_free_axis else None, safe=True
        )
        report.fault(behaviours.ALWAYS_RAISES, site, NONE_IN_RESHAPE, fixes=[fix])
