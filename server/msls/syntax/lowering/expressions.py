"""Lowers libcst expressions. The commonest nodes take the fewest calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import libcst as cst

from msls.syntax import tree
from msls.syntax.lowering.cursor import GAP_START, Cursor, match_gap
from msls.syntax.lowering.literals import identifier, string_value, unescaped

_NAMED_CONSTANTS = {"None": None, "True": True, "False": False}

OPERATORS = {
    "Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "FloorDivide": "//",
    "Modulo": "%", "Power": "**", "LeftShift": "<<", "RightShift": ">>", "BitOr": "|",
    "BitAnd": "&", "BitXor": "^", "MatrixMultiply": "@", "Plus": "+", "Minus": "-",
    "BitInvert": "~", "Not": "not", "And": "and", "Or": "or", "Equal": "==", "NotEqual": "!=",
    "LessThan": "<", "LessThanEqual": "<=", "GreaterThan": ">", "GreaterThanEqual": ">=",
    "In": "in", "NotIn": "not in", "Is": "is", "IsNot": "is not",
}  # fmt: skip


class ExpressionLowering(Cursor):
    """Raises LookupError for a node that it does not know."""

    lowerings: ClassVar[dict[type, Callable[[Any, Any, int], Any]]]

    def __init_subclass__(cls) -> None:
        """Methods are found by libcst's class names, which differ between its releases."""
        names = (name.removeprefix("_lower_") for name in dir(cls) if name.startswith("_lower_"))
        cls.lowerings = {
            getattr(cst, name): getattr(cls, f"_lower_{name}")
            for name in names
            if hasattr(cst, name)
        }

    def __init__(self, text: str, position: int) -> None:
        super().__init__(text, position)
        self.saw_yield = False

    def expression(self, node: Any) -> tree.Expr:
        start = self.position
        if self.text[start] in GAP_START:
            start = match_gap(self.text, start).end()  # type: ignore[union-attr]
        if node.lpar:
            return self._parenthesised(node)
        if type(node) is cst.Name:
            name = node.value
            end = self.position = start + len(name)
            if name in _NAMED_CONSTANTS:
                return tree.Constant(start, end, _NAMED_CONSTANTS[name])
            return tree.Name(start, end, name if name.isascii() else identifier(name))
        self.position = start
        lowered: tree.Expr = self.lowerings[type(node)](self, node, start)
        return lowered

    def _parenthesised(self, node: Any) -> tree.Expr:
        # The innermost pair belongs to a tuple or a generator.
        pairs = range(len(node.lpar) - (type(node) in (cst.Tuple, cst.GeneratorExp)))
        for _ in pairs:
            self.take("(")
        start = self.position = self.next_token()
        lowered: tree.Expr = self.lowerings[type(node)](self, node, start)
        for _ in pairs:
            self.take(")")
        return lowered

    def optional(self, node: cst.BaseExpression | None) -> tree.Expr | None:
        return None if node is None else self.expression(node)

    def name(self, node: cst.Name) -> tree.Name:
        start = self.take(node.value)
        return tree.Name(start, self.position, identifier(node.value))

    def arguments(self, nodes: Sequence[cst.Arg]) -> tuple[tree.Argument, ...]:
        arguments = []
        for node in nodes:
            keyword, value = None, node.value
            if node.keyword is not None:
                start = self.take(node.keyword.value)
                keyword = identifier(node.keyword.value)
            elif node.star:
                start = self.take(node.star)
            else:
                start = self.next_token() if value.lpar else -1
            lowered = self.expression(value)
            start = lowered.start if start < 0 else start
            arguments.append(tree.Argument(start, self.position, keyword, node.star, lowered))
        return tuple(arguments)

    def parameters(self, node: cst.Parameters) -> tuple[tree.Parameter, ...]:
        kinds = tree.ParameterKind
        lowered = [self._parameter(p, kinds.POSITIONAL) for p in node.posonly_params]
        if node.posonly_params:
            self.take("/")
        lowered += [self._parameter(p, kinds.POSITIONAL) for p in node.params]
        if isinstance(node.star_arg, cst.Param):
            lowered.append(self._parameter(node.star_arg, kinds.STAR))
        elif node.kwonly_params:
            self.take("*")
        lowered += [self._parameter(p, kinds.KEYWORD) for p in node.kwonly_params]
        if node.star_kwarg is not None:
            lowered.append(self._parameter(node.star_kwarg, kinds.DOUBLE_STAR))
        return tuple(lowered)

    def _parameter(self, node: cst.Param, kind: tree.ParameterKind) -> tree.Parameter:
        start = self.next_token()
        name = self.name(node.name).id
        annotation = default = None
        if node.annotation is not None:
            self.take(":")
            annotation = self.expression(node.annotation.annotation)
        if node.default is not None:
            default = self.expression(node.default)
        return tree.Parameter(start, self.position, name, kind, annotation, default)

    def _lower_Name(self, node: cst.Name, _: int) -> tree.Expr:
        """Only a name in parentheses comes here."""
        return self.expression(cst.Name(node.value))

    def _lower_Ellipsis(self, _: cst.Ellipsis, start: int) -> tree.Expr:
        self.take("...")
        return tree.Constant(start, self.position, ...)

    def _literal(self, source: str, start: int, convert: Callable[[str], object]) -> tree.Expr:
        self.position = start + len(source)
        try:
            return tree.Constant(start, self.position, convert(source))
        except ValueError:
            return tree.Opaque(start, self.position, ())

    def _lower_Integer(self, node: cst.Integer, start: int) -> tree.Expr:
        return self._literal(node.value, start, lambda source: int(source, 0))

    def _lower_Float(self, node: cst.Float, start: int) -> tree.Expr:
        return self._literal(node.value, start, float)

    def _lower_Imaginary(self, node: cst.Imaginary, start: int) -> tree.Expr:
        return self._literal(node.value, start, complex)

    def _lower_SimpleString(self, node: cst.SimpleString, start: int) -> tree.Expr:
        return self._literal(node.value, start, string_value)

    def _lower_ConcatenatedString(self, node: cst.ConcatenatedString, start: int) -> tree.Expr:
        strings: list[cst.BaseExpression] = [node]
        while isinstance(last := strings[-1], cst.ConcatenatedString):
            strings[-1:] = last.left, last.right
        parts: list[tree.Expr] = []
        values: list[Any] = []
        for string in strings:
            if isinstance(string, cst.FormattedString):
                parts += self._formatted(string, start)
            elif isinstance(lowered := self.expression(string), tree.Constant):
                values.append(lowered.value)
                parts.append(tree.Constant(start, start, lowered.value))
            else:
                parts.append(lowered)
        if len(values) == len(strings):
            return tree.Constant(start, self.position, values[0][:0].join(values))
        return tree.FormattedString(start, self.position, _with_text_joined(parts, start))

    def _lower_FormattedString(self, node: cst.FormattedString, start: int) -> tree.Expr:
        parts = self._formatted(node, start)
        return tree.FormattedString(start, self.position, parts)

    def _formatted(self, node: cst.FormattedString, start: int) -> tuple[tree.Expr, ...]:
        self.take(node.start)
        parts = self._fields(node.parts, node.start.lower(), start)
        self.position += len(node.end)
        return parts

    def _lower_TemplatedString(self, node: cst.FormattedString, start: int) -> tree.Expr:
        formatted = self._lower_FormattedString(node, start)
        return tree.Opaque(start, self.position, (formatted,))

    def _fields(self, nodes: Sequence[Any], prefix: str, start: int) -> tuple[tree.Expr, ...]:
        parts: list[tree.Expr] = []
        for node in nodes:
            if not hasattr(node, "expression"):
                self.position += len(node.value)
                text = node.value.replace("{{", "{").replace("}}", "}")
                parts.append(tree.Constant(start, start, unescaped(text, prefix)))
                continue
            opened = self.take("{") + 1
            value = self.expression(node.expression)
            if node.equal is not None:
                parts.append(tree.Constant(start, start, self.text[opened : self.next_token()]))
            if node.conversion is not None:
                self.take(node.conversion)
            has_format = self.maybe(":")
            specification = self._fields(node.format_spec or (), prefix, start)
            self.take("}")
            if node.equal or node.conversion or has_format:
                value = tree.Opaque(value.start, value.end, (value, *specification))
            parts.append(value)
        return _with_text_joined(parts, start)

    def _lower_Attribute(self, node: cst.Attribute, start: int) -> tree.Expr:
        value, name = self.expression(node.value), node.attr.value
        if self.text.startswith(name, self.position + 1) and self.text[self.position] == ".":
            self.position += 1 + len(name)
        else:
            self.take(name)
        return tree.Attribute(
            start, self.position, value, name if name.isascii() else identifier(name)
        )

    def _lower_Call(self, node: cst.Call, start: int) -> tree.Expr:
        function = self.expression(node.func)
        self.take("(")
        arguments = self.arguments(node.args) if node.args else ()
        self.take(")")
        return tree.Call(start, self.position, function, arguments)

    def _lower_Subscript(self, node: cst.Subscript, start: int) -> tree.Expr:
        value = self.expression(node.value)
        self.take("[")
        first = self.next_token()
        items = []
        is_tuple = False
        for element in node.slice:
            part = element.slice
            items.append(self.lowerings[type(part)](self, part, self.next_token()))
            if isinstance(element.comma, cst.Comma):
                self.take(",")
                is_tuple = True
        is_tuple |= isinstance(items[-1], tree.Starred)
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
        if isinstance(node.second_colon, cst.Colon):
            self.take(":")
        step = self.optional(node.step)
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
        return tree.Yield(start, self.position, value, isinstance(node.value, cst.From))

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
            starred = type(element) is cst.StarredElement
            items.append(self.expression(element if starred else element.value))
        if brackets:
            self.take(brackets[1])
        elif isinstance(elements[-1].comma, cst.Comma):
            self.take(",")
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
        start = self.next_token()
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


def _with_text_joined(parts: Sequence[tree.Expr], start: int) -> tuple[tree.Expr, ...]:
    """The parts of the f-string at `start`. Its literal text has an empty span there."""
    joined: list[tree.Expr] = []
    text = ""
    for part in (*parts, None):
        if isinstance(part, tree.Constant) and part.end == start and isinstance(part.value, str):
            text += part.value
            continue
        joined += [tree.Constant(start, start, text)] if text else []
        joined += [part] if part else []
        text = ""
    return tuple(joined)
