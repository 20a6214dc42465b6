"""A script's options and environment. The user sets these, so only a second pass assumes any."""

from __future__ import annotations

import ast

from msls.interpreter.python import settings
from msls.interpreter.python.machine import Machine
from msls.interpreter.python.registry import method, model
from msls.interpreter.python.stdlib.functions import folded
from msls.interpreter.python.stdlib.namespaces import namespace
from msls.syntax import tree
from msls.text.data import as_yaml_number
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.constants import truth_of
from msls.values.objects import OPEN, External, Instance, ListValue, Object, State, items_of
from msls.values.plain import FALSE, NONE, TRUE, Const, TupleValue, as_str, is_none
from msls.values.settings import NOT_GIVEN, Untyped

_PARSER = "argparse.ArgumentParser"
# The namespace that parsing no arguments gives.
_DEFAULTS = State(Instance)
_SWITCHES = {"store_true": FALSE, "store_false": TRUE}
# An `_Option` for each flag.
_OPTIONS = State(Object)


class _Option(Value):
    def __init__(self, name: str, call: Call) -> None:
        self.name = name
        self.call = call


@method(f"{_PARSER}.__init__")
def _init_parser(machine: Machine, parser: Instance, call: Call) -> Value:
    defaults, given = namespace(call.site), call.get(None, "parents")
    parents = () if given is None else items_of(given)
    options = Object()
    for parent in (UNKNOWN,) if parents is None else parents:
        if isinstance(parent, Instance) and (its_options := _OPTIONS.of(parent)):
            options.slots.update(its_options.slots)
        inherited = _defaults_of(machine, parent)
        defaults.slots.update(inherited.attributes.items() if inherited else ())
    machine.heap.write(parser, _DEFAULTS, defaults)
    machine.heap.write(parser, _OPTIONS, options)
    return NONE


def _defaults_of(machine: Machine, parser: Value) -> Instance | None:
    defaults = _DEFAULTS.of(parser) if isinstance(parser, Instance) else None
    # Code that was not followed may have added options.
    is_whole = isinstance(parser, Instance) and OPEN not in parser.slots
    machine.coverage.lost_keys |= defaults is None or not is_whole
    return defaults


@method(f"{_PARSER}.add_argument_group", f"{_PARSER}.add_mutually_exclusive_group")
def _group(_: Machine, parser: Instance, __: Call) -> Value:
    return parser


def _destination(call: Call) -> str | None:
    flags = [as_str(value) for value in call.positional]
    if (given := call.get(None, "dest")) is not None or not flags or None in flags:
        return as_str(given)
    flag = next((flag for flag in flags if flag and flag.startswith("--")), flags[0] or "")
    return flag.lstrip("-").replace("-", "_") if flag.startswith("-") else flag


def _default(machine: Machine, call: Call) -> Value:
    switch = _SWITCHES.get(as_str(call.get(None, "action")) or "")
    default = call.get(None, "default") or switch or NONE
    # None stands for "not given", and the script or its user supplies the real value.
    is_suppressed = isinstance(default, External) and default.name == "argparse.SUPPRESS"
    # So does False, for a string.
    kind = call.get(None, "type")
    is_text = isinstance(kind, External) and kind.name == "builtins.str"
    is_placeholder = is_none(default) or (
        is_text and truth_of(default) is False and as_str(default) is None
    )
    if is_placeholder or is_suppressed or truth_of(call.get(None, "required") or FALSE):
        return NOT_GIVEN
    text, origin = as_str(default), default.origin
    is_literal = origin is not None and isinstance(origin.node, tree.Constant)
    if text and origin and is_literal and not call.get(None, "type") and as_yaml_number(text):
        is_argument = origin == call.site_of(None, "default")
        return Const(text, origin.at(Untyped(origin.node.start, origin.node.end, is_argument)))
    return default if text is None else _converted(machine, call, default)


def _converted(machine: Machine, option: Call, text: Value) -> Value:
    if (convert := option.get(None, "type")) is None:
        return text
    converted = machine.call(convert, Call(option.site, [text]))
    return Const(converted.value, text.origin) if isinstance(converted, Const) else converted


@method(f"{_PARSER}.add_argument")
def _add_argument(machine: Machine, parser: Instance, call: Call) -> Value:
    name, defaults = _destination(call), _defaults_of(machine, parser)
    if name is None:
        machine.coverage.lost_keys = True
    # Of two options with one destination, such as `--amp` and `--no-amp`, the first counts.
    elif defaults is not None and name not in defaults.slots:
        machine.heap.write(defaults, name, settings.settled(machine, name, _default(machine, call)))
    if truth_of(call.get(None, "required") or FALSE) and call.positional:
        machine.coverage.required_flags.append(as_str(call.positional[-1]) or "")
    if name is not None and (options := _OPTIONS.of(parser)) is not None:
        for flag in call.positional:
            machine.heap.write(options, as_str(flag) or "", _Option(name, call))
    return UNKNOWN


@method(f"{_PARSER}.set_defaults")
def _set_defaults(machine: Machine, parser: Instance, call: Call) -> Value:
    if (defaults := _defaults_of(machine, parser)) is None:
        return NONE
    if call.more_keywords:
        settings.forget(machine, defaults)
    for name, value in call.keywords.items():
        given = UNKNOWN if is_none(value) else settings.settled(machine, name, value)
        machine.heap.write(defaults, name, given)
    return NONE


def _words(machine: Machine, call: Call) -> list[str] | None:
    """The command line. One that the script makes in a way that is not known counts as empty."""
    given = call.get(0, "args") or NONE
    if is_none(given):
        return list(machine.options.arguments)
    words = [as_str(word) for word in items_of(given) or ()]
    return None if None in words else [word or "" for word in words]


def _given(machine: Machine, option: Call, values: list[str]) -> Value:
    action = as_str(option.get(None, "action") or Const("store"))
    if action in _SWITCHES:
        return TRUE if action == "store_true" else FALSE
    if action != "store" or not values:
        return UNKNOWN
    converted = [_converted(machine, option, Const(value)) for value in values]
    count = option.get(None, "nargs")
    is_single = count is None or as_str(count) == "?"
    return converted[0] if is_single else ListValue(TupleValue(tuple(converted)))


def _apply(machine: Machine, parser: Instance, words: list[str], parsed: Instance) -> None:
    """Options only: a positional argument stays Unknown."""
    options = (_OPTIONS.of(parser) or Object()).attributes
    starts = [
        n for n, word in enumerate(words) if word.lstrip("-")[:1].isalpha() and word[0] == "-"
    ]
    for start, end in zip(starts, [*starts[1:], len(words)]):
        flag, equals, joined = words[start].partition("=")
        meant = [flag] if flag in options else [each for each in options if each.startswith(flag)]
        if len(meant) == 1 and isinstance(option := options[meant[0]], _Option):
            values = [joined] if equals else words[start + 1 : end]
            parsed.slots[option.name] = _given(machine, option.call, values)


@method(f"{_PARSER}.parse_args")
def _parse_args(machine: Machine, parser: Instance, call: Call) -> Value:
    defaults, target = _defaults_of(machine, parser), call.get(1, "namespace") or NONE
    words = _words(machine, call) if is_none(target) else None
    if defaults is None or words is None or not settings.assumes_defaults(machine):
        if isinstance(target, Instance):
            settings.forget(machine, target)
        return UNKNOWN
    parsed = Instance(defaults.mro, call.site)
    parsed.slots.update(defaults.slots)
    _apply(machine, parser, words, parsed)
    return parsed


@method(f"{_PARSER}.parse_known_args")
def _parse_known_args(machine: Machine, parser: Instance, call: Call) -> Value:
    return TupleValue((_parse_args(machine, parser, call), UNKNOWN))


@model("ast.literal_eval")
def _literal_eval(_: Machine, call: Call) -> Value:
    try:
        # A backslash may make Python's parser print a warning.
        is_plain = "\\" not in (as_str(call.get(0)) or "\\")
        return (folded(ast.literal_eval, call) if is_plain else None) or UNKNOWN
    except (SyntaxError, MemoryError, RecursionError):
        return UNKNOWN
