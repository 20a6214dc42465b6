"""Arguments as a probe keeps them: arrays are made anew for each call, which may change them."""

from __future__ import annotations

import inspect
from typing import Any, NamedTuple

import mindspore
import numpy as np


class Array(NamedTuple):
    """`kind` is Tensor, Parameter or ndarray."""

    data: Any
    kind: str = "Tensor"
    name: str = "p"

    def shaped(self, shape: tuple[int, ...]) -> Array:
        return self._replace(data=np.resize(self.data, shape))

    def typed(self, dtype: str) -> Array:
        return self._replace(data=self.data.astype(dtype))


def frozen(value: Any) -> Any:
    if isinstance(value, mindspore.Parameter):
        return Array(np.array(value.asnumpy()), "Parameter", value.name)
    if isinstance(value, mindspore.Tensor):
        return Array(np.array(value.asnumpy()))
    if isinstance(value, np.ndarray):
        return Array(value.copy(), "ndarray")
    return type(value)(map(frozen, value)) if type(value) in (tuple, list) else value


def thawed(value: Any) -> Any:
    if isinstance(value, Array):
        if value.kind == "ndarray":
            return value.data.copy()
        tensor = mindspore.Tensor(value.data.copy())
        return tensor if value.kind == "Tensor" else mindspore.Parameter(tensor, name=value.name)
    return type(value)(map(thawed, value)) if type(value) in (tuple, list) else value


def kind_of(value: Any) -> str:
    if isinstance(value, Array):
        return value.kind
    if value is None:
        return "None"
    if type(value) in (bool, int, float, str, tuple, list, dict):
        return type(value).__name__
    if isinstance(value, mindspore.dtype.Type):
        return "dtype"
    if isinstance(value, np.dtype) or (inspect.isclass(value) and issubclass(value, np.generic)):
        return "numpy.dtype"
    if isinstance(value, mindspore.nn.Cell):
        return "Cell"
    return "class" if inspect.isclass(value) else "other"


def is_tensor(value: Any) -> bool:
    return isinstance(value, Array) and value.kind != "ndarray"


def described(value: Any) -> dict[str, Any]:
    """What the journal says of an argument."""
    about: dict[str, Any] = {"kind": kind_of(value)}
    if isinstance(value, Array):
        about.update(shape=list(value.data.shape), dtype=str(value.data.dtype))
    elif about["kind"] in ("None", "bool", "int", "float", "str"):
        about["value"] = value
    elif about["kind"] in ("tuple", "list"):
        about.update(length=len(value), items=sorted({kind_of(item) for item in value}))
        if about["items"] == ["int"]:
            about["value"] = list(value)
    return about
