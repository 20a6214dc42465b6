"""The steps that check one Cell in one mode on one device."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import context
from ..journal import Journal, Skipped
from ..libraries import ms
from . import gradients, tensors, tracing
from .subject import Subject

_LAYER_SAMPLES = 256
_MAX_LAYERS = 2000


def check_cell(job: dict[str, Any], journal: Journal) -> None:
    subject = Subject(job)
    if not journal.step("build", subject.load):
        return
    steps = _Steps(subject)
    if not journal.step("forward", steps.forward):
        return
    if job["traces_layers"]:
        journal.step("layers", steps.layers)
    if job["forward_only"]:
        return
    steps.has_backward = journal.step("backward", steps.backward) and steps.has_backward
    if steps.has_backward and job["mode"] == "pynative":
        journal.step("bprop", steps.bprop)
    if any(map(tensors.is_dynamic, job["inputs"])):
        journal.step("dynamic", steps.dynamic)


def _gradient_cell(net: Any) -> Any:
    class Gradient(ms.nn.Cell):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__(auto_prefix=False)
            self.net = net
            self.weights = ms.ParameterTuple(net.trainable_params())
            self.has_weights = len(self.weights) > 0
            self.grad = ms.ops.GradOperation(get_all=True, get_by_list=self.has_weights)

        def construct(self, *inputs: Any) -> Any:
            if self.has_weights:
                return self.grad(self.net, self.weights)(*inputs)
            return self.grad(self.net)(*inputs)

    return Gradient()


class _Steps:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._job = subject.job
        self._specs = subject.job["inputs"]
        self._first, self._second = (tensors.make_all(self._specs, seed) for seed in (1, 2))
        self.has_backward = False

    def forward(self) -> dict[str, Any]:
        """The second call shows stale state, and the third whether the Cell repeats itself."""
        net = self._subject.net
        calls = [tensors.summarise(net(*x)) for x in (self._first, self._second, self._first)]
        self.has_backward = any("float" in (leaf["dtype"] or "") for leaf in calls[0]) and (
            any(map(tensors.is_float, self._first)) or bool(net.trainable_params())
        )
        is_eager = self._job["mode"] == "pynative"
        is_random = is_eager and self._subject.is_random(self._first, calls[0], calls[2])
        return {"calls": calls, "at": tracing.defining_line(net.construct), "is_random": is_random}

    def layers(self) -> dict[str, Any]:
        net = self._subject.build()
        names = {id(cell): name for name, cell in net.cells_and_names()}
        found: list[dict[str, Any]] = []

        def record(cell: Any, _: tuple[Any, ...], call: Callable[[], Any]) -> Any:
            output = call()
            if len(found) < _MAX_LAYERS:
                found.append(
                    {
                        "name": names.get(id(cell)) or type(cell).__name__,
                        "at": tracing.calling_line(self._job["mirror"]),
                        "output": tensors.summarise(output, _LAYER_SAMPLES),
                    }
                )
            return output

        with tracing.intercepted(record):
            net(*self._first)
        return {"layers": found}

    def backward(self) -> None:
        if not self.has_backward:
            raise Skipped("nothing to differentiate")
        tensors.summarise(_gradient_cell(self._subject.net)(*self._first), 1)

    def bprop(self) -> dict[str, Any]:
        return gradients.check_all(self._subject.net, self._specs, self._job["mirror"])

    def dynamic(self) -> dict[str, Any]:
        net = self._subject.build()
        is_declared = self._job["mode"] == "graph" or self._job["is_declared"]
        if is_declared:
            net.set_inputs(*tensors.placeholders(self._specs))
        sized = [tensors.make_all(self._specs, 3, size) for size in (0, 1)]
        calls = [tensors.summarise(net(*inputs)) for inputs in sized]
        if self.has_backward:
            gradient = _gradient_cell(self._subject.build())
            if is_declared:
                gradient.set_inputs(*tensors.placeholders(self._specs))
            for inputs in sized:
                tensors.summarise(gradient(*inputs), 1)
        return {"calls": calls}


def check_export(job: dict[str, Any], journal: Journal) -> None:
    subject = Subject(job)
    specs = job["inputs"]
    # Other values than those exported with, so that one frozen into the graph shows.
    sized = [tensors.make_all(specs, 2 + size, size) for size in (0, 1)]

    def export() -> dict[str, Any]:
        ms.export(
            subject.build(),
            *tensors.placeholders(specs),
            file_name="msls_export",
            file_format="MINDIR",
        )
        expected = [tensors.summarise(subject.net(*inputs)) for inputs in sized]
        again = tensors.summarise(subject.net(*sized[0]))
        is_random = subject.is_random(sized[0], expected[0], again)
        context.set_context(mode=context.MODES["graph"])
        loaded = ms.nn.GraphCell(ms.load("msls_export.mindir"))
        calls = [tensors.summarise(loaded(*inputs)) for inputs in sized]
        return {"expected": expected, "calls": calls, "is_random": is_random}

    if journal.step("build", subject.load):
        journal.step("export", export)
