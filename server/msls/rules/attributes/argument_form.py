"""A built-in operator or layer needs a tuple, a list or a scalar, and is given another of these.

MindSpore is stricter than PyTorch and NumPy, and not uniform: `ops.tile` needs a tuple,
`nn.LayerNorm` a tuple or a list, `nn.Conv2d` an int or a tuple, and the axis of `ops.concat` is an
int. The rule follows a table that was measured on each release, in both modes.

Bad:

    print(nn.LayerNorm(4)(ops.ones((2, 4))))

Good:

    print(nn.LayerNorm((4,))(ops.ones((2, 4))))

Fix: Converts the argument. It is safe for a literal. For a variable it is unsafe, as other callers
may give another form.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from msls.fixes.expressions import in_tuple, is_literal, list_as_tuple, on_both_sides, only_item
from msls.fixes.fix import Fix, MaybeChange, surround
from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Api
from msls.knowledge.behaviours import ALWAYS_RAISES, SEPARATE_TENSORS, TAKE_ONE_SHAPE
from msls.knowledge.contracts.sequences import ArgumentForms, argument_forms
from msls.knowledge.effects import Effect, Mode
from msls.knowledge.release import Release
from msls.knowledge.traits import traits_of
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import VALUE_COMES_FROM, quoted, short_name
from msls.syntax import tree
from msls.text.language import Text, joined
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import Instance, ListValue, content_of, items_of
from msls.values.plain import DType, TupleValue, scalar_kind
from msls.values.tensors import Tensor

RULE = Rule(
    "MS209",
    "argument-form",
    __doc__,
    """内置算子或层需要元组、列表或标量中的某一种，传入的却是另一种。

MindSpore 比 PyTorch 和 NumPy 更严格，而且并不统一：`ops.tile` 需要元组，
`nn.LayerNorm` 需要元组或列表，
`nn.Conv2d` 需要整数或元组，`ops.concat` 的轴必须是整数。此规则依据在各版本、
两种模式下实测得到的表。

Fix: 转换该参数。对字面量是安全的；对变量则是不安全的修复，因为其他调用方可能传入别的形式。
""",
)

FORMS = {
    "scalar": Text("an int", "整数"),
    "tuple": Text("a tuple", "元组"),
    "list": Text("a list", "列表"),
    "nested tuple": Text("a tuple of tuples", "由元组组成的元组"),
    "nested list": Text("a nested list", "嵌套列表"),
    "tuple of lists": Text("a tuple of lists", "由列表组成的元组"),
}
OF_LENGTH = Text("a tuple of {length}", "长度为 {length} 的元组")
LONGER = Text("a longer tuple", "更长的元组")
OTHER_LENGTH = Text("a tuple of another length", "其他长度的元组")
MESSAGE = Text(
    "`{api}` takes {need} {where}, not {have}", "`{api}` 的{where}需要{need}，而不是{have}"
)
FOR_NAME = Text("for `{name}`", "参数 `{name}` ")
HERE = Text("here", "这个参数")
SEPARATE = Text(
    "`{api}` takes its tensors as one tuple or list",
    "`{api}` 需要把各个张量放在一个元组或列表中传入",
)
SEPARATE_SIZES = Text(
    "`{api}` takes its sizes as one tuple", "`{api}` 需要把各个尺寸放在一个元组中传入"
)
PASS_FIRST = Text(
    "pass `{tensor}` first, and the sizes as a tuple", "先传入 `{tensor}`，再以元组传入各个尺寸"
)
PASS = Text("pass {need}", "传入{need}")

# Their overloads give the axis several names.
_METHODS_WITH_AXIS = ("sum", "argmax", "argmin", "expand_dims", "split")

# The best target of a conversion first.
_CONVERSIONS = {
    "scalar": ("tuple",),
    "list": ("tuple", "scalar"),
    "tuple": ("scalar",),
    "nested list": ("nested tuple",),
    "tuple of lists": ("nested tuple",),
}


def _has_forms(name: str, _: Api) -> bool:
    return name in SEPARATE_TENSORS or name in TAKE_ONE_SHAPE or bool(argument_forms(name))


@RULE.on(BuiltinCalled, _has_forms)
def check(fact: BuiltinCalled, report: Report) -> None:
    api, call = fact.name, fact.call
    if len(call.positional) > 1:
        if api in SEPARATE_TENSORS:
            _check_separate_tensors(fact, report)
        if api in TAKE_ONE_SHAPE and _check_separate_sizes(fact, report):
            return
    arguments = _arguments_with_faulty_forms(api, report.query.api, report.query.release)
    for measured, position, name, faulty, may_be_spread in arguments:
        value = call.get(position, name or "")
        if value is None or (may_be_spread and len(call.positional) > 1):
            continue
        if not isinstance(value, (TupleValue, ListValue)) and "scalar" not in faulty:
            continue
        form = _form_of(value, measured)
        if form and form in faulty and report.may_happen(measured.forms[form]):
            site = call.site_of(position, name or "")
            _check_form(fact, measured, form, value, name, site, report)


class _Argument(NamedTuple):
    measured: ArgumentForms
    position: int | None
    name: str | None
    faulty: frozenset[str]
    # Some Tensor methods also take their sizes one by one.
    may_be_spread: bool


@lru_cache(maxsize=1024)
def _arguments_with_faulty_forms(api: str, known: Api, release: Release) -> list[_Argument]:
    found, release = [], release._replace(guessed=False)
    for measured in argument_forms(api):
        position, name = _place(api, measured.place, known)
        faulty = frozenset(
            form
            for form, behaviour in measured.forms.items()
            if behaviour.possible(release, Mode.UNKNOWN) != {Effect.FINE}
        )
        if faulty:
            may_be_spread = position == 0 and api.startswith("mindspore.Tensor.")
            found.append(_Argument(measured, position, name, faulty, may_be_spread))
    return found


def _place(api: str, place: int | str, known: Api) -> tuple[int | None, str | None]:
    symbol = known.symbol(api)
    names = list(symbol.positions) if symbol else []
    if isinstance(place, str):
        return names.index(place) if place in names else None, place
    if api.startswith("mindspore.Tensor.") and api.rpartition(".")[2] in _METHODS_WITH_AXIS:
        return place, "axis"
    return place, names[place] if place < len(names) else None


def _form_of(value: Value, measured: ArgumentForms) -> str | None:
    if scalar_kind(value) == "int":
        form = "scalar"
    elif content_of(value) is None:
        return None
    else:
        items = items_of(value)
        is_list = isinstance(value, ListValue)
        form = "list" if is_list else "tuple"
        if items and all(content_of(item) is not None for item in items):
            has_lists = any(isinstance(item, ListValue) for item in items)
            form = "nested list" if is_list else "tuple of lists" if has_lists else "nested tuple"
        elif (
            "nested tuple" in measured.forms and not (items and all(map(scalar_kind, items)))
        ) or items == ():
            return None
        elif items and not is_list and f"tuple of {len(items)}" in measured.forms:
            form = f"tuple of {len(items)}"
    return form if form in measured.forms else None


def _check_form(
    fact: BuiltinCalled,
    measured: ArgumentForms,
    form: str,
    value: Value,
    name: str | None,
    site: Site | None,
    report: Report,
) -> None:
    accepted = [
        each
        for each, behaviour in measured.forms.items()
        if each in FORMS and not report.may_happen(behaviour)
    ]
    has_wrong_length = form not in FORMS
    words = [OTHER_LENGTH if has_wrong_length and e == "tuple" else FORMS[e] for e in accepted]
    message = MESSAGE.format(
        api=short_name(fact.name),
        need=joined(words, Text(" or ", "或")),
        where=FOR_NAME.format(name=name) if name else HERE,
        have=OF_LENGTH.format(length=form.rpartition(" ")[2]) if has_wrong_length else FORMS[form],
    )
    fix = None
    if site is not None and has_wrong_length:
        is_by_axis = len(items_of(value) or ()) == traits_of(fact.name).spatial_rank
        doubled = on_both_sides(site) if is_by_axis and "pad" in (name or "") else None
        fix = Fix(PASS.format(need=LONGER), doubled, safe=True)
    elif (measured_tensor := _tensor_left_out(fact)) is not None:
        fix = Fix(
            PASS_FIRST.format(tensor=quoted(measured_tensor)),
            _with_tensor(fact.call, measured_tensor),
        )
    elif site is not None and (spread := _sizes_one_by_one(fact.call, site)):
        fix = Fix(PASS.format(need=FORMS["tuple"]), surround(spread, "(", ")"))
    elif site is not None:
        targets = _CONVERSIONS.get(form, ())
        if form == "list" and _is_too_short_for_a_tuple(value, measured, report):
            targets = ("scalar",)
        target = next((each for each in targets if each in accepted), None)
        change = target and _convert(site, value, form, target)
        fix = (
            Fix(PASS.format(need=FORMS[target]), change, is_literal(site.node))
            if target and change
            else None
        )
    related = [(value.origin, VALUE_COMES_FROM)]
    report.fault(measured.forms[form], site or fact.call.site, message, related, [fix])


def _is_too_short_for_a_tuple(value: Value, measured: ArgumentForms, report: Report) -> bool:
    of_one = measured.forms.get("tuple of 1")
    return len(items_of(value) or ()) == 1 and of_one is not None and report.may_happen(of_one)


def _sizes_one_by_one(call: Call, first: Site) -> Site | None:
    """All of the sizes in a call such as `ops.reshape(x, 2, 3)`."""
    sizes, last = call.positional[1:], call.sites.get(len(call.positional) - 1)
    are_sizes = len(sizes) > 1 and all(scalar_kind(size) == "int" for size in sizes)
    if are_sizes and last and first == call.sites.get(1) and isinstance(call.positional[0], Tensor):
        return first.at(tree.Node(first.node.start, last.node.end))
    return None


def _convert(site: Site, value: Value, form: str, target: str) -> MaybeChange:
    if target == "scalar":
        return only_item(site) if len(items_of(value) or ()) == 1 else None
    return (
        in_tuple(site) if form == "scalar" else list_as_tuple(site, nested=target == "nested tuple")
    )


def _tensor_left_out(fact: BuiltinCalled) -> Site | None:
    """The `x` of `reshape(x.shape[0], -1)`, where a size stands in the place of the tensor."""
    first = fact.call.sites.get(0)
    if first is None or fact.name.startswith("mindspore.Tensor.") or len(fact.call.positional) < 2:
        return None
    sizes = first.node.value if isinstance(first.node, tree.Subscript) else None
    if isinstance(sizes, tree.Attribute) and sizes.name == "shape":
        tensor: tree.Expr | None = sizes.value
    elif isinstance(sizes, tree.Call) and len(sizes.arguments) == 1:
        is_shape = (tree.dotted_name(sizes.function) or "").lower().endswith("shape")
        tensor = sizes.arguments[0].value if is_shape else None
    else:
        return None
    is_function = not isinstance(fact.receiver, Instance) or fact.name.endswith(".__call__")
    return first.at(tensor) if tensor and is_function else None


def _with_tensor(call: Call, tensor: Site) -> MaybeChange:
    first, last = call.sites[0], call.sites.get(len(call.positional) - 1)
    sizes = last and first.at(tree.Node(first.node.start, last.node.end))
    return sizes and surround(sizes, f"{tensor.text}, (", ")")


def _check_separate_sizes(fact: BuiltinCalled, report: Report) -> bool:
    call = fact.call
    if len(call.positional) > 2 and content_of(call.positional[0]) is None:
        # Whatever they are, there is no place for three.
        sizes = takewhile(lambda value: not isinstance(value, DType), call.positional)
    else:
        sizes = takewhile(lambda value: scalar_kind(value) == "int", call.positional)
    count = len(list(sizes))
    first, last = call.sites.get(0), call.sites.get(count - 1)
    if count < 2 or first is None or last is None:
        return False
    site = first.at(tree.Node(first.node.start, last.node.end))
    fix = Fix(PASS.format(need=FORMS["tuple"]), surround(site, "(", ")"))
    report.fault(ALWAYS_RAISES, site, SEPARATE_SIZES.format(api=short_name(fact.name)), fixes=[fix])
    return True


def _check_separate_tensors(fact: BuiltinCalled, report: Report) -> None:
    call = fact.call
    count = next(
        (n for n, value in enumerate(call.positional) if not isinstance(value, Tensor)),
        len(call.positional),
    )
    is_primitive = fact.name.endswith("__call__")
    if is_primitive and len(call.positional) > 1 and content_of(call.positional[0]) is None:
        count = len(call.positional)
    # A tensor of one element can serve as the axis.
    if count < 2 or (
        not is_primitive and getattr(call.positional[1], "shape", None) in (None, (), (1,))
    ):
        return
    first, last = call.sites.get(0), call.sites.get(count - 1)
    site = first.at(tree.Node(first.node.start, last.node.end)) if first and last else None
    fix = Fix(PASS.format(need=FORMS["tuple"]), site and surround(site, "(", ")"))
    message = SEPARATE.format(api=short_name(fact.name))
    report.fault(SEPARATE_TENSORS[fact.name], site or call.site, message, fixes=[fix])
