"""Lowers CPython's statements."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Sequence
from typing import Any

from msls.syntax import tree
from msls.syntax.from_ast.expressions import AstExpressions, LeftToLibcstError

_PIECE = "<msls piece>"
# An invalid escape in the user's string is not our business.
warnings.filterwarnings("ignore", module=_PIECE)


def lower_piece(piece: str, header: str, start: int, broken: Sequence[tree.Broken]) -> tree.Block:
    """`header` opens a block for an indented piece. Each of `broken` is a name in it."""
    parsed = f"{header}{piece}\n"
    body: Any = ast.parse(parsed, _PIECE).body
    lowering = _Statements(parsed, start - len(header), broken)
    return lowering.block(body[0].body if header else body)


class _Statements(AstExpressions):
    def __init__(self, parsed: str, shift: int, broken: Sequence[tree.Broken]) -> None:
        super().__init__(parsed, shift)
        self._broken = {statement.start: statement for statement in broken}

    def block(self, nodes: Sequence[ast.stmt]) -> tree.Block:
        return tuple(map(self.lower, nodes))

    def _lower_Expr(self, node: ast.Expr, start: int, end: int) -> tree.Stmt:
        return self._broken.get(start) or tree.Evaluate(start, end, self.lower(node.value))

    def _lower_Assign(self, node: ast.Assign, start: int, end: int) -> tree.Stmt:
        return tree.Assign(start, end, self.each(node.targets), None, self.lower(node.value))

    def _lower_AnnAssign(self, node: ast.AnnAssign, start: int, end: int) -> tree.Stmt:
        target, annotation = self.lower(node.target), self.lower(node.annotation)
        return tree.Assign(start, end, (target,), annotation, self.optional(node.value))

    def _lower_AugAssign(self, node: ast.AugAssign, start: int, end: int) -> tree.Stmt:
        target, value = self.lower(node.target), self.lower(node.value)
        return tree.AugmentedAssign(start, end, target, self.operator(node.op), value)

    def _lower_Return(self, node: ast.Return, start: int, end: int) -> tree.Stmt:
        return tree.Return(start, end, self.optional(node.value))

    def _lower_Raise(self, node: ast.Raise, start: int, end: int) -> tree.Stmt:
        return tree.Raise(start, end, self.optional(node.exc))

    def _lower_Assert(self, node: ast.Assert, start: int, end: int) -> tree.Stmt:
        return tree.Assert(start, end, self.lower(node.test))

    def _lower_Delete(self, node: ast.Delete, start: int, end: int) -> tree.Stmt:
        targets = self.each(node.targets)
        listed = tree.Display(self.next_token(start + len("del")), end, "tuple", targets)
        return tree.Delete(start, end, listed if targets[1:] else targets[0])

    def _lower_Pass(self, node: ast.stmt, start: int, end: int) -> tree.Stmt:
        word = type(node).__name__.lower()
        return tree.Keyword(start, end, word, tuple(getattr(node, "names", ())))

    _lower_Break = _lower_Continue = _lower_Global = _lower_Nonlocal = _lower_Pass

    def _dotted(self, position: int, name: str) -> int:
        for _ in range(name.count(".")):
            position = self.after(".", self.word(position)[1])
        return self.word(position)[1]

    def _aliases(self, position: int, nodes: list[ast.alias]) -> tuple[tree.Alias, ...]:
        """Python 3.9 gives them no span."""
        aliases = []
        position = self.next_token(self.after("import", position))
        position += self.is_at("(", position)
        for node in nodes:
            start = self.next_token(position)
            end = self._dotted(start, node.name)
            end = self.word(self.after("as", end))[1] if node.asname else end
            aliases.append(tree.Alias(start, end, node.name, node.asname))
            position = self.past_comma(end)
        return tuple(aliases)

    def _lower_Import(self, node: ast.Import, start: int, end: int) -> tree.Stmt:
        return tree.Import(start, end, self._aliases(start, node.names))

    def _lower_ImportFrom(self, node: ast.ImportFrom, start: int, end: int) -> tree.Stmt:
        position = self.after("from", start)
        for _ in range(node.level):
            position = self.after(".", position)
        position = self._dotted(position, node.module) if node.module else position
        module = "." * node.level + (node.module or "")
        return tree.ImportFrom(start, end, module, self._aliases(position, node.names))

    def _lower_If(self, node: ast.If, start: int, end: int) -> tree.Stmt:
        test = self.lower(node.test)
        return tree.If(start, end, test, self.block(node.body), self.block(node.orelse))

    def _lower_While(self, node: ast.While, start: int, end: int) -> tree.Stmt:
        test = self.lower(node.test)
        return tree.While(start, end, test, self.block(node.body), self.block(node.orelse))

    def _lower_For(self, node: ast.For, start: int, end: int) -> tree.Stmt:
        target, iterable = self.lower(node.target), self.lower(node.iter)
        body, otherwise = self.block(node.body), self.block(node.orelse)
        return tree.For(start, end, target, iterable, body, otherwise)

    _lower_AsyncFor = _lower_For

    def _lower_With(self, node: ast.With, start: int, end: int) -> tree.Stmt:
        items = []
        for item in node.items:
            manager, target = self.lower(item.context_expr), self.optional(item.optional_vars)
            items.append(tree.WithItem(manager.start, (target or manager).end, manager, target))
        return tree.With(start, end, tuple(items), self.block(node.body))

    _lower_AsyncWith = _lower_With

    def _lower_Try(self, node: ast.Try, start: int, end: int) -> tree.Stmt:
        body, handlers = self.block(node.body), self.each(node.handlers)
        otherwise, cleanup = self.block(node.orelse), self.block(node.finalbody)
        return tree.Try(start, end, body, handlers, otherwise, cleanup)

    _lower_TryStar = _lower_Try

    def _lower_ExceptHandler(self, node: ast.ExceptHandler, start: int, end: int) -> tree.Handler:
        caught, target = self.optional(node.type), None
        if caught and node.name:
            target = tree.Name(*self.word(self.after("as", caught.end)), node.name)
        return tree.Handler(start, end, caught, target, self.block(node.body))

    def _name(self, node: Any, word: str, start: int) -> tree.Name:
        if getattr(node, "type_params", None):
            raise LeftToLibcstError
        start = self.after("async", start) if self.is_at("async", start) else start
        return tree.Name(*self.word(self.after(word, start)), node.name)

    def _lower_FunctionDef(self, node: ast.FunctionDef, start: int, end: int) -> tree.Stmt:
        decorators, name = self.each(node.decorator_list), self._name(node, "def", start)
        parameters = self.parameters(node.args)
        position = parameters[-1].end if parameters else self.after("(", name.end)
        while not self.is_at(")", position := self.next_token(position)):
            if not (self.is_at(",", position) or self.is_at("/", position)):
                raise LeftToLibcstError
            position += 1
        signature = tree.Node(name.start, position + 1)
        outer_yield, self.saw_yield = self.saw_yield, False
        body = self.block(node.body)
        suspends = self.saw_yield or self.is_at("async", start)
        self.saw_yield = outer_yield
        return tree.FunctionDef(start, end, decorators, name, signature, parameters, body, suspends)

    _lower_AsyncFunctionDef = _lower_FunctionDef

    def _lower_ClassDef(self, node: ast.ClassDef, start: int, end: int) -> tree.Stmt:
        decorators, name = self.each(node.decorator_list), self._name(node, "class", start)
        opened = self.next_token(name.end) + 1
        bases = self.arguments(opened, node.bases, node.keywords)
        return tree.ClassDef(start, end, decorators, name, bases, self.block(node.body))
