"""The methods of a data set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial

from msls.interpreter.facts.data_sets import (
    Clash,
    ColumnsClash,
    ColumnsMiscounted,
    Counted,
    MethodMissing,
    SecondConsumer,
    StepCalled,
    StepTaken,
)
from msls.interpreter.models import contracts
from msls.interpreter.models.data_sets import batching, iterators, mapping
from msls.interpreter.models.data_sets.mapping import following, forgetting, site_of
from msls.interpreter.models.data_sets.samples import is_given, look_up, merged, names_of
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import (
    CONSUMER,
    Column,
    Consumer,
    DataSet,
    Raggedness,
    column_names_of,
)
from msls.knowledge.data_sets import DATA_SET, FOREIGN_METHODS
from msls.text.spelling import is_opposite
from msls.values.arguments import Call, Native, made_up_call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import from_python
from msls.values.dimensions import describe
from msls.values.objects import OPEN, ListValue, items_of
from msls.values.plain import NONE, Const, Scalar, TupleValue, as_int, of_dim
from msls.values.tensors import as_number

Method = Callable[[MindSporeMachine, DataSet, Call], Value]

_SIMILARITY = 0.85
# Methods that are not modelled, of any release, and are spelt much like one that is.
_OTHER_NAMES = ("output_types", "set_dataset_size", "copy_batch_size", "set_batch_size")


def method(machine: MindSporeMachine, data_set: DataSet, name: str, site: Site) -> Value:
    if name == "__add__":
        name = "concat"
    run = _STEPS.get(name) or _OTHERS.get(name)
    if run is None:
        if site.is_called and OPEN not in data_set.state.slots:
            _check_name(machine, name, site)
        return UNKNOWN

    def call_method(call: Call) -> Value:
        machine.emit(StepCalled(name, call, data_set))
        broken = contracts.check_call(machine, f"{DATA_SET}.{name}", call)
        result = run(machine, data_set, call)
        if name in _STEPS and isinstance(result, DataSet):
            others = _others(call) if name in ("zip", "concat") else None
            _take_step(machine, result, [data_set, *(others or ())])
        return contracts.conclude(machine, broken, result)

    return Native(call_method, held=(data_set,))


def _check_name(machine: MindSporeMachine, name: str, site: Site) -> None:
    """Each source has methods of its own, so only a slip or another library's name is sure."""
    if name in FOREIGN_METHODS:
        machine.emit(MethodMissing(site, FOREIGN_METHODS[name], is_slip=False))
    elif not name.startswith("_") and name not in _OTHER_NAMES:
        for meant in get_close_matches(name[:100], [*_STEPS, *_OTHERS], 1, _SIMILARITY):
            machine.emit(MethodMissing(site, "" if is_opposite(name, meant) else meant, True))


def _take_step(machine: MindSporeMachine, made: DataSet, inputs: Sequence[DataSet]) -> None:
    for each in inputs:
        consume(machine, each, made.call)
    machine.emit(StepTaken(made))


def consume(machine: MindSporeMachine, data_set: DataSet, call: Call) -> None:
    if first := CONSUMER.of(data_set.state):
        machine.emit(SecondConsumer(call, first.call))
    else:
        machine.heap.write(data_set.state, CONSUMER, Consumer(call))


def _others(call: Call) -> list[DataSet] | None:
    given = call.get(0, "datasets") or UNKNOWN
    parts = items_of(given) or (given,)
    found = [part for part in parts if isinstance(part, DataSet)]
    return found if len(found) == len(parts) else None


def _resized(
    step: str, resize: Callable[[int, int], int | None]
) -> Callable[[MindSporeMachine, DataSet, Call], DataSet]:
    def run(_: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
        made, count = following(data_set, step, call), as_int(call.get(0, "count"))
        is_known = data_set.size is not None and count is not None
        made.size = resize(data_set.size or 0, count or 0) if is_known else None
        if step != "repeat":
            made.known = tuple(map(_of_some_rows, made.known))
        return made

    return run


def _of_some_rows(column: Column) -> Column:
    """The rows that differ, and the short batch, may not be among them."""
    shape = column.shape and tuple(size if isinstance(size, int) else None for size in column.shape)
    raggedness = column.raggedness and Raggedness.COMPUTED
    is_of_files = column.raggedness is Raggedness.FILES
    return column._replace(shape=shape, raggedness=column.raggedness if is_of_files else raggedness)


def _rename(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    old = look_up(
        machine, data_set, call.get(0, "input_columns"), site_of(call, 0, "input_columns")
    )
    new, written = names_of(call.get(1, "output_columns")), site_of(call, 1, "output_columns")
    if not old or not new:
        return forgetting(data_set, "rename", call)
    if len(old) != len(new):
        machine.emit(ColumnsMiscounted(Counted.NEW_NAMES, call, len(old), None, new, written))
        return forgetting(data_set, "rename", call)
    renamed = {column.name: column._replace(name=name) for column, name in zip(old, new)}
    for column in data_set.known:
        if column.name in new and column.name not in renamed:
            machine.emit(ColumnsClash(Clash.SAME_NAME, written, column.name))
            return forgetting(data_set, "rename", call)
    known = [renamed.pop(column.name, column) for column in data_set.known]
    return following(data_set, "rename", call, (*known, *renamed.values()))


def _zipped(machine: MindSporeMachine, parts: Sequence[DataSet], call: Call) -> DataSet:
    known = tuple(column for part in parts for column in part.known)
    names = [column.name for column in known]
    if twice := next((name for name in names if names.count(name) > 1), None):
        machine.emit(ColumnsClash(Clash.SAME_NAME, call.site, twice))
        return forgetting(parts[0], "zip", call)
    made = following(parts[0], "zip", call, known)
    sizes = [part.size for part in parts]
    made.size = None if None in sizes else min(size or 0 for size in sizes)
    made.is_open = any(part.is_open for part in parts)
    made.inputs = tuple(parts)
    return made


def _zip(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    others = _others(call)
    if others is None:
        made = forgetting(data_set, "zip", call)
        made.size = None
        return made
    return _zipped(machine, [data_set, *others], call)


def zip_all(machine: MindSporeMachine, call: Call) -> Value:
    parts = _others(call)
    if not parts:
        return DataSet("zip", call, batches=None, batch_size=None)
    made = _zipped(machine, parts, call)
    _take_step(machine, made, parts)
    return made


def _concat(machine: MindSporeMachine, data_set: DataSet, call: Call) -> DataSet:
    made = following(data_set, "concat", call)
    for other in _others(call) or [DataSet("", call)]:
        made.size = None if made.size is None or other.size is None else made.size + other.size
        mine, theirs = column_names_of(made), column_names_of(other)
        if mine and theirs and mine != theirs:
            described = (", ".join(mine), ", ".join(theirs))
            machine.emit(ColumnsClash(Clash.OTHER_NAMES, call.site, "", described))
            return forgetting(made, "concat", call)
        pairs = [
            (column, other.column(column.name) or Column(column.name)) for column in made.known
        ]
        made.known = tuple(_concatenated(machine, call, *pair) for pair in pairs)
    return made


def _concatenated(machine: MindSporeMachine, call: Call, first: Column, second: Column) -> Column:
    described = None
    if first.dtype and second.dtype and first.dtype != second.dtype:
        described = (first.dtype, second.dtype)
    elif None not in (first.shape, second.shape) and len(first.shape or ()) != len(
        second.shape or ()
    ):
        described = (describe(first.shape), describe(second.shape))
    if described is None:
        return merged([first, second])
    machine.emit(ColumnsClash(Clash.OTHER_FORM, call.site, first.name, described))
    return Column(first.name)


def _split(_: MindSporeMachine, data_set: DataSet, call: Call) -> Value:
    shares = items_of(call.get(0, "sizes"))
    if shares is None:
        return UNKNOWN
    parts = []
    for share in shares:
        part = following(data_set, "split", call, tuple(map(_of_some_rows, data_set.known)))
        exact = (as_number(share) or 0) * (data_set.size or 0)
        is_whole = exact > 0 and abs(exact - round(exact)) < 1e-9
        part.size = as_int(share) or (round(exact) if is_whole else None)
        parts.append(part)
    return TupleValue(tuple(parts), call.site)


def _apply(machine: MindSporeMachine, data_set: DataSet, call: Call) -> Value:
    function = call.get(0, "apply_func") or UNKNOWN
    return machine.call(function, made_up_call(call.site, data_set, complete=True))


def _create_iterator(
    by_name: bool, machine: MindSporeMachine, data_set: DataSet, call: Call
) -> Value:
    if not by_name and is_given(chosen := call.get(0, "columns")):
        if names_of(chosen):
            consume(machine, data_set, call)
        data_set = mapping.projected(machine, data_set, call, 0, "columns")
    return iterators.create(data_set, call, by_name)


def _size(_: MindSporeMachine, data_set: DataSet, __: Call) -> Value:
    return of_dim(data_set.size)


def _names(_: MindSporeMachine, data_set: DataSet, call: Call) -> Value:
    names = column_names_of(data_set)
    return UNKNOWN if names is None else from_python(list(names), call.site)


def _shapes(_: MindSporeMachine, data_set: DataSet, call: Call) -> Value:
    def listed(column: Column) -> Value:
        if column.shape is None:
            return UNKNOWN
        sizes = (Const(size) if isinstance(size, int) else Scalar("int") for size in column.shape)
        return ListValue(TupleValue(tuple(sizes)))

    if data_set.columns is None or call.values:
        return UNKNOWN
    return ListValue(TupleValue(tuple(map(listed, data_set.columns))), call.site)


def _with_other_sampler(_: MindSporeMachine, data_set: DataSet, __: Call) -> Value:
    data_set.size = None
    return NONE


_STEPS: dict[str, Method] = {
    "map": mapping.map_rows,
    "filter": mapping.filter_rows,
    "project": lambda machine, rows, call: mapping.projected(machine, rows, call, 0, "columns"),
    "batch": batching.batch,
    "padded_batch": batching.padded_batch,
    "bucket_batch_by_length": batching.bucket_batch,
    "shuffle": lambda _, data_set, call: following(data_set, "shuffle", call),
    "repeat": _resized("repeat", lambda size, count: size * count if count > 0 else None),
    "take": _resized("take", lambda size, count: size if count < 0 else min(size, count)),
    "skip": _resized("skip", lambda size, count: max(size - count, 0)),
    "rename": _rename,
    "zip": _zip,
    "concat": _concat,
}
_OTHERS: dict[str, Method] = {
    "split": _split,
    "apply": _apply,
    "create_tuple_iterator": partial(_create_iterator, False),
    "create_dict_iterator": partial(_create_iterator, True),
    "__iter__": lambda _, data_set, call: iterators.start(data_set, call),
    "get_dataset_size": _size,
    "__len__": _size,
    "get_batch_size": lambda _, data_set, __: of_dim(data_set.batch_size),
    "get_col_names": _names,
    "output_shapes": _shapes,
    "use_sampler": _with_other_sampler,
    "add_sampler": _with_other_sampler,
}
