"""Requests for gradients, and tuples whose origin matters."""

from __future__ import annotations

from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Value
from msls.values.plain import TupleValue


@record
class GradientRequest:
    """A call of `grad`, `value_and_grad` or a `GradOperation`.

    `positions` and `has_aux` are None where they are not known.
    """

    api: str
    call: Call
    function: Value
    positions: tuple[int, ...] | None
    weights: Value | None
    has_aux: bool | None = False
    takes_sens: bool = False


class GradientResult(TupleValue):
    """What a gradient function returns, or a tuple inside that."""

    def __init__(self, items: tuple[Value, ...], request: GradientRequest, part: str) -> None:
        super().__init__(items, request.call.site)
        self.request = request
        self.part = part


class Extremes(TupleValue):
    """The values and indices that `call`, of `max` or `min`, returns."""

    def __init__(self, items: tuple[Value, ...], call: Call, api: str) -> None:
        super().__init__(items, call.site)
        self.call = call
        self.api = api
