"""Where an API differs from its PyTorch namesake. MindSpore's side was run."""

from __future__ import annotations

from msls.text.language import Text

_BY_NAMES = {
    "nn.Conv1d nn.Conv2d nn.Conv3d": Text(
        "It pads to the same size unless `pad_mode` says otherwise, and `padding` needs "
        '`pad_mode="pad"`. It has no bias unless `has_bias=True`.',
        '除非另行指定 `pad_mode`，否则会填充到相同大小；`padding` 需要 `pad_mode="pad"`。'
        "除非 `has_bias=True`，否则没有偏置。",
    ),
    "nn.Conv1dTranspose nn.Conv2dTranspose": Text(
        'With the default `pad_mode="same"` it multiplies the size by exactly the stride. It has '
        "no bias unless `has_bias=True`.",
        '默认的 `pad_mode="same"` 使尺寸恰好乘以步长。除非 `has_bias=True`，否则没有偏置。',
    ),
    "nn.MaxPool1d nn.MaxPool2d nn.AvgPool1d nn.AvgPool2d ops.avg_pool2d": Text(
        "The default stride is 1, not the kernel size.", "默认步长是 1，而不是核的大小。"
    ),
    "nn.Dropout ops.Dropout": Text(
        "The first argument is the share that is kept, not the one that is dropped.",
        "第一个参数是保留的比例，而不是丢弃的比例。",
    ),
    "nn.BatchNorm1d nn.BatchNorm2d nn.BatchNorm3d": Text(
        "`momentum` weighs the old statistics: PyTorch's 0.1 is 0.9 here.",
        "`momentum` 是旧统计量的权重：PyTorch 的 0.1 在此是 0.9。",
    ),
    "nn.Cell": Text(
        "Write `construct`, not `forward`. A new Cell is not training until `set_train()`.",
        "应实现 `construct`，而不是 `forward`。新建的 Cell 在 `set_train()` 之前不处于训练状态。",
    ),
    "nn.Dense": Text(
        "The third argument is `weight_init`; PyTorch's `bias` is `has_bias`.",
        "第三个参数是 `weight_init`；PyTorch 的 `bias` 在此是 `has_bias`。",
    ),
    "nn.Embedding": Text(
        "The initial weights have a spread of 0.01, not 1.", "初始权重的标准差是 0.01，而不是 1。"
    ),
    "nn.LayerNorm": Text(
        "The shape must be a tuple or a list, and `epsilon` is 1e-7, not 1e-5. Several axes also "
        "need `begin_norm_axis` and `begin_params_axis`.",
        "形状必须是元组或列表，`epsilon` 是 1e-7 而不是 1e-5。对多个轴归一化时还需要设置 "
        "`begin_norm_axis` 和 `begin_params_axis`。",
    ),
    "nn.GELU": Text("The default is the tanh approximation.", "默认使用 tanh 近似。"),
    "nn.LeakyReLU": Text("The default slope is 0.2, not 0.01.", "默认斜率是 0.2，而不是 0.01。"),
    "nn.SoftmaxCrossEntropyWithLogits": Text(
        "Unlike `CrossEntropyLoss`, by default it takes one-hot labels and does not reduce.",
        "与 `CrossEntropyLoss` 不同，默认接受 one-hot 标签，且不做归约。",
    ),
    "nn.AdamWeightDecay": Text(
        "`eps` is 1e-6 and `weight_decay` 0, where `AdamW` has 1e-8 and 0.01.",
        "`eps` 是 1e-6，`weight_decay` 是 0；`AdamW` 分别是 1e-8 和 0.01。",
    ),
    "ops.flatten": Text("By default it keeps axis 0.", "默认保留第 0 轴。"),
    "ops.std Tensor.std": Text(
        "With no arguments it divides by n, not n - 1.", "不带参数时除以 n，而不是 n - 1。"
    ),
    "Tensor.repeat": Text(
        "On 2.0 it is NumPy's `repeat(repeats, axis)`. `tile` tiles on every release.",
        "在 2.0 上它是 NumPy 的 `repeat(repeats, axis)`。`tile` 在各版本上都是平铺。",
    ),
    "Tensor.transpose": Text(
        "On 2.0 it takes a permutation of all axes. `swapaxes` swaps two on every release.",
        "在 2.0 上它的参数是全部轴的排列。`swapaxes` 在各版本上都交换两个轴。",
    ),
    "Tensor.max Tensor.min": Text(
        "With `axis=` it gives the values alone; so does an axis by position on 2.0.",
        "使用 `axis=` 时只返回值；在 2.0 上按位置传入轴时也是如此。",
    ),
}
DIFFERENCES = {
    f"mindspore.{name}": text for names, text in _BY_NAMES.items() for name in names.split()
}
