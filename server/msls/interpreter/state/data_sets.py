"""A data set as a value: its columns, its size and the step that made it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from enum import Enum
from typing import NamedTuple

from msls.knowledge.data_sets import DATA_SET
from msls.knowledge.traits import Kind, traits_of
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Site, Value
from msls.values.dimensions import Dim, Shape
from msls.values.join import join
from msls.values.objects import DictValue, Entries, External, Instance, ListValue, State
from msls.values.plain import NONE, Const, Stream, TupleValue
from msls.values.tensors import Derivation, Role, Tensor

# The operator in the derivation of a tensor that a data set gave.
FROM_DATA_SET = "mindspore.dataset"
_MAX_STEPS = 16
_KEEP_VALUES = ("Tensor", "array", "asarray", "int", "long", "squeeze", "Squeeze", "copy")


class Layout(Enum):
    """What the axes of one sample mean, where it is known to be a picture."""

    ENCODED = "encoded"
    HWC = "HWC"
    CHW = "CHW"


class Raggedness(Enum):
    """Why the sizes that are not known differ from row to row."""

    SEEN = "two rows differ"
    COMPUTED = "a size rests on the index or on chance"
    FILES = "each row is a file or a line of its own size"


class Batching(NamedTuple):
    """The call that batched a column, and the column's name there."""

    call: Call
    name: str


class Column(NamedTuple):
    """`origin` is the source or the transform that last changed its shape or its dtype."""

    name: str
    shape: Shape = None
    dtype: str | None = None
    origin: Site | None = None
    layout: Layout | None = None
    raggedness: Raggedness | None = None
    batching: Batching | None = None
    # The transform that ended the last `map` of this column.
    last_transform: Site | None = None
    # The value of a white pixel, 255 or 1, and the source or transform that made it so.
    white: tuple[int, Site] | None = None
    # Within one `map`, a picture may be a PIL image.
    is_pil: bool = False
    # What is known of a picture whose shape is not: its height, width and channels.
    presumed: tuple[Dim, Dim, Dim] = (None, None, None)
    # Where the rank is not known: the sizes that it starts with.
    leading: tuple[Dim, ...] = ()
    shorter_side: int | None = None
    # Of labels: how many classes there are, and the source that says so.
    classes: tuple[int, Site] | None = None

    def joined(self, other: Column) -> Column:
        either = join(Tensor(self.shape, self.dtype), Tensor(other.shape, other.dtype))
        assert isinstance(either, Tensor)
        fields = zip(self._fields, self, other)
        shared = {field: mine for field, mine, theirs in fields if mine == theirs}
        joined: Column = Column(self.name)._replace(**shared)  # type: ignore[arg-type]
        is_pil = self.is_pil or other.is_pil
        return joined._replace(shape=either.shape, origin=self.origin, is_pil=is_pil)


Columns = tuple[Column, ...]


class DataSet(Stream):
    """`step` is the source or the method that `call` called on `inputs`; empty after a join.

    `known` are the columns that have been seen. If `is_open`, there may be others, in any order.
    `size` is None where it is not known. `batches` counts the leading axes of each column that
    batching has added, and is None if that is not known.
    """

    kind = "data set"

    def __init__(
        self,
        step: str,
        call: Call,
        known: Columns = (),
        is_open: bool = True,
        size: int | None = None,
        inputs: tuple[DataSet, ...] = (),
        batches: int | None = 0,
        batch_size: int | None = 1,
    ) -> None:
        self.step = step
        self.call = call
        self.origin = call.site
        self.known = known
        self.is_open = is_open
        self.size = size
        self.inputs = inputs
        self.batches = batches
        self.batch_size = batch_size
        # What changes. As an Instance, it also keeps two calls from sharing a remembered result.
        self.state = Instance((External(DATA_SET),), call.site)
        self.state.slots[CONSUMER] = NONE
        self.held = (self.state,)

    @property
    def columns(self) -> Columns | None:
        return None if self.is_open else self.known

    @property
    def length(self) -> int | None:
        return self.size

    def column(self, name: str) -> Column | None:
        return next((column for column in self.known if column.name == name), None)

    def element(self) -> Value:
        return Rows(self, self.call).element()

    def joined(self, other: Stream) -> Value:
        if not isinstance(other, DataSet):
            return UNKNOWN
        pairs = ((mine, other.column(mine.name)) for mine in self.known)
        known = tuple(mine.joined(theirs) for mine, theirs in pairs if theirs)
        is_open = self.is_open or column_names_of(self) != column_names_of(other)
        size = self.size if self.size == other.size else None
        batches = self.batches if self.batches == other.batches else None
        batch_size = self.batch_size if self.batch_size == other.batch_size else None
        return DataSet("", self.call, known, is_open, size, (), batches, batch_size)

    def is_like(self, other: Stream) -> bool:
        if not isinstance(other, DataSet) or self.size != other.size:
            return False
        return [column[:3] for column in self.known] == [column[:3] for column in other.known]

    def duplicate(self) -> Value:
        return self.joined(self)


class Consumer(Value):
    """The step that was built on a data set. MindSpore allows one."""

    def __init__(self, call: Call) -> None:
        self.call = call


class Passes(Value):
    """How often an iterator has been run to its end, at the least. `origin` is the last loop."""

    def __init__(self, count: int, origin: Site) -> None:
        self.count = count
        self.origin = origin


class Saved(Value):
    """The heights and widths of the pictures that the script has saved."""

    def __init__(self, sizes: frozenset[tuple[Dim, Dim]]) -> None:
        self.sizes = sizes


# Of the process.
SAVED = State(Saved)
CONSUMER = State(Consumer)
PASSES = State(Passes)


class ColumnDerivation(Derivation):
    """That of a tensor which `rows` gave, so that a fix can go into the pipeline."""

    rows: Rows
    column: Column


class DrawnLabels(Derivation):
    """That of random integers below `classes`."""

    classes: int


def classes_of(labels: Tensor) -> tuple[int, Site] | None:
    """How many classes they have and where that is settled, if no arithmetic has changed them."""
    for _ in range(_MAX_STEPS):
        step = labels.derivation
        if isinstance(step, DrawnLabels):
            return step.classes, step.site
        if isinstance(step, ColumnDerivation):
            return step.column.classes
        if step is None or len(step.inputs) != 1:
            break
        traits = traits_of(step.operator)
        keeps = traits.kind in (Kind.CAST, Kind.RESHAPE) or traits.short_name in _KEEP_VALUES
        if step.operator and not keeps:
            break
        labels = step.inputs[0]
    return None


class ListedRow(TupleValue):
    """The content of the list that a tuple iterator gives."""

    is_watched = True
    rows: Rows


class NamedRow(Entries):
    """The content of the dict that a dict iterator gives."""

    is_watched = True
    rows: Rows


class Rows(Stream):
    """An iterator over a data set. `as_numpy` and `epochs` are None where they are not known."""

    kind = "iterator"

    def __init__(
        self,
        data_set: DataSet,
        call: Call,
        by_name: bool = False,
        as_numpy: bool | None = False,
        epochs: int | None = None,
    ) -> None:
        self.data_set = data_set
        self.call = call
        self.origin = call.site
        self.by_name = by_name
        self.as_numpy = as_numpy
        self.epochs = epochs
        self.columns = data_set.columns
        self.state = Instance((External(DATA_SET),), call.site)
        self.state.slots[PASSES] = NONE
        self.held = (self.state,)

    @property
    def length(self) -> int | None:
        return self.data_set.size

    def element(self) -> Value:
        known = self.data_set.known
        if not self.by_name:
            values = None if self.columns is None else tuple(map(self.value_of, known))
            listed = ListedRow(values, self.origin)
            listed.rows = self
            return ListValue(listed, self.origin)
        pairs: Mapping[Hashable, tuple[Value, Value]] = {
            (column.name,): (Const(column.name), self.value_of(column)) for column in known
        }
        named = NamedRow(pairs, self.data_set.is_open)
        named.rows = self
        return DictValue(named, self.origin)

    def value_of(self, column: Column) -> Value:
        """A column of which nothing is known may hold strings or dicts, which are no Tensors."""
        is_blank = column.shape is None and column.dtype is None and not column.leading
        if self.as_numpy is None or is_blank or column.dtype == "str":
            return UNKNOWN
        origin = column.origin or self.call.site
        role = Role.NUMPY if self.as_numpy else Role.DATA
        tensor = Tensor(column.shape, column.dtype, origin, role)
        tensor.leading = column.leading if column.shape is None else ()
        derivation = tensor.derivation = ColumnDerivation(FROM_DATA_SET, origin, ())
        derivation.rows, derivation.column = self, column
        return tensor

    def joined(self, other: Stream) -> Value:
        if not isinstance(other, Rows) or self.by_name != other.by_name:
            return UNKNOWN
        data_set = self.data_set.joined(other.data_set)
        assert isinstance(data_set, DataSet)
        as_numpy = self.as_numpy if self.as_numpy == other.as_numpy else None
        return Rows(data_set, self.call, self.by_name, as_numpy)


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
