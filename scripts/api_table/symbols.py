"""The entries of functions, classes and their methods."""

from __future__ import annotations

import importlib
import inspect
from typing import Any

import mindspore
from namespaces import Namespaces
from signatures import context_keywords, native_overloads, python_signature, unwrapped

from msls.knowledge.api.source.definitions import documented
from msls.knowledge.api.source.table import Found
from msls.knowledge.api.symbols import CELL, PARAMETER, TENSOR, Entry

_FROM_SOURCE = ("strings", "deprecated")


def _kind_of(value: Any) -> str:
    if inspect.isclass(value):
        if issubclass(value, mindspore.nn.Cell):
            return "cell"
        return "primitive" if issubclass(value, mindspore.ops.Primitive) else "class"
    if isinstance(value, mindspore.dtype.Type):
        return "dtype"
    return "function" if callable(value) else "object"


def describe(namespaces: Namespaces) -> tuple[dict[str, Entry], dict[str, str]]:
    """The entry and the docstring of each symbol."""
    describer = _Describer(namespaces)
    for name, value in namespaces.canonical.items():
        describer.add(name, value)
    return describer.entries, describer.docstrings


class _Describer:
    def __init__(self, namespaces: Namespaces) -> None:
        self._namespaces = namespaces
        self._source = namespaces.source
        self.entries: dict[str, Entry] = {}
        self.docstrings: dict[str, str] = {}

    def add(self, name: str, value: Any) -> None:
        kind = _kind_of(value)
        entry = self.entries[name] = {"kind": kind}
        if not (inspect.isclass(value) or inspect.isfunction(value)):
            return
        found = self._found(value)
        self._describe(name, value, self._source.described(found) if found else {})
        if name == "mindspore.set_context":
            entry["takes"] = [context_keywords()]
        if kind == "cell":
            homes = ((self._namespaces.home_of(b.__name__, b), b.__name__) for b in value.__mro__)
            bases = [f"{home}.{base}" for home, base in homes if home and base != "Cell"]
            entry.update({"bases": bases[1:]} if bases[1:] else {})
        if kind in ("cell", "primitive") and name != CELL:
            called = python_signature(value.construct if kind == "cell" else value.__call__, True)
            if called is not None and called != ["*args", "**kwargs"]:
                self.entries[f"{name}.__call__"] = {"kind": "method", "takes": [called]}
        if kind == "cell" or name in (TENSOR, PARAMETER):
            self._add_members(name, value)

    def _found(self, value: Any) -> Found | None:
        value = value if inspect.isclass(value) else unwrapped(value)
        return self._source.defined_in(value.__module__, value.__name__)

    def _describe(self, name: str, value: Any, read: Entry, receiver: object = None) -> None:
        entry = self.entries[name]
        self.docstrings[name] = value.__doc__ or ""
        entry.update(documented(value.__doc__))
        entry.update({key: read[key] for key in _FROM_SOURCE if key in read})
        is_class = inspect.isclass(value)
        takes = python_signature(
            value.__init__ if is_class else value, is_class or entry["kind"] == "method"
        )
        forwards = takes == ["*args", "**kwargs"] and "functional_overload" in value.__module__
        if forwards or (takes is None and receiver is not None):
            overloads = native_overloads(value if forwards else value.__get__(receiver))
            entry.update({"takes": overloads, "native": True} if overloads else {})
        elif takes is not None:
            entry["takes"] = [takes]

    def _members(self, owner: type) -> set[str]:
        written = (self._found(base) for base in owner.__mro__)
        names = " ".join(found.entry["members"] for found in written if found).split()
        return {name for name in (*dir(owner), *names) if not name.startswith("_")}

    def _add_members(self, name: str, owner: type) -> None:
        members = self._members(owner)
        sample = mindspore.Tensor([[1.0, 2.0]]) if name == TENSOR else None
        if name == TENSOR:
            # Before 2.7 an operator gives a stand-in, which has a few more.
            module = "mindspore.common._stub_tensor"
            stub = self._source.defined_in(module, "StubTensor")
            members |= self._members(importlib.import_module(module).StubTensor) if stub else set()
        elif name != CELL:
            members -= self._members(mindspore.Tensor if name == PARAMETER else mindspore.nn.Cell)
        if name == PARAMETER:
            self.entries[name]["bases"] = [TENSOR]
        self.entries[name]["members"] = " ".join(sorted(members))
        found = self._found(owner)
        for member in sorted(members) if name in (TENSOR, CELL) else ():
            method = inspect.getattr_static(owner, member, None)
            is_native = type(method).__name__ in ("method_descriptor", "instancemethod")
            if inspect.isfunction(method) or is_native:
                self.entries[f"{name}.{member}"] = {"kind": "method"}
                read = self._source.method(found, member) if found and not is_native else None
                can_list = type(method).__name__ == "method_descriptor"
                self._describe(f"{name}.{member}", method, read or {}, sample if can_list else None)
