"""Symbolic sizes must agree with Python's integers for every size of their symbols."""

import operator
import random

import pytest

from msls.values import dimensions
from msls.values.dimensions import Symbol, example_of, of_symbol

STEPS = [
    (dimensions.add, operator.add),
    (dimensions.subtract, operator.sub),
    (dimensions.multiply, operator.mul),
    (dimensions.floor_divide, operator.floordiv),
    (dimensions.floor_divide, operator.floordiv),
    (dimensions.remainder, operator.mod),
]


def test_arithmetic_and_its_text_agree_with_integers():
    rng, known = random.Random(0), 0
    for _ in range(1500):
        sizes = {name: rng.randint(1, 300) for name in "HW"}
        height, width = (of_symbol(Symbol(name, example=size)) for name, size in sizes.items())
        dim, number = height, sizes["H"]
        for symbolic, plain in rng.choices(STEPS, k=rng.randint(1, 6)):
            constant = rng.randint(1, 6)
            operand, value = (width, sizes["W"]) if rng.random() < 0.1 else (constant, constant)
            dim, number = symbolic(dim, operand), plain(number, value)
        if dim is not None:
            known += 1
            assert example_of(dim) == eval(str(dim), sizes) == number
    assert known > 1000


@pytest.mark.parametrize(
    ("route", "text"),
    [
        (lambda h: dimensions.floor_divide(dimensions.floor_divide(h, 2), 2), "H // 4"),
        (lambda h: dimensions.ceil_divide(dimensions.ceil_divide(h, 2), 2), "(H + 3) // 4"),
        (lambda h: dimensions.add(dimensions.floor_divide(dimensions.add(h, -2), 2), 1), "H // 2"),
        (lambda h: dimensions.floor_divide(dimensions.multiply(h, 8), 2), "H * 4"),
    ],
)
def test_a_size_has_one_form(route, text):
    assert str(route(of_symbol(Symbol("H")))) == text
