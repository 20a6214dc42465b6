"""Casts between floats that msls does not follow. A rule that asks must also take notes."""

from __future__ import annotations

from collections.abc import Set

from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.state.cells import CASTS
from msls.interpreter.state.parameters import identity_of
from msls.knowledge.api import Api
from msls.knowledge.dtypes import FLOATS, HALF_PRECISION
from msls.knowledge.traits import traits_of
from msls.rules.report import Report
from msls.values.objects import Instance
from msls.values.plain import as_str
from msls.values.tensors import Role, Tensor

_MIXED_PRECISION = "mixed precision"


def may_mix_precision(name: str, api: Api) -> bool:
    symbol = api.described(name)
    takes_level = symbol and any(each.name == "amp_level" for each in symbol.parameters)
    return traits_of(name).mixes_precision or bool(takes_level)


def note_mixed_precision(fact: BuiltinCalled, report: Report) -> None:
    """These put casts around layers that msls does not follow."""
    level = fact.call.keywords.get("amp_level")
    # A change to a tensor that is known is followed.
    is_followed = isinstance(fact.receiver, Tensor) and (
        fact.receiver.role is Role.DATA or identity_of(fact.receiver)
    )
    mixes = traits_of(fact.name).mixes_precision and not is_followed
    if mixes or (level and as_str(level) != "O0"):
        report.memory[_MIXED_PRECISION] = True


def may_be_cast_unseen(report: Report, dtypes: Set[str | None]) -> bool:
    if not dtypes <= set(FLOATS):
        return False
    receivers = (frame.receiver for frame in report.query.frames)
    is_cast = any(isinstance(cell, Instance) and CASTS in cell.slots for cell in receivers)
    # Whoever uses a library's Cell may choose its precision.
    is_chosen = report.context.alone and not dtypes.isdisjoint(HALF_PRECISION)
    return bool(is_cast or is_chosen or report.memory.get(_MIXED_PRECISION))
