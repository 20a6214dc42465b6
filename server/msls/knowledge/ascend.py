"""Ascend C operators, by MindSpore's source and documentation. None of it has run on an NPU."""

from __future__ import annotations

from msls.knowledge.behaviours import FINE, RAISES, WRONG
from msls.knowledge.effects import Behaviour

ACLNN = "aclnn"

# 2.7 generates a call from the registration, and counts its parameters against the header.
ACLNN_COUNT_DIFFERS = Behaviour({"2.0": WRONG, "2.7": RAISES})
ACLNN_REFUSES_TYPE = Behaviour({"2.0": WRONG, "2.7": RAISES})
ACLNN_REFUSES_STR = Behaviour({"2.0": FINE, "2.7": RAISES, "2.9": FINE})
# Before 2.7, a name without the prefix is not called through aclnn. Since then, all are.
ACLNN_FOR_EVERY_NAME = Behaviour({"2.0": FINE, "2.7": RAISES})
ACLNN_VALUE_TYPES = tuple(
    "int float double bool str listInt listFloat listBool tensor number".split()
)
CUSTOM_OP_BUILDER_SINCE = (2, 6)
# From then on `jit` has its own level and backend.
JIT_OPTIONS_SINCE = (2, 6)

# These two raise before any device is used, and were run.
AOT_NAME_WITHOUT_FILE = Behaviour({"2.0": RAISES, "2.3": FINE})
BUILT_FUNCTION_IN_GRAPH_MODE = Behaviour({"2.0": FINE, "2.8": RAISES})

# The parts of the names in `DataType`, for the dtypes and formats of C++ and of msopgen.
DATA_TYPE_PREFIXES = {
    name: prefix
    for prefix, names in {
        "F16": "float16 fp16 half",
        "F32": "float float32 fp32",
        "F64": "double float64",
        "BF16": "bf16 bfloat16",
        "I8": "int8",
        "I16": "int16",
        "I32": "int32",
        "I64": "int64",
        "U8": "uint8",
        "U16": "uint16",
        "U32": "uint32",
        "U64": "uint64",
        "BOOL": "bool",
    }.items()
    for name in names.split()
}
DATA_TYPE_SUFFIXES = {
    "ND": "Default",
    "NCHW": "NCHW",
    "NHWC": "NHWC",
    "NC1HWC0": "5HD",
    "FRACTAL_Z": "FracZ",
    "FRACTAL_NZ": "FracNZ",
}
