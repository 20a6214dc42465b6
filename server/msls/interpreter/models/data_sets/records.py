"""Schemas, and the MindRecord files that a script writes and then reads."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from msls.interpreter.facts.data_sets import RecordFlaw, RecordRefused
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import Column, Columns, Layout
from msls.knowledge.data_sets import MODULE, RECORD_TYPES
from msls.operators.registry import dims_of, dtype_of
from msls.values.arguments import Call, Native
from msls.values.base import UNKNOWN, Site, Value
from msls.values.constants import truth_of
from msls.values.dimensions import Shape, describe, product, surely_differ
from msls.values.objects import (
    OPEN,
    DictValue,
    Entries,
    External,
    Instance,
    State,
    content_of,
    items_of,
)
from msls.values.plain import FALSE, NONE, Const, as_str, scalar_kind
from msls.values.tensors import Tensor


class _Schema(Value):
    """`columns` is None where they are not known."""

    def __init__(self, columns: Columns | None) -> None:
        self.columns = columns


class _File(Value):
    """One that `origin` has written to. `is_certain` is False on a branch that may not be taken."""

    def __init__(
        self, writer: Instance, call: Call, origin: Site, is_certain: bool, is_committed: bool
    ) -> None:
        self.writer = writer
        self.call = call
        self.origin = origin
        self.is_certain = is_certain
        self.is_committed = is_committed


_SCHEMA = State(_Schema)
# Of the process: the files by name.
_FILES = State(Entries)


def _with_methods(name: str, site: Site, **methods: Callable[[Instance, Call], Value]) -> Instance:
    made = Instance((External(name),), site)
    made.slots.update({key: Native(partial(run, made)) for key, run in methods.items()})
    made.slots[OPEN] = NONE
    return made


def schema(machine: MindSporeMachine, made: Call) -> Value:
    def add_column(owner: Instance, call: Call) -> Value:
        known, name = _SCHEMA.of(owner), as_str(call.get(0, "name"))
        sizes = items_of(call.get(2, "shape"))
        column = Column(
            name or "", (sizes and dims_of(sizes)) or None, dtype_of(call.get(1, "de_type"))
        )
        columns = known.columns if known and name else None
        machine.heap.write(owner, _SCHEMA, _Schema(None if columns is None else (*columns, column)))
        return NONE

    instance = _with_methods(f"{MODULE}.Schema", made.site, add_column=add_column)
    instance.slots[_SCHEMA] = _Schema(None if made.values else ())
    return instance


def file_writer(machine: MindSporeMachine, made: Call) -> Value:
    return _with_methods(
        "mindspore.FileWriter",
        made.site,
        add_schema=partial(_add_schema, machine, made),
        write_raw_data=partial(_write, machine, made),
        commit=partial(_note_file, machine, made, True),
        add_index=lambda _writer, _call: UNKNOWN,
    )


def _entry(holder: Value | None, key: str) -> Value | None:
    pair = holder.content.pairs.get((key,)) if isinstance(holder, DictValue) else None
    return pair[1] if pair else None


def _add_schema(machine: MindSporeMachine, made: Call, writer: Instance, call: Call) -> Value:
    content = call.get(0, "content")
    fields = content.content if isinstance(content, DictValue) else Entries({}, open=True)
    columns = []
    for key, field in fields.pairs.values():
        name, kind, shape = as_str(key) or "", _entry(field, "type"), _entry(field, "shape")
        dtype = as_str(kind)
        if kind and dtype is not None and dtype not in RECORD_TYPES:
            site = kind.origin or call.site
            machine.emit(RecordRefused(RecordFlaw.FIELD_TYPE, site, made, None, (name, dtype)))
            dtype = None
        sizes = items_of(shape)
        is_scalar = shape is None and isinstance(field, DictValue) and not field.content.open
        dims: Shape = () if is_scalar else dims_of(sizes) if sizes else None
        columns.append(Column(name, dims, dtype, call.site))
    is_known = not fields.open and all(column.name for column in columns)
    machine.heap.write(writer, _SCHEMA, _Schema(tuple(columns) if is_known else None))
    return UNKNOWN


def _write(machine: MindSporeMachine, made: Call, writer: Instance, call: Call) -> Value:
    stated, rows = _SCHEMA.of(writer), content_of(call.get(0, "raw_data"))
    if _SCHEMA not in writer.slots and writer.slots[OPEN] is NONE:
        machine.emit(RecordRefused(RecordFlaw.NO_SCHEMA, call.site, made))
    row = rows and (rows.items[0] if rows.items else rows.element)
    if stated and isinstance(row, DictValue) and not row.content.open:
        for column in stated.columns or ():
            value, at = _entry(row, column.name), column.origin
            if value is None:
                words: tuple[str, ...] = (column.name,)
                machine.emit(RecordRefused(RecordFlaw.MISSING_FIELD, call.site, made, at, words))
            elif misfit := _misfit(column, value):
                words = (column.name, f"{column.dtype} {describe(column.shape)}", misfit)
                machine.emit(RecordRefused(RecordFlaw.WRONG_VALUE, call.site, made, at, words))
    return _note_file(machine, made, False, writer, call)


def _misfit(field: Column, value: Value) -> str | None:
    """What the value is, if the field refuses it."""
    if field.shape == () and field.dtype in ("int32", "int64"):
        return scalar_kind(value) if scalar_kind(value) in ("float", "str") else None
    if field.shape and content_of(value) is not None:
        return "list"
    if field.shape and isinstance(value, Tensor) and value.shape is not None:
        differs = surely_differ(product(field.shape), product(value.shape))
        return describe(value.shape) if differs else None
    return None


def _file_named(machine: MindSporeMachine, name: str | None) -> _File | None:
    files = _FILES.of(machine.process.settings)
    pair = files.pairs.get((name,)) if files else None
    return pair[1] if pair and isinstance(pair[1], _File) else None


def _note_file(
    machine: MindSporeMachine, made: Call, commits: bool, writer: Instance, call: Call
) -> Value:
    name = as_str(made.get(0, "file_name"))
    if name is None:
        return UNKNOWN
    old = _file_named(machine, name)
    is_certain = all(frame.forks <= len(frame.loops) for frame in machine.frames)
    overwrites = truth_of(made.get(2, "overwrite") or FALSE)
    if old and old.writer is not writer and old.is_certain and is_certain and overwrites is False:
        machine.emit(RecordRefused(RecordFlaw.EXISTS, made.site, made, old.origin, (name,)))
    files = _FILES.of(machine.process.settings) or Entries({})
    written = _File(writer, made, call.site, is_certain, commits)
    pairs = {**files.pairs, (name,): (Const(name), written)}
    machine.heap.write(machine.process.settings, _FILES, Entries(pairs))
    return UNKNOWN


def converter(machine: MindSporeMachine, made: Call) -> Value:
    """It writes a file of its own, which may take the place of any that is known."""
    machine.heap.write(machine.process.settings, _FILES, None)
    return UNKNOWN


def columns_read(
    machine: MindSporeMachine, settings: Mapping[str, Value], site: Site
) -> Columns | None:
    """By a source with these arguments."""
    given = settings.get("schema")
    if given is not None:
        stated = _SCHEMA.of(given) if isinstance(given, Instance) else None
        columns = stated.columns if stated else None
        return tuple(column._replace(origin=site) for column in columns) if columns else None
    files = settings.get("dataset_files", UNKNOWN)
    name = as_str((items_of(files) or (files,))[0])
    file = _file_named(machine, name)
    if file is None or name is None:
        return None
    if not file.is_committed and file.writer.slots[OPEN] is NONE:
        machine.emit(RecordRefused(RecordFlaw.NOT_COMMITTED, site, file.call, file.origin, (name,)))
    stated = _SCHEMA.of(file.writer)
    if stated is None or stated.columns is None:
        return None
    return tuple(_as_read(field, site) for field in sorted(stated.columns, key=lambda c: c.name))


def _as_read(field: Column, site: Site) -> Column:
    if field.dtype == "bytes":
        return Column(field.name, (None,), None, site, Layout.ENCODED)
    return field._replace(dtype="str" if field.dtype == "string" else field.dtype)
