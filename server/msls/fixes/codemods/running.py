"""Parses the code of a recipe, and transforms it."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable
from typing import Any

import libcst as cst

from msls.fixes.codemods import blocks, expressions, items, statements, upgrades
from msls.fixes.codemods.differences import edits_between
from msls.fixes.steps import Recipe
from msls.text.edits import Edit

_TRANSFORMS: dict[str, Callable[..., Any]] = {
    transform.__name__: transform
    for module in (blocks, expressions, items, statements, upgrades)
    for transform in module.TRANSFORMS
}
# What makes a statement of each form.
_AROUND = {
    "expression": ("(", ")"),
    "signature": ("def ", ": pass"),
    "class header": ("", ": pass"),
    "statements": ("", ""),
}


def run(recipe: Recipe) -> list[Edit] | None:
    """Edits of the recipe's code. None if libcst refuses it, or the result."""
    opening, closing = _AROUND[recipe.form]
    newline, indent = recipe.newline, recipe.indent
    # From the first line libcst learns the line end, and from the second the indentation.
    prefix = ("if 1:" if indent else "pass") + newline + indent + opening
    suffix = f"{closing}{newline}pass\n"
    try:
        before = cst.parse_module(prefix + recipe.code + suffix)
        return edits_between(before, _transformed(before, recipe), recipe.code, prefix, suffix)
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        return None
    except Exception:
        # This runs outside any rule, and a fault in one fix must not cost the others.
        if os.environ.get("MSLS_DEBUG"):
            traceback.print_exc()
        return None


def _transformed(module: Any, recipe: Recipe) -> cst.Module:
    first, *middle, last = module.body
    if recipe.indent:
        block = first.body.with_changes(body=_applied(first.body.body, recipe))
        body = [first.with_changes(body=block), last]
    else:
        body = [first, *_applied(middle, recipe), last]
    changed: cst.Module = module.with_changes(body=body)
    return changed


def _applied(lines: Any, recipe: Recipe) -> Any:
    transform = _TRANSFORMS[recipe.transform]
    if recipe.form == "statements":
        return transform(lines, *recipe.arguments)
    (line,) = lines
    if recipe.form != "expression":
        return [transform(line, *recipe.arguments)]
    value = transform(line.body[0].value, *recipe.arguments)
    return [line.with_changes(body=[cst.Expr(value)])]
