"""A function, layer or method of MindSpore is given too few or too many arguments.

Bad:

    print(nn.Conv2d(3, 8))

Good:

    print(nn.Conv2d(3, 8, 3))
"""

from __future__ import annotations

from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Symbol
from msls.knowledge.behaviours import SEPARATE_TENSORS, TAKE_ONE_SHAPE
from msls.rules.api._calls import is_used_as_function
from msls.rules.api._shared import judge_symbol, own_symbol, tell, whose
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import listed, short_name
from msls.syntax import tree
from msls.text.language import Text
from msls.values.arguments import Call

RULE = Rule(
    "MS704",
    "argument-count",
    __doc__,
    """传给 MindSpore 的函数、层或方法的参数过少或过多。
""",
)

MISSING = Text("`{api}` needs {names}", "`{api}` 缺少参数 {names}")
SURPLUS = Text(
    "`{api}` takes at most {most} by position, but is given {given}",
    "`{api}` 最多接受 {most} 个位置参数，却传入了 {given} 个",
)
TWICE = Text("`{api}` is given `{name}` twice", "`{api}` 的参数 `{name}` 被传入了两次")


def _can_be_miscounted(symbol: Symbol) -> bool:
    if len(symbol.overloads) != 1 or symbol.is_native:
        return False
    return bool(symbol.overloads[0].parameters) or not symbol.overloads[0].any_positional


@RULE.on(BuiltinCalled, whose(_can_be_miscounted))
def check(fact: BuiltinCalled, report: Report) -> None:
    name, call = fact.name, fact.call
    # Most calls give the same few things in the same way.
    form = (name, len(call.positional), call.more_positional or call.more_keywords, *call.keywords)
    if form in report.memory:
        return
    if (claim := _complaint(name, own_symbol(report, name), call)) is None:
        report.memory[form] = None
        return
    verdict = judge_symbol(report, name, lambda symbol: _complaint(name, symbol, call) is not None)
    has_own_rule = (name in SEPARATE_TENSORS or name in TAKE_ONE_SHAPE) and len(call.positional) > 1
    # What is assumed of `**kwargs` is only that it is empty.
    is_guess = report.context.assumed and any(
        isinstance(node, tree.Argument) and node.star == "**"
        for node in tree.children(call.site.node)
    )
    # Which layer an attribute holds may depend on the very test that leads here.
    is_surplus = name.endswith(".__call__") and len(call.positional) > 1
    is_guess |= is_surplus and report.is_on_undecided_branch
    if (
        verdict
        and call.is_written
        and not (has_own_rule or is_guess or is_used_as_function(fact, report))
    ):
        tell(report, verdict, call.site, claim)


def _complaint(name: str, symbol: Symbol, call: Call) -> Text | None:
    if not _can_be_miscounted(symbol):
        return None
    overload, given = symbol.overloads[0], len(call.positional)
    api = short_name(name) + "(…)" * name.endswith(".__call__")
    positional = list(overload.positions)
    if given > len(positional) and not overload.any_positional:
        return SURPLUS.format(api=api, most=len(positional), given=given)
    filled = positional[:given]
    if twice := next((each for each in filled if each in call.keywords), None):
        return TWICE.format(api=api, name=twice)
    missing = [
        f"`{parameter.name}`"
        for parameter in overload.parameters
        if parameter.required and parameter.name not in filled + list(call.keywords)
    ]
    # An unknown keyword is probably the missing argument, and has a rule of its own.
    if missing and call.is_complete and set(call.keywords).issubset(overload.names()):
        return MISSING.format(api=api, names=listed(missing))
    return None
