"""What the generated tables cannot say of built-in layers."""

from __future__ import annotations

from msls.knowledge.api import ApiParameter, DTypeDefault

_RECURRENT = tuple(
    ApiParameter(name, True, default)
    for name, default in {
        "input_size": ...,
        "hidden_size": ...,
        "num_layers": 1,
        "has_bias": True,
        "batch_first": False,
        "dropout": 0.0,
        "bidirectional": False,
        "dtype": DTypeDefault("float32"),
    }.items()
)

# These constructors show only `*args, **kwargs`.
UNLISTED_PARAMETERS = {f"mindspore.nn.{name}": _RECURRENT for name in ("LSTM", "GRU", "RNN")}

# What `nn.get_activation` makes for each name.
ACTIVATIONS = {
    "fast_gelu": "FastGelu",
    **{
        layer.lower(): layer
        for layer in (
            "Softmax LogSoftmax ReLU ReLU6 SiLU Tanh Hardtanh GELU ELU Sigmoid Softsign PReLU "
            "LeakyReLU HSwish HSigmoid LogSigmoid Mish"
        ).split()
    },
}
