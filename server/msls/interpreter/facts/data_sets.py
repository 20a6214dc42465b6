"""What the interpreter notices of data sets, their transforms and their iterators."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto

from msls.interpreter.state.data_sets import Column, DataSet, Rows
from msls.interpreter.state.transforms import Transform
from msls.knowledge.effects import Behaviour
from msls.text.records import record
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.fact import Fact


@record
class StepTaken(Fact):
    """A source or an operation has given this data set."""

    data_set: DataSet


@record
class StepCalled(Fact):
    """A method of a data set, before it is evaluated."""

    name: str
    call: Call
    receiver: DataSet


@record
class SourceOpened(Fact):
    """`settings` are the arguments by name. `is_indexed` is known only of a user's source."""

    name: str
    call: Call
    settings: Mapping[str, Value]
    sites: Mapping[str, Site]
    is_indexed: bool | None = None


@record
class ColumnMissing(Fact):
    """`site` is where the name is given, and `name` the string."""

    site: Site
    name: Value
    data_set: DataSet


class Counted(Enum):
    """What was held against the names of the columns."""

    SOURCE = auto()
    RESULT = auto()
    NEW_NAMES = auto()


@record
class ColumnsMiscounted(Fact):
    """`count` values, which come from `given`, meet `names`, which are written at `named`."""

    counted: Counted
    call: Call
    count: int
    given: Site | None
    names: tuple[str, ...]
    named: Site | None


class Clash(Enum):
    SAME_NAME = auto()
    OTHER_NAMES = auto()
    OTHER_FORM = auto()
    OTHER_LENGTH = auto()
    OTHER_TYPE = auto()


@record
class ColumnsClash(Fact):
    """Columns that meet in one data set and cannot. `described` is how they differ."""

    clash: Clash
    site: Site
    name: str
    described: tuple[str, str] = ("", "")


class Flaw(Enum):
    ARITY = auto()
    CLASS = auto()
    NOT_CALLABLE = auto()
    NETWORK = auto()
    GIVES_NONE = auto()


@record
class CallableRefused(Fact):
    """`call` of the method `step` gives `function` one argument for each of `arguments`."""

    flaw: Flaw
    step: str
    call: Call
    function: Value
    site: Site
    arguments: tuple[str, ...] = ()


class Complaint(Enum):
    ENCODED = auto()
    DECODED = auto()
    NO_PICTURE = auto()
    CHANNELS_FIRST = auto()
    CHANNELS_LAST = auto()
    NEEDS_PIL = auto()
    NEEDS_ARRAY = auto()
    NEEDS_UINT8 = auto()
    BATCHED = auto()
    CHANNEL_COUNT = auto()
    TOO_SMALL = auto()
    NO_LABEL = auto()
    SEVERAL_COLUMNS = auto()
    NO_BATCH = auto()
    TOO_FEW_CLASSES = auto()


@record
class SampleRefused(Fact):
    """`needed` is a number of channels or a size, as text."""

    complaint: Complaint
    transform: Transform
    sample: Column
    behaviour: Behaviour
    needed: str = ""


@record
class PixelsScaled(Fact):
    """`transform` is made for pictures whose white is `expected`, and `sample` has another."""

    transform: Transform
    sample: Column
    expected: int


@record
class RaggedRowsBatched(Fact):
    call: Call
    column: Column


@record
class SecondConsumer(Fact):
    """`call` builds a step on a data set on which `first` has built one."""

    call: Call
    first: Call


class Misuse(Enum):
    LENGTH = auto()
    NEXT = auto()
    OLD_METHOD = auto()
    SPENT = auto()
    EMPTY = auto()


@record
class IteratorMisused(Fact):
    misuse: Misuse
    site: Site
    subject: DataSet | Rows
    earlier: Site | None = None


@record
class MethodMissing(Fact):
    """Of a data set. `meant` does the job; if `is_slip`, with the same arguments."""

    site: Site
    meant: str
    is_slip: bool


class RecordFlaw(Enum):
    EXISTS = auto()
    FIELD_TYPE = auto()
    NO_SCHEMA = auto()
    MISSING_FIELD = auto()
    WRONG_VALUE = auto()
    NOT_COMMITTED = auto()


@record
class RecordRefused(Fact):
    """`writer` made the FileWriter. `words` fill the message: a field, a type."""

    flaw: RecordFlaw
    site: Site
    writer: Call
    earlier: Site | None = None
    words: tuple[str, ...] = ()
