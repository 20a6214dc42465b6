"""The record of one API, and the two ways to declare records."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from msls.text.language import Text

_ABBREVIATIONS = {"np": "numpy", "ndarray": "numpy.ndarray", "ms": "mindspore"}
_PACKAGES = ("mindspore", "numpy", "builtins", "math", "scipy")


class Kind(Enum):
    OTHER = auto()
    DENSE = auto()
    EMBEDDING = auto()
    PRELU = auto()
    DROPOUT = auto()
    BATCH_NORM = auto()
    INSTANCE_NORM = auto()
    GROUP_NORM = auto()
    LAYER_NORM = auto()
    RECURRENT = auto()
    RECURRENT_STEP = auto()
    ATTENTION = auto()
    TRANSFORMER_LAYER = auto()
    TRANSFORMER_STACK = auto()
    CONVOLUTION = auto()
    MAX_POOLING = auto()
    AVERAGE_POOLING = auto()
    ADAPTIVE_POOLING = auto()
    PADDING = auto()
    RESHAPE = auto()
    STACK = auto()
    CAST = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python


NORMALISATIONS = frozenset((Kind.BATCH_NORM, Kind.INSTANCE_NORM, Kind.GROUP_NORM, Kind.LAYER_NORM))


class Flow(Enum):
    """What the result has of its input."""

    GRADIENT = auto()
    DATA = auto()  # but no gradient
    LAYOUT = auto()  # only the shape or the dtype


class Library(Enum):
    MINDSPORE = auto()
    MINT = auto()
    MINDSPORE_NUMPY = auto()
    NUMPY = auto()
    OTHER = auto()


class Traits(NamedTuple):
    """What the generated tables cannot say of an API. A name that does not apply is empty."""

    kind: Kind = Kind.OTHER
    # 0 where it has no spatial axes, or takes any number of them.
    spatial_rank: int = 0
    is_transposed: bool = False
    reflects: bool = False
    # Of a recurrent layer: its gates, and the tensors in its state.
    gates: int = 0
    states: int = 1
    attends_to_memory: bool = False

    # The settings for the width of the input and of the output.
    takes: str = ""
    gives: str = ""
    # The setting for the groups or heads, which must divide both widths.
    parts: str = ""
    stride: str = ""
    padding: str = ""
    # The settings that say whether it has a bias, and whether it learns at all.
    bias: str = ""
    affine: str = ""
    # The setting that may bring a first weight with a dtype of its own.
    initial: str = ""
    # The attributes that are its Parameters, the main one first.
    weights: tuple[str, ...] = ()
    # The attribute that holds the Primitive that does its work.
    primitive: str = ""

    flow: Flow = Flow.GRADIENT
    # Its result changes in steps or not at all, so no gradient is lost on the way to it.
    is_discrete: bool = False
    converts_to_numpy: bool = False
    mixes_precision: bool = False
    # Some releases cast operands of different ranks to one dtype.
    may_cast_operands: bool = False
    # Of a NumPy function, which has no signature in the tables. 0 if only by keyword.
    dtype_position: int = 0
    # What `nn.get_activation` calls it.
    activation: str = ""

    # Where PyTorch's habits mislead. MindSpore's side was run.
    difference: Text | None = None
    padding_needs_pad_mode: bool = False
    momentum_weighs_the_old: bool = False
    first_is_keep_prob: bool = False
    third_is_weight_init: bool = False

    # These follow from the module or class that holds it, and are not declared.
    short_name: str = ""
    library: Library = Library.OTHER
    is_method: bool = False
    is_layer: bool = False


Declared = list[tuple[str, Traits]]


def canonical(name: str) -> str:
    """Of a name such as `ops.Concat`, `Tensor.view`, `np.ones` or `ndarray.copy`."""
    first, dot, rest = name.partition(".")
    if first in _PACKAGES:
        return name
    return _ABBREVIATIONS.get(first, f"mindspore.{first}") + dot + rest


def named(namespaces: str, names: str, traits: Traits) -> Declared:
    """Each of the space-separated names in each of the namespaces."""
    homes = [canonical(namespace) for namespace in namespaces.split()]
    return [(f"{home}.{name}", traits) for home in homes for name in names.split()]


def ranked(templates: str, traits: Traits, ranks: Iterable[int] = (1, 2, 3)) -> Declared:
    """An API for each spatial rank, which stands for the `{}` in its name."""
    by_rank = [(rank, traits._replace(spatial_rank=rank)) for rank in ranks]
    return [(canonical(t.format(rank)), each) for t in templates.split() for rank, each in by_rank]
