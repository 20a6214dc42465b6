"""Fourier transforms and complex numbers."""

from __future__ import annotations

from msls.operators.elementwise import broadcast
from msls.operators.registry import Operation, operator, within
from msls.values.base import Value
from msls.values.dimensions import Dim, add, floor_divide, multiply
from msls.values.objects import items_of
from msls.values.plain import as_dim
from msls.values.tensors import Tensor

_COMPLEX = {"float32": "complex64", "float64": "complex128"}
_REAL = {complex_type: real for real, complex_type in _COMPLEX.items()}


def _complex_type(x: Tensor) -> str | None:
    return x.dtype if x.dtype in _REAL else _COMPLEX.get(x.dtype or "")


def _halved(x: Tensor) -> Tensor:
    """The spectrum of a real signal is symmetric, so half of its last axis is kept."""
    return x.with_last(add(floor_divide(x.last_size, 2), 1), _complex_type(x))


def _restored(x: Tensor, size: Dim) -> Tensor:
    return x.with_last(size, _REAL.get(x.dtype or ""))


def _has_defaults(op: Operation) -> bool:
    call = op.call
    return call.is_complete and len(call.positional) == 1 and set(call.keywords) <= {"norm"}


@operator(*within("ops", "fft ifft fft2 ifft2 fftn ifftn"))
def transformed(op: Operation) -> Value:
    x = op.tensor()
    return x.derived(x.shape if _has_defaults(op) else None, _complex_type(x))


@operator(*within("ops", "rfft rfft2 rfftn"))
def transformed_from_real(op: Operation) -> Value:
    x = op.tensor()
    return _halved(x) if _has_defaults(op) else x.derived(None, _complex_type(x))


@operator("ops.FFTWithSize")
def transformed_by_settings(op: Operation) -> Value:
    x = op.tensor()
    is_real, is_inverse = op.flag(None, "real"), op.flag(None, "inverse")
    if is_real is False:
        return x.alike()
    if is_real is None or is_inverse is None or not op.flag(None, "onesided"):
        return x.derived(None, None)
    if not is_inverse:
        return _halved(x)
    sizes = items_of(op.setting("signal_sizes"))
    natural = None if sizes is None else multiply(add(x.last_size, -1), 2)
    return _restored(x, as_dim(sizes[-1]) if sizes else natural)


@operator(*within("ops mint", "polar"), "ops.Complex")
def complex_numbers(op: Operation) -> Value:
    x = op.tensor(0, "abs", "real")
    return x.derived(broadcast(op, x, op.tensor(1, "angle", "imag")), _COMPLEX.get(x.dtype or ""))


@operator(*within("ops Tensor", "real imag angle"), *within("ops", "Real Imag"))
def real_part(op: Operation) -> Value:
    x = op.tensor()
    return x.alike(_REAL.get(x.dtype or ""))


@operator(*within("ops Tensor mint np ms.numpy", "abs absolute"), "ops.Abs")
def magnitude(op: Operation) -> Value:
    x = op.tensor()
    return x.alike(op.dtype(None, None if x.dtype in _REAL else x.dtype))


@operator("ops.view_as_real")
def as_pairs(op: Operation) -> Value:
    x = op.tensor()
    return _restored(x.derived(None if x.shape is None else (*x.shape, 2)), 2)
