"""What a rule or an editor feature may ask of a run. Nothing here changes it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Final

from msls.interpreter.facts.context import Context, FrameView
from msls.interpreter.models import (
    api_names,
    ascend,
    compilation,
    custom_operators,
    gradients,
    parameters,
)
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python import attributes
from msls.interpreter.state.custom_operators import CustomOperator, RegInfo
from msls.interpreter.state.process import MODE
from msls.interpreter.state.results import GradientRequest
from msls.knowledge.effects import Mode
from msls.project.operators import DefinedOperator
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import (
    Class,
    Function,
    Instance,
    Module,
    Mro,
)
from msls.values.settings import Setting


class Query:
    def __init__(self, machine: MindSporeMachine) -> None:
        self._machine = machine
        self.api: Final = machine.api
        self.release: Final = machine.platform.release
        self.upgrade_from: Final = machine.platform.upgrade_from
        self.main: Final = machine.main

    @property
    def context(self) -> Context:
        return self._machine.context

    @property
    def frame(self) -> FrameView:
        return self._machine.frame

    @property
    def frames(self) -> Sequence[FrameView]:
        """The call stack, outermost first."""
        return self._machine.frames

    @property
    def device(self) -> str | None:
        return self._machine.device_target

    @property
    def selected_mode(self) -> Mode:
        """That of a setting or of `set_context`; unknown where both leave it alone."""
        machine = self._machine
        is_selected = MODE in machine.process.settings.slots
        return compilation.global_mode(machine) if is_selected else machine.platform.mode

    @property
    def modules(self) -> Mapping[Path, Module]:
        """Those that have been evaluated so far."""
        return self._machine.process.modules

    @property
    def definitions(self) -> Sequence[Function | Class]:
        """Those of the main file that have not yet been evaluated alone."""
        return self._machine.coverage.defined

    @property
    def met_defaults(self) -> bool:
        """Whether a value has a default on the command line or in a configuration file."""
        return self._machine.coverage.met_defaults

    @property
    def settings(self) -> Iterable[Setting]:
        """Those that have been read so far. Each item of a list in a file is one."""
        return self._machine.coverage.settings.values()

    def methods_of(self, definition: Class) -> Sequence[Function]:
        """Of a class of the main file, without their decorators."""
        return self._machine.coverage.methods.get(definition, ())

    def class_attribute(self, mro: Mro, name: str) -> Value | None:
        return attributes.class_attribute(self._machine, mro, name)

    def method_of(self, instance: Instance, name: str) -> Value | None:
        return attributes.method_of(self._machine, instance, name)

    def is_patched(self, owner: str, name: str) -> bool:
        return api_names.is_patched(self._machine, owner, name)

    def bprop_getter(self, mro: Mro) -> Value | None:
        return custom_operators.bprop_getter(self._machine, mro)

    def lacks_sens(self, request: GradientRequest, call: Call) -> bool:
        return gradients.lacks_sens(self._machine, request, call)

    def ascend_name(self, subject: CustomOperator | RegInfo) -> str | None:
        return ascend.ascend_name(self._machine, subject)

    def definition_of(self, subject: CustomOperator | RegInfo) -> DefinedOperator | None:
        return ascend.definition_of(self._machine, subject)

    def has_own_kernel(self, operator: CustomOperator) -> bool:
        return ascend.has_own_kernel(self._machine, operator)

    def name_of(self, parameter: Value) -> str | None:
        return parameters.known_name(self._machine, parameter)

    @property
    def may_have_set_a_phase(self) -> bool:
        """Whether `set_train` was called on a value that is not known."""
        return self._machine.training.set_phase_unseen

    @property
    def open_loops(self) -> list[Site]:
        """Those of all frames, outermost first, and then those of a `Model`."""
        frames = self._machine.frames
        written = (frame.module.sites[loop.node] for frame in frames for loop in frame.loops)
        return [*written, *self._machine.training.loops_of_model]

    @property
    def is_in_pass_over_data(self) -> bool:
        return any(loop.is_over_data for frame in self._machine.frames for loop in frame.loops)

    @property
    def is_on_a_fork(self) -> bool:
        """Whether any open test could not be decided, be it at the top of a module."""
        return any(frame.forks > len(frame.loops) for frame in self._machine.frames)
