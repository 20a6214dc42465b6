"""Where a pipeline starts: the user's code, arrays, files and the built-in sets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msls.interpreter.facts.data_sets import (
    CallableRefused,
    Clash,
    ColumnsClash,
    ColumnsMiscounted,
    Counted,
    Flaw,
    SourceOpened,
    StepTaken,
)
from msls.interpreter.models.data_sets import records
from msls.interpreter.models.data_sets.samples import (
    column_of,
    is_given,
    look_up,
    merged,
    names_of,
    stored,
)
from msls.interpreter.models.data_sets.user_sources import Row, sample_source
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.attributes import class_attribute
from msls.interpreter.python.stdlib.paths import located
from msls.interpreter.state.data_sets import SAVED, Column, Columns, DataSet, Layout, Raggedness
from msls.knowledge.data_sets import BUILT_IN_COLUMNS, MODULE
from msls.knowledge.training import CLASS_COUNTS
from msls.operators.registry import Construction, dims_of, dtype_of
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Unknown, Value
from msls.values.constants import truth_of
from msls.values.objects import (
    CONTENT,
    OPEN,
    Class,
    DictValue,
    External,
    Instance,
    ListValue,
    content_of,
    items_of,
)
from msls.values.pictures import Picture
from msls.values.plain import FALSE, NONE, Const, TupleValue, as_int, as_str, is_none, scalar_kind
from msls.values.signatures import signature_of
from msls.values.tensors import Tensor


class _Opening(NamedTuple):
    machine: MindSporeMachine
    name: str
    call: Call
    settings: Mapping[str, Value]
    sites: Mapping[str, Site]

    def get(self, name: str) -> Value:
        return self.settings.get(name, NONE)

    def site(self, name: str) -> Site:
        return self.sites.get(name, self.call.site)


class _Content(NamedTuple):
    known: Columns = ()
    is_open: bool = True
    size: int | None = None
    is_indexed: bool | None = None


def sampler(name: str, _: MindSporeMachine, call: Call) -> Value:
    made = Instance((External(name), External(f"{MODULE}.BuiltinSampler")), call.site)
    made.slots[OPEN] = NONE
    return made


def open_source(name: str, machine: MindSporeMachine, call: Call) -> Value:
    symbol = machine.api.symbol(f"{MODULE}.{name}")
    if symbol is None:
        return UNKNOWN
    sites = {key: call.site_of(place, key) for key, place in symbol.positions.items()}
    written = {key: site for key, site in sites.items() if site}
    opening = _Opening(machine, name, call, Construction(call, symbol).settings, written)
    read = _READERS.get(name, _built_in)
    known, is_open, size, is_indexed = read(opening)
    machine.emit(SourceOpened(name, call, opening.settings, written, is_indexed))
    made = DataSet(name, call, known, is_open, _selected(opening, size))
    if read is _built_in and name not in BUILT_IN_COLUMNS:
        made.batches = made.batch_size = None
    if is_given(opening.get("batch_sampler")):
        names = tuple(Column(column.name) for column in known)
        made = DataSet(name, call, names, is_open, batches=None, batch_size=None)
    machine.emit(StepTaken(made))
    return made


def _selected(opening: _Opening, size: int | None) -> int | None:
    """How many rows are left after shards and limits."""
    shards, limit = opening.get("num_shards"), opening.get("num_samples")
    if size is None or is_given(opening.get("sampler")):
        return None
    if is_given(shards):
        if (count := as_int(shards) or 0) <= 0:
            return None
        size = -(-size // count)
    if is_given(limit):
        most = as_int(limit)
        return None if most is None or most < 0 else min(size, most or size)
    return size


def _built_in(opening: _Opening) -> _Content:
    entries = BUILT_IN_COLUMNS.get(opening.name, "...").split()
    known = tuple(_listed_column(opening, *e.partition(":")[::2]) for e in entries if e != "...")
    return _Content(known, "..." in entries)


def _listed_column(opening: _Opening, name: str, kind: str) -> Column:
    site = opening.call.site
    picture = Column(name, None, "uint8", site, Layout.HWC, white=(255, site))
    if kind in ("file", "aligned"):
        decodes = truth_of(opening.settings.get("decode", FALSE))
        if decodes is None:
            return Column(name, None, "uint8", site)
        raggedness = _raggedness_of_files(opening.machine) if kind == "file" else None
        picture = picture._replace(shape=(None, None, 3), raggedness=raggedness)
        return picture if decodes else picture._replace(shape=(None,), layout=Layout.ENCODED)
    if kind[:1].isdigit():
        return picture._replace(shape=tuple(map(int, kind.split("x"))))
    if kind == "sound":
        return Column(name, None, "float32", site)
    dtype, count = None if kind in ("", "scalar") else kind, CLASS_COUNTS.get((opening.name, name))
    if opening.name == "ImageFolderDataset" and is_none(opening.get("class_indexing")):
        count = _classes_on_disk(opening)
    # A sampler may pick some classes only.
    classes = (count, site) if count and not is_given(opening.get("sampler")) else None
    return Column(name, () if kind else None, dtype, site, classes=classes)


def _classes_on_disk(opening: _Opening) -> int | None:
    folder = located(opening.machine, as_str(opening.get("dataset_dir")) or "")
    takes_all = is_none(opening.get("extensions")) and is_none(opening.get("num_samples"))
    return opening.machine.reader.classes_in(folder) if folder and takes_all else None


def _raggedness_of_files(machine: MindSporeMachine) -> Raggedness | None:
    """A script that saves pictures before it opens a folder most likely reads those."""
    saved = SAVED.of(machine.process.settings)
    if saved is None:
        return Raggedness.FILES
    if any(None in size for size in saved.sizes):
        return Raggedness.COMPUTED
    return Raggedness.SEEN if len(saved.sizes) > 1 else None


def _fake_images(opening: _Opening) -> _Content:
    sizes, site = items_of(opening.get("image_size")), opening.call.site
    image = _listed_column(opening, "image", "1")._replace(shape=(sizes and dims_of(sizes)) or None)
    count = as_int(opening.get("num_classes"))
    label = Column("label", (), "uint32", site, classes=(count, site) if count else None)
    return _Content((image, label), False, as_int(opening.get("num_images")))


def _generator(opening: _Opening) -> _Content:
    machine, call, source = opening.machine, opening.call, opening.get("source")
    site, signature = opening.site("source"), signature_of(source)
    if isinstance(source, Class) and class_attribute(machine, (source, *source.mro), "__getitem__"):
        machine.emit(CallableRefused(Flaw.CLASS, opening.name, call, source, site))
    elif signature and not signature.accepts(0) and source is signature.function:
        machine.emit(CallableRefused(Flaw.ARITY, opening.name, call, source, site))
    picker = opening.get("sampler")
    is_built_in = isinstance(picker, Instance) and isinstance(picker.mro[0], External)
    by_number = is_built_in or not is_given(picker)
    rows, size, is_indexed = sample_source(machine, source, site, by_number)
    names = names_of(opening.get("column_names"))
    if not names:
        return _Content(size=size, is_indexed=is_indexed)
    # An option often chooses between paths that give different rows, and picks the names too.
    fields = [(row.site or site, _fields_of(row.value)) for row in rows]
    fitting = [(at, values) for at, values in fields if values is None or len(values) == len(names)]
    if fields and not fitting:
        count, named = len(fields[0][1] or ()), opening.sites.get("column_names")
        machine.emit(ColumnsMiscounted(Counted.SOURCE, call, count, rows[0].site, names, named))
        return _Content(size=size, is_indexed=is_indexed)
    if fitting and all(any(map(is_none, values or ())) for _, values in fitting):
        machine.emit(CallableRefused(Flaw.GIVES_NONE, opening.name, call, source, fitting[0][0]))
    samples = [[column_of(value, at) for value in values or ()] for at, values in fitting]
    if not samples or not all(samples):
        samples = [[Column("", origin=site)] * len(names)]
    known = tuple(stored(merged(column), name) for name, column in zip(names, zip(*samples)))
    if twice := next((name for name in names if names.count(name) > 1), None):
        machine.emit(ColumnsClash(Clash.SAME_NAME, opening.site("column_names"), twice))
        return _Content()
    for column, stated in zip(known, map(dtype_of, items_of(opening.get("column_types")) or ())):
        if stated and column.dtype not in (None, "str", stated):
            at, described = opening.site("column_types"), (stated, column.dtype or "")
            machine.emit(ColumnsClash(Clash.OTHER_TYPE, at, column.name, described))
    return _Content(known, False, size, is_indexed)


def _fields_of(row: Value) -> Sequence[Value] | None:
    """A tuple or a list has one item for each column."""
    if content_of(row) is not None:
        return items_of(row)
    if isinstance(row, Instance) and row.is_a("builtins.tuple"):
        return items_of(row.slots.get(CONTENT))
    is_one = scalar_kind(row) or isinstance(row, (Tensor, DictValue, Const))
    return (row,) if is_one and not isinstance(row, (Unknown, Picture)) else None


def _slices(opening: _Opening) -> _Content:
    machine, data, site = opening.machine, opening.get("data"), opening.site("data")
    names = names_of(opening.get("column_names"))
    parts: Sequence[Value] | None = None
    own: Sequence[str] | None = None
    if isinstance(data, DictValue) and not data.content.open:
        keys = TupleValue(tuple(key for key, _ in data.content.pairs.values()))
        parts, own = [part for _, part in data.content.pairs.values()], names_of(keys)
    elif isinstance(data, (TupleValue, ListValue, Tensor)):
        parts = data.items if isinstance(data, TupleValue) else [data]
        own = (parts and [f"column_{place}" for place in range(len(parts))]) or None
    if names and parts and len(names) != len(parts):
        named = opening.sites.get("column_names")
        machine.emit(
            ColumnsMiscounted(Counted.SOURCE, opening.call, len(parts), site, names, named)
        )
        return _Content()
    chosen = names if names != () else own
    if not chosen or not parts:
        return _Content(tuple(Column(name, origin=site) for name in chosen or ()), not chosen)
    sampled = [sample_source(machine, part, site) for part in parts]
    sizes = {name: each.size for name, each in zip(chosen, sampled) if each.size is not None}
    size = next(iter(sizes.values()), None)
    if (odd := next((name for name in sizes if sizes[name] != size), None)) is not None:
        described = (str(size), str(sizes[odd]))
        machine.emit(ColumnsClash(Clash.OTHER_LENGTH, site, odd, described))
    columns = (
        stored(merged([column_of(row.value, site) for row in each.rows or _NO_ROWS]), name)
        for name, each in zip(chosen, sampled)
    )
    return _Content(tuple(columns), False, size, True)


_NO_ROWS = (Row(UNKNOWN, None),)


def _records(opening: _Opening) -> _Content:
    """MindRecord and TFRecord files, and random rows. Each has a schema, which may be known."""
    machine, site = opening.machine, opening.call.site
    stated = records.columns_read(machine, opening.settings, site)
    whole = DataSet(opening.name, opening.call, stated or (), stated is None)
    size = as_int(opening.get("total_rows"))
    wanted = opening.get("columns_list")
    if not is_given(wanted):
        return _Content(whole.known, whole.is_open, size)
    chosen = look_up(machine, whole, wanted, opening.site("columns_list"))
    return _Content(tuple(c._replace(origin=site) for c in chosen or ()), not chosen, size)


def _table(opening: _Opening) -> _Content:
    names, defaults = names_of(opening.get("column_names")) or (), opening.get("column_defaults")
    kinds = list(map(scalar_kind, items_of(defaults) or ()))
    if len(kinds) != len(names):
        kinds = ["str" if is_none(defaults) else None] * len(names)
    dtypes = {"int": "int32", "float": "float32", "str": "str"}
    site = opening.call.site
    known = (Column(name, (), dtypes.get(kind or ""), site) for name, kind in zip(names, kinds))
    return _Content(tuple(known), not names)


def _padded(opening: _Opening) -> _Content:
    rows = items_of(opening.get("padded_samples"))
    first = rows[0] if rows else None
    if not isinstance(first, DictValue) or first.content.open:
        return _Content()
    names = names_of(TupleValue(tuple(key for key, _ in first.content.pairs.values()))) or ()
    known = tuple(Column(name, origin=opening.call.site) for name in names)
    return _Content(known, not names, len(rows or ()))


_READERS: dict[str, Callable[[_Opening], _Content]] = {
    "GeneratorDataset": _generator,
    "NumpySlicesDataset": _slices,
    "FakeImageDataset": _fake_images,
    "MindDataset": _records,
    "TFRecordDataset": _records,
    "RandomDataset": _records,
    "CSVDataset": _table,
    "PaddedDataset": _padded,
}
