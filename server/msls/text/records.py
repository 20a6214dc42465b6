"""Plain records that are quick to define and to build."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

Kind = TypeVar("Kind")

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform

    @dataclass_transform(eq_default=False, frozen_default=True)
    def record(kind: type[Kind]) -> type[Kind]: ...

else:

    def record(kind):
        """As `dataclass(frozen=True, eq=False)`, but frozen for the type checker only.

        As dataclasses they take 46 ms to define, not 15, which adds 8% to a one-file check.
        """
        own = vars(kind).get("__annotations__", ())
        names = kind.field_names = (*getattr(kind, "field_names", ()), *own)
        parameters = ", ".join(f"{n}=kind.{n}" if n in vars(kind) else n for n in names)
        body = "".join(f"\n self.{name} = {name}" for name in names) or "pass"
        scope = {"kind": kind}
        exec(f"def __init__(self, {parameters}):{body}", scope)
        kind.__init__ = scope["__init__"]
        return kind
