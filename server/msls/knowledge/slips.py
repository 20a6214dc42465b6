"""What is known of values that are used as what they are not. Every entry was run on CPU."""

from __future__ import annotations

from msls.knowledge.behaviours import FINE, RAISES, WRONG
from msls.knowledge.checkpoints import PYTORCH_NAMES
from msls.knowledge.effects import Behaviour

# `x + (a, b)` stacks the tuple. So did `*` and `/`, which later do only in a graph.
WITH_A_TUPLE = {
    "+": Behaviour({"2.0": WRONG}),
    "-": Behaviour({"2.0": WRONG}),
    "*": Behaviour({"2.0": WRONG, "2.8": (WRONG, RAISES)}),
    "/": Behaviour({"2.0": WRONG, "2.9": (WRONG, RAISES)}),
}

# Methods of a Parameter that compiled code refuses.
NOT_COMPILED_ON_PARAMETER = {
    "set_data": Behaviour({"2.0": (RAISES, FINE)}),
    "assign_value": Behaviour({"2.0": (RAISES, FINE)}),
    "init_data": Behaviour({"2.0": (RAISES, FINE)}),
    "set_dtype": Behaviour({"2.0": FINE, "2.5": (RAISES, FINE)}),
}

# Called on a Tensor, these fill a copy of it. The others raise.
CONSTANT_INITIALIZERS = ("Constant", "One", "Zero")
RANDOM_INITIALIZERS = (
    "HeNormal",
    "HeUniform",
    "Normal",
    "TruncatedNormal",
    "Uniform",
    "XavierNormal",
    "XavierUniform",
)
INITIALIZERS = tuple(
    f"mindspore.common.initializer.{name}" for name in CONSTANT_INITIALIZERS + RANDOM_INITIALIZERS
)

# Of NumPy 1 and 2 together.
NDARRAY_MEMBERS = frozenset(
    """
    T all any argmax argmin argpartition argsort astype base byteswap choose clip compress conj
    conjugate copy ctypes cumprod cumsum data device diagonal dot dtype dump dumps fill flags flat
    flatten getfield imag item itemset itemsize mT max mean min nbytes ndim newbyteorder nonzero
    partition prod ptp put ravel real repeat reshape resize round searchsorted setfield setflags
    shape size sort squeeze std strides sum swapaxes take to_device tobytes tofile tolist tostring
    trace transpose var view
    """.split()
)

# PyTorch's names for what a layer holds, and the names that MindSpore's layers may have for it.
LAYER_ATTRIBUTES = {
    **PYTORCH_NAMES,
    "in_features": ("in_channels",),
    "out_features": ("out_channels",),
    "groups": ("group",),
    "num_embeddings": ("vocab_size",),
    "embedding_dim": ("embedding_size",),
    "eps": ("epsilon",),
    "negative_slope": ("alpha",),
}

# `a, b = three_values`. Compiled code takes the first items.
VALUES_LEFT_OVER = Behaviour({"2.0": (WRONG, RAISES)})

# `x.transpose(1, 2)` and `x.transpose(0, 1)`
TWO_AXES_OF_MORE = Behaviour({"2.0": RAISES, "2.5": (RAISES, FINE)})
TWO_AXES_OF_A_MATRIX = Behaviour({"2.0": WRONG, "2.5": (WRONG, FINE)})
