"""Transforms of statements. Each gets lines of a block, and gives those that take their place."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import libcst as cst

from msls.fixes.codemods.items import in_parentheses, remove_items

Lines = Sequence[Any]


def line_of(text: str) -> Any:
    return cst.parse_statement(text).with_changes(leading_lines=())


def add_line_before(lines: Lines, text: str) -> Lines:
    return [line_of(text), *lines]


def add_line_after(lines: Lines, text: str) -> Lines:
    return [*lines, line_of(text)]


def add_inline_before(lines: Lines, text: str) -> Lines:
    return [lines[0].with_changes(body=[*line_of(text).body, *lines[0].body])]


def add_inline_after(lines: Lines, text: str) -> Lines:
    return [lines[0].with_changes(body=[*lines[0].body, *line_of(text).body])]


def add_decorator(header: cst.ClassDef, text: str) -> cst.ClassDef:
    return header.with_changes(decorators=[cst.Decorator(cst.parse_expression(text))])


def drop_annotation(lines: Lines) -> Lines:
    (old,) = lines[0].body
    target = cst.AssignTarget(old.target, old.equal.whitespace_before, old.equal.whitespace_after)
    return [lines[0].with_changes(body=[cst.Assign([target], old.value)])]


def call_setter(lines: Lines, method: str) -> Lines:
    """`a.b = c` becomes `a.method(c)`."""
    (old,) = lines[0].body
    target = old.target if isinstance(old, cst.AnnAssign) else old.targets[0].target
    value = old.value
    if isinstance(value, cst.Tuple) and not value.lpar:
        value = in_parentheses(value)
    call = cst.Call(target.with_changes(attr=cst.Name(method)), [cst.Arg(value)])
    return [lines[0].with_changes(body=[cst.Expr(call)])]


def return_what_is_yielded(lines: Lines) -> Lines:
    """The comments of the `yield` lines go above the `return`, but for that of the last."""
    values = [small.value.value for line in lines for small in line.body]
    above = []
    for line in lines:
        above += [each for each in line.leading_lines if each.comment]
        if line is not lines[-1] and line.trailing_whitespace.comment:
            above.append(cst.EmptyLine(comment=line.trailing_whitespace.comment))
    returned = cst.Return(cst.Tuple([cst.Element(value) for value in values]))
    return [lines[-1].with_changes(body=[returned], leading_lines=above)]


def nest_method(lines: Lines, outer: str, step: str) -> Lines:
    """The method becomes a function that the new method `outer` returns, and loses its `self`."""
    (method,) = lines
    receiver = (*method.params.posonly_params, *method.params.params)[0].name.value
    inner = remove_items(method, 0)
    inner = inner.with_changes(body=_with_docstring_indented(inner.body, step))
    returned = cst.SimpleStatementLine(
        [cst.Return(cst.Name(method.name.value))], [cst.EmptyLine(indent=False)]
    )
    body = cst.IndentedBlock([inner, returned], indent=step)
    return [cst.FunctionDef(cst.Name(outer), cst.Parameters([cst.Param(cst.Name(receiver))]), body)]


def _with_docstring_indented(block: Any, step: str) -> Any:
    """libcst indents all else, but rightly leaves strings as they are."""
    line = block.body[0]
    first: Any = line.body[0] if isinstance(line, cst.SimpleStatementLine) else None
    if not (isinstance(first, cst.Expr) and isinstance(first.value, cst.SimpleString)):
        return block
    text = re.sub(r"(?<=[\r\n])(?![\r\n])", step, first.value.value)
    docstring = first.with_changes(value=cst.SimpleString(text))
    line = line.with_changes(body=[docstring, *line.body[1:]])
    return block.with_changes(body=[line, *block.body[1:]])


TRANSFORMS = (
    add_line_before,
    add_line_after,
    add_inline_before,
    add_inline_after,
    add_decorator,
    drop_annotation,
    call_setter,
    return_what_is_yielded,
    nest_method,
)
