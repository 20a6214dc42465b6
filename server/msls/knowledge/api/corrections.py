"""What a signature or a docstring hides. Each was run on CPU."""

from __future__ import annotations

from msls.knowledge.api.symbols import Strings, Symbol, overload_of

_RECURRENT = (
    "input_size hidden_size num_layers=1 has_bias=True batch_first=False dropout=0.0 "
    "bidirectional=False dtype=dtype:float32"
)
# What these really take in place of their `*args` and `**kwargs`.
_BEHIND_STARS = {
    **{f"mindspore.nn.{name}": _RECURRENT for name in ("LSTM", "GRU", "RNN")},
    "mindspore.nn.Adam": "* use_lazy=False use_offload=False",
}
# Their native forms are written with a star, and take that parameter by its name too.
_STAR_IS_A_KEYWORD = {
    "mindspore.Tensor.squeeze": "axis=None",
    "mindspore.Tensor.view": "shape",
    "mindspore.Tensor.permute": "dims",
}
_STRINGS = {
    "mindspore.set_context": {"device_target": Strings(("Ascend", "GPU", "CPU", "Davinci"), False)}
}

# In some release, graph mode has its own version of each, with other names for the parameters.
OTHER_KEYWORDS_IN_GRAPH = frozenset(
    f"mindspore.Tensor.{name}"
    for name in (
        "amax amin bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor "
        "equal float_power ge gt matmul median minimum mul multiply pow register_hook renorm "
        "true_divide"
    ).split()
)

# Private classes that projects derive from, and that add nothing to a public one.
SAME_AS = {"mindspore.nn.loss.loss._Loss": "mindspore.nn.LossBase"}

# The methods of Tensor that Parameter overrides.
OWN_TO_PARAMETER = ("clone", "copy", "init_data", "register_hook", "value")

# Their constructors raise for NHWC on any device but the GPU; Ascend by their source.
NHWC_ONLY_ON_GPU = tuple(
    f"mindspore.nn.{name}" for name in ("Conv2d", "MaxPool2d", "AvgPool2d", "BatchNorm2d")
)


def corrected(name: str, symbol: Symbol) -> Symbol:
    if name in _BEHIND_STARS and symbol.overloads and symbol.overloads[0].any_keyword:
        named = (text for text in symbol.overloads[0].written if not text.startswith("*"))
        overload = overload_of((*named, *_BEHIND_STARS[name].split()))
        symbol = symbol._replace(overloads=(overload,))
    if name in _STAR_IS_A_KEYWORD and symbol.is_native:
        by_name = overload_of((_STAR_IS_A_KEYWORD[name],))
        symbol = symbol._replace(overloads=(*symbol.overloads, by_name))
    return symbol._replace(strings=_STRINGS[name]) if name in _STRINGS else symbol
