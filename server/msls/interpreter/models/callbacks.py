"""Callbacks, which a `Model` calls with the arguments of its run, and the other parts of a run."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from msls.interpreter.facts.training import RunFieldRead
from msls.interpreter.models.externals import keep_settings
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method
from msls.interpreter.python import attributes
from msls.knowledge import training
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.objects import OPEN, Class, Instance, items_of
from msls.values.plain import NONE

_KEPT = (
    *training.CALLBACKS,
    *training.METRICS,
    *training.SCHEDULERS,
    training.CHECKPOINT_CONFIG,
    training.FIXED_LOSS_SCALE,
    training.DYNAMIC_LOSS_SCALE,
)


def _keep(api: str, machine: MindSporeMachine, instance: Instance, call: Call) -> Value:
    keep_settings(machine, api, instance, call)
    if api != training.CALLBACK:
        machine.heap.write(instance, OPEN, NONE)
    return NONE


for _api in _KEPT:
    method(f"{_api}.__init__")(partial(_keep, _api))


class RunArguments(Value):
    """What `run_context.original_args()` gives at one moment of `method`, which `started` calls."""

    def __init__(self, fields: dict[str, Value], method: str, moment: str, started: Site) -> None:
        self.fields = fields
        self.method = method
        self.moment = moment
        self.started = started


class RunContext(Value):
    """What a hook is given."""

    def __init__(self, arguments: RunArguments) -> None:
        self.arguments = arguments


def read_member(machine: MindSporeMachine, context: RunContext, name: str, site: Site) -> Value:
    run = context.arguments
    if name in training.RUN_FIELDS:
        machine.emit(RunFieldRead(site, name, run.method, run.moment, run.started, of_context=True))
    return Native(lambda _: run) if name == "original_args" else UNKNOWN


def read_field(machine: MindSporeMachine, run: RunArguments, name: str, site: Site) -> Value:
    if name not in run.fields and not hasattr(dict, name):
        machine.emit(RunFieldRead(site, name, run.method, run.moment, run.started))
    return run.fields.get(name, UNKNOWN)


class Hooks:
    """The project's own callbacks in one run. `fields` are those whose values are known."""

    def __init__(
        self, machine: MindSporeMachine, given: Value, method: str, site: Site, **fields: Value
    ) -> None:
        self._machine, self._method, self._site = machine, method, site
        listed = items_of(given) or (given,)
        self._own = [c for c in listed if isinstance(c, Instance) and isinstance(c.mro[0], Class)]
        self.fields = fields

    def run(self, phase: str, moments: Iterable[str]) -> None:
        machine = self._machine
        for moment in moments if self._own else ():
            arguments = RunArguments(self.fields, self._method, moment, self._site)
            context = RunContext(arguments)
            for callback in self._own:
                hook = attributes.method_of(machine, callback, f"on_{phase}_{moment}")
                if hook := hook or attributes.method_of(machine, callback, moment):
                    machine.call(hook, made_up_call(self._site, context, complete=True))
