"""Saving and loading weights, and loading an exported graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from msls.interpreter.facts.checkpoints import (
    AllFilteredOut,
    GraphCalled,
    NothingGiven,
    StateLoaded,
    SuffixForgotten,
    WeightsLoaded,
)
from msls.interpreter.models import saved_files
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import method, model
from msls.interpreter.python.branching import decide
from msls.interpreter.state.cells import cells_within, is_parameter
from msls.interpreter.state.checkpoints import (
    LOADED,
    Graph,
    Weight,
    Weights,
    matched,
    weights_in,
)
from msls.interpreter.state.layers import settings_of
from msls.interpreter.state.parameters import (
    Identity,
    Naming,
    Parameters,
    identity_of,
    name_of,
    parameters_of,
)
from msls.knowledge.api import CELL
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import truth_of
from msls.values.objects import UNKNOWN_ENTRIES, Class, DictValue, Entries, Instance, items_of
from msls.values.plain import FALSE, NONE, TRUE, Const, as_str, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

_Entries = Mapping[str, "Weight | None"]


class _LoadedWeight(Tensor):
    """It remembers its file under any name, and in any dict."""

    file: Weights


def _named(saved: Value) -> Iterator[tuple[str | None, Value]]:
    """With no name, it stands for entries that are not known."""
    if isinstance(saved, Instance) and saved.is_a(CELL):
        parameters = parameters_of(saved)
        yield from ((each.name, each.tensor) for each in parameters.items)
        if parameters.is_complete:
            return
    elif isinstance(saved, DictValue):
        for key, value in saved.content.pairs.values():
            # What else it is given, it refuses or leaves out.
            is_kept = is_parameter(value) or scalar_kind(value) == "str"
            yield as_str(key) if is_kept else None, value
        if not saved.content.open:
            return
    elif (items := items_of(saved)) is not None:
        for item in items:
            if isinstance(item, DictValue):
                fields = weights_in(item)
                yield as_str(fields.get("name")), fields.get("data", UNKNOWN)
            else:
                identity = identity_of(item)
                yield name_of(identity) if identity else None, item
        return
    yield None, UNKNOWN


def _weight(value: Value) -> Weight | None:
    if isinstance(value, Tensor):
        return Weight(value.shape, value.dtype)
    return Weight((), None) if scalar_kind(value) in ("int", "float", "bool") else None


def _chosen(
    machine: MindSporeMachine, call: Call, choice: Value, entries: _Entries
) -> tuple[_Entries, bool]:
    """Those that `choice_func` surely takes, and whether it surely takes no other."""
    if is_none(choice):
        return entries, True
    answers = {
        name: decide(machine, machine.call(choice, Call(call.site, [Const(name)])))
        for name in entries
    }
    return {name: entries[name] for name in entries if answers[name]}, None not in answers.values()


@model("mindspore.save_checkpoint")
def _save(machine: MindSporeMachine, call: Call) -> Value:
    extension = as_str(call.get(9, "format") or Const("ckpt"))
    name = call.get(1, "ckpt_file_name") if extension else None
    path = saved_files.path_of(machine, name, f".{extension}")
    named = list(_named(call.get(0, "save_obj") or UNKNOWN)) if path else []
    known = {name: _weight(value) for name, value in named if name}
    entries, is_complete = _chosen(machine, call, call.get(7, "choice_func") or NONE, known)
    is_complete &= all(name for name, _ in named)
    appended = call.get(4, "append_dict") or NONE
    if isinstance(appended, DictValue):
        entries = {**entries, **{key: _weight(v) for key, v in weights_in(appended).items()}}
    is_complete &= (
        not appended.content.open if isinstance(appended, DictValue) else is_none(appended)
    )
    file = Weights(path.name, call.site, entries, is_complete) if path else None
    saved_files.save(machine, path, file)
    return NONE


def note_callbacks(machine: MindSporeMachine, network: Value, callbacks: Value) -> None:
    """A `ModelCheckpoint` saves the network that a Model trains, and the optimizer's state."""
    for callback in items_of(callbacks) or [callbacks]:
        if not isinstance(callback, Instance) or not callback.is_a("mindspore.ModelCheckpoint"):
            continue
        given = settings_of(callback) or {}
        config, directory = given.get("config", UNKNOWN), given.get("directory", UNKNOWN)
        chosen = (settings_of(config) or {}) if isinstance(config, Instance) else {}
        other = NONE if is_none(config) else chosen.get("saved_network", UNKNOWN)
        prefix, folder = (
            as_str(given.get("prefix")),
            "." if is_none(directory) else as_str(directory),
        )
        name = Const(f"{folder}/{prefix}{saved_files.ANY_NUMBER}") if prefix and folder else None
        if path := saved_files.path_of(machine, name):
            named = _named(network if is_none(other) else other)
            entries = {name: _weight(value) for name, value in named if name}
            saved_files.save(machine, path, Weights(path.name, callback.origin, entries, False))


def _prefixes(given: Value | None) -> tuple[str, ...] | None:
    if given is None or is_none(given):
        return ()
    texts = [as_str(each) for each in items_of(given) or [given]]
    return None if None in texts else tuple(filter(None, texts))


def _selected(machine: MindSporeMachine, call: Call, file: Weights) -> tuple[_Entries, bool]:
    dropped = _prefixes(call.get(3, "filter_prefix"))
    taken = _prefixes(call.get(6, "specify_prefix"))
    if dropped is None or taken is None:
        return {}, False
    if not dropped and not taken:
        return _chosen(machine, call, call.get(7, "choice_func") or NONE, file.entries)
    # `choice_func` is then not asked.
    names = (name for name in file.entries if name.startswith(taken or ""))
    return {name: file.entries[name] for name in names if not name.startswith(dropped)}, True


def _file_named(machine: MindSporeMachine, call: Call, parameter: str, suffix: str) -> Value:
    name = call.get(0, parameter)
    path, whole = saved_files.path_of(machine, name), saved_files.path_of(machine, name, suffix)
    if path is None or whole is None:
        return UNKNOWN
    if path == whole:
        return saved_files.file_at(machine, path)
    file = saved_files.saved_here(machine, whole)
    # Later releases do not ask for the dot.
    if isinstance(file, (Weights, Graph)) and not path.name.endswith(suffix[1:]):
        machine.emit(SuffixForgotten(call, file))
    return UNKNOWN


def _parameter(name: str, weight: Weight | None, file: Weights, site: Site) -> Value:
    if weight is None:
        return UNKNOWN
    tensor = _LoadedWeight(weight.shape, weight.dtype, site, Role.PARAMETER)
    tensor.file = file
    Identity(tensor, Naming(name, 0), TRUE)
    return tensor


@model("mindspore.load_checkpoint")
def _load(machine: MindSporeMachine, call: Call) -> Value:
    extension = as_str(call.get(10, "format") or Const("ckpt"))
    file = _file_named(machine, call, "ckpt_file_name", f".{extension}") if extension else None
    if not isinstance(file, Weights):
        return DictValue(UNKNOWN_ENTRIES, call.site)
    entries, is_complete = _selected(machine, call, file)
    is_complete &= file.is_complete
    if is_complete and file.entries and not entries:
        machine.emit(AllFilteredOut(call, file))
        return DictValue(UNKNOWN_ENTRIES, call.site)
    pairs = {
        (name,): (Const(name), _parameter(name, w, file, call.site)) for name, w in entries.items()
    }
    loaded = DictValue(Entries(dict(pairs.items()), open=not is_complete), call.site)
    loaded.slots[LOADED] = file
    saved_files.note_loaded(machine, file)
    _hold_against(machine, call, call.get(1, "net"), loaded, None)
    return loaded


@model("mindspore.load_param_into_net")
def _load_into(machine: MindSporeMachine, call: Call) -> Value:
    if isinstance(weights := call.get(1, "parameter_dict"), DictValue):
        _hold_against(machine, call, call.get(0, "net"), weights, call.site_of(1, "parameter_dict"))
    return UNKNOWN


def _hold_against(
    machine: MindSporeMachine,
    call: Call,
    network: Value | None,
    given: DictValue,
    site: Site | None,
) -> None:
    if not (isinstance(network, Instance) and network.is_a(CELL)):
        return
    if not given.content.pairs:
        if not given.content.open and (last := saved_files.last_loaded(machine)):
            machine.emit(NothingGiven(call, last))
        return
    weights, parameters = weights_in(given), parameters_of(network)
    is_strict = truth_of(call.get(2, "strict_load") or FALSE)
    # An entry that is not known may be the one that a name finds first.
    are_all_known = not given.content.open and is_strict is not None
    names = [each.name for each in parameters.items if each.name]
    keys = matched(names, weights, bool(is_strict) or not are_all_known)
    file = _file_of(weights)
    machine.emit(
        WeightsLoaded(call, site, file, parameters, weights, are_all_known, keys, bool(is_strict))
    )


@method(f"{CELL}.state_dict")
def _state_dict(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    """It goes by path, not by name. It has the buffers too, which are not followed."""
    if call.values or not call.is_complete:
        return machine.call(UNKNOWN, call)
    held = parameters_of(cell).items
    pairs = {(each.path,): (Const(each.path), each.tensor) for each in held if each.path}
    return DictValue(Entries(dict(pairs.items()), open=True), call.site)


@method(f"{CELL}.load_state_dict")
def _load_state_dict(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    given = call.get(0, "state_dict")
    # A class may rename or resize what it is given.
    is_own = any(
        isinstance(base, Class) and "_load_from_state_dict" in base.slots
        for each in cells_within(cell)
        for base in each.mro
    )
    if isinstance(given, DictValue) and given.content.pairs and not is_own:
        weights = weights_in(given)
        held = tuple(each._replace(name=each.path) for each in parameters_of(cell).items)
        keys = matched([each.name for each in held if each.name], weights, is_strict=True)
        machine.emit(StateLoaded(call, _file_of(weights), Parameters(held, False), weights, keys))
    return UNKNOWN


def _file_of(weights: Mapping[str, Value]) -> Weights | None:
    return next((each.file for each in weights.values() if isinstance(each, _LoadedWeight)), None)


@model(
    "os.rename", "os.replace", *(f"shutil.{name}" for name in ("copy", "copy2", "copyfile", "move"))
)
def _overwrite(machine: MindSporeMachine, call: Call) -> Value:
    target = saved_files.path_of(machine, call.get(1, "dst"))
    # With no suffix it may be a folder.
    saved_files.save(machine, target if target and target.suffix else None, None)
    return UNKNOWN


def note_export(machine: MindSporeMachine, call: Call) -> None:
    """A number is frozen into the graph, and is no input of it."""
    if as_str(call.get(None, "file_format")) != "MINDIR":
        return
    path = saved_files.path_of(machine, call.get(None, "file_name"), ".mindir")
    inputs = [each for each in call.positional[1:] if scalar_kind(each) is None]
    tensors = [
        t for t in inputs if isinstance(t, Tensor) and t.role in (Role.DATA, Role.PLACEHOLDER)
    ]
    is_known = call.is_complete and len(tensors) == len(inputs)
    described = tuple(Weight(each.shape, each.dtype) for each in tensors)
    if path is not None:
        graph = Graph(path.name, call.site, described if is_known else None)
        saved_files.save(machine, path, graph)


@model("mindspore.load")
def _load_graph(machine: MindSporeMachine, call: Call) -> Value:
    graph = _file_named(machine, call, "file_name", ".mindir")
    return graph if isinstance(graph, Graph) else UNKNOWN


@method("mindspore.nn.GraphCell.construct")
def _run_graph(machine: MindSporeMachine, cell: Instance, call: Call) -> Value:
    if isinstance(graph := (settings_of(cell) or {}).get("graph"), Graph):
        machine.emit(GraphCalled(call, graph))
    return UNKNOWN.with_marks(call.marks)
