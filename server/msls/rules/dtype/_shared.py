"""Where a dtype arose, how sure its refusal is, and the cast that mends it."""

from __future__ import annotations

from functools import partial

from msls.fixes.arguments import append_argument
from msls.fixes.fix import Fix, MaybeChange, combine
from msls.knowledge import behaviours
from msls.knowledge.api.symbols import TENSOR
from msls.knowledge.dtypes import FLOATS, HALF_PRECISION
from msls.knowledge.tensor_behaviours import MATMUL_OF_TWO_RANKS_AND_DTYPES
from msls.knowledge.traits import Flow, Kind, traits_of
from msls.operators.facts import (
    DTypeRefused,
    Use,
)
from msls.operators.registry import Operation
from msls.rules.common.casts import CAST, cast, dtype_name
from msls.rules.common.inputs import at_either_end, entrance_of, operand_of
from msls.rules.common.operations import on_cpu, refuse
from msls.rules.common.pipelines import cast_in_pipeline
from msls.rules.common.precision import may_be_cast_unseen
from msls.rules.finding import Severity
from msls.rules.report import Note, Report
from msls.syntax import tree
from msls.text.language import Text
from msls.values.base import Site
from msls.values.objects import items_of
from msls.values.tensors import Role, Tensor

_MAX_STEPS = 64
_USUAL = "float32"

_ARISES = Text("it is {dtype} from here on", "它从此处起是 {dtype}")
_FROM_NUMPY = Text(
    "NumPy makes {dtype} unless told otherwise", "未指定 dtype 时 NumPy 生成的是 {dtype}"
)
_PROMOTED = Text(
    "a {dtype} operand widens the result here", "{dtype} 的操作数在此处提升了结果的类型"
)
_MAKE = Text("make the tensor {dtype}", "把该张量创建为 {dtype}")


def _lineage(tensor: Tensor) -> list[Tensor]:
    """The tensors that handed the dtype on, the latest first."""
    line = [tensor]
    while len(line) < _MAX_STEPS and (step := line[-1].derivation):
        sources = [source for source in step.inputs if source.dtype == tensor.dtype]
        if not sources or traits_of(step.operator).kind is Kind.CAST:
            break
        line.append(sources[0])
    return line


def _was_given_its_dtype(array: Tensor) -> bool:
    node = array.origin and array.origin.node
    traits = traits_of(array.derivation.operator if array.derivation else "")
    if traits.kind is Kind.CAST or traits.flow is Flow.DATA:
        return True
    arguments = node.arguments if isinstance(node, tree.Call) else ()
    by_position = sum(each.keyword is None for each in arguments)
    return 0 < traits.dtype_position < by_position or any(a.keyword == "dtype" for a in arguments)


def _history(tensor: Tensor) -> list[Note]:
    line, notes = _lineage(tensor), []
    for made in line[:-1]:
        if made.derivation and len({each.dtype for each in made.derivation.inputs}) > 1:
            notes.append((made.origin, _PROMOTED.format(dtype=tensor.dtype)))
    first = line[-1]
    is_default = first.role is Role.NUMPY and not _was_given_its_dtype(first)
    return [
        *notes[-1:],
        (first.origin, (_FROM_NUMPY if is_default else _ARISES).format(dtype=tensor.dtype)),
    ]


def _fixes(report: Report, fact: DTypeRefused) -> list[Fix | None]:
    """Of two operands either may be wrong: sooner the one that is not float32."""
    op, own = fact.op, _casts(report, fact.op, fact.tensor, fact.needed)
    given = (item for value in op.call.values for item in items_of(value) or (value,))
    other = next((t for t in given if isinstance(t, Tensor) and t.dtype == fact.needed), None)
    if fact.use not in (Use.FACTOR, Use.PART) or other is None or fact.needed == _USUAL:
        return own
    theirs = _casts(report, op, other, fact.tensor.dtype or _USUAL)
    if fact.tensor.dtype != _USUAL:
        return own + theirs
    entrance = entrance_of(report, _lineage(other))
    return theirs if entrance and entrance.is_shared else theirs + own


def _casts(report: Report, op: Operation, tensor: Tensor, dtype: str) -> list[Fix | None]:
    line = _lineage(tensor)
    made = next((s for t in line if (s := t.derivation) and s.operator == TENSOR), None)
    change = made and _made_as(report, made.site, dtype)
    edit = partial(cast, report, dtype=dtype)
    return [
        cast_in_pipeline(report, tensor, dtype),
        Fix(_MAKE.format(dtype=dtype), change, reaches_out=True),
        *at_either_end(report, operand_of(report, op, line), line, CAST.format(dtype=dtype), edit),
    ]


def _made_as(report: Report, call: Site, dtype: str) -> MaybeChange:
    """`call` is one of `Tensor`."""
    arguments = call.node.arguments if isinstance(call.node, tree.Call) else ()
    if not arguments or arguments[0].star or isinstance(arguments[0].value, tree.Comprehension):
        return None
    if len(arguments) > 1:
        return cast(report, call, dtype)
    spelling = report.spell(call, dtype_name(dtype))
    return combine(append_argument(call, f"dtype={spelling.text}"), spelling.import_change)


def refuse_dtype(
    report: Report, fact: DTypeRefused, message: Text, only_on_cpu: bool = False
) -> None:
    dtypes = {fact.tensor.dtype, fact.needed}
    if may_be_cast_unseen(report, dtypes):
        return
    only_on_cpu |= dtypes <= set(FLOATS) and not dtypes.isdisjoint(HALF_PRECISION)
    at_most = Severity.ERROR
    if only_on_cpu:
        message, at_most = on_cpu(report, message)
    ranks = {len(fact.op.tensor(n).shape or ()) for n in (0, 1)}
    may_cast = fact.op.traits.may_cast_operands and (len(ranks) > 1 or max(ranks) < 2)
    behaviour = MATMUL_OF_TWO_RANKS_AND_DTYPES if may_cast else behaviours.ALWAYS_RAISES
    refuse(
        report, fact.op, message, _history(fact.tensor), _fixes(report, fact), at_most, behaviour
    )
