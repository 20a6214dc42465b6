"""What counts as a difference between two outputs."""

import math

import pytest

from msls.rules import find_rule
from msls.verify.results import static_matches
from msls.verify.results.outputs import ACROSS_DEVICES, difference


def output(*values, dtype="float32"):
    return [{"shape": [len(values)], "dtype": dtype, "values": list(values)}]


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (output(10, 0.1), output(10.1, 0), None),
        (output(10, 1), output(10, 0), "value 1 against 0"),
        (output(math.nan, math.inf), output(math.nan, math.inf), None),
        (output(math.nan), output(1), "value nan against 1"),
        (output(5, math.inf), output(1, math.inf), "value 5 against 1"),
        (output(1, dtype="float16"), output(1), "dtype float16 against float32"),
        (output(1, dtype=None), output(1), None),
        (output(1) * 2, output(1), "2 tensors against 1"),
    ],
)
def test_difference(one, other, words):
    found = difference(one, other, ACROSS_DEVICES)
    assert (found and found.en) == words


def test_the_rules_that_a_difference_can_confirm_exist():
    assert all(find_rule(name) for names in static_matches._CAUSES.values() for name in names)
