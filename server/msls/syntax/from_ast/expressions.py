"""Lowers CPython's own tree, which is many times quicker to get than libcst's.

The result is that of the libcst lowering. Spans that `ast` lacks are found in the text.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from msls.syntax import tree

_OPERATORS = {
    "Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "FloorDiv": "//", "Mod": "%", "Pow": "**",
    "LShift": "<<", "RShift": ">>", "BitOr": "|", "BitAnd": "&", "BitXor": "^", "MatMult": "@",
    "UAdd": "+", "USub": "-", "Invert": "~", "Not": "not", "And": "and", "Or": "or", "Eq": "==",
    "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=", "In": "in", "NotIn": "not in",
    "Is": "is", "IsNot": "is not",
}  # fmt: skip
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_TRIVIA = re.compile(r"(?:[ \t\f\r\n\\]+|#[^\r\n]*)*")
_WORD = re.compile(r"[^\s\\#,.;:=()\[\]]+")


class LeftToLibcstError(Exception):
    """Rare syntax, whose spans only the other lowering can find."""


class AstExpressions:
    """`parsed` is the text that `ast` was given, and `shift` what to add to its offsets."""

    def __init__(self, parsed: str, shift: int) -> None:
        self.text = parsed
        self.shift = shift
        self.saw_yield = False
        lines = _LINE.findall(parsed)
        # Lines count from 1.
        self._starts = [0, *accumulate(map(len, lines), initial=shift)]
        self._wide = {n: line.encode() for n, line in enumerate(lines, 1) if not line.isascii()}

    def span(self, node: Any) -> tuple[int, int]:
        if self._wide:
            start = self._offset(node.lineno, node.col_offset)
            return start, self._offset(node.end_lineno, node.end_col_offset)
        starts = self._starts
        return starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        wide = self._wide.get(line)
        return self._starts[line] + (len(wide[:column].decode()) if wide else column)

    def next_token(self, position: int) -> int:
        match = _TRIVIA.match(self.text, position - self.shift)
        assert match is not None
        return match.end() + self.shift

    def after(self, token: str, position: int) -> int:
        """The end of `token`, which is next but for closing parentheses."""
        while not self.is_at(token, position := self.next_token(position)):
            if not self.is_at(")", position):
                raise LeftToLibcstError
            position += 1
        return position + len(token)

    def is_at(self, token: str, position: int) -> bool:
        return self.text.startswith(token, position - self.shift)

    def word(self, position: int) -> tuple[int, int]:
        match = _WORD.match(self.text, self.next_token(position) - self.shift)
        if match is None:
            raise LeftToLibcstError
        return match.start() + self.shift, match.end() + self.shift

    def closed(self, start: int, inner: tree.Node) -> int:
        """The end of `inner` with the parentheses that open between `start` and it."""
        end = inner.end
        if inner.start > start:
            before = self.text[start - self.shift : inner.start - self.shift]
            for _ in range(re.sub("#.*", "", before).count("(") if "(" in before else 0):
                end = self.after(")", end)
        return end

    def past_comma(self, position: int) -> int:
        following = self.next_token(position)
        return following + 1 if self.is_at(",", following) else position

    def lower(self, node: Any) -> Any:
        try:
            lowering: Callable[..., Any] = getattr(self, "_lower_" + type(node).__name__)
        except AttributeError:
            raise LeftToLibcstError from None
        return lowering(node, *self.span(node))

    def each(self, nodes: Sequence[Any]) -> Any:
        return tuple(map(self.lower, nodes))

    def optional(self, node: ast.expr | None) -> tree.Expr | None:
        return None if node is None else self.lower(node)

    def arguments(
        self, position: int, positional: list[ast.expr], keywords: list[ast.keyword]
    ) -> tuple[tree.Argument, ...]:
        """`position` is just after the opening parenthesis."""
        nodes: list[Any] = [*positional, *keywords]
        if positional and keywords:
            nodes.sort(key=self.span)
        arguments = []
        for node in nodes:
            start, keyword, star = self.next_token(position), None, ""
            if type(node) is ast.keyword:
                keyword, star = node.arg, "" if node.arg else "**"
            elif type(node) is ast.Starred:
                star = "*"
            value = self.lower(node.value if keyword or star else node)
            if value.start < start:
                # A generator that is the only argument has no parentheses of its own.
                value = tree.Comprehension(
                    start, value.clauses[-1].end, value.kind, value.element, value.clauses
                )
            end = self.closed(start, value)
            arguments.append(tree.Argument(start, end, keyword, star, value))
            position = self.past_comma(end)
        return tuple(arguments)

    def parameters(self, node: ast.arguments) -> tuple[tree.Parameter, ...]:
        kinds, named = tree.ParameterKind, [*node.posonlyargs, *node.args]
        defaults = [*[None] * (len(named) - len(node.defaults)), *node.defaults]
        listed = [
            *((each, kinds.POSITIONAL, default) for each, default in zip(named, defaults)),
            (node.vararg, kinds.STAR, None),
            *((each, kinds.KEYWORD, d) for each, d in zip(node.kwonlyargs, node.kw_defaults)),
            (node.kwarg, kinds.DOUBLE_STAR, None),
        ]
        parameters = []
        for each, kind, written in listed:
            if each is not None:
                (start, end), default = self.span(each), self.optional(written)
                if kind in (kinds.STAR, kinds.DOUBLE_STAR):
                    start -= len(kind.value)
                    if not self.is_at(kind.value, start):
                        raise LeftToLibcstError
                end = self.closed(end, default) if default else end
                annotation = self.optional(each.annotation)
                parameters.append(tree.Parameter(start, end, each.arg, kind, annotation, default))
        return tuple(parameters)

    def _lower_Name(self, node: ast.Name, start: int, end: int) -> tree.Expr:
        return tree.Name(start, end, node.id)

    def _lower_Constant(self, node: ast.Constant, start: int, end: int) -> tree.Expr:
        return tree.Constant(start, end, node.value)

    def _lower_JoinedStr(self, node: ast.JoinedStr, start: int, end: int) -> tree.Expr:
        return tree.FormattedString(start, end, self._fields(node, start, end))

    def _fields(self, node: Any, start: int, end: int) -> tuple[tree.Expr, ...]:
        """Before Python 3.12 literal text has no span of its own, and a field's may be wrong."""
        parts: list[tree.Expr] = []
        for part in node.values:
            if isinstance(part, ast.Constant):
                parts.append(tree.Constant(start, start, part.value))
                continue
            value = self.lower(part.value)
            before = self.text[start - self.shift : value.start - self.shift]
            if not (start < value.start < end and before.rstrip(" (").endswith("{")):
                raise LeftToLibcstError
            if part.conversion != -1 or part.format_spec:
                format_ = self._fields(part.format_spec, start, end) if part.format_spec else ()
                value = tree.Opaque(value.start, value.end, (value, *format_))
            parts.append(value)
        return tuple(parts)

    def _lower_Attribute(self, node: ast.Attribute, start: int, end: int) -> tree.Expr:
        return tree.Attribute(start, end, self.lower(node.value), node.attr)

    def _lower_Call(self, node: ast.Call, start: int, end: int) -> tree.Expr:
        function = self.lower(node.func)
        arguments = self.arguments(self.after("(", function.end), node.args, node.keywords)
        return tree.Call(start, end, function, arguments)

    def _lower_Subscript(self, node: ast.Subscript, start: int, end: int) -> tree.Expr:
        return tree.Subscript(start, end, self.lower(node.value), self.lower(node.slice))

    def _lower_Slice(self, node: ast.Slice, start: int, end: int) -> tree.Expr:
        return tree.Slice(start, end, *map(self.optional, (node.lower, node.upper, node.step)))

    def operator(self, node: ast.AST) -> str:
        return _OPERATORS[type(node).__name__]

    def _lower_UnaryOp(self, node: ast.UnaryOp, start: int, end: int) -> tree.Expr:
        return tree.Unary(start, end, self.operator(node.op), self.lower(node.operand))

    def _lower_BinOp(self, node: ast.BinOp, start: int, end: int) -> tree.Expr:
        left, right = self.lower(node.left), self.lower(node.right)
        return tree.Binary(start, end, self.operator(node.op), left, right)

    def _lower_BoolOp(self, node: ast.BoolOp, start: int, _: int) -> tree.Expr:
        operator, (left, *rest) = self.operator(node.op), self.each(node.values)
        lowered: tree.Expr = left
        for right in rest:
            end = self.closed(self.after(operator, lowered.end), right)
            lowered = tree.Boolean(start, end, operator, lowered, right)
        return lowered

    def _lower_Compare(self, node: ast.Compare, start: int, end: int) -> tree.Expr:
        operands = self.each([node.left, *node.comparators])
        return tree.Compare(start, end, tuple(map(self.operator, node.ops)), operands)

    def _lower_IfExp(self, node: ast.IfExp, start: int, end: int) -> tree.Expr:
        return tree.Conditional(start, end, *self.each((node.body, node.test, node.orelse)))

    def _lower_Lambda(self, node: ast.Lambda, start: int, end: int) -> tree.Expr:
        return tree.Lambda(start, end, self.parameters(node.args), self.lower(node.body))

    def _lower_NamedExpr(self, node: ast.NamedExpr, start: int, end: int) -> tree.Expr:
        return tree.Walrus(start, end, self.lower(node.target), self.lower(node.value))

    def _lower_Yield(self, node: ast.Yield, start: int, end: int) -> tree.Expr:
        self.saw_yield = True
        return tree.Yield(start, end, self.optional(node.value))

    _lower_YieldFrom = _lower_Yield

    def _lower_Await(self, node: ast.Await, start: int, end: int) -> tree.Expr:
        return tree.Opaque(start, end, (self.lower(node.value),))

    def _lower_Starred(self, node: ast.Starred, start: int, end: int) -> tree.Expr:
        return tree.Starred(start, end, self.lower(node.value))

    def _lower_Tuple(self, node: ast.Tuple, start: int, end: int) -> tree.Expr:
        return tree.Display(start, end, type(node).__name__.lower(), self.each(node.elts))

    _lower_List = _lower_Set = _lower_Tuple

    def _lower_Dict(self, node: ast.Dict, start: int, end: int) -> tree.Expr:
        keys = tuple(map(self.optional, node.keys))
        return tree.DictDisplay(start, end, keys, self.each(node.values))

    def _lower_ListComp(self, node: Any, start: int, end: int) -> tree.Expr:
        kind = type(node).__name__.lower().removesuffix("comp").removesuffix("exp")
        if kind == "dict":
            pair = self.each((node.key, node.value))
            last = self.closed(self.after(":", pair[0].end), pair[1])
            element = tree.Display(self.next_token(start + 1), last, "tuple", pair)
        else:
            element = self.lower(node.elt)
        clauses, position = [], element.end
        for clause in node.generators:
            first = self.after("async" if clause.is_async else "for", position)
            first -= len("async" if clause.is_async else "for")
            target, iterable, *tests = self.each([clause.target, clause.iter, *clause.ifs])
            position = self.closed(self.after("in", target.end), iterable)
            for test in tests:
                position = self.closed(position, test)
            clauses.append(tree.ForClause(first, position, target, iterable, tuple(tests)))
        return tree.Comprehension(start, end, kind, element, tuple(clauses))

    _lower_SetComp = _lower_DictComp = _lower_GeneratorExp = _lower_ListComp
