"""A call does not match the inputs that were declared for it.

`set_inputs` must match the call in the number of inputs, and each input in rank, dtype and static
axes. Graph mode checks this; from MindSpore 2.5, PyNative does not. `enable_dynamic` is checked
the same way, by parameter name. The `input_signature` of `jit` is checked on 2.0; later releases
drop it with a warning in the log, and offer `enable_dynamic` or `jit(dynamic=1)` instead.

Bad:

    ms.set_context(mode=ms.GRAPH_MODE)
    net = nn.ReLU()
    net.set_inputs(Tensor(shape=[None, 2], dtype=ms.float32))
    print(net(ops.ones((3, 5))))

Good:

    ms.set_context(mode=ms.GRAPH_MODE)
    net = nn.ReLU()
    net.set_inputs(Tensor(shape=[None, None], dtype=ms.float32))
    print(net(ops.ones((3, 5))))

Fix: Changes the declared shape to fit the call, or casts the input. Both are unsafe, as it may be
the other side that is wrong.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.expressions import with_suffix
from msls.fixes.fix import Fix, combine, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.inputs import InputsDeclared, InputsGiven
from msls.knowledge import behaviours
from msls.knowledge.effects import Effect
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import INPUT, listed
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.values.base import Site
from msls.values.dimensions import describe
from msls.values.objects import items_of
from msls.values.plain import is_none, scalar_kind
from msls.values.tensors import Role, Tensor

RULE = Rule(
    "MS405",
    "declared-inputs",
    __doc__,
    """调用与事先声明的输入不符。

`set_inputs` 的输入个数必须与调用一致，每个输入的维数、dtype 和静态轴也必须一致。图模式会检查这些；
从 MindSpore 2.5 起 PyNative 模式不再检查。`enable_dynamic` 按参数名做同样的检查。
`jit` 的 `input_signature` 在 2.0 上会被检查；较新的版本只在日志中给出警告并丢弃它，
应改用 `enable_dynamic` 或 `jit(dynamic=1)`。

Fix: 修改声明的形状以匹配调用，或转换输入的类型。出错的也可能是另一方，因此是不安全的修复。
""",
)

BEHAVIOURS = {
    "set_inputs": behaviours.DECLARED_INPUTS_DIFFER,
    "input_signature": behaviours.INPUT_SIGNATURE_DIFFERS,
    "enable_dynamic": behaviours.ALWAYS_RAISES,
}
COUNT = Text(
    "`{api}` declares {declared}, but {taker} {need}",
    "`{api}` 声明了 {declared}，但{taker} {need} 个",
)
CONSTRUCT_TAKES = Text("`construct` takes", " `construct` 需要")
CALL_PASSES = Text("the call passes", "调用传入了")
NO_PARAMETER = Text(
    "`{function}` has no parameter `{name}`", "`{function}` 没有名为 `{name}` 的参数"
)
DIFFERS = Text(
    "`{api}` declares this input as {declared}, but it is {given}",
    "`{api}` 把此输入声明为 {declared}，实际却是 {given}",
)
RAW_SHAPE = Text(
    "`set_inputs` takes tensors, such as `Tensor(shape=[None, 3], dtype=...)`, not shapes",
    "`set_inputs` 需要 `Tensor(shape=[None, 3], dtype=...)` 这样的张量，而不是形状",
)
DROPPED = Text(
    "MindSpore {release} drops `input_signature`; use `enable_dynamic` or `jit(dynamic=1)`",
    "MindSpore {release} 会丢弃 `input_signature`；请改用 `enable_dynamic` 或 `jit(dynamic=1)`",
)
DECLARED = Text("it is declared here", "在此处声明")
CAST = Text("cast the input to {dtype}", "把输入转换为 {dtype}")
FIT = Text("declare what the call passes", "按调用实际传入的内容声明")


@RULE.on(InputsDeclared)
def check_declaration(fact: InputsDeclared, report: Report) -> None:
    call, function, api = fact.declaration.call, fact.function, fact.declaration.api
    for position, value in enumerate(call.positional):
        items = items_of(value) or ()
        if any(map(is_none, items)) and all(
            is_none(item) or scalar_kind(item) == "int" for item in items
        ):
            report.fault(BEHAVIOURS[api], call.sites.get(position, call.site), RAW_SHAPE)
    if function is None:
        return
    names = {parameter.name for parameter in function.function.node.parameters}
    for name in call.keywords.keys() - names if api == "enable_dynamic" else ():
        message = NO_PARAMETER.format(function=function.function.name, name=name)
        report.fault(BEHAVIOURS[api], arguments.argument_at(call, name) or call.site, message)
    count = len(call.positional)
    if (
        api == "set_inputs"
        and call.is_complete
        and not call.keywords
        and not function.accepts(count)
    ):
        report.memory[call.site] = True
        need = min(max(count, function.required), len(function.names))
        message = COUNT.format(
            api=api, declared=counted(count, INPUT), taker=CONSTRUCT_TAKES, need=need
        )
        repeated = (
            call.sites.get(0)
            if count == 1 < need and isinstance(call.positional[0], Tensor)
            else None
        )
        fix = Fix(
            FIT,
            repeated and arguments.insert_positional(call, 1, listed([repeated.text] * (need - 1))),
        )
        report.fault(BEHAVIOURS[api], call.site, message, fixes=[fix])


@RULE.on(InputsGiven)
def check_call(fact: InputsGiven, report: Report) -> None:
    declared, call, api = fact.declaration.call, fact.call, fact.declaration.api
    if not call.is_written or declared.site in report.memory:
        return
    by_position = (
        not declared.keywords and not call.keywords and declared.is_complete and call.is_complete
    )
    passed = len(call.positional)
    if api == "set_inputs" and by_position and len(declared.positional) != passed:
        count = counted(len(declared.positional), INPUT)
        message = COUNT.format(api=api, declared=count, taker=CALL_PASSES, need=passed)
        report.fault(BEHAVIOURS[api], call.site, message, [(declared.site, DECLARED)])
        return
    for place, spec in fact.specs.items():
        given = call.get(place) if isinstance(place, int) else call.get(None, place)
        if isinstance(spec, Tensor) and isinstance(given, Tensor) and given.role is not Role.NUMPY:
            _compare(api, spec, given, call.sites.get(place, call.site), declared.site, report)


def _compare(
    api: str, spec: Tensor, given: Tensor, site: Site, declaration: Site, report: Report
) -> None:
    if _shapes_differ(spec, given):
        texts, fix = (describe(spec.shape), describe(given.shape)), _fit_shape(spec, given)
    elif spec.dtype and given.dtype and spec.dtype != given.dtype:
        texts, fix = (spec.dtype, given.dtype), _cast(site, spec.dtype, report)
    else:
        return
    message = DIFFERS.format(api=api, declared=texts[0], given=texts[1])
    report.fault(BEHAVIOURS[api], site, message, [(spec.origin or declaration, DECLARED)], [fix])


def _shapes_differ(spec: Tensor, given: Tensor) -> bool:
    if spec.shape is None or given.shape is None:
        return False
    sizes = zip(spec.shape, given.shape)
    return len(spec.shape) != len(given.shape) or any(
        isinstance(declared, int) and isinstance(size, int) and declared != size
        for declared, size in sizes
    )


def _fit_shape(spec: Tensor, given: Tensor) -> Fix | None:
    site, declared, real = spec.sized_by, spec.shape or (), given.shape or ()
    if (
        site is None
        or spec.role is not Role.PLACEHOLDER
        or not isinstance(site.node, tree.Display)
        or not real
    ):
        return None
    if len(declared) == len(real) == len(site.node.items):
        wrong = [
            item
            for item, a, b in zip(site.node.items, declared, real)
            if isinstance(a, int) and a != b
        ]
        return Fix(FIT, combine(*(replace(site.at(item), "None") for item in wrong)))
    last = str(real[-1]) if declared[-1:] == real[-1:] and len(real) > 1 else "None"
    return Fix(FIT, replace(site, f"[{listed([*['None'] * (len(real) - 1), last])}]"))


def _cast(site: Site, dtype: str, report: Report) -> Fix:
    name = report.spell(site, "mindspore.bool_" if dtype == "bool" else f"mindspore.{dtype}")
    return Fix(
        CAST.format(dtype=dtype),
        combine(with_suffix(site, f".astype({name.text})"), name.import_change),
    )


@RULE.on(BuiltinCalled, ["mindspore.jit"])
def check_dropped_signature(fact: BuiltinCalled, report: Report) -> None:
    site = arguments.argument_at(fact.call, "input_signature")
    release = report.query.release
    enforced = behaviours.INPUT_SIGNATURE_DIFFERS.possible(
        release._replace(guessed=False), report.context.mode
    )
    if site is not None and enforced == {Effect.FINE} and not report.query.upgrade_from:
        report.add(Severity.INFORMATION, site, DROPPED.format(release=release.label))
