"""What changed between releases, and what computes the same numbers afterwards.

`tests/real/test_upgrades.py` runs the old code on 2.0 against its rewrite on 2.10.
"""

from __future__ import annotations

from collections.abc import Mapping

from msls.knowledge.behaviours import FINE, RAISES, WRONG
from msls.knowledge.effects import Behaviour

# Names

SAME_UNDER_NEW_NAME = {
    f"mindspore.{old}": f"mindspore.{new}"
    for old, new in {
        "ms_function": "jit",
        "ms_class": "jit_class",
        "graph.api.ms_function": "jit",
        "graph.api.ms_class": "jit_class",
        "ops.neg_tensor": "ops.neg",
        "ops.fill_": "ops.fill",
        "ops._grad.grad_base.bprop_getters": "ops._grad_experimental.grad_base.bprop_getters",
    }.items()
}
# These were gone by 2.0, the oldest release that can be run, so their rewrites are not proved.
MOVED_BEFORE_2_0 = {
    "mindspore._checkparam.Validator": "mindspore._checkparam",
    "mindspore._checkparam.Rel": "mindspore._checkparam",
}
MODULES_MOVED_BEFORE_2_0 = {"mindspore.nn.metrics": "mindspore.train.metrics"}

# Keywords. None is for one that can go, as it has no bearing on the numbers.

_OTHER = {"y": "other"}
_REDUCTION = {"axis": "dim", "keep_dims": "keepdim"}
_CONSECUTIVE = {"return_idx": "return_inverse", "axis": "dim"}
_KEYWORDS: dict[str, Mapping[str, str | None]] = {
    "Tensor.logsumexp": {"axis": "dim", "keepdims": "keepdim"},
    "Tensor.masked_scatter": {"tensor": "source"},
    "Tensor.prod": _REDUCTION,
    "Tensor.unique_consecutive": _CONSECUTIVE,
    "nn.EmbeddingLookup": {"vocab_cache_size": None},
    "ops.UniqueConsecutive": _CONSECUTIVE,
    "ops.binary_cross_entropy_with_logits": {"logits": "input", "label": "target"},
    "ops.isclose": {"x1": "input", "x2": "other"},
    "ops.logsumexp": _REDUCTION,
    "ops.select": {"cond": "condition", "x": "input", **_OTHER},
    "ops.tile": {"multiples": "dims"},
    "ops.transpose": {"input_perm": "dims"},
    "ops.unique_consecutive": _CONSECUTIVE,
    **{
        f"ops.{name}": {"x": "input", **_OTHER}
        for name in ("ge", "gt", "kron", "le", "less", "maximum", "minimum", "ne", "where")
    },
}
NEW_KEYWORDS = {f"mindspore.{name}": keywords for name, keywords in _KEYWORDS.items()}

# Defaults whose change alters the result. The API tables have the values, and so the dates.

CHANGED_DEFAULTS = {
    "mindspore.ops.IsClose": "equal_nan",
    "mindspore.ops.Custom": "func_type",
}
SAME_WITH_OLD_DEFAULT = ("mindspore.ops.IsClose",)
LAYERS_WITH_NEW_INITIAL_WEIGHTS = (
    "mindspore.nn.Dense",
    *(f"mindspore.nn.Conv{rank}d{kind}" for rank in (1, 2, 3) for kind in ("", "Transpose")),
)

WITH_MOVED_PARAMETERS = tuple(
    f"mindspore.{name}" for name in ("SummaryCollector", "SummaryRecord", "OnRequestExit")
)

# Calls. WRONG means that the call runs, and gives something else than on 2.0.

MAX_ALONG_AN_AXIS = Behaviour({"2.0": FINE, "2.5": (FINE, WRONG)})
DIVISION_OF_INTEGERS = Behaviour({"2.0": FINE, "2.5": (FINE, WRONG), "2.6": WRONG})
# The CPU has no kernel for the new meaning, which is taken from MindSpore's source.
REPEAT_OF_ELEMENTS = Behaviour({"2.0": FINE, "2.6": WRONG})
REPEAT_WITH_AXIS = Behaviour({"2.0": FINE, "2.6": RAISES})
ITEM_WITH_INDEX = Behaviour({"2.0": FINE, "2.5": RAISES})
OLD_CALL_OF_JIT = Behaviour({"2.0": FINE, "2.6": RAISES})
OLD_OPTION_OF_JIT = Behaviour({"2.0": FINE, "2.6": WRONG})

# Transforms of data sets

VISION, TRANSFORMS = "mindspore.dataset.vision", "mindspore.dataset.transforms"
OLD_TRANSFORM_MODULES = frozenset(
    f"{package}.{module}"
    for package in (VISION, TRANSFORMS)
    for module in ("c_transforms", "py_transforms")
)
# Today each of these works with PIL or with OpenCV, whose numbers differ. In a `map` it follows the
# transform before it, and when it is called it follows its input.
WITH_PIL_OR_OPENCV = frozenset(
    (
        *("AdjustGamma", "AutoContrast", "CenterCrop", "Equalize", "Invert", "Pad", "Resize"),
        *("RandomAffine", "RandomColor", "RandomColorAdjust", "RandomCrop", "RandomLighting"),
        *("RandomHorizontalFlip", "RandomVerticalFlip", "RandomResizedCrop", "RandomRotation"),
        "RandomSharpness",
    )
)
# These always run in Python.
GIVE_PIL = frozenset(("Decode", "ToPIL", "Grayscale", "RandomGrayscale", "RandomPerspective"))
ONLY_IN_PYTHON = GIVE_PIL | {
    *("FiveCrop", "TenCrop", "HsvToRgb", "RgbToHsv", "LinearTransformation", "RandomErasing"),
    "RandomOrder",
}
CHOOSERS = frozenset(("RandomApply", "RandomChoice", "UniformAugment"))
# Only the package's module `transforms` has these.
BASE_CLASSES = frozenset(("TensorOperation", "PyTensorOperation", "ImageTensorOperation"))
# What a class of `py_transforms` did without being told.
IMPLIED_IN_PYTHON = {
    "Decode": "to_pil=True",
    "Normalize": "is_hwc=False",
    "NormalizePad": "is_hwc=False",
}
# With PIL it now rounds otherwise.
WITHOUT_EQUAL_IN_PYTHON = frozenset(("AdjustGamma",))
# Their namesakes, if any, give other numbers or take other arguments.
WITHOUT_EQUAL = frozenset(
    (
        *("Cutout", "OneHotOp", "MixUp", "RgbToBgr", "ToType"),
        *("SoftDvppDecodeRandomCropResizeJpeg", "SoftDvppDecodeResizeJpeg"),
    )
)
