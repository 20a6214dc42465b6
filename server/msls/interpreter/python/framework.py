"""All that Python's semantics must be told of what lies outside the project.

`models/hooks.py` answers for MindSpore and NumPy.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Sequence, Set
from typing import TYPE_CHECKING, ClassVar

from msls.interpreter.facts.python import AttributeAssigned
from msls.syntax import tree
from msls.values.arguments import Call
from msls.values.base import Site, Value
from msls.values.objects import External, Instance, Mro
from msls.values.plain import Array, DType, Stream, TupleValue

if TYPE_CHECKING:
    from msls.interpreter.python.rounds import Rounds


class Framework(ABC):
    # A base class that is not known may well define these.
    inherited_methods: ClassVar[tuple[str, ...]]
    # A definition with such a decorator takes effect even if nothing uses its name.
    registering_decorator: ClassVar[str]

    # The last names for which `inherited`, and the models of `attribute_from_base`, may answer.
    external_methods: Container[str]
    external_attributes: Container[str]

    # Modules and their members

    @abstractmethod
    def external_module(self, dotted: str) -> External: ...

    @abstractmethod
    def check_import(self, dotted: str, node: tree.Node) -> None: ...

    @abstractmethod
    def import_works(self, statement: tree.Stmt) -> bool | None: ...

    @abstractmethod
    def read_member(self, owner: str, name: str, site: Site) -> Value: ...

    @abstractmethod
    def star_member(self, module: str, name: str) -> Value | None:
        """What `from module import *` surely binds to `name`."""

    @abstractmethod
    def call_external(self, callee: External, call: Call) -> Value: ...

    # Classes and their instances

    @abstractmethod
    def bases_of(self, name: str) -> Sequence[str] | None:
        """None unless `name` is surely a function or a class."""

    @abstractmethod
    def inherited(self, base: str, name: str) -> Value | None:
        """The method, if this class surely has it."""

    @abstractmethod
    def check_inherited(self, instance: Instance, method: External, site: Site) -> None: ...

    @abstractmethod
    def derives_from_known(self, instance: Instance) -> bool:
        """Whether it has a base class that is known not to give it a length or a truth."""

    @abstractmethod
    def is_concrete(self, name: str) -> bool:
        """Whether only the classes that name this one as a base count as its subclasses."""

    @abstractmethod
    def is_worth_assuming(self, name: str) -> bool:
        """Whether more can be checked of an unknown value that is an instance of this class."""

    @abstractmethod
    def note_created(self, instance: Instance, call: Call) -> None: ...

    @abstractmethod
    def call_built_in(self, instance: Instance, call: Call) -> Value | None:
        """A short cut for an instance of an external class; None to go by `__call__`."""

    @abstractmethod
    def attribute_from_base(
        self, instance: Instance, bases: Mro, name: str, site: Site
    ) -> Value | None:
        """One that neither the instance nor a class is known to hold."""

    @abstractmethod
    def note_read(self, instance: Instance, name: str, value: Value, site: Site) -> None: ...

    @abstractmethod
    def intercept_write(self, fact: AttributeAssigned, instance: Instance) -> Value | None:
        """What the attribute is to hold; None if it keeps its old value."""

    @abstractmethod
    def note_item_written(self, container: Instance, value: Value) -> None: ...

    @abstractmethod
    def escape_instance(self, instance: Instance) -> Sequence[Value] | None:
        """What else escapes with it; None if all of its attributes do."""

    # Arrays, and the framework's other values

    @abstractmethod
    def foreign_attribute(self, owner: Value, name: str, site: Site) -> Value: ...

    @abstractmethod
    def write_foreign_attribute(
        self, owner: Value, name: str, value: Value, site: Site
    ) -> None: ...

    @abstractmethod
    def classes_of(self, array: Array) -> Set[str] | None: ...

    @abstractmethod
    def array_unary(self, symbol: str, operand: Array) -> Value: ...

    @abstractmethod
    def array_binary(self, symbol: str, left: Value, right: Value, site: Site) -> Value: ...

    @abstractmethod
    def array_item(self, owner: Array, index: Value, site: Site) -> Value: ...

    @abstractmethod
    def item_of_unknown(self, index: TupleValue, site: Site) -> Value | None:
        """None unless the index shows what the value is."""

    @abstractmethod
    def write_array_item(self, owner: Array, index: Value, value: Value, site: Site) -> None: ...

    @abstractmethod
    def compare_with_none(self, symbol: str, left: Value, right: Value, site: Site) -> Value | None:
        """None if it goes as in Python."""

    @abstractmethod
    def convert(self, dtype: DType, call: Call) -> Value:
        """A call such as `np.float32(x)`."""

    @abstractmethod
    def note_loop(self, node: tree.For, stream: Stream) -> None: ...

    @abstractmethod
    def note_length(self, stream: Stream, call: Call) -> None: ...

    # Conditions that compiled code can decide only when it runs

    @abstractmethod
    def execute_run_time_if(self, node: tree.If, test: Value) -> bool | None:
        """None if `test` is no such condition."""

    @abstractmethod
    def follow_run_time_while(self, node: tree.While, test: Value, rounds: Rounds) -> bool:
        """False if `test` is no such condition."""

    @abstractmethod
    def note_alternatives(
        self, node: tree.Conditional, test: Value, values: list[Value]
    ) -> None: ...

    # For the memo

    @abstractmethod
    def circumstances(self) -> Hashable:
        """What a call depends on beyond heap and context. None if it must be evaluated anew."""

    @abstractmethod
    def effects(self) -> Hashable:
        """Changes when a call leaves something behind that is not on the heap."""
