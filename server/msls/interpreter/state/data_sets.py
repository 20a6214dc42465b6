"""A data set as a value: its columns, its size and the step that made it."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.dimensions import Shape
from msls.values.join import join
from msls.values.objects import DictValue, Entries, ListValue
from msls.values.plain import Const, Stream, TupleValue
from msls.values.tensors import Derivation, Role, Tensor

# The operator in the derivation of a tensor that a data set gave.
FROM_DATA_SET = "mindspore.dataset"


class Layout(Enum):
    """What the axes of one sample mean, where it is known to be a picture."""

    ENCODED = "encoded"
    HWC = "HWC"
    CHW = "CHW"


class Column(NamedTuple):
    """`origin` is the source or the transform that last changed its samples.

    `is_ragged` says that the sizes which are not known differ from row to row.
    """

    name: str
    shape: Shape = None
    dtype: str | None = None
    origin: Site | None = None
    layout: Layout | None = None
    is_ragged: bool = False

    def joined(self, other: Column) -> Column:
        either = join(Tensor(self.shape, self.dtype), Tensor(other.shape, other.dtype))
        assert isinstance(either, Tensor)
        layout = self.layout if self.layout is other.layout else None
        is_ragged = self.is_ragged and other.is_ragged
        return Column(self.name, either.shape, either.dtype, self.origin, layout, is_ragged)


Columns = tuple[Column, ...]


class DataSet(Stream):
    """`step` is the source or the method that `call` called on `inputs`.

    `columns` and `size` are None where they are not known. `batches` counts the leading axes of
    each column that batching has added, and is None if that is not known.
    """

    kind = "data set"

    def __init__(
        self,
        step: str,
        call: Call,
        columns: Columns | None = None,
        size: int | None = None,
        inputs: tuple[DataSet, ...] = (),
        batches: int | None = 0,
    ) -> None:
        self.step = step
        self.call = call
        self.origin = call.site
        self.columns = columns
        self.size = size
        self.inputs = inputs
        self.batches = batches

    @property
    def length(self) -> int | None:
        return self.size

    def element(self) -> Value:
        return Rows(self, self.call).element()

    def joined(self, other: Stream) -> Value:
        if not isinstance(other, DataSet):
            return UNKNOWN
        columns = None
        if self.columns and other.columns and column_names_of(self) == column_names_of(other):
            columns = tuple(map(Column.joined, self.columns, other.columns))
        size = self.size if self.size == other.size else None
        batches = self.batches if self.batches == other.batches else None
        return DataSet("", self.call, columns, size, (), batches)


class ColumnDerivation(Derivation):
    """That of a tensor which `rows` gave, so that a fix can go into the pipeline."""

    rows: Rows
    column: Column


class Rows(Stream):
    """An iterator over a data set. `as_numpy` is None where it is not known."""

    kind = "iterator"

    def __init__(
        self, data_set: DataSet, call: Call, by_name: bool = False, as_numpy: bool | None = False
    ) -> None:
        self.data_set = data_set
        self.call = call
        self.origin = call.site
        self.by_name = by_name
        self.as_numpy = as_numpy
        self.columns = data_set.columns

    def element(self) -> Value:
        if self.columns is None:
            return UNKNOWN
        values = tuple(map(self.value_of, self.columns))
        if not self.by_name:
            return ListValue(TupleValue(values, self.origin), self.origin)
        names = [column.name for column in self.columns]
        pairs = zip(names, values)
        return DictValue(Entries({(n,): (Const(n), value) for n, value in pairs}), self.origin)

    def value_of(self, column: Column) -> Value:
        if self.as_numpy is None:
            return UNKNOWN
        origin = column.origin or self.call.site
        dtype = None if column.dtype == "str" else column.dtype
        tensor = Tensor(column.shape, dtype, origin, Role.NUMPY if self.as_numpy else Role.DATA)
        derivation = tensor.derivation = ColumnDerivation(FROM_DATA_SET, origin, ())
        derivation.rows, derivation.column = self, column
        return tensor


def row_of(value: Value | None) -> tuple[Value, ...] | None:
    """What one step of a tuple iterator over this data set gives."""
    if not isinstance(value, DataSet) or value.columns is None:
        return None
    return tuple(map(Rows(value, value.call).value_of, value.columns))


def column_names_of(value: Value | None) -> tuple[str, ...] | None:
    if not isinstance(value, DataSet) or value.columns is None:
        return None
    return tuple(column.name for column in value.columns)


def size_of(value: Value | None) -> int | None:
    """What `get_dataset_size()` returns."""
    return value.size if isinstance(value, DataSet) else None
