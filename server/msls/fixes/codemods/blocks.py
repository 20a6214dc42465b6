"""Transforms that take the clauses of a compound statement out of it."""

from __future__ import annotations

from typing import Any

import libcst as cst

from msls.fixes.codemods.statements import Lines


def _lines_of(clause: Any) -> list[Any]:
    """With the comments that stand above the clause, and after its colon."""
    if clause is None:
        return []
    block = clause.body
    if isinstance(block, cst.SimpleStatementSuite):
        lines = [cst.SimpleStatementLine(block.body, trailing_whitespace=block.trailing_whitespace)]
        comments = []
    else:
        lines, comment = list(block.body), block.header.comment
        comments = [cst.EmptyLine(comment=comment)] if comment else []
    above = [*clause.leading_lines, *comments, *lines[0].leading_lines]
    return [lines[0].with_changes(leading_lines=above), *lines[1:]]


def without_handlers(lines: Lines) -> Lines:
    """What a `try` statement runs when nothing is raised."""
    (statement,) = lines
    return [*_lines_of(statement), *_lines_of(statement.orelse), *_lines_of(statement.finalbody)]


def else_after_loop(lines: Lines) -> Lines:
    (loop,) = lines
    return [loop.with_changes(orelse=None), *_lines_of(loop.orelse)]


TRANSFORMS = (without_handlers, else_after_loop)
