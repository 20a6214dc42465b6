"""The steps of a fix as plain data, which the cache can hold and which cost nothing to offer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Union

from msls.text.edits import Edit


class Recipe(NamedTuple):
    """`transform` names a function of `codemods/`, which gets the node and the `arguments`.

    `form` says what `code` is: an expression, a signature, a class header or statements.
    """

    transform: str
    form: str
    code: str
    indent: str
    newline: str
    arguments: tuple[str | int, ...]


class Codemod(NamedTuple):
    """A libcst transform of one span. It runs when its edits are asked for."""

    start: int
    end: int
    recipe: Recipe


Step = Union[Edit, Codemod]


def step_of(fields: Sequence[Any]) -> Step:
    """A step from its fields, as JSON gives them back."""
    start, end, what = fields
    if isinstance(what, str):
        return Edit(start, end, what)
    return Codemod(start, end, Recipe._make((*what[:-1], tuple(what[-1]))))


def edits_of(steps: Iterable[Step]) -> tuple[Edit, ...]:
    """All of the edits, or none if libcst cannot do one of the steps."""
    edits: list[Edit] = []
    for step in steps:
        made = (step,) if isinstance(step, Edit) else _run(step)
        if made is None:
            return ()
        edits += made
    return tuple(dict.fromkeys(edits))


@lru_cache(maxsize=256)
def _run(codemod: Codemod) -> tuple[Edit, ...] | None:
    # Imported late: listing cached findings must not load libcst.
    from msls.fixes.codemods.running import run

    edits, shift = run(codemod.recipe), codemod.start
    if edits is None:
        return None
    return tuple(Edit(start + shift, end + shift, text) for start, end, text in edits)
