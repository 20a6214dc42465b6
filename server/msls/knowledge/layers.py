"""What the generated tables cannot say of built-in layers."""

from __future__ import annotations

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
