"""A function, layer or method of MindSpore is given a value of a type that it refuses.

MindSpore seldom converts: a NumPy array is no Tensor, `3.0` is no int, `1` is neither a float nor
a bool, and a class is no instance. The rule follows contracts that were measured
on real MindSpore.

Bad:

    print(ops.relu(np.ones(3, np.float32)))

Good:

    print(ops.relu(Tensor(np.ones(3, np.float32))))

Fix: Converts the value, wraps it in `Tensor`, instantiates the class, or swaps two arguments back.
It is safe only where a number is written in the call itself.
"""

from __future__ import annotations

from msls.fixes.expressions import in_tuple, is_literal, list_as_tuple, only_item, with_suffix
from msls.fixes.fix import Fix, combine, replace, surround
from msls.interpreter.facts.contracts import ContractBroken
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.contracts.clauses import Argument
from msls.rules.common.contracts import KINDS
from msls.rules.contracts._shared import refuse
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import WRITE
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site

RULE = Rule(
    "MS751",
    "argument-type",
    __doc__,
    """传给 MindSpore 函数、层或方法的值，其类型不被接受。

MindSpore 很少做转换：NumPy 数组不是 Tensor，`3.0` 不是整数，`1` 既不是浮点数也不是布尔值，
类也不是实例。此规则依据在真实 MindSpore 上实测得到的参数约束。

Fix: 转换该值、用 `Tensor` 包装、将类实例化，或把两个参数换回原位。
仅当数字直接写在调用中时，才是安全的修复。
""",
)

AMONG_ITEMS = Text("{kind} among the items", "含有{kind}的序列")
PASS = Text("pass {kind}", "传入{kind}")
SWAP = Text("swap the two arguments", "交换这两个参数")
INSTANTIATE = Text("make an instance", "创建实例")

_NUMBERS = {"int": int, "float": float, "bool": bool}


@RULE.on(ContractBroken)
def check(fact: ContractBroken, report: Report) -> None:
    if fact.clause.sort == "item":
        refuse(fact, report, AMONG_ITEMS.format(kind=KINDS[fact.trait]))
    elif fact.clause.sort == "kind":
        refuse(fact, report, KINDS[fact.trait], [_fix(fact, report) or _swapped(fact)])


def _fix(fact: ContractBroken, report: Report) -> Fix | None:
    _, about, site = fact.given[fact.clause.slot]
    accepted = fact.clause.accepted
    if site is None:
        return None
    if fact.swap:
        return _swap(site, fact.given[fact.swap].site)
    if about.kind == "class":
        return Fix(INSTANTIATE, with_suffix(site, "()")) if "Cell" in accepted else None
    if about.kind == "numpy.dtype" and "dtype" in accepted and isinstance(about.value, str):
        own = report.spell(site, f"mindspore.{about.value.replace('bool', 'bool_')}")
        return Fix(WRITE.format(text=own.text), combine(replace(site, own.text), own.import_change))
    is_named = any(isinstance(key, str) and each == site for key, each in fact.call.sites.items())
    conversion = _number_fix(about, site, accepted, is_named)
    if conversion := conversion or _sequence_fix(about, site, accepted):
        return conversion
    if "Tensor" in accepted and about.kind in ("ndarray", "list", *_NUMBERS):
        tensor = report.spell(site, TENSOR)
        change = combine(surround(site, f"{tensor.text}(", ")"), tensor.import_change)
        return Fix(PASS.format(kind=KINDS["Tensor"]), change)
    return None


def _swap(site: Site, other: Site | None) -> Fix | None:
    return other and Fix(SWAP, combine(replace(site, other.text), replace(other, site.text)))


def _swapped(fact: ContractBroken) -> Fix | None:
    """With the one neighbour that would be taken here. The engine sees if the result holds."""
    site, call = fact.given[fact.clause.slot].site, fact.call
    places = {each: place for place, each in call.sites.items() if isinstance(place, int)}
    if site is None or site not in places or fact.trait in _NUMBERS:
        return None
    fitting = [
        given.site
        for given in fact.given.values()
        if given.site in places and abs(places[given.site] - places[site]) == 1
        if given.about.kind in fact.clause.accepted and given.about.kind not in _NUMBERS
    ]
    return _swap(site, fitting[0]) if len(fitting) == 1 else None


def _number_fix(
    about: Argument, site: Site, accepted: tuple[str, ...], is_named: bool
) -> Fix | None:
    """Only to a type that holds the same value."""
    value = about.value
    for kind in accepted if isinstance(value, (int, float)) and abs(value) < 2**53 else ():
        if kind in _NUMBERS and (converted := _NUMBERS[kind](value)) == value:
            if is_literal(site.node):
                # By position it may be meant as an axis, as in `ops.ReduceSum(1)`.
                is_safe = is_named or kind != "bool"
                return Fix(WRITE.format(text=converted), replace(site, repr(converted)), is_safe)
            return Fix(PASS.format(kind=KINDS[kind]), surround(site, f"{kind}(", ")"))
    return None


def _sequence_fix(about: Argument, site: Site, accepted: tuple[str, ...]) -> Fix | None:
    items = about.items or ()
    if "tuple" in accepted and about.kind in ("list", "int"):
        change = list_as_tuple(site) if about.kind == "list" else in_tuple(site)
        return Fix(PASS.format(kind=KINDS["tuple"]), change)
    if "list" in accepted and about.kind == "tuple":
        return Fix(PASS.format(kind=KINDS["list"]), surround(site, "list(", ")"))
    if len(items) == 1 and items[0].kind in accepted:
        return Fix(PASS.format(kind=KINDS[items[0].kind]), only_item(site))
    parts = site.node.items if isinstance(site.node, tree.Display) else ()
    texts = {site.at(part).text for part in parts}
    if len(texts) == 1 and len(items) == len(parts) and items[0].kind in accepted:
        return Fix(PASS.format(kind=KINDS[items[0].kind]), replace(site, texts.pop()))
    return None
