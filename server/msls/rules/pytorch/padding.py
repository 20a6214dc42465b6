"""A convolution or a pool is given `padding` without `pad_mode="pad"`.

`pad_mode` decides how the input is padded, and only `"pad"` reads `padding`. It also comes before
`padding` among the parameters, so PyTorch's `nn.Conv2d(3, 8, 3, 1, 1)` gives it a number.

Bad:

    print(nn.Conv2d(3, 8, 3, padding=1))

Good:

    print(nn.Conv2d(3, 8, 3, padding=1, pad_mode="pad"))

Fix: Adds `pad_mode="pad"`, and gives a convolution the padding of both sides of each axis. It is
safe where no mode is given and the padding is written in the call itself.
"""

from __future__ import annotations

from msls.fixes import arguments
from msls.fixes.expressions import is_literal, on_both_sides
from msls.fixes.fix import Fix, combine, replace
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Symbol
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.knowledge.contracts.sequences import argument_forms
from msls.knowledge.traits import apis_where, traits_of
from msls.rules.common.arguments import argument, keyword_site
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, WRITE, short_name
from msls.text.language import Text
from msls.values.base import Site, Value
from msls.values.objects import items_of
from msls.values.plain import as_int, as_str

RULE = Rule(
    "MS721",
    "padding-without-pad-mode",
    __doc__,
    """卷积或池化设置了 `padding`，却没有设置 `pad_mode="pad"`。

填充方式由 `pad_mode` 决定，只有 `"pad"` 才会读取 `padding`。在参数表中它还排在 `padding` 之前，
因此 PyTorch 写法 `nn.Conv2d(3, 8, 3, 1, 1)` 会把数字传给它。

Fix: 补上 `pad_mode="pad"`，并为卷积写出每个轴两侧的填充量。未指定模式、且填充值直接写在调用中时，
是安全的修复。
""",
)

MESSAGE = Text(
    '`{api}` takes `{name}` only with `pad_mode="pad"`, and its mode is "{mode}"',
    '`{api}` 仅在 `pad_mode="pad"` 时接受 `{name}`，而当前模式是 "{mode}"',
)
NUMBER_AS_MODE = Text(
    'this argument of `{api}` is `pad_mode`, not `{name}`; put `"pad"` before it',
    '`{api}` 的这个参数是 `pad_mode`，而不是 `{name}`；请在它之前加上 `"pad"`',
)
MODE_AS_PADDING = Text(
    '`{api}` takes "{mode}" as `pad_mode`, not as `{name}`',
    '在 `{api}` 中，"{mode}" 应传给 `pad_mode`，而不是 `{name}`',
)

_PAD = 'pad_mode="pad"'


@RULE.on(BuiltinCalled, apis_where(lambda traits: traits.padding_needs_pad_mode))
def check(fact: BuiltinCalled, report: Report) -> None:
    name, symbol = traits_of(fact.name).padding, report.query.api.symbol(fact.name)
    if symbol is None:
        return
    call, api = fact.call, short_name(fact.name)
    mode, mode_site = argument(fact, symbol, "pad_mode")
    padding, site = argument(fact, symbol, name)
    if mode_site and mode in call.positional and (as_int(mode) is not None or items_of(mode)):
        place = call.positional.index(mode)
        is_last = place == len(call.positional) - 1 and padding is None
        change = arguments.insert_positional(call, place, '"pad"') if is_last else None
        fix = Fix(WRITE.format(text=f'"pad", {mode_site.text}'), change)
        report.fault(ALWAYS_RAISES, mode_site, NUMBER_AS_MODE.format(api=api, name=name), (), [fix])
    elif as_str(padding) in ("same", "valid"):
        change = replace(keyword_site(call, name), "pad_mode") if mode is None else None
        message = MODE_AS_PADDING.format(api=api, name=name, mode=as_str(padding))
        fix = Fix(WRITE.format(text="pad_mode"), change)
        report.fault(ALWAYS_RAISES, site or call.site, message, fixes=[fix])
    elif padding is not None and any(map(as_int, items_of(padding) or (padding,))):
        _check_mode(fact, symbol, name, padding, site, report)


def _check_mode(
    fact: BuiltinCalled,
    symbol: Symbol,
    name: str,
    padding: Value,
    site: Site | None,
    report: Report,
) -> None:
    given, mode_site = argument(fact, symbol, "pad_mode")
    default = next((each.default for each in symbol.parameters if each.name == "pad_mode"), None)
    mode = default if given is None else as_str(given)
    if not isinstance(mode, str) or mode.lower() not in ("same", "valid"):
        return
    if given is None:
        change = arguments.append_keyword(fact.call, "pad_mode", '"pad"')
    else:
        change = replace(mode_site, '"pad"') if mode_site and is_literal(mode_site.node) else None
    is_safe = given is None and site is not None and site == padding.origin
    traits = traits_of(fact.name)
    is_per_axis = len(items_of(padding) or ()) == traits.spatial_rank > 1
    if site and is_per_axis and _refuses_length(fact.name, name, traits.spatial_rank, report):
        change = combine(change, on_both_sides(site)) or change
    message = MESSAGE.format(api=short_name(fact.name), name=name, mode=mode)
    related = [(padding.origin, VALUE_COMES_FROM)]
    fix = Fix(WRITE.format(text=_PAD), change, is_safe)
    report.fault(ALWAYS_RAISES, site or fact.call.site, message, related, [fix])


def _refuses_length(api: str, name: str, length: int, report: Report) -> bool:
    """Convolutions want both sides of each axis, where PyTorch takes one amount for it."""
    forms = (each.forms for each in argument_forms(api) if each.place == name)
    behaviours = (each.get(f"tuple of {length}") for each in forms)
    return any(behaviour and report.may_happen(behaviour) for behaviour in behaviours)
