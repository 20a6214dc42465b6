"""Parses a module piece by piece: each function, method and run of other statements alone.

A keystroke then re-parses one method, an import parses only what is used, and a broken
statement costs only itself.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import groupby

from msls.syntax import recovery, tree
from msls.syntax.recovery import SyntaxProblem
from msls.syntax.splitter import MAX_BROKEN, Line, Statement, code_end, logical_lines, statements

_DEFINITION = re.compile(r"(?:async[ \t]+)?(def|class)[ \t]+(\w+)")
_REMEMBERED_CHARACTERS = 600_000
_TYPED_PLACES = 16


class _RejectedError(Exception):
    pass


class _PieceMemory:
    """Recently lowered pieces by their text, with the offset at which they were lowered."""

    def __init__(self) -> None:
        self._pieces: OrderedDict[str, tuple[int, tree.Block]] = OrderedDict()
        self._size = 0
        self._last_at: dict[int, str] = {}

    def recall(self, piece: str, start: int) -> tree.Block | None:
        known = self._pieces.get(piece)
        if known is None:
            return None
        known_start, block = known
        if known_start != start:
            block = tuple(tree.shifted(node, start - known_start) for node in block)
        self._remember(piece, start, block)
        return block

    def learn(self, piece: str, start: int, block: tree.Block) -> None:
        """It takes the place of the last new piece at this offset, which was being typed."""
        if self._pieces.pop(older := self._last_at.pop(start, ""), None) is not None:
            self._size -= len(older)
        self._last_at[start] = piece
        if len(self._last_at) > _TYPED_PLACES:
            del self._last_at[next(iter(self._last_at))]
        self._remember(piece, start, block)

    def _remember(self, piece: str, start: int, block: tree.Block) -> None:
        if self._pieces.pop(piece, None) is None:
            self._size += len(piece)
        self._pieces[piece] = (start, block)
        while self._size > _REMEMBERED_CHARACTERS:
            self._size -= len(self._pieces.popitem(last=False)[0])


_memory = _PieceMemory()


class ParsedModule:
    def __init__(self, text: str) -> None:
        self.text = text
        self._problems: set[SyntaxProblem] = set()

    @cached_property
    def lines(self) -> list[Line]:
        return logical_lines(self.text)

    @cached_property
    def body(self) -> tree.Block:
        return self._block(self.lines, 0)

    def function_at(self, offset: int) -> tree.Node | None:
        """The function or method that holds `offset`, with the space up to the next statement."""
        block, end = self.body, len(self.text)
        while place := bisect_right([statement.start for statement in block], offset):
            end = block[place].start if place < len(block) else end
            holder = tree.loaded(block[place - 1])
            if not isinstance(holder, tree.ClassDef):
                return (
                    tree.Node(holder.start, end) if isinstance(holder, tree.FunctionDef) else None
                )
            block = holder.body
        return None

    def text_seen_by(self, used: Collection[str]) -> str:
        """All that an importer can learn, if it uses only these definitions. Nothing is parsed."""
        parts = [str("global " in self.text)]
        for name, start, head_end, end in self._top_level:
            is_used = name in used
            parts += [str(start)] * is_used + [self.text[start : end if is_used else head_end]]
        return "\0".join(parts)

    @cached_property
    def _top_level(self) -> list[tuple[str | None, int, int, int]]:
        """Of each statement: what it defines, its start, where that name ends, and its end."""
        found = []
        for statement in statements(self.text, self.lines, 0):
            header, end = self._header(statement, 0), code_end(self.text, statement[-1])
            name, head_end = (header[1][2], header[1].end()) if header else (None, end)
            found.append((name, statement[0].start, head_end, end))
        return found

    def problems(self, within: tree.Node | None = None) -> list[SyntaxProblem]:
        """Parse everything, or at least what lies `within`, and say what could not be."""
        pending = [s for s in self.body if within is None or s.start <= within.start < s.end]
        while pending:
            statement = tree.loaded(pending.pop())
            if isinstance(statement, tree.ClassDef):
                pending += statement.body
        return sorted(self._problems)

    def _block(self, lines: Sequence[Line], indent: int) -> tree.Block:
        block: list[tree.Stmt] = []
        for is_definition, run in groupby(
            statements(self.text, lines, indent), lambda s: self._header(s, indent) is not None
        ):
            if is_definition:
                block += [self._defer(statement, indent) for statement in run]
                continue
            plain = list(run)
            try:
                block += self._lower([line for statement in plain for line in statement], indent)
            except _RejectedError:
                for statement in plain:
                    block += self._recover(statement, indent)
        return tuple(block)

    def _header(self, statement: Statement, indent: int) -> tuple[int, re.Match[str]] | None:
        """The line that says `def` or `class`, after any decorators."""
        for number, line in enumerate(statement):
            if self.text[line.code] != "@":
                match = _DEFINITION.match(self.text, line.code)
                return (number, match) if match and line.indent == indent else None
        return None

    def _defer(self, statement: Statement, indent: int) -> tree.Deferred:
        header = self._header(statement, indent)
        assert header is not None
        number, match = header

        @cache
        def load() -> tree.Stmt:
            members = statement[number + 1 :]
            if recovery.has_too_many_blocks(statement):
                return self._give_up(statement, indent)
            if match[1] == "class" and members and members[0].indent > indent:
                try:
                    return self._class(statement[: number + 1], members, indent)
                except _RejectedError:
                    return self._give_up(statement, indent)
            return self._recover(statement, indent)[0]

        return tree.Deferred(statement[0].code, code_end(self.text, statement[-1]), match[2], load)

    def _class(self, header: Statement, members: Statement, indent: int) -> tree.Stmt:
        first = members[0]
        stub = tree.Broken(first.code, first.code + 1, (), (), False)
        lines = [*header, first._replace(end=stub.end)]
        (empty,) = self._lower(lines, indent, [stub])
        assert isinstance(empty, tree.ClassDef)
        body = self._block(members, first.indent)
        return tree.ClassDef(
            empty.start, body[-1].end, empty.decorators, empty.name, empty.bases, body
        )

    def _recover(self, statement: Statement, indent: int) -> tree.Block:
        return self._lower_with_stand_ins(statement, indent)[0]

    def _lower_with_stand_ins(
        self, statement: Statement, indent: int
    ) -> tuple[tree.Block, list[tree.Broken]]:
        """Lower a statement, with the smallest parts that do not parse replaced."""
        try:
            return self._lower(statement, indent), []
        except _RejectedError:
            pass
        broken: list[tree.Broken] = []
        searched = () if recovery.has_too_many_blocks(statement) else statement
        for is_body, run in groupby(searched, lambda line: line.indent > indent):
            lines = list(run)
            if is_body and statement[0].indent == indent:
                for inner in statements(self.text, lines, lines[0].indent):
                    broken += self._stand_ins_within(inner, lines[0].indent)
        try:
            if broken:
                return self._lower(statement, indent, broken), broken
        except _RejectedError:
            pass
        whole = self._give_up(statement, indent)
        return (whole,), [whole]

    def _stand_ins_within(self, statement: Statement, indent: int) -> list[tree.Broken]:
        if not re.match(r"case\b.*:", self.text[statement[0].code : statement[0].end], re.DOTALL):
            return self._lower_with_stand_ins(statement, indent)[1]
        # A case clause does not parse alone; its body does.
        body = statement[1:]
        inner = statements(self.text, body, body[0].indent) if body else []
        return [part for s in inner for part in self._stand_ins_within(s, body[0].indent)]

    def _give_up(self, statement: Statement, indent: int) -> tree.Broken:
        broken = recovery.stand_in(self.text, statement)
        if len(self._problems) < MAX_BROKEN:
            self._problems = {p for p in self._problems if not broken.start <= p.start < broken.end}
            self._problems.add(recovery.diagnose(self.text, statement, indent))
        return broken

    def _lower(
        self, lines: Statement, indent: int, broken: Sequence[tree.Broken] = ()
    ) -> tree.Block:
        start = lines[0].start
        piece = self.text[start : lines[-1].end]
        for part in broken:
            stand_in = "_" * (part.end - part.start)
            piece = piece[: part.start - start] + stand_in + piece[part.end - start :]
        is_misplaced = lines[0].indent != indent or any(line.indent < indent for line in lines)
        if is_misplaced or len(self._problems) >= MAX_BROKEN:
            raise _RejectedError
        if not broken and (known := _memory.recall(piece, start)) is not None:
            return known
        sound = [n for n in lines if not any(b.start <= n.code < b.end for b in broken)]
        if recovery.is_too_deep(self.text, sound):
            raise _RejectedError
        # Blank lines and comments between statements would only cost libcst time.
        code = piece if broken else "".join([self.text[n.start : n.end] for n in lines])
        block = _parse_and_lower(code, bool(indent), self.text, start, broken)
        if not broken:
            _memory.learn(piece, start, block)
        return block


def parse_expression(text: str) -> tree.Expr | None:
    """None unless `text` is one expression. Spans count from its start."""
    lines = logical_lines(text)
    if len(lines) != 1 or recovery.is_too_deep(text, lines):
        return None
    try:
        block = _parse_and_lower(text[lines[0].code :], False, text, lines[0].code, ())
    except _RejectedError:
        return None
    return block[0].value if len(block) == 1 and isinstance(block[0], tree.Evaluate) else None


def _parse_and_lower(
    piece: str, indented: bool, text: str, start: int, broken: Sequence[tree.Broken]
) -> tree.Block:
    header = "if 1:\n" if indented else ""
    # Imported late: a cached check parses nothing, and importing libcst takes longer than it.
    from msls.syntax.lowering.statements import lower_piece

    try:
        return lower_piece(piece, header, text, start, broken)
    except BaseException as error:
        # libcst also raises validation errors, and Rust panics, which are no `Exception`.
        if isinstance(error, (KeyboardInterrupt, SystemExit, ImportError)):
            raise
        raise _RejectedError from error
