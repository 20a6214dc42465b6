"""What is compiled, and at which syntax level: the global mode, `jit`, `export` and transforms."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.context import Compilation, Context, Trigger
from msls.interpreter.facts.graph import ConstexprCalled
from msls.interpreter.models import declared_inputs, jit_levels
from msls.interpreter.models.checkpoints import note_export
from msls.interpreter.models.externals import keep_settings
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method, model
from msls.interpreter.state.cells import JIT_CLASS, JIT_CONFIG
from msls.interpreter.state.inputs import as_data
from msls.interpreter.state.layers import settings_of
from msls.interpreter.state.process import DEVICE, JIT_LEVEL, MODE, SYNTAX_LEVEL
from msls.knowledge.behaviours import NO_SYNTAX_LEVELS
from msls.knowledge.effects import Effect, Mode
from msls.syntax import tree
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Mark, Site, Value
from msls.values.constants import truth_of
from msls.values.objects import Class, Instance, Slot
from msls.values.plain import NONE, Const, Scalar, TupleValue, as_int, as_str, is_none, marked

_MODES = {0: Mode.GRAPH, 1: Mode.PYNATIVE}
_LAX = 2
_SETTINGS = {"mode": MODE, "jit_syntax_level": SYNTAX_LEVEL, "device_target": DEVICE}


@model("mindspore.set_context")
def _set_context(machine: MindSporeMachine, call: Call) -> Value:
    for name, slot in _SETTINGS.items():
        if (value := call.get(None, name)) is not None:
            _set(machine, slot, value, call.site_of(None, name) or call.site)
    if level := jit_levels.level_in(call.get(None, "jit_config")) or call.get(None, "jit_level"):
        _set(machine, JIT_LEVEL, level, call.site)
    return NONE


@model("mindspore.set_device")
def _set_device(machine: MindSporeMachine, call: Call) -> Value:
    _set(machine, DEVICE, call.get(0, "device_target") or UNKNOWN, call.site)
    return NONE


def _set(machine: MindSporeMachine, slot: Slot, value: Value, site: Site) -> None:
    setting = Const(value.value, site) if isinstance(value, Const) else UNKNOWN
    if slot is MODE and MODE not in machine.process.settings.slots:
        # So that a branch that sets it joins with the default.
        machine.heap.store(machine.process.settings, MODE, Const(1))
    machine.heap.write(machine.process.settings, slot, setting)


@model("mindspore.get_context")
def _get_context(machine: MindSporeMachine, call: Call) -> Value:
    mode = global_mode(machine) if as_str(call.get(0, "attr_key")) == "mode" else Mode.UNKNOWN
    return (
        UNKNOWN.with_marks(Mark.RELEASE)
        if mode is Mode.UNKNOWN
        else Const(int(mode is Mode.PYNATIVE))
    )


def _variable(machine: MindSporeMachine, name: str) -> str | None:
    pair = machine.process.environment.content.pairs.get((name,))
    return None if pair is None else as_str(pair[1])


def global_mode(machine: MindSporeMachine) -> Mode:
    if _variable(machine, "MS_JIT") == "0":
        return Mode.PYNATIVE
    if machine.platform.mode is not Mode.UNKNOWN:
        return machine.platform.mode
    setting = MODE.of(machine.process.settings)
    if setting is None or (isinstance(setting, Const) and setting.origin is None):
        # A script that sets no mode is PyNative; a library's users may set any.
        return Mode.UNKNOWN if machine.context.alone else Mode.PYNATIVE
    number = as_int(setting)
    return Mode.UNKNOWN if number is None else _MODES.get(number, Mode.UNKNOWN)


def _is_strict_by_default(machine: MindSporeMachine, cell: Value | None) -> bool:
    config = cell.slots.get(JIT_CONFIG) if isinstance(cell, Instance) else None
    if config is not None:
        settings = settings_of(config) if isinstance(config, Instance) else None
        level = as_str((settings or {}).get("jit_syntax_level"))
        if level != "":
            return level in ("STRICT", "COMPATIBLE")
    return as_int(SYNTAX_LEVEL.of(machine.process.settings)) not in (None, _LAX)


def compiled(
    machine: MindSporeMachine,
    trigger: Trigger,
    site: Site | None,
    strict: bool,
    at_o2: Site | None = None,
) -> Context:
    """The context inside a compiled call. The outermost compilation decides."""
    context = machine.context
    if context.compilation is not None:
        return context
    strict = strict or _variable(machine, "MS_DEV_JIT_SYNTAX_LEVEL") in ("0", "1")
    has_levels = Effect.FINE in NO_SYNTAX_LEVELS.possible(machine.platform.release, Mode.GRAPH)
    strict = trigger is Trigger.EXPORT or (strict and has_levels)
    is_certain = trigger is not Trigger.GRAPH_MODE or site is None or _is_written_out(site.node)
    compilation = Compilation(trigger, site, strict, len(machine.frames), is_certain, at_o2)
    return context._replace(mode=Mode.GRAPH, compilation=compilation)


def _is_written_out(mode: tree.Node) -> bool:
    """False for a mode that is read from a configuration, as in `mode=config.mode`."""
    reads = (n for n in tree.walk(mode) if isinstance(n, (tree.Attribute, tree.Subscript)))
    return all(
        isinstance(read, tree.Attribute) and read.name in ("GRAPH_MODE", "PYNATIVE_MODE", "context")
        for read in reads
    )


def by_global_mode(machine: MindSporeMachine, cell: Value | None) -> Context:
    """The context inside a Cell or a gradient function, which graph mode compiles."""
    mode = global_mode(machine)
    if mode is not Mode.GRAPH:
        return (
            machine.context if machine.context.compilation else machine.context._replace(mode=mode)
        )
    setting = MODE.of(machine.process.settings)
    is_set_here = setting and as_int(setting) == 0 and machine.platform.mode is Mode.UNKNOWN
    site = setting.origin if setting and is_set_here else None
    strict, at_o2 = _is_strict_by_default(machine, cell), jit_levels.o2_of_cell(machine, cell)
    return compiled(machine, Trigger.GRAPH_MODE, site, strict, at_o2)


def as_graph_inputs(machine: MindSporeMachine, call: Call) -> Call:
    """Mark what changes from one call of a compiled function to the next."""
    if machine.context.may_be_compiled:
        return call
    return call.mapped(lambda value: marked(value, Mark.GRAPH_INPUT))


def run_compiled(machine: MindSporeMachine, function: Value, call: Call, context: Context) -> Value:
    call = as_graph_inputs(machine, call)
    with machine.under(context):
        return machine.call(function, call)


@model("mindspore.jit", "mindspore.ms_function")
def _jit(machine: MindSporeMachine, options: Call) -> Value:
    function = options.get(0, "fn", "function")
    if function is None or is_none(function):
        return Native(lambda call: _jitted(machine, options, call.get(0) or UNKNOWN))
    return _jitted(machine, options, function)


def _jitted(machine: MindSporeMachine, options: Call, function: Value) -> Value:
    capture = options.get(None, "capture_mode", "mode")
    strict = bool(truth_of(options.get(None, "fullgraph") or NONE))
    signature = declared_inputs.input_signature(options)

    def run(call: Call) -> Value:
        # Capturing bytecode or a trace runs the function as Python does.
        by_syntax = capture is None or as_str(capture) in ("ast", "PSJit")
        if not by_syntax or _variable(machine, "MS_JIT") == "0":
            return machine.call(function, call)
        at_o2 = jit_levels.o2_of_jit(machine, options)
        context = compiled(machine, Trigger.JIT, options.site, strict, at_o2)
        if signature is not None and machine.context.compilation is None:
            with machine.under(context):
                call = declared_inputs.apply(machine, signature, function, call)
        return run_compiled(machine, function, call, context)

    return Native(run, function)


@model("mindspore.export")
def _export(machine: MindSporeMachine, call: Call) -> Value:
    inputs = call.without_first() if call.positional else call
    inputs = inputs.replacing(map(as_data, inputs.positional), {})
    inputs.more_keywords = False
    context = compiled(machine, Trigger.EXPORT, call.site, strict=True)
    run_compiled(machine, call.get(0, "net") or UNKNOWN, inputs, context)
    note_export(machine, call)
    return NONE


@method("mindspore.nn.Cell.compile", "mindspore.nn.Cell.compile_and_run")
def _compile(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    context = compiled(machine, Trigger.TRANSFORM, call.site, _is_strict_by_default(machine, cell))
    run_compiled(machine, cell, call.mapped(as_data), context)
    return UNKNOWN


def _run_transformed(machine: MindSporeMachine, transform: Call, call: Call) -> Value:
    """The function sees other shapes than its caller gives, so its arguments are Unknown."""
    context = compiled(machine, Trigger.TRANSFORM, transform.site, strict=False)
    run_compiled(
        machine,
        transform.get(0, "fn", "forward_fn") or UNKNOWN,
        call.mapped(lambda _: UNKNOWN),
        context,
    )
    return UNKNOWN.with_marks(call.marks)


@model("mindspore.vmap", "mindspore.jacrev", "mindspore.jacfwd")
def _transform(machine: MindSporeMachine, transform: Call) -> Value:
    return Native(partial(_run_transformed, machine, transform), held=transform.values)


@model("mindspore.jvp")
def _jvp(machine: MindSporeMachine, call: Call) -> Value:
    return _run_transformed(machine, call, Call(call.site, more_positional=True))


@model("mindspore.constexpr", "mindspore.ops.constexpr")
def _constexpr(machine: MindSporeMachine, options: Call) -> Value:
    function = options.get(0, "fn")
    if function is None:
        return Native(partial(_constexpr, machine))

    def run(call: Call) -> Value:
        machine.emit(ConstexprCalled(function, call))
        if machine.context.may_be_compiled:
            call = call.mapped(_without_sizes)
        with machine.under(machine.context.eager()):
            return machine.call(function, call)

    return Native(run)


def _without_sizes(value: Value) -> Value:
    """A size that is not fixed may reach a constexpr function as None."""
    if isinstance(value, TupleValue):
        return value.mapped(_without_sizes)
    return UNKNOWN if isinstance(value, Scalar) else value


@model("mindspore.jit_class", "mindspore.ms_class")
def _jit_class(_: MindSporeMachine, call: Call) -> Value:
    definition = call.get(0, "cls") or UNKNOWN
    if isinstance(definition, Class):
        definition.slots[JIT_CLASS] = NONE
    return definition


@method("mindspore.JitConfig.__init__")
def _jit_config(machine: MindSporeMachine, config: Instance, call: Call) -> Value:
    keep_settings(machine, "mindspore.JitConfig", config, call)
    return NONE


@method("mindspore.nn.Cell.set_jit_config")
def _set_jit_config(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    machine.heap.write(cell, JIT_CONFIG, call.get(0, "jit_config") or UNKNOWN)
    return NONE
