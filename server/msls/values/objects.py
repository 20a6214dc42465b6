"""Values with identity. All that can change lives in `slots`, so that a branch can be undone."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar, Union

from msls.project.source import Source
from msls.syntax import tree
from msls.syntax.bindings import ScopeIndex
from msls.values.base import UNKNOWN, Site, Sites, Value
from msls.values.fact import Fact
from msls.values.plain import TupleValue
from msls.values.tensors import Tensor

clock = count()

# Base classes that add nothing to an instance.
EMPTY_BASES = frozenset({"builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol"})

Held = TypeVar("Held", bound=Value)


class State(Generic[Held]):
    """The key of a slot that no attribute of the analysed code can name."""

    def __init__(self, kind: type[Held]) -> None:
        self._kind = kind

    def of(self, holder: Object) -> Held | None:
        """None also where paths that disagree on it have been joined."""
        value = holder.slots.get(self)
        return value if isinstance(value, self._kind) else None


class Flag(State[Value]):
    """All that counts is whether an object has the slot."""

    def __init__(self) -> None:
        super().__init__(Value)


Slot = Union[str, State[Any]]
# A class and its bases, in method resolution order.
Mro = tuple[Value, ...]

# Of a list, a dict or another container.
CONTENT = State(Value)
# It may have attributes that were not seen.
OPEN = Flag()


class Object(Value):
    def __init__(self, origin: Site | None = None) -> None:
        self.slots: dict[Slot, Value] = {}
        self.born = next(clock)
        self.origin = origin

    @property
    def attributes(self) -> dict[str, Value]:
        """For a scope, its variables."""
        return {name: value for name, value in self.slots.items() if isinstance(name, str)}


class ListValue(Object):
    def __init__(self, content: TupleValue, origin: Site | None = None) -> None:
        self.slots = {CONTENT: content}
        self.born = next(clock)
        self.origin = origin

    @property
    def content(self) -> TupleValue:
        content = self.slots[CONTENT]
        return content if isinstance(content, TupleValue) else TupleValue(None)

    @property
    def marks(self) -> int:  # type: ignore[override]
        return self.content.marks


class Entries(Value):
    """The content of a dict, as (key, value) by Python key. If `open`, there may be more."""

    def __init__(self, pairs: Mapping[Hashable, tuple[Value, Value]], open: bool = False) -> None:
        self.pairs = pairs
        self.open = open

    def missing(self, key: str, site: Site) -> Fact | None:
        """What there is to say of a read of a key that is not here."""
        return None


UNKNOWN_ENTRIES = Entries({}, open=True)


class DictValue(Object):
    def __init__(self, content: Entries, origin: Site | None = None) -> None:
        self.slots = {CONTENT: content}
        self.born = next(clock)
        self.origin = origin

    @property
    def content(self) -> Entries:
        content = self.slots[CONTENT]
        return content if isinstance(content, Entries) else UNKNOWN_ENTRIES


class Scope(Object):
    """The variables of a module, a class body or a call."""

    def __init__(self, parent: Scope | None) -> None:
        self.slots = {}
        self.born = next(clock)
        self.parent = parent
        self.outer_names: dict[str, Scope] = {}


class Module(Scope):
    """A module of the project. A namespace package has a folder for a source path."""

    def __init__(self, source: Source) -> None:
        super().__init__(None)
        self.source = source
        self.star_imports: list[Value] = []
        self.sites = source.derived(Sites)


class Pending(Value):
    """A binding that is worked out when it is first read: an import or an unused definition."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute: Callable[[], Value] | None = compute
        self._value: Value = UNKNOWN

    def force(self) -> Value:
        # Unknown while it is being computed, which ends cycles.
        compute, self._compute = self._compute, None
        if compute is not None:
            self._value = compute()
            self.held = (self._value,)
        return self._value


class External(Value):
    """Something from outside the project, by canonical dotted name."""

    def __init__(self, name: str, origin: Site | None = None) -> None:
        self.name = name
        self.origin = origin

    @property
    def is_definition(self) -> bool:
        """A name such as `nn.ReLU` is never None; one such as `os.altsep` may be."""
        return self.name.startswith(("mindspore.", "builtins."))


class Function(Object):
    def __init__(
        self,
        node: tree.FunctionDef | tree.Lambda,
        module: Module,
        closure: Scope,
        defaults: Mapping[str, Value],
        owner: Class | None,
    ) -> None:
        self.site = module.sites[node]
        super().__init__(self.site)
        self.name = node.name.id if isinstance(node, tree.FunctionDef) else "lambda"
        self.node = node
        self.module = module
        self.closure = closure
        self.defaults = defaults
        self.owner = owner

    @property
    def header(self) -> Site:
        """Where a finding about the whole function goes."""
        node = self.node
        return self.site.at(node.signature if isinstance(node, tree.FunctionDef) else node)

    @property
    def body(self) -> tree.Block:
        return self.node.body if isinstance(self.node, tree.FunctionDef) else ()

    @property
    def index(self) -> ScopeIndex:
        return self.module.source.index.scope(self.node)

    @property
    def positional(self) -> list[tree.Parameter]:
        return [p for p in self.node.parameters if p.kind is tree.ParameterKind.POSITIONAL]

    @cached_property
    def plain_parameters(self) -> list[str] | None:
        """Their names, if all can be given by position."""
        names = [parameter.name for parameter in self.positional]
        return names if len(names) == len(self.node.parameters) else None

    @property
    def takes_any_number(self) -> bool:
        return any(p.kind is tree.ParameterKind.STAR for p in self.node.parameters)


class Class(Scope):
    """`mro` is the method resolution order after the class itself."""

    def __init__(self, node: tree.ClassDef, module: Module, parent: Scope, mro: Mro) -> None:
        super().__init__(parent)
        self.node = node
        self.module = module
        self.mro = mro
        self.origin = Site(module.source, node.name)

    @property
    def name(self) -> str:
        return self.node.name.id


class Adoption(NamedTuple):
    """`parent` was given an instance as its `key`, and `renames` its Parameters or not.

    It is not `is_certain` on one branch of the parent's own code, and `is_optional` where the
    instance may never have got that parent.
    """

    parent: Instance
    key: str
    time: int
    renames: bool | None
    is_certain: bool = True
    is_optional: bool = False
    is_appended: bool = False


class Instance(Object):
    # These two are no slots, since they must not make like instances unlike.
    adoptions: tuple[Adoption, ...] = ()
    # The tensors that its model makes on first use, and the instance that they were made for.
    made_later: tuple[Instance, Mapping[str, Tensor]] | None = None

    def __init__(self, mro: Mro, origin: Site | None) -> None:
        self.slots = {}
        self.born = next(clock)
        self.origin = origin
        self.mro = mro

    @property
    def class_name(self) -> str:
        first = self.mro[0]
        return first.name.rpartition(".")[2] if isinstance(first, (Class, External)) else "?"

    def is_a(self, external: str) -> bool:
        for base in self.mro:  # noqa: SIM110 (a generator costs three times as much)
            if type(base) is External and base.name == external:
                return True
        return False


class Bound(Value):
    def __init__(self, function: Value, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver


class Descriptor(Value):
    """A staticmethod, a classmethod or a property, as `kind` says."""

    def __init__(self, kind: str, function: Value) -> None:
        self.kind = kind
        self.function = function


class Super(Value):
    def __init__(self, after: Class, receiver: Value) -> None:
        self.after = after
        self.receiver = receiver


def derives_from(mro: Mro, external: str) -> bool:
    return any(isinstance(base, External) and base.name == external for base in mro)


def content_of(value: Value | None) -> TupleValue | None:
    """The content of a tuple or a list."""
    if isinstance(value, ListValue):
        return value.content
    return value if isinstance(value, TupleValue) else None


def items_of(value: Value | None) -> tuple[Value, ...] | None:
    if isinstance(value, TupleValue):
        return value.items
    return value.content.items if isinstance(value, ListValue) else None


def is_fully_known(mro: Mro) -> bool:
    """Whether every base class is the project's own, or adds nothing."""
    return all(
        OPEN not in base.slots
        if isinstance(base, Class)
        else isinstance(base, External) and base.name in EMPTY_BASES
        for base in mro
    )
