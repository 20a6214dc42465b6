"""A built-in transform of `mindspore.dataset` as a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from msls.values.arguments import Call, Native
from msls.values.base import Value


class Transform(Native):
    """`name` is its class. `legacy` is `c_transforms`, `py_transforms` or empty."""

    def __init__(
        self,
        name: str,
        legacy: str,
        call: Call,
        settings: Mapping[str, Value],
        apply: Callable[[Transform, Call], Value],
    ) -> None:
        super().__init__(lambda given: apply(self, given))
        self.name = name
        self.legacy = legacy
        self.call = call
        self.origin = call.site
        self.settings = settings

    @property
    def key(self) -> str:
        """In the measured table."""
        return f"{self.legacy}.{self.name}" if self.legacy else self.name
