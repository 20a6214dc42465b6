"""Lowers libcst statements."""

from __future__ import annotations

import keyword
import re
from collections.abc import Sequence
from typing import Any

import libcst as cst

from msls.syntax import tree
from msls.syntax.lowering.expressions import OPERATORS, ExpressionLowering

_SKIPPED_TOKEN = re.compile(
    r"""(?P<string>\w{0,2}(?P<quote>\"\"\"|'''|"|')(?:\\.|.)*?(?P=quote))|(?P<word>\w+)|.""",
    re.DOTALL,
)
_NOT_A_CAPTURE = re.compile(r"(?:[\s\\]|#[^\r\n]*[\r\n])*[(.=]")


def lower_piece(
    piece: str, header: str, text: str, start: int, broken: Sequence[tree.Broken]
) -> tree.Block:
    """`piece` has the tokens at `start` in `text`. `header` opens a block, if it is indented."""
    nodes: Sequence[cst.BaseStatement | cst.BaseSmallStatement]
    nodes = cst.parse_module(header + piece + ("" if piece.endswith("\n") else "\n")).body
    if header:
        nodes = cst.ensure_type(nodes[0], cst.If).body.body
    return Lowering(text, start, broken).statements(nodes)


class Lowering(ExpressionLowering):
    def __init__(self, text: str, position: int, broken: Sequence[tree.Broken] = ()) -> None:
        """Each of `broken` stands in the parsed text as a name."""
        super().__init__(text, position)
        self._broken = {statement.start: statement for statement in broken}

    def statements(self, nodes: Sequence[Any]) -> tree.Block:
        lowered: list[tree.Stmt] = []
        for line in nodes:
            for node in line.body if type(line) is cst.SimpleStatementLine else (line,):
                start = self.position = self.next_token()
                if start in self._broken:
                    lowered.append(self._broken[start])
                    self.position = self._broken[start].end
                    continue
                lowered.append(self.lowerings[type(node)](self, node, start))
                if type(getattr(node, "semicolon", None)) is cst.Semicolon:
                    self.take(";")
        return tuple(lowered)

    def _suite(self, node: cst.BaseSuite) -> tree.Block:
        self.take(":")
        return self.statements(node.body)

    def _clause(self, word: str, node: cst.Else | cst.Finally | None) -> tree.Block:
        if node is None:
            return ()
        self.take(word)
        return self._suite(node.body)

    def _skip_until(self, stop: str) -> list[str]:
        """Step over tokens up to `stop` outside brackets, and give the bare names among them."""
        names: list[str] = []
        depth = 0
        previous = ""
        while match := _SKIPPED_TOKEN.match(self.text, self.next_token()):
            token = match.group()
            if depth == 0 and token == stop:
                return names
            self.position = match.end()
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            bare = previous != "." and not _NOT_A_CAPTURE.match(self.text, self.position)
            if match["word"] and bare and token.isidentifier() and not keyword.iskeyword(token):
                names.append(token)
            previous = token
        raise LookupError(stop)

    def _skip_type_parameters(self) -> None:
        if self.maybe("["):
            self._skip_until("]")
            self.take("]")

    def _lower_Expr(self, node: cst.Expr, start: int) -> tree.Stmt:
        value = self.expression(node.value)
        return tree.Evaluate(start, self.position, value)

    def _lower_Assign(self, node: cst.Assign, start: int) -> tree.Stmt:
        targets = [self.expression(target.target) for target in node.targets]
        value = self.expression(node.value)
        return tree.Assign(start, self.position, tuple(targets), None, value)

    def _lower_AnnAssign(self, node: cst.AnnAssign, start: int) -> tree.Stmt:
        target = self.expression(node.target)
        self.take(":")
        annotation = self.expression(node.annotation.annotation)
        value = self.optional(node.value)
        return tree.Assign(start, self.position, (target,), annotation, value)

    def _lower_AugAssign(self, node: cst.AugAssign, start: int) -> tree.Stmt:
        target = self.expression(node.target)
        operator = OPERATORS[type(node.operator).__name__.removesuffix("Assign")]
        self.take(operator + "=")
        value = self.expression(node.value)
        return tree.AugmentedAssign(start, self.position, target, operator, value)

    def _lower_TypeAlias(self, node: cst.TypeAlias, start: int) -> tree.Stmt:
        self.take("type")
        name = self.name(node.name)
        self._skip_type_parameters()
        self.take("=")
        value = self.expression(node.value)
        return tree.Assign(
            start, self.position, (name,), None, tree.Opaque(value.start, value.end, ())
        )

    def _lower_Return(self, node: cst.Return, start: int) -> tree.Stmt:
        self.take("return")
        value = self.optional(node.value)
        return tree.Return(start, self.position, value)

    def _lower_Raise(self, node: cst.Raise, start: int) -> tree.Stmt:
        self.take("raise")
        exception = self.optional(node.exc)
        if node.cause is not None:
            self.take("from")
            self.expression(node.cause.item)
        return tree.Raise(start, self.position, exception)

    def _lower_Assert(self, node: cst.Assert, start: int) -> tree.Stmt:
        self.take("assert")
        test = self.expression(node.test)
        self.optional(node.msg)
        return tree.Assert(start, self.position, test)

    def _lower_Del(self, node: cst.Del, start: int) -> tree.Stmt:
        self.take("del")
        target = self.expression(node.target)
        if isinstance(target, tree.Display) and not node.target.lpar and target.kind == "tuple":
            target = target if target.items[1:] else target.items[0]
        return tree.Delete(start, self.position, target)

    def _keyword(self, node: cst.BaseSmallStatement, start: int) -> tree.Stmt:
        word = type(node).__name__.lower()
        self.take(word)
        names = []
        for item in getattr(node, "names", ()):
            names.append(self.name(item.name).id)
        return tree.Keyword(start, self.position, word, tuple(names))

    _lower_Pass = _lower_Break = _lower_Continue = _lower_Global = _lower_Nonlocal = _keyword

    def _dotted(self, node: cst.BaseExpression) -> str:
        if isinstance(node, cst.Attribute):
            parent = self._dotted(node.value)
            return f"{parent}.{self.name(node.attr).id}"
        return self.name(cst.ensure_type(node, cst.Name)).id

    def _aliases(self, nodes: Sequence[cst.ImportAlias]) -> tuple[tree.Alias, ...]:
        aliases = []
        for node in nodes:
            start = self.next_token()
            name = self._dotted(node.name)
            rename = None
            if node.asname is not None:
                self.take("as")
                rename = self._dotted(node.asname.name)
            aliases.append(tree.Alias(start, self.position, name, rename))
        return tuple(aliases)

    def _lower_Import(self, node: cst.Import, start: int) -> tree.Stmt:
        self.take("import")
        aliases = self._aliases(node.names)
        return tree.Import(start, self.position, aliases)

    def _lower_ImportFrom(self, node: cst.ImportFrom, start: int) -> tree.Stmt:
        self.take("from")
        module = ""
        while self.maybe("."):
            module += "."
        if node.module is not None:
            module += self._dotted(node.module)
        self.take("import")
        if isinstance(node.names, cst.ImportStar):
            star = self.take("*")
            aliases: tuple[tree.Alias, ...] = (tree.Alias(star, self.position, "*", None),)
        else:
            parenthesised = self.maybe("(")
            aliases = self._aliases(node.names)
            if parenthesised:
                self.take(")")
        return tree.ImportFrom(start, self.position, module, aliases)

    _lower_LazyImport = _lower_Import
    _lower_LazyImportFrom = _lower_ImportFrom

    def _lower_If(self, node: cst.If, start: int) -> tree.Stmt:
        self.take("if")
        test = self.expression(node.test)
        body = self._suite(node.body)
        if isinstance(node.orelse, cst.If):
            otherwise: tree.Block = (self._lower_If(node.orelse, self.next_token()),)
        else:
            otherwise = self._clause("else", node.orelse)
        return tree.If(start, self.position, test, body, otherwise)

    def _lower_While(self, node: cst.While, start: int) -> tree.Stmt:
        self.take("while")
        test = self.expression(node.test)
        body = self._suite(node.body)
        otherwise = self._clause("else", node.orelse)
        return tree.While(start, self.position, test, body, otherwise)

    def _lower_For(self, node: cst.For, start: int) -> tree.Stmt:
        self.take("for")
        target = self.expression(node.target)
        self.take("in")
        iterable = self.expression(node.iter)
        body = self._suite(node.body)
        otherwise = self._clause("else", node.orelse)
        return tree.For(start, self.position, target, iterable, body, otherwise)

    def _as_target(self, node: cst.AsName | None) -> tree.Expr | None:
        if node is None:
            return None
        self.take("as")
        return self.expression(node.name)

    def _lower_With(self, node: cst.With, start: int) -> tree.Stmt:
        self.take("with")
        parenthesised = isinstance(node.lpar, cst.LeftParen)
        if parenthesised:
            self.take("(")
        items = []
        for item in node.items:
            manager = self.expression(item.item)
            target = self._as_target(item.asname)
            items.append(tree.WithItem(manager.start, (target or manager).end, manager, target))
        if parenthesised:
            self.take(")")
        body = self._suite(node.body)
        return tree.With(start, self.position, tuple(items), body)

    def _lower_Try(self, node: cst.Try | cst.TryStar, start: int) -> tree.Stmt:
        self.take("try")
        body = self._suite(node.body)
        handlers = []
        for handler in node.handlers:
            first = self.take("except")
            self.maybe("*")
            caught = self.optional(handler.type)
            target = self._as_target(handler.name)
            handling = self._suite(handler.body)
            handlers.append(tree.Handler(first, self.position, caught, target, handling))
        otherwise = self._clause("else", node.orelse)
        cleanup = self._clause("finally", node.finalbody)
        return tree.Try(start, self.position, body, tuple(handlers), otherwise, cleanup)

    _lower_TryStar = _lower_Try

    def _lower_Match(self, node: cst.Match, start: int) -> tree.Stmt:
        self.take("match")
        subject = self.expression(node.subject)
        self.take(":")
        cases = []
        for case in node.cases:
            first = self.take("case")
            names = self._skip_until(":" if case.guard is None else "if")
            if case.guard is not None:
                self.take("if")
                self.expression(case.guard)
            body = self._suite(case.body)
            cases.append(tree.Case(first, self.position, tuple(names), body))
        return tree.Match(start, self.position, subject, tuple(cases))

    def _decorators(self, nodes: Sequence[cst.Decorator]) -> tuple[tree.Expr, ...]:
        decorators = []
        for node in nodes:
            self.take("@")
            decorators.append(self.expression(node.decorator))
        return tuple(decorators)

    def _lower_FunctionDef(self, node: cst.FunctionDef, _: int) -> tree.Stmt:
        decorators = self._decorators(node.decorators)
        start = self.next_token()
        self.take("def")
        name = self.name(node.name)
        self._skip_type_parameters()
        self.take("(")
        parameters = self.parameters(node.params)
        self.take(")")
        signature = tree.Node(name.start, self.position)
        if node.returns is not None:
            self.take("->")
            self.expression(node.returns.annotation)
        outer_yield, self.saw_yield = self.saw_yield, False
        body = self._suite(node.body)
        suspends = self.saw_yield or node.asynchronous is not None
        self.saw_yield = outer_yield
        return tree.FunctionDef(
            start, self.position, decorators, name, signature, parameters, body, suspends
        )

    def _lower_ClassDef(self, node: cst.ClassDef, _: int) -> tree.Stmt:
        decorators = self._decorators(node.decorators)
        start = self.take("class")
        name = self.name(node.name)
        self._skip_type_parameters()
        bases: tuple[tree.Argument, ...] = ()
        if self.maybe("("):
            bases = self.arguments([*node.bases, *node.keywords])
            self.take(")")
        body = self._suite(node.body)
        return tree.ClassDef(start, self.position, decorators, name, bases, body)
