"""A function's parameters, as its callers see them."""

from __future__ import annotations

from typing import NamedTuple

from msls.syntax import tree
from msls.values.arguments import Native
from msls.values.base import Value
from msls.values.objects import Bound, Function


class Signature(NamedTuple):
    """A function as its callers see it: without the parameters that are already bound."""

    function: Function
    bound: tuple[Value, ...]

    @property
    def parameters(self) -> list[tree.Parameter]:
        return self.function.positional[len(self.bound) :]

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def required(self) -> int:
        return sum(parameter.default is None for parameter in self.parameters)

    def accepts(self, count: int) -> bool:
        fits = count <= len(self.parameters) or self.function.takes_any_number
        return count >= self.required and fits


def signature_of(value: Value | None, bound: tuple[Value, ...] = ()) -> Signature | None:
    if isinstance(value, Bound):
        return signature_of(value.function, (value.receiver, *bound))
    if isinstance(value, Native):
        return signature_of(value.wraps, bound)
    return Signature(value, bound) if isinstance(value, Function) else None
