"""What Python's ways to iterate do with a data set, and NumPy in the code that makes its rows."""

from __future__ import annotations

from functools import partial

from msls.interpreter.facts.data_sets import IteratorMisused, Misuse
from msls.interpreter.models.data_sets import augmentation
from msls.interpreter.models.externals import apply_operator
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import model
from msls.interpreter.python import calls
from msls.interpreter.state.data_sets import PASSES, DataSet, DrawnLabels, Passes, Rows
from msls.operators.registry import NO_SETTINGS, Operation, dtype_of
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import UNKNOWN, Value
from msls.values.dimensions import DRAWN, RowSymbol, of_symbol
from msls.values.objects import External, content_of
from msls.values.pictures import Picture
from msls.values.plain import (
    Const,
    DType,
    Lazy,
    Scalar,
    Stream,
    TupleValue,
    as_int,
    is_none,
    scalar_kind,
    stream_of,
)
from msls.values.sequences import elements
from msls.values.tensors import Role, Tensor


@model("builtins.iter")
def _iter(machine: MindSporeMachine, call: Call) -> Value:
    given = call.get(0) or UNKNOWN
    if isinstance(given, DataSet):
        return Rows(given, call, epochs=1)
    if isinstance(given, Rows):
        return given
    if machine.is_sampling and len(call.values) == 1 and content_of(given) is not None:
        return Lazy(elements(given), "iterator")
    return UNKNOWN.with_marks(call.marks)


@model("builtins.next")
def _next(machine: MindSporeMachine, call: Call) -> Value:
    given = call.get(0)
    if isinstance(given, DataSet):
        machine.emit(IteratorMisused(Misuse.NEXT, call.site, given))
    elif isinstance(given, Lazy) and len(call.values) == 1 and stream_of(given):
        return given.content.element
    return UNKNOWN.with_marks(call.marks)


@model("tqdm.tqdm", "tqdm.auto.tqdm", "tqdm.notebook.tqdm", "tqdm.autonotebook.tqdm")
def _progress_bar(machine: MindSporeMachine, call: Call) -> Value:
    given = call.get(0, "iterable")
    stream = stream_of(given)
    if not isinstance(given, Lazy) or stream is None:
        return calls.call_unknown(machine, call)
    shown = Lazy(TupleValue(None, element=given.content.element), "iterator")
    shown.drawn_from = stream
    return shown


def note_loop(machine: MindSporeMachine, node: tree.For, stream: Stream) -> None:
    data_set = stream.data_set if isinstance(stream, Rows) else stream
    site = machine.site(node.iterable)
    if isinstance(data_set, DataSet) and data_set.size == 0:
        machine.emit(IteratorMisused(Misuse.EMPTY, site, data_set))
    if not isinstance(stream, Rows) or stream.epochs is None:
        return
    passes = PASSES.of(stream.state)
    if passes and passes.count >= stream.epochs:
        machine.emit(IteratorMisused(Misuse.SPENT, site, stream, passes.origin))
    elif not any(map(_may_leave, (each for s in node.body for each in tree.walk_statements(s)))):
        machine.heap.write(stream.state, PASSES, Passes(passes.count + 1 if passes else 1, site))


def _may_leave(node: tree.Node) -> bool:
    is_break = isinstance(node, tree.Keyword) and node.word == "break"
    return is_break or isinstance(node, (tree.Return, tree.Raise))


def note_length(machine: MindSporeMachine, stream: Stream, call: Call) -> None:
    if isinstance(stream, Rows):
        machine.emit(IteratorMisused(Misuse.LENGTH, call.site, stream))


def convert(machine: MindSporeMachine, dtype: DType, call: Call) -> Value:
    """Outside a row, one of NumPy's scalars mostly stands for a number, and stays Unknown."""
    given = call.get(0)
    is_array = isinstance(given, Picture) or (isinstance(given, Tensor) and given.shape)
    if given is None or not (is_array or machine.is_sampling):
        return calls.call_unknown(machine, call)
    return machine.call(External("numpy.array"), call.replacing([given, dtype], {}))


@model("numpy.fromfile", "numpy.frombuffer")
def _from_bytes(_: MindSporeMachine, call: Call) -> Value:
    dtype = dtype_of(call.get(1, "dtype"))
    # A dtype that is not known may be one with axes or fields of its own.
    return Tensor((None,), dtype, call.site, Role.NUMPY) if dtype else UNKNOWN


@model("numpy.rot90")
def _rotated(_: MindSporeMachine, call: Call) -> Value:
    array, turns = call.get(0, "m"), as_int(call.get(1, "k") or Const(1))
    if (
        not isinstance(array, Tensor)
        or len(array.shape or array.leading) < 2
        or call.get(2, "axes")
    ):
        return UNKNOWN
    height, width, *rest = array.shape or array.leading
    if turns is None and height != width:
        height = width = None
    sizes = (width, height, *rest) if (turns or 0) % 2 else (height, width, *rest)
    return array.derived(sizes) if array.shape else array.starting_with(sizes)


def _random_integer(name: str, machine: MindSporeMachine, call: Call) -> Value:
    """In a row, it is a size of its own: a crop at such an offset keeps its width."""
    is_numpy = name.startswith("numpy")
    if machine.is_sampling and not (is_numpy and call.get(2, "size")):
        return Scalar("int", of_symbol(RowSymbol(DRAWN)))
    if is_numpy:
        drawn = apply_operator(machine, Operation(name, call, NO_SETTINGS, machine.emit))
        high = call.get(1, "high")
        bound = as_int(call.get(0, "low") if high is None or is_none(high) else high)
        if isinstance(drawn, Tensor) and drawn.derivation and bound:
            drawn.derivation = labels = DrawnLabels(*drawn.derivation)
            labels.classes = bound
        return drawn
    return calls.call_unknown(machine, call)


for _name in ("numpy.random.randint", "random.randint", "random.randrange"):
    model(_name)(partial(_random_integer, _name))


@model("random.uniform", "random.random", "random.gauss")
def _random_number(machine: MindSporeMachine, call: Call) -> Value:
    is_plain = machine.is_sampling and all(map(scalar_kind, call.values))
    return Scalar("float") if is_plain else calls.call_unknown(machine, call)


def _draw(name: str, machine: MindSporeMachine, call: Call) -> Value:
    if drawn := augmentation.drawn(*_DRAWS[name], machine, call):
        return drawn
    if name.startswith("numpy"):
        return apply_operator(machine, Operation(name, call, NO_SETTINGS, machine.emit))
    return calls.call_unknown(machine, call)


# With the argument that says how many.
_DRAWS = {
    "random.choice": (None, ""),
    "random.choices": (None, "k"),
    "random.sample": (1, "k"),
    "numpy.random.choice": (1, "size"),
}
for _name in _DRAWS:
    model(_name)(partial(_draw, _name))
