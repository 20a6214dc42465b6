"""The selected device has no kernel for an operator.

The device is that of the settings, or the one that the script selects; with neither, the rule
is silent. For the CPU, the operator's documented example was run in PyNative and compiled, and a
refusal is an error. For Ascend and the GPU the rule goes by MindSpore's documentation. It warns
only where the CPU has no kernel to fall back on.

Bad:

    ms.set_context(device_target="CPU")
    print(ops.einsum("ij,jk->ik", ops.ones((2, 3)), ops.ones((3, 4))))

Good:

    ms.set_context(device_target="CPU")
    print(ops.matmul(ops.ones((2, 3)), ops.ones((3, 4))))

Fix: Where a layer or function of `mint` has a namesake in `nn` or `ops` that runs, writes that. It
is unsafe, as their defaults differ.
"""

from __future__ import annotations

from msls.fixes.fix import Fix
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.layers import construction_of
from msls.knowledge.api import Api, Basis, Symbol
from msls.knowledge.api.corrections import NHWC_ONLY_ON_GPU
from msls.knowledge.behaviours import ALWAYS_RAISES, DEVICE_TARGETS
from msls.knowledge.operator_support import (
    COMPILED,
    PYNATIVE,
    RUNS_COMPILED,
    behaviour_of,
    flaws_of,
    has_flaw,
)
from msls.knowledge.traits import Kind, traits_of
from msls.rules.api._renaming import renamed
from msls.rules.api._shared import USE, judge_symbol, own_symbol, tell
from msls.rules.common.arguments import argument
from msls.rules.common.call_forms import form_of
from msls.rules.finding import Severity
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE, listed, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Call
from msls.values.plain import as_str

RULE = Rule(
    "MS707",
    "no-kernel",
    __doc__,
    """所选设备上没有该算子的内核。

设备取自设置或脚本自身的选择；两者都没有时，此规则不报告。对 CPU，
已在 PyNative 和编译两种方式下运行过算子文档中的示例，
被拒绝的记为错误。对 Ascend 和 GPU，此规则依据 MindSpore 的文档，
且仅在 CPU 上也没有可供回退的内核时给出警告。

Fix: `mint` 的层或函数在 `nn` 或 `ops` 中有可运行的同名接口时，改用后者。两者的默认值不同，
因此是不安全的修复。
""",
)

REFUSED = Text("`{api}` has no kernel on the CPU", "`{api}` 在 CPU 上没有内核")
REFUSED_FORM = Text(
    "called with these arguments, `{api}` has no kernel on the CPU",
    "以这种形式的参数调用时，`{api}` 在 CPU 上没有内核",
)
UNDOCUMENTED = Text(
    "`{api}` is documented for {devices}, not for {device}",
    "按文档，`{api}` 支持 {devices}，不支持 {device}",
)
NHWC = Text(
    "`{api}` takes NHWC only on the GPU, and the device is {device}; use NCHW",
    "`{api}` 仅在 GPU 上支持 NHWC，而当前设备是 {device}；请改用 NCHW",
)
MADE = Text("it is made here", "在此处创建")


def _may_lack_a_kernel(name: str, api: Api) -> bool:
    """A dataset runs on the host, whatever the device."""
    is_on_host = name.startswith("mindspore.dataset.")
    symbol = None if is_on_host else api.witnesses[0].symbol(name.removesuffix(".__call__"))
    is_flawed = has_flaw(name.removesuffix(".__call__"), PYNATIVE, COMPILED)
    return (
        is_flawed
        or name in NHWC_ONLY_ON_GPU
        or bool(symbol and 0 < len(symbol.devices) < len(DEVICE_TARGETS))
    )


@RULE.on(BuiltinCalled, _may_lack_a_kernel)
def check(fact: BuiltinCalled, report: Report) -> None:
    device, api = report.query.device, report.query.api
    if device not in DEVICE_TARGETS or device is None:
        return
    name = fact.name.removesuffix(".__call__")
    described = api.described(name)
    # Dropout needs its kernel only in training.
    if described is None or traits_of(name).kind is Kind.DROPOUT:
        return
    if name == fact.name and described.kind in ("cell", "primitive"):
        _check_layout(fact, described, device, report)
        return
    if device == "CPU" and _is_settled_by_run(name, fact, described, report):
        return

    def is_faulty(symbol: Symbol) -> bool:
        return bool(symbol.devices) and device not in symbol.devices

    verdict = judge_symbol(report, name, is_faulty)
    measured = [symbol for table in api.neighbours if (symbol := table.symbol(name))]
    if verdict is None or (device == "CPU" and not all(map(is_faulty, measured))):
        return
    symbol = own_symbol(report, name)
    is_refused = device == "CPU" and measured and all(each.refused_by_cpu for each in measured)
    # The example tried one overload, and another may have a kernel.
    if is_refused and not (symbol.kind == "method" and len(symbol.overloads) > 1):
        # Alone, it may be on a path that is meant for another device.
        is_sure = api.basis is Basis.TABLE and not report.context.alone
        at_most = Severity.ERROR if is_sure else Severity.WARNING
        claim = REFUSED.format(api=short_name(name))
    else:
        # Much that is not documented for the CPU runs there all the same, and another device
        # falls back on the CPU's kernel.
        may_run = "CPU" in (device, *symbol.devices)
        # The page of a Tensor's method often names only Ascend, whatever it runs on.
        may_run |= symbol.kind == "method"
        at_most = Severity.INFORMATION if may_run else Severity.WARNING
        devices = listed(symbol.devices)
        claim = UNDOCUMENTED.format(api=short_name(name), devices=devices, device=device)
    verdict = verdict._replace(severity=min(verdict.severity, at_most))
    made = construction_of(fact.receiver)
    advice, fix = _namesake(name, device, made.call if made else fact.call, report)
    tell(
        report,
        verdict,
        fact.call.site,
        claim,
        advice,
        [fix],
        [(made.call.site, MADE)] if made else (),
    )


def _is_settled_by_run(name: str, fact: BuiltinCalled, symbol: Symbol, report: Report) -> bool:
    """Where the mode, or the form of the call, decides whether the CPU has a kernel."""
    context, version = report.context, report.query.release.version
    if context.compilation and RUNS_COMPILED in flaws_of(name).get(version, ()):
        return True
    behaviour = behaviour_of(name, form_of(fact.call), version, COMPILED, PYNATIVE)
    is_always_refused = symbol.refused_by_cpu and len(symbol.overloads) < 2
    if is_always_refused or not report.may_happen(behaviour) or context.release_guarded:
        return False
    if not report.query.is_patched(*name.rpartition(".")[::2]):
        by_form = flaws_of(name).get(version, frozenset()).isdisjoint((COMPILED, PYNATIVE))
        claim = (REFUSED_FORM if by_form else REFUSED).format(api=short_name(name))
        made = construction_of(fact.receiver)
        _, fix = _namesake(name, "CPU", made.call if made else fact.call, report)
        at_most = Severity.WARNING if context.alone else Severity.ERROR
        related = [(made.call.site, MADE)] if made else []
        report.fault(behaviour, fact.call.site, claim, related, [fix], at_most)
    return True


def _namesake(name: str, device: str, call: Call, report: Report) -> tuple[Text | None, Fix | None]:
    module, _, last = name.rpartition(".")
    other = f"mindspore.{'nn' if last[0].isupper() else 'ops'}.{last}"
    symbol = report.query.api.symbol(other) if module.startswith("mindspore.mint") else None
    if symbol is None or device not in symbol.devices:
        return None, None
    node = call.site.node.function if isinstance(call.site.node, tree.Call) else None
    change = None
    if isinstance(node, tree.Attribute) and node.name == last:
        change = renamed(report, call.site.at(node), module, other)
    return USE.format(name=short_name(other)), Fix(WRITE.format(text=short_name(other)), change)


def _check_layout(fact: BuiltinCalled, symbol: Symbol, device: str, report: Report) -> None:
    if fact.name in NHWC_ONLY_ON_GPU and device != "GPU" and not report.context.release_guarded:
        value, site = argument(fact, symbol, "data_format")
        if as_str(value) == "NHWC":
            message = NHWC.format(api=short_name(fact.name), device=device)
            report.fault(ALWAYS_RAISES, site or fact.call.site, message)
