"""Holds each hand-written backward function against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..journal import Skipped
from ..libraries import ms, np
from . import tensors, tracing

_ELEMENTS = 24
_MAX_CELLS = 16


class _Precision(NamedTuple):
    dtype: str
    step: float
    tolerance: float


_DOUBLE = _Precision("float64", 1e-3, 1e-3)
_SINGLE = _Precision("float32", 1e-2, 4e-3)


# For a forward pass that keeps 10 bits. The nudges that show it span several such units.
_HALF_EPSILON = 2.0**-10
_COARSE_STEP, _COARSE_TOLERANCE = 0.25, 1e-2
_NUDGE, _NUDGES = 2.0**-12, 8


class _NoVerdictError(Exception):
    pass


def check_all(net: Any, specs: list[dict[str, Any]], mirror: str) -> dict[str, Any]:
    """Each is checked alone, on the inputs it really gets: the rest of a net would dilute it."""
    owners = {}
    for _, cell in net.cells_and_names():
        lines = [tracing.defining_line(function) for function in _backward_functions(cell)]
        own = [line for line in lines if line and line[0].startswith(mirror)]
        if own:
            owners[id(cell)] = own[0]
    if not owners:
        raise Skipped("no bprop")
    checks: dict[tuple[Any, ...], dict[str, Any]] = {}
    inputs = tensors.make_all(specs, 1)
    # A logarithm or a root has no value at half of the usual inputs.
    positive = [
        ms.Tensor(abs(x.asnumpy()) + x.asnumpy().dtype.type(0.5)) if tensors.is_float(x) else x
        for x in inputs
    ]
    for attempt in (inputs, positive):
        for cell, arguments in _calls_of(net, attempt, owners)[:_MAX_CELLS]:
            at = owners[id(cell)]
            known = checks.setdefault(tuple(at), {"at": at, "name": type(cell).__name__})
            if not known.get("mismatch"):
                with suppress(_NoVerdictError):
                    known.update(_check(cell, arguments))
        if all("mismatch" in check for check in checks.values()):
            break
    return {"checks": list(checks.values())}


def _operators(cell: Any) -> list[Any]:
    construct = getattr(cell.construct, "__func__", None)
    names = getattr(getattr(construct, "__code__", None), "co_names", ())
    held = [*vars(cell).values(), *map(getattr(construct, "__globals__", {}).get, names)]
    return [value for value in held if isinstance(value, ms.ops.Primitive)]


def _backward_functions(cell: Any) -> Iterator[Any]:
    yield getattr(type(cell), "bprop", None)
    for operator in _operators(cell):
        is_custom = isinstance(operator, ms.ops.Custom)
        yield getattr(operator, "bprop" if is_custom else "get_bprop", None)


def _calls_of(net: Any, inputs: list[Any], owners: dict[int, Any]) -> list[tuple[Any, Any]]:
    found: dict[int, tuple[Any, Any]] = {}

    def record(cell: Any, arguments: tuple[Any, ...], call: Callable[[], Any]) -> Any:
        output = call()
        if id(cell) in owners:
            found.setdefault(id(cell), (cell, arguments))
        return output

    with tracing.intercepted(record):
        net(*inputs)
    return list(found.values())


def _check(cell: Any, arguments: tuple[Any, ...]) -> dict[str, Any]:
    # A custom kernel may take float64 data for float32 without a word.
    has_kernel = any(
        isinstance(operator, ms.ops.Custom)
        for _, each in cell.cells_and_names()
        for operator in _operators(each)
    )
    for precision in (_SINGLE,) if has_kernel else (_DOUBLE, _SINGLE):
        with suppress(Exception):
            comparison = _Comparison(cell, arguments, precision)
            return {"mismatch": comparison.worst(), "zero": comparison.without_gradient}
    raise _NoVerdictError


class _Comparison:
    """Of the gradient of `sum(cell(*arguments) * weights)`, with random weights."""

    def __init__(self, cell: Any, arguments: tuple[Any, ...], precision: _Precision) -> None:
        self._cell = cell
        self._arguments = arguments
        self._precision = precision
        self._random = np.random.RandomState(0)
        self._arrays = {
            place: np.array(tensors.as_array(value), precision.dtype)
            for place, value in enumerate(arguments)
            if tensors.is_float(value)
        }
        self.without_gradient: list[int] = []
        self._base = self._output()
        self._weights = self._random.uniform(0.5, 1.5, self._base.size)
        self._weights *= self._random.choice((-1, 1), self._base.size)
        if not np.array_equal(self._base, self._output()) or not np.isfinite(self._base).all():
            raise _NoVerdictError
        self._epsilon = float(np.finfo(precision.dtype).eps)
        if self._rounds_coarsely():
            self._epsilon = _HALF_EPSILON
            self._precision = precision._replace(step=_COARSE_STEP, tolerance=_COARSE_TOLERANCE)

    def _rounds_coarsely(self) -> bool:
        """Accelerators round the operands of a product to 10 bits, whatever the dtype says.

        Then a nudge far below that moves the output in jumps. A smooth function has next to no
        second difference over it.
        """
        originals = self._arrays
        nudges = {
            p: a * _NUDGE * self._random.uniform(-1, 1, a.shape) for p, a in originals.items()
        }
        outputs = []
        for times in range(-_NUDGES, _NUDGES + 1):
            self._arrays = {
                p: np.asarray(a + times * nudges[p], a.dtype) for p, a in originals.items()
            }
            outputs.append(self._output())
        self._arrays = originals
        bends = np.linalg.norm(np.diff(outputs, 2, axis=0))
        moves = np.linalg.norm(np.diff(outputs, axis=0))
        noise = np.finfo(np.float32).eps * np.linalg.norm(outputs)
        return bool(bends > 0.2 * moves and bends > 16 * noise)

    def _inputs(self) -> list[Any]:
        return [
            ms.Tensor(self._arrays[place].copy()) if place in self._arrays else value
            for place, value in enumerate(self._arguments)
        ]

    def _output(self) -> Any:
        floats = filter(tensors.is_float, tensors.leaves(self._cell(*self._inputs())))
        arrays = [tensors.as_array(tensor).reshape(-1) for tensor in floats]
        if any(array.dtype != self._precision.dtype for array in arrays):
            raise _NoVerdictError
        return np.concatenate(arrays).astype(np.float64)

    def _loss(self, *inputs: Any) -> Any:
        total, used = 0, 0
        for tensor in filter(tensors.is_float, tensors.leaves(self._cell(*inputs))):
            weights = self._weights[used : used + tensor.size].reshape(tensor.shape)
            total = (tensor * ms.Tensor(weights.astype(self._precision.dtype))).sum() + total
            used += tensor.size
        return total

    def worst(self) -> dict[str, Any] | None:
        """The element whose gradient is furthest off, beyond the estimate's own error."""
        worst, excess, judged = None, 0.0, False
        gradients = {
            place: tensors.as_array(ms.grad(lambda *x: self._loss(*x), place)(*self._inputs()))
            for place in self._arrays
        }
        for place, array in self._arrays.items():
            gradient = gradients[place]
            given = gradient.reshape(-1)
            if given.size != array.size:
                return {"input": place, "shape": list(array.shape), "got": list(gradient.shape)}
            # This is how a bprop says that an input, such as a mask, takes no gradient.
            if not given.any() and any(each.any() for each in gradients.values()):
                self.without_gradient.append(place)
                continue
            picked = self._random.permutation(array.size)[:_ELEMENTS]
            estimates = [self._estimate(array.reshape(-1), index) for index in picked]
            scale = max((abs(value) for value, _ in estimates), default=0.0)
            for index, (value, doubt) in zip(picked, estimates):
                judged = judged or bool(np.isfinite(doubt))
                allowed = doubt + self._precision.tolerance * (abs(value) + 0.1 * scale) + 1e-6
                off = abs(float(given[index]) - value) / allowed
                if off > max(excess, 1):
                    excess = off
                    worst = {"input": place, "given": float(given[index]), "estimate": value}
        if not judged:
            raise _NoVerdictError
        return worst

    def _estimate(self, flat: Any, index: int) -> tuple[float, float]:
        """A derivative, and how far rounding, curvature or a kink may have put it off."""
        original, step = flat[index], self._precision.step
        changes = []
        for offset in (step, -step, 2 * step, -2 * step):
            flat[index] = original + offset
            changes.append(self._output() - self._base)
        flat[index] = original
        up, down, far_up, far_down = (float(change @ self._weights) for change in changes)
        near, far = (up - down) / (2 * step), (far_up - far_down) / (4 * step)
        kink = abs(2 * (up + down) / step - (far_up + far_down) / (2 * step))
        size = np.linalg.norm(self._base[changes[0] != 0]) + abs(original * near)
        rounding = float(self._epsilon * size / step)
        return near, 2 * (abs(near - far) + kink + rounding)
