"""Sizes of axes: numbers, or polynomials over symbols. None is a size that is not known."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from math import gcd
from typing import Optional, Union

from msls.values.base import Site

_MAX_TERMS = 16
_MAX_NAME = 120
_serial = count()
# The name of a `RowSymbol` that stands for a random number.
DRAWN = "random number"


@dataclass(frozen=True, eq=False)
class Symbol:
    """A dynamic axis. `example` is its size in the call being followed, if that is known."""

    name: str
    is_batch: bool = False
    declared: Site | None = None
    example: int | None = None
    serial: int = field(default_factory=lambda: next(_serial))
    # Whether compiled code is made once for all sizes, and so does not know this one.
    is_declared = True


class BatchSymbol(Symbol):
    """The batch axis of a data set, whose last batch may be short."""

    is_declared = False


class RowSymbol(Symbol):
    """A number that differs among the rows of a data set."""

    is_declared = False


@dataclass(frozen=True)
class Quotient:
    """A division that leaves a remainder for some sizes, such as `(H + 1) // 2`."""

    dividend: Polynomial
    divisor: int

    @cached_property
    def name(self) -> str:
        dividend = str(self.dividend)
        return f"{dividend if dividend.isidentifier() else f'({dividend})'} // {self.divisor}"

    @cached_property
    def serial(self) -> int:
        return self.dividend.symbols[0].serial

    @property
    def example(self) -> int | None:
        dividend = example_of(self.dividend)
        return None if dividend is None else dividend // self.divisor


Monomial = tuple[Union[Symbol, Quotient], ...]


@dataclass(frozen=True)
class Polynomial:
    terms: frozenset[tuple[Monomial, int]]

    @property
    def symbols(self) -> list[Symbol]:
        found: set[Symbol] = set()
        for atom in (atom for monomial, _ in self.terms for atom in monomial):
            found.update([atom] if isinstance(atom, Symbol) else atom.dividend.symbols)
        return sorted(found, key=lambda symbol: symbol.serial)

    @property
    def is_declared(self) -> bool:
        return any(symbol.is_declared for symbol in self.symbols)

    def __str__(self) -> str:
        terms = []
        for monomial, factor in sorted(self.terms, key=lambda t: (not t[0], _names(t[0]))):
            number = [str(factor)] if factor != 1 or not monomial else []
            names = _names(monomial)
            if len(names + number) > 1:
                names = [name if name.isidentifier() else f"({name})" for name in names]
            terms.append(" * ".join(names + number))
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
        key = tuple(sorted(monomial, key=lambda atom: (atom.serial, atom.name)))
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
    if not isinstance(left, Polynomial) or not isinstance(right, int) or right <= 0:
        return divide_exactly(left, right)
    # One form for each size, so that two routes to it compare equal.
    whole = _collect((monomial, factor // right) for monomial, factor in left.terms)
    rest = _collect((monomial, factor % right) for monomial, factor in left.terms)
    return add(whole, _quotient(rest, right)) if isinstance(rest, Polynomial) else whole


def _quotient(dividend: Polynomial, divisor: int) -> Dim:
    constant = dict(dividend.terms).get((), 0)
    varying = [term for term in dividend.terms if term[0]]
    common = gcd(divisor, *(factor for _, factor in varying))
    if common > 1:
        reduced = _collect((monomial, factor // common) for monomial, factor in dividend.terms)
        return floor_divide(reduced, divisor // common)
    (monomial, factor), inner = varying[0], varying[0][0][0]
    if len(varying) == len(monomial) == factor == 1 and isinstance(inner, Quotient):
        return floor_divide(add(inner.dividend, constant * inner.divisor), inner.divisor * divisor)
    quotient = Quotient(dividend, divisor)
    is_short = len(quotient.name) <= _MAX_NAME
    return Polynomial(frozenset({((quotient,), 1)})) if is_short else None


def ceil_divide(left: Dim, right: int) -> Dim:
    return floor_divide(add(left, right - 1), right)


def remainder(left: Dim, right: Dim) -> Dim:
    return subtract(left, multiply(floor_divide(left, right), right))


def surely_differ(left: Dim, right: Dim) -> bool:
    difference = subtract(left, right)
    return isinstance(difference, int) and difference != 0


def shapes_differ(left: tuple[Dim, ...], right: tuple[Dim, ...]) -> bool:
    return len(left) != len(right) or any(map(surely_differ, left, right))


def without_common(left: Iterable[Dim], right: Iterable[Dim]) -> tuple[Dim, Dim]:
    """The products of both sides, less the symbolic sizes that both have."""
    kept, others = [], list(right)
    for dim in left:
        if isinstance(dim, Polynomial) and dim in others:
            others.remove(dim)
        else:
            kept.append(dim)
    return product(kept), product(others)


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


def is_a_multiple(dim: Polynomial) -> bool:
    """As `N * 10` is, which is never one."""
    return math.gcd(*(factor for _, factor in dim.terms)) > 1


def is_dynamic(shape: Shape) -> bool:
    return any(isinstance(dim, Polynomial) for dim in shape or ())


def describe(shape: Shape) -> str:
    if shape is None:
        return "?"
    dims = ["?" if dim is None else str(dim) for dim in shape]
    return f"({', '.join(dims)}{',' if len(dims) == 1 else ''})"
