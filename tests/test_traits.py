"""The records that are written by hand agree with the tables that were generated."""

from collections import Counter

import pytest

from msls.knowledge.api.tables import shipped
from msls.knowledge.traits import DECLARED, Kind, apis_where, traits_of
from msls.operators import OPERATORS

SETTINGS = ("takes", "gives", "parts", "stride", "padding", "bias", "affine", "initial")
# Libraries such as mindnlp add it.
PATCHED_IN = {"mindspore.Tensor.detach"}
OF_MINDSPORE = [name for name, _ in DECLARED if name.startswith("mindspore.")]


def symbols_of(name):
    return [symbol for table in shipped().values() if (symbol := table.symbol(name))]


def is_attribute(name):
    owner, _, member = name.rpartition(".")
    return any(member in (table.attributes_of(owner) or ()) for table in shipped().values())


def test_an_api_has_one_record():
    assert [
        name for name, count in Counter(name for name, _ in DECLARED).items() if count > 1
    ] == []


def test_each_name_is_canonical_in_some_release():
    unknown = {name for name in OF_MINDSPORE if not symbols_of(name) and not is_attribute(name)}
    assert unknown == PATCHED_IN


def test_each_setting_is_a_parameter_in_every_release():
    wrong = [
        (name, setting)
        for name in OF_MINDSPORE
        for setting in filter(None, (getattr(traits_of(name), field) for field in SETTINGS))
        for symbol in symbols_of(name)
        if symbol.parameters and setting not in symbol.overloads[0].names()
    ]
    assert wrong == []


def test_a_layer_with_a_width_or_a_window_has_a_shape_function():
    names = apis_where(lambda traits: traits.takes or traits.spatial_rank)
    assert [name for name in names if name not in OPERATORS] == []


@pytest.mark.parametrize(
    "name", ["mindspore.ops.Conv2DBackpropInput", "mine.Conv2d", "numpy.interp"]
)
def test_nothing_follows_from_the_spelling_of_a_name(name):
    traits = traits_of(name)
    assert (traits.kind, traits.spatial_rank, traits.is_discrete) == (Kind.OTHER, 0, False)
