"""An operator's infer function cannot take its arguments, or returns the wrong kind of value.

`out_shape` and `out_dtype`, like `infer_shape` and `infer_dtype`, get one argument for each
argument of the call, attributes included. A shape arrives as a list, not as a Tensor. The result
is a tuple or a list of sizes, even for one axis, and a MindSpore dtype, not NumPy's.

Bad:

    def add(a, b):
        return a + b

    op = ops.Custom(add, lambda a: a, ms.float32, "pyfunc")
    print(op(Tensor([1.0]), Tensor([2.0])))

Good:

    def add(a, b):
        return a + b

    op = ops.Custom(add, lambda a, b: a, ms.float32, "pyfunc")
    print(op(Tensor([1.0]), Tensor([2.0])))

Fix: Accepts the further arguments, returns a tuple, or drops a needless `.shape`. All are safe.
"""

from __future__ import annotations

from msls.fixes.expressions import returned_in_tuple
from msls.fixes.fix import Fix, combine, replace, surround
from msls.fixes.parameters import append_parameter
from msls.interpreter.facts.custom_operators import CustomCalled, Inferred
from msls.interpreter.facts.python import AttributeMissing, ListAddedToTuple
from msls.interpreter.state.custom_operators import CUSTOM
from msls.knowledge.behaviours import ALWAYS_RAISES
from msls.rules.report import Report
from msls.rules.rule import Rule
from msls.rules.wording import CALLED_HERE, PARAMETER, kind_of
from msls.syntax import tree
from msls.text.language import Text, counted
from msls.values.base import Site
from msls.values.objects import ListValue
from msls.values.plain import DType, TupleValue, is_none, scalar_kind
from msls.values.signatures import Signature, signature_of

RULE = Rule(
    "MS208",
    "infer-function",
    __doc__,
    """算子的推导函数无法接受传给它的参数，或返回了错误类型的值。

`out_shape` 和 `out_dtype`（以及 `infer_shape` 和
`infer_dtype`）会为调用的每个参数（包括属性）各收到一个参数。
形状以列表的形式传入，不是 Tensor。返回值应是由尺寸组成的元组或列表（只有一个轴时也是），以及
MindSpore 的 dtype，
而不是 NumPy 的。

Fix: 接受其余参数、改为返回元组，或去掉多余的 `.shape`。这些都是安全的。
""",
)

ARITY = Text(
    "the {role} function has {have}, but gets {need}: one for each argument of the operator, "
    "attributes included",
    "{role} 推导函数有 {have}，但会收到 {need} 个：算子的每个参数（包括属性）各一个",
)
NO_SEQUENCE = Text(
    "a shape is a tuple or a list of sizes, not {kind}",
    "形状应是由尺寸组成的元组或列表，而不是{kind}",
)
NUMPY_DTYPE = Text(
    "the output dtype must be MindSpore's, not NumPy's",
    "输出的 dtype 必须是 MindSpore 的，而不是 NumPy 的",
)
ALREADY = Text(
    "an infer function is given the {role} itself, which has no `.{name}`",
    "推导函数收到的就是 {role} 本身，它没有 `.{name}`",
)
LIST_AND_TUPLE = Text(
    "a shape arrives as a list, and cannot be added to a tuple",
    "形状以列表的形式传入，不能与元组相加",
)
NO_OUT_SHAPE = Text(
    "a pyfunc operator needs `out_shape` and `out_dtype`",
    "pyfunc 算子需要 `out_shape` 和 `out_dtype`",
)
ACCEPT = Text("accept the further arguments", "接受其余参数")
USE_TUPLE = Text("make it a tuple", "改为元组")
DROP = Text("remove `.{name}`", "去掉 `.{name}`")
USE_MINDSPORE = Text("use MindSpore's dtype", "改用 MindSpore 的 dtype")


@RULE.on(Inferred)
def check_result(fact: Inferred, report: Report) -> None:
    for site, value in fact.returns:
        if fact.role == "dtype" and isinstance(value, DType) and value.from_numpy:
            written = site or _argument_site(fact)
            if written is not None:
                dtype = report.spell(written, f"mindspore.{value.name}")
                fix = Fix(
                    USE_MINDSPORE,
                    combine(replace(written, dtype.text), dtype.import_change),
                    safe=True,
                )
                report.fault(ALWAYS_RAISES, written, NUMPY_DTYPE, fixes=[fix])
        elif fact.role == "shape" and site is not None and scalar_kind(value) == "int":
            written = site if fact.function else _argument_site(fact) or site
            fix = Fix(USE_TUPLE, returned_in_tuple(written), safe=True)
            report.fault(
                ALWAYS_RAISES, written, NO_SEQUENCE.format(kind=kind_of(value)), fixes=[fix]
            )
    returns_nothing = fact.returns and all(is_none(value) for _, value in fact.returns)
    operator = CUSTOM.of(fact.owner)
    if (
        returns_nothing
        and fact.function
        and fact.role == "shape"
        and operator
        and operator.func_type == "pyfunc"
    ):
        message = NO_SEQUENCE.format(kind=kind_of(fact.returns[0].value))
        report.fault(ALWAYS_RAISES, fact.function.function.header, message)


def _argument_site(fact: Inferred) -> Site | None:
    operator = CUSTOM.of(fact.owner)
    return operator.call.site_of(*operator.place(f"out_{fact.role}")) if operator else None


@RULE.on(Inferred)
def check_arity(fact: Inferred, report: Report) -> None:
    count, infer = _argument_count(fact), fact.function
    if infer is None or count is None or infer.accepts(count):
        return
    message = ARITY.format(role=fact.role, have=counted(len(infer.names), PARAMETER), need=count)
    related = [(fact.call.site if fact.call else None, CALLED_HERE)]
    site = _argument_site(fact) or infer.function.header
    report.fault(ALWAYS_RAISES, site, message, related, [_accept_more(infer, count)])


def _argument_count(fact: Inferred) -> int | None:
    if fact.call is not None:
        return (
            len(fact.call.positional) if fact.call.is_complete and not fact.call.keywords else None
        )
    operator = CUSTOM.of(fact.owner)
    forward = (
        signature_of(operator.get("func")) if operator and operator.func_type == "pyfunc" else None
    )
    is_exact = (
        forward and forward.required == len(forward.names) and not forward.function.takes_any_number
    )
    return (
        forward.required
        if forward and is_exact and operator and not operator.registrations
        else None
    )


def _accept_more(infer: Signature, count: int) -> Fix | None:
    parameters = infer.function.node.parameters
    if (
        not parameters
        or count < len(infer.names)
        or len(parameters) > len(infer.function.positional)
    ):
        return None
    rest = "*_others" if "_" in infer.names else "*_"
    return Fix(ACCEPT, append_parameter(infer.function.site, rest), safe=True)


@RULE.on(AttributeMissing)
def check_attribute(fact: AttributeMissing, report: Report) -> None:
    node = fact.site.node
    if (
        report.context.inferring
        and isinstance(node, tree.Attribute)
        and not isinstance(fact.owner, TupleValue)
    ):
        role = "shape" if isinstance(fact.owner, ListValue) else "dtype"
        change = replace(fact.site, fact.site.at(node.value).text) if fact.name == role else None
        fix = Fix(DROP.format(name=fact.name), change, safe=True)
        report.fault(
            ALWAYS_RAISES, fact.site, ALREADY.format(role=role, name=fact.name), fixes=[fix]
        )


@RULE.on(ListAddedToTuple)
def check_addition(fact: ListAddedToTuple, report: Report) -> None:
    node = fact.site.node
    if report.context.inferring and isinstance(node, tree.Binary):
        shape = fact.site.at(node.left if fact.list_is_left else node.right)
        fix = Fix(USE_TUPLE, surround(shape, "tuple(", ")"), safe=True)
        report.fault(ALWAYS_RAISES, fact.site, LIST_AND_TUPLE, fixes=[fix])


@RULE.on(CustomCalled)
def check_present(fact: CustomCalled, report: Report) -> None:
    operator = fact.operator
    if operator.func_type == "pyfunc" and None in (
        operator.get("out_shape"),
        operator.get("out_dtype"),
    ):
        report.fault(
            ALWAYS_RAISES, operator.call.site, NO_OUT_SHAPE, [(fact.call.site, CALLED_HERE)]
        )
