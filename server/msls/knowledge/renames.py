"""What to write in place of a name that is PyTorch's, or that a release lacks."""

from __future__ import annotations

import re
from typing import NamedTuple

from msls.text.language import Text


class Substitute(NamedTuple):
    """`name` takes the same arguments. Where none does, `advice` says what to do."""

    name: str | None
    advice: Text | None = None


def _advise(english: str, chinese: str) -> Substitute:
    return Substitute(None, Text(english, chinese))


_TAKE_GRADIENTS = _advise(
    "take gradients with `ms.value_and_grad`", "请用 `ms.value_and_grad` 求梯度"
)
_SAME_ARGUMENTS = {
    "cat": "ops.cat",
    "nn.Module": "nn.Cell",
    "nn.ModuleList": "nn.CellList",
    "nn.ModuleDict": "nn.CellDict",
    "nn.Sequential": "nn.SequentialCell",
    "nn.Linear": "nn.Dense",
    "nn.Parameter": "Parameter",
    "nn.ParameterList": "ParameterTuple",
    "nn.ConvTranspose1d": "nn.Conv1dTranspose",
    "nn.ConvTranspose2d": "nn.Conv2dTranspose",
    "nn.ConvTranspose3d": "nn.Conv3dTranspose",
    "nn.Hardswish": "nn.HSwish",
    "nn.Hardsigmoid": "nn.HSigmoid",
    "nn.AdamW": "nn.AdamWeightDecay",
    "nn.functional": "ops",
    "ops.ms_kernel": "ops.kernel",
    "ops.TensorAdd": "ops.Add",
    "ops.GatherV2": "ops.Gather",
    "ops.Pack": "ops.Stack",
    "ops.Unpack": "ops.Unstack",
}

NAMES: dict[str, Substitute] = {
    **{f"mindspore.{old}": Substitute(f"mindspore.{new}") for old, new in _SAME_ARGUMENTS.items()},
    "mindspore.mint": _advise("use `ops` and `nn`", "请改用 `ops` 和 `nn`"),
    "mindspore.set_device": _advise(
        "use `set_context(device_target=...)`", "请改用 `set_context(device_target=...)`"
    ),
    "mindspore.optim": _advise("the optimizers are in `nn`", "优化器位于 `nn` 中"),
    "mindspore.no_grad": _advise(
        "gradients are taken only inside `ms.grad`, so leave it out",
        "只有在 `ms.grad` 内才会求梯度，去掉即可",
    ),
    "mindspore.manual_seed": Substitute("mindspore.set_seed"),
}

# A method's `name` is the whole call that replaces a call without arguments.
CELL_METHODS: dict[str, Substitute] = {
    "eval": Substitute("set_train(False)"),
    "train": Substitute("set_train()"),
    "parameters": Substitute("trainable_params()"),
    "named_parameters": Substitute("parameters_and_names()"),
    "named_modules": Substitute("cells_and_names()"),
    "children": Substitute("cells()"),
    "state_dict": Substitute("parameters_dict()"),
    "load_state_dict": _advise("use `ms.load_param_into_net`", "请改用 `ms.load_param_into_net`"),
    "modules": _advise("use `cells_and_names()`", "请改用 `cells_and_names()`"),
    "add_module": _advise("use `insert_child_to_cell`", "请改用 `insert_child_to_cell`"),
    "forward": _advise("call the Cell itself", "请直接调用该 Cell"),
    "step": _advise(
        "call the optimizer with the gradients: `optimizer(grads)`",
        "请以梯度调用优化器：`optimizer(grads)`",
    ),
    "requires_grad_": _advise(
        "set `requires_grad` on each Parameter", "请逐个设置 Parameter 的 `requires_grad`"
    ),
    "zero_grad": _advise("gradients do not add up, so leave it out", "梯度不会累加，去掉即可"),
}
TENSOR_METHODS: dict[str, Substitute] = {
    "backward": _TAKE_GRADIENTS,
    "grad": _TAKE_GRADIENTS,
    "requires_grad": _advise("only a `Parameter` has it", "只有 `Parameter` 才有该属性"),
    "detach": _advise("use `ops.stop_gradient`", "请改用 `ops.stop_gradient`"),
    "clone": Substitute("copy()"),
    "type_as": _advise("use `astype(other.dtype)`", "请改用 `astype(other.dtype)`"),
}
# Leaving the call out keeps the values: MindSpore places and lays out data by itself.
NEEDLESS_METHODS = ("cuda", "cpu", "npu", "to", "contiguous")

# Keywords that mean the same, in PyTorch, in NumPy or in some release.
SYNONYMS = tuple(
    frozenset(group.split())
    for group in (
        "dim axis",
        "dims axes axis",
        "keepdim keepdims keep_dims",
        "bias has_bias",
        "lr learning_rate",
        "eps epsilon",
        "groups group",
        "in_features in_channels",
        "out_features out_channels",
        "num_embeddings vocab_size",
        "embedding_dim embedding_size",
        "negative_slope alpha",
        "stride strides",
        "input x input_x",
        "size shape",
        "amsgrad use_amsgrad",
    )
)
# Keywords of PyTorch that only say where or how a result is stored.
NEEDLESS_KEYWORDS = ("inplace", "device")

# Strings that other libraries use for one of MindSpore's, in lower case.
STRINGS = {"avg": "mean", "average": "mean", "npu": "Ascend", "cuda": "GPU"}

# From 2.9 these modules of `common` lie in `graph`, and so their canonical names do.
_MOVED_FROM_COMMON = re.compile(
    r"^mindspore\.graph\.(?:_utils\.)?"
    r"(?=(?:api|dynamic_shape|jit_config|jit_context|jit_trace|mindir_util|symbol)\b)"
)


def public_name(canonical: str) -> str:
    """The name that every release offers it under."""
    return _MOVED_FROM_COMMON.sub("mindspore.common.", canonical)
