"""Reads a Cell's input from its first layer, where no call of it is known."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from ..journal import Journal, Skipped, describe
from ..libraries import ms, np
from . import tensors, tracing
from .subject import Subject

_BATCH = 2
# A convolution leaves these sizes open. By its number of axes, those in common use.
_OPEN_SIZES = {1: (32, 128), 2: (32, 28, 64, 224), 3: (16, 32)}
_PASSING_THROUGH = ("Flatten", "Dropout", "Identity", "ReLU")


class _Reached(BaseException):
    """Not an Exception, so that the user's handlers let it pass."""

    def __init__(self, layer: Any) -> None:
        self.layer = layer


def find_inputs(job: dict[str, Any], journal: Journal) -> None:
    subject = Subject(job)
    if journal.step("build", subject.load):
        journal.step("inputs", lambda: _inputs_of(subject))


def _inputs_of(subject: Subject) -> dict[str, Any]:
    net = subject.net
    required = [
        parameter
        for parameter in inspect.signature(net.construct).parameters.values()
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD
    ]
    if not required:
        return {"inputs": [], "layer": None}
    layer = _first_layer(net) if len(required) == 1 else None
    if layer is None:
        raise Skipped("no first layer")
    name = next((name for name, cell in net.cells_and_names() if cell is layer), "")
    candidates = _candidates(layer)
    errors = []
    for spec in candidates:
        try:
            tensors.summarise(subject.build()(*tensors.make_all([spec], 1)), 1)
        except Exception as error:
            errors.append(describe(error))
        else:
            return {"inputs": [spec], "layer": name or type(layer).__name__}
    # A failure may be due to sizes that were only tried, unless it is the same at all of them.
    if len(candidates[0]["shape"]) > 2 and len({error["message"] for error in errors}) > 1:
        raise Skipped("no size fits")
    return {"inputs": candidates[:1], "layer": name or type(layer).__name__}


def _first_layer(net: Any) -> Any:
    """The built-in layer that is given the input itself."""
    probe = ms.Tensor(np.zeros((1, 1), np.float32))

    def watch(cell: Any, arguments: tuple[Any, ...], call: Callable[[], Any]) -> Any:
        if arguments and arguments[0] is probe:
            if _candidates(cell):
                raise _Reached(cell)
            if type(cell).__name__ in _PASSING_THROUGH:
                return probe
        return call()

    try:
        with tracing.intercepted(watch):
            net(probe)
    except _Reached as reached:
        return reached.layer
    except Exception:
        pass
    return None


def _candidates(layer: Any) -> list[dict[str, Any]]:
    def specs(*shapes: tuple[int, ...], dtype: str = "float32") -> list[dict[str, Any]]:
        return [{"shape": [_BATCH, *shape], "dtype": dtype} for shape in shapes]

    if isinstance(layer, ms.nn.Dense):
        return specs((layer.in_channels,), (4, layer.in_channels))
    if isinstance(layer, ms.nn.Embedding):
        return specs((8,), (), dtype="int32")
    if isinstance(layer, (ms.nn.LSTM, ms.nn.GRU, ms.nn.RNN)):
        return specs((4, layer.input_size), (8, layer.input_size))
    for axes, sizes in _OPEN_SIZES.items():
        if isinstance(layer, getattr(ms.nn, f"Conv{axes}d")):
            return specs(*((layer.in_channels, *[size] * axes) for size in sizes))
    return []
