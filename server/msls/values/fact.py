"""The root of what the interpreter and the shape functions notice."""

from __future__ import annotations


class Fact:
    pass
