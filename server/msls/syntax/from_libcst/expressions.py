"""Lowers libcst expressions, finding spans by stepping through the source token by token.

libcst's own position provider costs several times the parse.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from msls.syntax import tree

_TRIVIA = re.compile(r"(?:[ \t\f\r\n\\]+|#[^\r\n]*)*")
_TRIVIA_START = frozenset(" \t\f\r\n\\#")
_NAMED_CONSTANTS = {"None": None, "True": True, "False": False}

OPERATORS = {
    "Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "FloorDivide": "//",
    "Modulo": "%", "Power": "**", "LeftShift": "<<", "RightShift": ">>", "BitOr": "|",
    "BitAnd": "&", "BitXor": "^", "MatrixMultiply": "@", "Plus": "+", "Minus": "-",
    "BitInvert": "~", "Not": "not", "And": "and", "Or": "or", "Equal": "==", "NotEqual": "!=",
    "LessThan": "<", "LessThanEqual": "<=", "GreaterThan": ">", "GreaterThanEqual": ">=",
    "In": "in", "NotIn": "not in", "Is": "is", "IsNot": "is not",
}  # fmt: skip


class UnsupportedSyntaxError(Exception):
    """libcst gave a node that this lowering does not know, or lost step with the source."""


class ExpressionLowering:
    """`text[position:]` must hold the tokens of the nodes that are lowered, in order."""

    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position
        self.saw_yield = False

    def next_token(self) -> int:
        position = self.position
        if self.text[position : position + 1] in _TRIVIA_START:
            match = _TRIVIA.match(self.text, position)
            assert match is not None
            return match.end()
        return position

    def take(self, token: str) -> int:
        start = self.next_token()
        if not self.text.startswith(token, start):
            raise UnsupportedSyntaxError(token)
        self.position = start + len(token)
        return start

    def maybe(self, token: str) -> bool:
        start = self.next_token()
        if self.text.startswith(token, start):
            self.position = start + len(token)
            return True
        return False

    def lowering_for(self, node: cst.CSTNode) -> Callable[[Any, int], Any]:
        """Methods are found by libcst's class names, which differ between its releases."""
        try:
            method: Callable[[Any, int], Any] = getattr(self, "_lower_" + type(node).__name__)
        except AttributeError:
            raise UnsupportedSyntaxError(type(node).__name__) from None
        return method

    def expression(self, node: cst.BaseExpression) -> tree.Expr:
        parentheses = len(node.lpar)
        # The innermost pair belongs to a tuple or a generator.
        if parentheses and type(node) in (cst.Tuple, cst.GeneratorExp):
            parentheses -= 1
        for _ in range(parentheses):
            self.take("(")
        lowered: tree.Expr = self.lowering_for(node)(node, self.next_token())
        for _ in range(parentheses):
            self.take(")")
        return lowered

    def optional(self, node: cst.BaseExpression | None) -> tree.Expr | None:
        return None if node is None else self.expression(node)

    def name(self, node: cst.Name) -> tree.Name:
        start = self.take(node.value)
        return tree.Name(start, self.position, node.value)

    def arguments(self, nodes: Sequence[cst.Arg]) -> tuple[tree.Argument, ...]:
        arguments = []
        for node in nodes:
            start = self.take(node.star)
            keyword = None
            if node.keyword is not None:
                keyword = self.name(node.keyword).id
                self.take("=")
            value = self.expression(node.value)
            arguments.append(tree.Argument(start, self.position, keyword, node.star, value))
            self.maybe(",")
        return tuple(arguments)

    def parameters(self, node: cst.Parameters) -> tuple[tree.Parameter, ...]:
        kinds = tree.ParameterKind
        lowered = [self._parameter(p, kinds.POSITIONAL) for p in node.posonly_params]
        if node.posonly_params:
            self.take("/")
            self.maybe(",")
        lowered += [self._parameter(p, kinds.POSITIONAL) for p in node.params]
        if isinstance(node.star_arg, cst.Param):
            lowered.append(self._parameter(node.star_arg, kinds.STAR))
        elif node.kwonly_params:
            self.take("*")
            self.take(",")
        lowered += [self._parameter(p, kinds.KEYWORD) for p in node.kwonly_params]
        if node.star_kwarg is not None:
            lowered.append(self._parameter(node.star_kwarg, kinds.DOUBLE_STAR))
        return tuple(lowered)

    def _parameter(self, node: cst.Param, kind: tree.ParameterKind) -> tree.Parameter:
        start = self.take(node.star if isinstance(node.star, str) else "")
        name = self.name(node.name).id
        annotation = default = None
        if node.annotation is not None:
            self.take(":")
            annotation = self.expression(node.annotation.annotation)
        if node.default is not None:
            self.take("=")
            default = self.expression(node.default)
        parameter = tree.Parameter(start, self.position, name, kind, annotation, default)
        self.maybe(",")
        return parameter

    def _lower_Name(self, node: cst.Name, start: int) -> tree.Expr:
        self.take(node.value)
        if node.value in _NAMED_CONSTANTS:
            return tree.Constant(start, self.position, _NAMED_CONSTANTS[node.value])
        return tree.Name(start, self.position, node.value)

    def _lower_Ellipsis(self, _: cst.Ellipsis, start: int) -> tree.Expr:
        self.take("...")
        return tree.Constant(start, self.position, ...)

    def _literal(self, source: str, start: int, convert: Callable[[str], object]) -> tree.Expr:
        self.take(source)
        try:
            return tree.Constant(start, self.position, convert(source))
        except (ValueError, SyntaxError):
            return tree.Opaque(start, self.position, ())

    def _lower_Integer(self, node: cst.Integer, start: int) -> tree.Expr:
        return self._literal(node.value, start, lambda source: int(source, 0))

    def _lower_Float(self, node: cst.Float, start: int) -> tree.Expr:
        return self._literal(node.value, start, float)

    def _lower_Imaginary(self, node: cst.Imaginary, start: int) -> tree.Expr:
        return self._literal(node.value, start, complex)

    def _lower_SimpleString(self, node: cst.SimpleString, start: int) -> tree.Expr:
        return self._literal(node.value, start, _string_value)

    def _lower_ConcatenatedString(self, node: cst.ConcatenatedString, start: int) -> tree.Expr:
        parts = []
        rest: cst.BaseExpression = node
        while isinstance(rest, cst.ConcatenatedString):
            parts.append(self.expression(rest.left))
            rest = rest.right
        parts.append(self.expression(rest))
        values = [part.value if isinstance(part, tree.Constant) else None for part in parts]
        texts = [value for value in values if isinstance(value, str)]
        if len(texts) == len(parts):
            return tree.Constant(start, self.position, "".join(texts))
        if chunks := [value for value in values if isinstance(value, bytes)]:
            return tree.Constant(start, self.position, b"".join(chunks))
        return tree.FormattedString(start, self.position, tuple(parts))

    def _lower_FormattedString(self, node: cst.FormattedString, start: int) -> tree.Expr:
        self.take(node.start)
        parts = self._fields(node.parts)
        self.position += len(node.end)
        return tree.FormattedString(start, self.position, parts)

    def _lower_TemplatedString(self, node: cst.FormattedString, start: int) -> tree.Expr:
        formatted = self._lower_FormattedString(node, start)
        return tree.Opaque(start, self.position, (formatted,))

    def _fields(self, nodes: Sequence[Any]) -> tuple[tree.Expr, ...]:
        parts: list[tree.Expr] = []
        for node in nodes:
            start = self.position
            if not hasattr(node, "expression"):
                self.position += len(node.value)
                if re.search(r"[\\{}]", node.value):
                    parts.append(tree.Opaque(start, self.position, ()))
                else:
                    parts.append(tree.Constant(start, self.position, node.value))
                continue
            self.take("{")
            value = self.expression(node.expression)
            if node.equal is not None:
                self.take("=")
            if node.conversion is not None:
                self.take("!")
                self.take(node.conversion)
            specification = self._fields(node.format_spec or ()) if self.maybe(":") else ()
            self.take("}")
            plain = not (node.equal or node.conversion or specification)
            parts.append(
                value if plain else tree.Opaque(start, self.position, (value, *specification))
            )
        return tuple(parts)

    def _lower_Attribute(self, node: cst.Attribute, start: int) -> tree.Expr:
        value = self.expression(node.value)
        self.take(".")
        self.take(node.attr.value)
        return tree.Attribute(start, self.position, value, node.attr.value)

    def _lower_Call(self, node: cst.Call, start: int) -> tree.Expr:
        function = self.expression(node.func)
        self.take("(")
        arguments = self.arguments(node.args)
        self.take(")")
        return tree.Call(start, self.position, function, arguments)

    def _lower_Subscript(self, node: cst.Subscript, start: int) -> tree.Expr:
        value = self.expression(node.value)
        self.take("[")
        first = self.next_token()
        items = []
        is_tuple = False
        for element in node.slice:
            items.append(self.lowering_for(element.slice)(element.slice, self.next_token()))
            is_tuple |= self.maybe(",") or isinstance(items[-1], tree.Starred)
        index = tree.Display(first, self.position, "tuple", tuple(items)) if is_tuple else items[0]
        self.take("]")
        return tree.Subscript(start, self.position, value, index)

    def _lower_Index(self, node: cst.Index, start: int) -> tree.Expr:
        if node.star:
            self.take("*")
            value = self.expression(node.value)
            return tree.Starred(start, self.position, value)
        return self.expression(node.value)

    def _lower_Slice(self, node: cst.Slice, start: int) -> tree.Expr:
        lower = self.optional(node.lower)
        self.take(":")
        upper = self.optional(node.upper)
        step = self.optional(node.step) if self.maybe(":") else None
        return tree.Slice(start, self.position, lower, upper, step)

    def _operator(self, node: cst.CSTNode) -> str:
        operator = OPERATORS[type(node).__name__]
        for word in operator.split():
            self.take(word)
        return operator

    def _lower_UnaryOperation(self, node: cst.UnaryOperation, start: int) -> tree.Expr:
        operator = self._operator(node.operator)
        operand = self.expression(node.expression)
        return tree.Unary(start, self.position, operator, operand)

    def _lower_BinaryOperation(self, node: cst.BinaryOperation, start: int) -> tree.Expr:
        left = self.expression(node.left)
        operator = self._operator(node.operator)
        right = self.expression(node.right)
        return tree.Binary(start, self.position, operator, left, right)

    def _lower_BooleanOperation(self, node: cst.BooleanOperation, start: int) -> tree.Expr:
        left = self.expression(node.left)
        operator = self._operator(node.operator)
        right = self.expression(node.right)
        return tree.Boolean(start, self.position, operator, left, right)

    def _lower_Comparison(self, node: cst.Comparison, start: int) -> tree.Expr:
        operands = [self.expression(node.left)]
        operators = []
        for comparison in node.comparisons:
            operators.append(self._operator(comparison.operator))
            operands.append(self.expression(comparison.comparator))
        return tree.Compare(start, self.position, tuple(operators), tuple(operands))

    def _lower_IfExp(self, node: cst.IfExp, start: int) -> tree.Expr:
        then = self.expression(node.body)
        self.take("if")
        test = self.expression(node.test)
        self.take("else")
        otherwise = self.expression(node.orelse)
        return tree.Conditional(start, self.position, then, test, otherwise)

    def _lower_Lambda(self, node: cst.Lambda, start: int) -> tree.Expr:
        self.take("lambda")
        parameters = self.parameters(node.params)
        self.take(":")
        body = self.expression(node.body)
        return tree.Lambda(start, self.position, parameters, body)

    def _lower_NamedExpr(self, node: cst.NamedExpr, start: int) -> tree.Expr:
        target = self.expression(node.target)
        self.take(":=")
        value = self.expression(node.value)
        return tree.Walrus(start, self.position, target, value)

    def _lower_Yield(self, node: cst.Yield, start: int) -> tree.Expr:
        self.take("yield")
        self.saw_yield = True
        if isinstance(node.value, cst.From):
            self.take("from")
            value = self.optional(node.value.item)
        else:
            value = self.optional(node.value)
        return tree.Yield(start, self.position, value)

    def _lower_Await(self, node: cst.Await, start: int) -> tree.Expr:
        self.take("await")
        value = self.expression(node.expression)
        return tree.Opaque(start, self.position, (value,))

    def _lower_StarredElement(self, node: cst.StarredElement, start: int) -> tree.Expr:
        self.take("*")
        value = self.expression(node.value)
        return tree.Starred(start, self.position, value)

    def _display(
        self, kind: str, brackets: str, elements: Sequence[cst.BaseElement], start: int
    ) -> tree.Expr:
        if brackets:
            self.take(brackets[0])
        items = []
        for element in elements:
            starred = isinstance(element, cst.StarredElement)
            items.append(self.expression(element if starred else element.value))  # type: ignore[arg-type]
            if isinstance(element.comma, cst.Comma):
                self.take(",")
        if brackets:
            self.take(brackets[1])
        return tree.Display(start, self.position, kind, tuple(items))

    def _lower_Tuple(self, node: cst.Tuple, start: int) -> tree.Expr:
        return self._display("tuple", "()" if node.lpar else "", node.elements, start)

    def _lower_List(self, node: cst.List, start: int) -> tree.Expr:
        return self._display("list", "[]", node.elements, start)

    def _lower_Set(self, node: cst.Set, start: int) -> tree.Expr:
        return self._display("set", "{}", node.elements, start)

    def _lower_Dict(self, node: cst.Dict, start: int) -> tree.Expr:
        self.take("{")
        keys: list[tree.Expr | None] = []
        values = []
        for element in node.elements:
            if isinstance(element, cst.DictElement):
                keys.append(self.expression(element.key))
                self.take(":")
            else:
                keys.append(None)
                self.take("**")
            values.append(self.expression(element.value))
            self.maybe(",")
        self.take("}")
        return tree.DictDisplay(start, self.position, tuple(keys), tuple(values))

    def _comprehension(self, kind: str, brackets: str, node: Any, start: int) -> tree.Expr:
        if brackets:
            self.take(brackets[0])
        if kind == "dict":
            first = self.next_token()
            key = self.expression(node.key)
            self.take(":")
            pair = (key, self.expression(node.value))
            element: tree.Expr = tree.Display(first, self.position, "tuple", pair)
        else:
            element = self.expression(node.elt)
        clauses = []
        clause = node.for_in
        while clause is not None:
            clauses.append(self._for_clause(clause))
            clause = clause.inner_for_in
        if brackets:
            self.take(brackets[1])
        return tree.Comprehension(start, self.position, kind, element, tuple(clauses))

    def _for_clause(self, node: cst.CompFor) -> tree.ForClause:
        start = self.take("async" if node.asynchronous else "")
        self.take("for")
        target = self.expression(node.target)
        self.take("in")
        iterable = self.expression(node.iter)
        conditions = []
        for condition in node.ifs:
            self.take("if")
            conditions.append(self.expression(condition.test))
        return tree.ForClause(start, self.position, target, iterable, tuple(conditions))

    def _lower_ListComp(self, node: cst.ListComp, start: int) -> tree.Expr:
        return self._comprehension("list", "[]", node, start)

    def _lower_SetComp(self, node: cst.SetComp, start: int) -> tree.Expr:
        return self._comprehension("set", "{}", node, start)

    def _lower_DictComp(self, node: cst.DictComp, start: int) -> tree.Expr:
        return self._comprehension("dict", "{}", node, start)

    def _lower_GeneratorExp(self, node: cst.GeneratorExp, start: int) -> tree.Expr:
        return self._comprehension("generator", "()" if node.lpar else "", node, start)


def _string_value(source: str) -> object:
    if source[0] in "'\"" and "\\" not in source and "\r" not in source:
        quote = 3 if source.startswith(source[0] * 3) else 1
        return source[quote:-quote]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an invalid escape is not our business
        return ast.literal_eval(source)
