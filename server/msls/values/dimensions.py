"""Sizes of axes: numbers, or polynomials over symbols. None is a size that is not known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Optional, Union

from msls.values.base import Site

_MAX_TERMS = 16
_serial = count()


@dataclass(frozen=True, eq=False)
class Symbol:
    """A dynamic axis. `example` is its size in the call being followed, if that is known."""

    name: str
    is_batch: bool = False
    declared: Site | None = None
    example: int | None = None
    serial: int = field(default_factory=lambda: next(_serial))


Monomial = tuple[Symbol, ...]


@dataclass(frozen=True)
class Polynomial:
    terms: frozenset[tuple[Monomial, int]]

    @property
    def symbols(self) -> list[Symbol]:
        return sorted({s for monomial, _ in self.terms for s in monomial}, key=lambda s: s.serial)

    def __str__(self) -> str:
        terms = []
        for monomial, factor in sorted(self.terms, key=lambda t: (not t[0], _names(t[0]))):
            number = [str(factor)] if factor != 1 or not monomial else []
            terms.append(" * ".join(_names(monomial) + number))
        return " + ".join(terms).replace("+ -", "- ")


Dim = Union[int, Polynomial, None]
Shape = Optional[tuple[Dim, ...]]


def _names(monomial: Monomial) -> list[str]:
    return [symbol.name for symbol in monomial]


def of_symbol(symbol: Symbol) -> Polynomial:
    return Polynomial(frozenset({((symbol,), 1)}))


def _terms(dim: int | Polynomial) -> Iterable[tuple[Monomial, int]]:
    return [((), dim)] if isinstance(dim, int) else dim.terms


def _collect(terms: Iterable[tuple[Monomial, int]]) -> Dim:
    sums: dict[Monomial, int] = {}
    for monomial, factor in terms:
        key = tuple(sorted(monomial, key=lambda symbol: symbol.serial))
        sums[key] = sums.get(key, 0) + factor
    kept = {monomial: factor for monomial, factor in sums.items() if factor}
    if not any(kept):
        return kept.get((), 0)
    too_large = len(kept) > _MAX_TERMS or any(
        len(monomial) > _MAX_TERMS or factor.bit_length() > 256 for monomial, factor in kept.items()
    )
    return None if too_large else Polynomial(frozenset(kept.items()))


def add(left: Dim, right: Dim) -> Dim:
    if left is None or right is None:
        return None
    if isinstance(left, int) and isinstance(right, int):
        return left + right
    return _collect([*_terms(left), *_terms(right)])


def multiply(left: Dim, right: Dim) -> Dim:
    if left is None or right is None:
        return None
    if isinstance(left, int) and isinstance(right, int):
        return left * right if left.bit_length() + right.bit_length() < 256 else None
    return _collect((a + b, x * y) for a, x in _terms(left) for b, y in _terms(right))


def subtract(left: Dim, right: Dim) -> Dim:
    return add(left, multiply(right, -1))


def product(dims: Iterable[Dim]) -> Dim:
    total: Dim = 1
    for dim in dims:
        total = multiply(total, dim)
    return total


def divide_exactly(left: Dim, right: Dim) -> Dim:
    """The quotient, where it is whole for every size of the symbols."""
    if left is None or right is None or right == 0:
        return None
    if left == right:
        return 1
    divisors = list(_terms(right))
    if len(divisors) != 1:
        return None
    divisor_symbols, divisor = divisors[0]
    terms = []
    for monomial, factor in _terms(left):
        rest = list(monomial)
        for symbol in divisor_symbols:
            if symbol not in rest:
                return None
            rest.remove(symbol)
        if factor % divisor:
            return None
        terms.append((tuple(rest), factor // divisor))
    return _collect(terms)


def floor_divide(left: Dim, right: Dim) -> Dim:
    if isinstance(left, int) and isinstance(right, int):
        return left // right if right else None
    return divide_exactly(left, right)


def example_of(dim: Dim) -> int | None:
    """The size in the call being followed."""
    if not isinstance(dim, Polynomial):
        return dim
    total: Dim = 0
    for monomial, factor in dim.terms:
        total = add(total, product([factor, *(symbol.example for symbol in monomial)]))
    return total if isinstance(total, int) else None


def batch_symbol(dim: Dim) -> Symbol | None:
    symbols = dim.symbols if isinstance(dim, Polynomial) else []
    return next((symbol for symbol in symbols if symbol.is_batch), None)


def is_dynamic(shape: Shape) -> bool:
    return any(isinstance(dim, Polynomial) for dim in shape or ())


def describe(shape: Shape) -> str:
    if shape is None:
        return "?"
    dims = ["?" if dim is None else str(dim) for dim in shape]
    return f"({', '.join(dims)}{',' if len(dims) == 1 else ''})"
