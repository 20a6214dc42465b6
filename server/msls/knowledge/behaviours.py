"""What faulty code does in each release. Every entry was run on CPU unless it says otherwise.

Pairs are (graph mode, PyNative). The rules' examples and snippets run on real MindSpore, and
`scripts/date_behaviours` shows what the nightly builds of 2.5 and 2.6 do.
"""

from __future__ import annotations

from msls.knowledge.effects import Behaviour, Effect

FINE, WRONG, RAISES = Effect.FINE, Effect.WRONG, Effect.RAISES

ALWAYS_RAISES = Behaviour({"2.0": RAISES})
ALWAYS_WRONG = Behaviour({"2.0": WRONG})
RAISES_IN_GRAPH = Behaviour({"2.0": (RAISES, FINE)})
RAISES_ON_2_0 = Behaviour({"2.0": RAISES, "2.5": FINE})
RAISES_ON_2_0_THEN_WRONG = Behaviour({"2.0": RAISES, "2.5": WRONG})
RAISES_IN_GRAPH_ON_2_0 = Behaviour({"2.0": (RAISES, FINE), "2.5": FINE})
_RAISES_BEFORE_2_6 = Behaviour({"2.0": RAISES, "2.6": FINE})
_LATER_ONLY_IN_GRAPH = Behaviour({"2.0": RAISES, "2.5": (RAISES, FINE)})

# Backward functions

CELL_BPROP_WITH_OPTIONAL_PARAMETERS = _LATER_ONLY_IN_GRAPH
CUSTOM_BPROP_WITH_OPTIONAL_PARAMETERS = RAISES_IN_GRAPH
BPROP_LISTS_DEFAULT_NOT_PASSED = Behaviour({"2.0": RAISES, "2.8": (RAISES, FINE)})
BPROP_OMITS_DEFAULT_NOT_PASSED = Behaviour({"2.0": FINE, "2.8": (FINE, RAISES)})
BPROP_RETURNS_NO_TUPLE = RAISES_IN_GRAPH
CELL_BPROP_OMITS_UNWANTED_GRADIENT = Behaviour({"2.0": FINE, "2.5": (FINE, RAISES), "2.8": RAISES})
CUSTOM_BPROP_OMITS_UNWANTED_GRADIENT = Behaviour({"2.0": (RAISES, FINE), "2.5": RAISES})
BPROP_RETURNS_NONE_GRADIENT = Behaviour({"2.0": (FINE, RAISES), "2.5": FINE})
CELL_GRADIENT_NOT_REDUCED = Behaviour({"2.0": WRONG, "2.6": WRONG, "2.7": (WRONG, FINE)})
CELL_GRADIENT_OF_OTHER_SHAPE = Behaviour({"2.0": WRONG, "2.6": WRONG, "2.7": (WRONG, RAISES)})
UNWANTED_CELL_GRADIENT_OF_OTHER_SHAPE = Behaviour({"2.0": FINE, "2.6": FINE, "2.7": (FINE, RAISES)})
BPROP_READS_PARAMETER = _LATER_ONLY_IN_GRAPH
WEIGHT_GRADIENTS_MALFORMED = Behaviour({"2.0": WRONG, "2.5": (WRONG, RAISES)})
WEIGHT_GRADIENTS_RETURNED = Behaviour({"2.0": WRONG, "2.5": (WRONG, FINE)})
NO_BPROP_OFF_THE_GRADIENT_PATH = Behaviour({"2.0": (FINE, RAISES), "2.5": FINE})
HAS_AUX_WITH_TUPLE_OF_ONE = Behaviour({"2.0": (FINE, RAISES)})

# Custom operators

UNFINISHED_REG_INFO = Behaviour({"2.0": WRONG, "2.6": RAISES})
DEFAULT_FUNC_TYPE_IS_HYBRID = Behaviour({"2.0": RAISES, "2.6": RAISES, "2.7": FINE})
FUNC_TYPE_JULIA = Behaviour({"2.0": FINE, "2.6": FINE, "2.7": RAISES})
FUNC_TYPES = ("hybrid", "akg", "tbe", "aicpu", "aot", "pyfunc", "julia")
DEVICE_TARGETS = ("Ascend", "GPU", "CPU")
PARAM_TYPES = ("required", "optional", "dynamic")
SCALAR_VALUE_TYPES = {
    "int": "int",
    "float": "float",
    "double": "float",
    "bool": "bool",
    "str": "str",
}
LIST_VALUE_TYPES = {"listInt": "int", "listFloat": "float", "listBool": "bool", "listStr": "str"}

# Built-in operators that take their tensors as one sequence, given them one by one

SEPARATE_TENSORS = {
    "mindspore.ops.Concat.__call__": Behaviour({"2.0": (RAISES, FINE), "2.5": RAISES}),
    "mindspore.ops.Stack.__call__": _LATER_ONLY_IN_GRAPH,
    "mindspore.ops.concat": ALWAYS_RAISES,
    "mindspore.ops.cat": ALWAYS_RAISES,
    "mindspore.ops.stack": ALWAYS_RAISES,
}

# These always raise when they are given their sizes one by one
TAKE_ONE_SHAPE = tuple(f"mindspore.{m}.{f}" for m in ("ops", "mint") for f in ("zeros", "ones"))

# Attribute assignment. The documentation dates syntax levels, with LAX as the default, to 2.1.

NO_SYNTAX_LEVELS = Behaviour({"2.0": RAISES, "2.1": FINE})
PLAIN_ASSIGNMENT_THAT_LAX_KEEPS = Behaviour({"2.0": (RAISES, FINE), "2.1": FINE})
PLAIN_ASSIGNMENT_THAT_LAX_LOSES = Behaviour({"2.0": (RAISES, FINE), "2.1": (WRONG, FINE)})
NONE_TO_PARAMETER = RAISES_IN_GRAPH
NUMBER_TO_PARAMETER = Behaviour({"2.0": (FINE, RAISES)})
OTHER_TENSOR_TO_PARAMETER = _LATER_ONLY_IN_GRAPH
ASSIGNMENT_TO_PARAMETER_DATA = Behaviour({"2.0": RAISES, "2.8": FINE})

# Graph compilation. Steps at 2.1, 2.2 and 2.4 are turning points from the documentation.

WRONG_IN_GRAPH = Behaviour({"2.0": (WRONG, FINE)})
RAISES_IN_GRAPH_BEFORE_2_1 = Behaviour({"2.0": (RAISES, FINE), "2.1": FINE})
RAISES_IN_GRAPH_BEFORE_2_2 = Behaviour({"2.0": (RAISES, FINE), "2.2": FINE})
RAISES_IN_GRAPH_BEFORE_2_4 = Behaviour({"2.0": (RAISES, FINE), "2.4": FINE})
TENSOR_IDENTITY = Behaviour({"2.0": (RAISES, FINE), "2.5": (WRONG, FINE)})
NUMBER_JOINED_WITH_A_TENSOR = Behaviour({"2.0": (RAISES, FINE), "2.5": FINE, "2.7": (RAISES, FINE)})
RANDOM_NUMBER_AS_OPERAND = Behaviour({"2.0": FINE, "2.5": (WRONG, FINE)})
CHILD_WITHOUT_CONSTRUCT = Behaviour({"2.0": (WRONG, RAISES), "2.5": RAISES})
ATTRIBUTES_WITH_ONE_PARAMETER_NAME = Behaviour({"2.0": (RAISES, WRONG), "2.5": WRONG})
# Methods of a Cell that are generators, or are built on one.
CELL_WALKS = {
    **dict.fromkeys(
        (
            "trainable_params",
            "untrainable_params",
            "get_parameters",
            "parameters_and_names",
            "cells_and_names",
        ),
        RAISES_IN_GRAPH,
    ),
    "cells": RAISES_IN_GRAPH_ON_2_0,
}
# Their `construct` is compiled in either mode, and with it a learning rate schedule.
COMPILED_OPTIMIZERS = ("Adam", "AdamWeightDecay", "Adagrad", "Lamb", "Momentum", "RMSProp", "SGD")

# Dynamic shapes

DECLARED_INPUTS_DIFFER = _LATER_ONLY_IN_GRAPH
INPUT_SIGNATURE_DIFFERS = _RAISES_BEFORE_2_6
PYFUNC_WITH_DYNAMIC_SHAPE = _LATER_ONLY_IN_GRAPH
# On 2.0 it depends on whether the library exports an infer function.
AOT_WITH_PYTHON_OUT_SHAPE = Behaviour({"2.0": (WRONG, FINE), "2.6": (RAISES, FINE)})
SENS_OF_ANOTHER_BATCH = Behaviour({"2.0": (WRONG, RAISES)})
AOT_WITHOUT_REG_INFO = Behaviour({"2.0": FINE, "2.6": (RAISES, FINE)})
PLACEHOLDER_OF_UNKNOWN_RANK = RAISES_ON_2_0
PLACEHOLDER_WITHOUT_NONE = _RAISES_BEFORE_2_6
DYNAMIC_SIZE_IN_CONSTRUCTOR = RAISES_IN_GRAPH_ON_2_0
DYNAMIC_SIZE_IN_NUMPY = RAISES_IN_GRAPH_ON_2_0
UNSTACK_OF_DYNAMIC_AXIS = RAISES_IN_GRAPH_ON_2_0
BARE_SQUEEZE_OF_DYNAMIC_AXIS = Behaviour({"2.0": WRONG, "2.5": (FINE, WRONG)})
MUTABLE_OF_MIXED_SHAPES = RAISES_ON_2_0
JIT_DYNAMIC_OPTION = _RAISES_BEFORE_2_6

# Tensor methods that took PyTorch's meaning after 2.0

MAX_GIVES_A_PAIR_SINCE = (2, 5)
PAIR_USED_AS_TENSOR = Behaviour({"2.0": FINE, "2.5": RAISES})
TENSOR_USED_AS_PAIR = Behaviour({"2.0": WRONG, "2.5": (WRONG, FINE)})
