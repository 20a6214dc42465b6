"""One row's values as the user's code sees them, and as columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from msls.interpreter.facts.data_sets import ColumnMissing
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.state.data_sets import Column, DataSet, Layout, Raggedness, classes_of
from msls.operators.from_data import layout_of
from msls.values.base import UNKNOWN, Site, Value
from msls.values.dimensions import Dim, Polynomial, RowSymbol, Shape, surely_differ
from msls.values.heap import Junction
from msls.values.objects import content_of, items_of
from msls.values.pictures import Picture
from msls.values.plain import as_str, is_none, scalar_kind
from msls.values.tensors import Role, Tensor

# For one run of the user's code. Augmentation can be long, and the network is yet to come.
_STEPS = 4000
_DTYPES = {"int": "int64", "float": "float64", "bool": "bool", "str": "str"}
# No picture has more channels, and none is this narrow.
MAX_CHANNELS = 4

Names = tuple[str, ...]


@contextmanager
def sampling(machine: MindSporeMachine) -> Iterator[None]:
    """For code that the pipeline runs later, any number of times."""
    budget, was_sampling = machine.budget, machine.is_sampling
    spare = max(budget.steps - _STEPS, 0)
    budget.steps -= spare
    junction = Junction(machine.heap)
    junction.arrive()
    machine.is_sampling = True
    with machine.under(machine.context.eager()._replace(gradient=0)):
        yield
    machine.is_sampling = was_sampling
    junction.close(True)
    budget.steps += spare


def is_given(value: Value | None) -> bool:
    """Whether an argument may be there, and not None."""
    return value is not None and not is_none(value)


def names_of(value: Value | None) -> Names | None:
    """Of a string, or a list of them. Empty for None, and None where they are not known."""
    if value is None or is_none(value):
        return ()
    items = items_of(value)
    names = tuple(map(as_str, (value,) if items is None else items))
    return None if None in names else tuple(name or "" for name in names)


def look_up(
    machine: MindSporeMachine, data_set: DataSet, names: Value | None, site: Site
) -> list[Column] | None:
    """The columns of these names. None if a name is not known, or is missing."""
    if not names or (wanted := names_of(names)) is None:
        return None if names else []
    found = [data_set.column(name) for name in wanted]
    if data_set.is_open:
        return [column or Column(name) for name, column in zip(wanted, found)]
    for name, column in zip(items_of(names) or (names,), found):
        if column is None:
            machine.emit(ColumnMissing(site, name, data_set))
    return None if None in found else list(filter(None, found))


def value_of(sample: Column) -> Value:
    if sample.is_pil:
        return Picture(*sizes_of(sample), sample.origin)
    if sample.shape is None and sample.dtype is None and not sample.leading:
        return UNKNOWN
    dtype = None if sample.dtype == "str" else sample.dtype
    array = Tensor(sample.shape, dtype, sample.origin, Role.NUMPY)
    array.leading = sample.leading if sample.shape is None else ()
    return array


def sizes_of(picture: Column) -> tuple[Dim, Dim, Dim]:
    """Its height, width and channels, if they come in this order."""
    shape = picture.shape
    if shape is None or len(shape) < 2:
        return picture.presumed
    return (shape[0], shape[1], 1) if len(shape) == 2 else (shape[-3], shape[-2], shape[-1])


def column_of(value: Value, site: Site | None, is_item: bool = False) -> Column:
    """`site` stands in where the value does not say where it came from."""
    if isinstance(value, Picture):
        array, origin = value.array, value.origin or site
        white = (255, origin) if origin and array.dtype else None
        sample = Column("", array.shape, array.dtype, origin, Layout.HWC, white=white)
        return _without_row_sizes(
            sample._replace(is_pil=True, presumed=value.sizes, leading=array.leading)
        )
    if isinstance(value, Tensor):
        origin = value.origin or site
        sample = Column("", value.shape, value.dtype, origin, _layout_by_shape(value.shape))
        sides = value.leading[:2]
        if len(sides) == 2 and all(isinstance(side, int) and side > MAX_CHANNELS for side in sides):
            sample = sample._replace(presumed=(sides[0], sides[1], None))
        sample = sample._replace(classes=classes_of(value), leading=value.leading)
        return _without_row_sizes(sample)
    if scalar_kind(value) is None and content_of(value) is None:
        return Column("", origin=site)
    shape, kind = layout_of(value)
    if shape is None and not is_item and (items := items_of(value)):
        row = merged([column_of(item, site, True) for item in dict.fromkeys(items)])
        shape = None if row.shape is None else (len(items), *row.shape)
        return Column("", shape, row.dtype, site)
    return Column("", shape, _DTYPES.get(kind or ""), site)


def _layout_by_shape(shape: Shape) -> Layout | None:
    if shape is None or len(shape) != 3:
        return None
    is_wide = [not isinstance(size, int) or size > MAX_CHANNELS for size in shape]
    if shape[2] in (1, 3) and is_wide[0]:
        return Layout.HWC
    # Of `(1, ?, ?)`, too little says that it is a picture.
    is_picture = shape[0] == 3 or (shape[0] == 1 and None not in shape)
    return Layout.CHW if is_picture and is_wide[1] and is_wide[2] else None


def _without_row_sizes(sample: Column) -> Column:
    def is_of_row(size: Dim) -> bool:
        return isinstance(size, Polynomial) and any(isinstance(s, RowSymbol) for s in size.symbols)

    height, width, channels = (None if is_of_row(size) else size for size in sample.presumed)
    sample = sample._replace(presumed=(height, width, channels))
    if sample.shape is None or not any(map(is_of_row, sample.shape)):
        return sample
    shape = tuple(None if is_of_row(size) else size for size in sample.shape)
    return sample._replace(shape=shape, raggedness=Raggedness.COMPUTED)


def merged(samples: Sequence[Column]) -> Column:
    """The column that has all of these in its rows."""
    column = reduce(Column.joined, samples)
    shapes = [sample.shape for sample in samples if sample.shape is not None]
    differ = any(
        len(shape) != len(shapes[0]) or any(map(surely_differ, shape, shapes[0]))
        for shape in shapes
    )
    likely = next(filter(None, (sample.raggedness for sample in samples)), None)
    return column._replace(raggedness=Raggedness.SEEN if differ else likely)


def stored(sample: Column, name: str) -> Column:
    """As it leaves a step, where a PIL image becomes an array."""
    return sample._replace(name=name, is_pil=False)
