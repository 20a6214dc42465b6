"""What an Ascend C operator takes and gives, in the words of `CustomRegOp`."""

from __future__ import annotations

from typing import NamedTuple


class Port(NamedTuple):
    """An input, an attribute or an output, as `method` says. Only an attribute has a type."""

    method: str
    name: str
    param_type: str
    value_type: str | None
    dtypes: tuple[str, ...]
    formats: tuple[str, ...]
    start: int
    end: int
    # An input that may be given as a number or a list.
    by_value: bool = False


class Definition(NamedTuple):
    """`ports` is None where the definition is not fully understood. The span is the name's."""

    name: str
    ports: tuple[Port, ...] | None
    start: int
    end: int

    def of(self, method: str) -> list[Port]:
        return [port for port in self.ports or () if port.method == method]
