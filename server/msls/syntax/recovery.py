"""What can be said of a statement that did not parse."""

from __future__ import annotations

import ast
import re
import warnings
from typing import NamedTuple

from msls.syntax import tree
from msls.syntax.splitter import MAX_BRACKET_DEPTH, Statement
from msls.text.language import Text
from msls.text.lines import LINE_END, LineIndex, line_end

# libcst crashes the process on chains of some thousand operators, calls or `elif` clauses.
MAX_CHAIN = 1000
# CPython itself refuses more levels of indentation than this.
MAX_BLOCK_DEPTH = 100

_STRING_OR_COMMENT = re.compile(
    r"""(?P<formatted>\b(?:[ft]r?|r[ft]))?(\"\"\"|'''|"|')(?:\\.|.)*?\2|#[^\r\n]*""",
    re.DOTALL | re.IGNORECASE,
)
_CHAIN_TOKEN = re.compile(r"[-+*/%@&|^~.<>\"()\[\]{},:]|\b(?:not|and|or|if|lambda|await|for|in)\b")
_DEFINITION = re.compile(r"(?:async\s+)?(?:def|class)\s+(\w+)")
_BINDS_ALL_IT_NAMES = re.compile(r"(?:import|from|for|with|del)\b")
_TARGETS = re.compile(r"([^=]*?)(?:[-+*/%@&|^]|//|\*\*|<<|>>)?(?<![=!<>])=(?!=)")
_DOTTED = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")

_TOO_DEEP = Text(
    "not analysed: this statement is nested or chained too deeply",
    "未分析：此语句嵌套过深或链过长",
)
_PARSER_LIMIT = Text(
    "not analysed: this statement is valid Python, but msls's parser (libcst) rejects it",
    "未分析：此语句是合法的 Python，但 msls 的解析器（libcst）无法处理",
)
_SYNTAX_ERROR = Text("syntax error: {reason}", "语法错误：{reason}")
_BAD_DEDENT = Text(
    "syntax error: the indentation matches no enclosing block", "语法错误：缩进与外层代码块都不匹配"
)


class SyntaxProblem(NamedTuple):
    start: int
    end: int
    message: Text
    is_valid_python: bool


def has_too_many_blocks(statement: Statement) -> bool:
    if len(statement) <= MAX_BLOCK_DEPTH:
        return False
    indents: list[int] = []
    for line in statement:
        while indents and indents[-1] >= line.indent:
            indents.pop()
        indents.append(line.indent)
        if len(indents) > MAX_BLOCK_DEPTH:
            return True
    return False


def is_too_deep(text: str, statement: Statement) -> bool:
    if has_too_many_blocks(statement):
        return True
    if len(statement) > MAX_CHAIN and _longest_elif_chain(text, statement) > MAX_CHAIN:
        return True
    return any(
        line.depth > MAX_BRACKET_DEPTH
        or (line.end - line.code > MAX_CHAIN and _chain(text[line.code : line.end]) > MAX_CHAIN)
        for line in statement
    )


def _longest_elif_chain(text: str, statement: Statement) -> int:
    longest = 0
    chains: dict[int, int] = {}
    for line in statement:
        is_elif = text.startswith("elif", line.code)
        chains[line.indent] = chains.get(line.indent, 0) + 1 if is_elif else 0
        longest = max(longest, chains[line.indent])
    return longest


def _chain(line: str) -> int:
    """An upper bound on the depth of the line's tree. A comma starts a new branch."""
    longest = length = 0
    enclosing = [0]
    binders: list[int] = []
    for token in _CHAIN_TOKEN.findall(_STRING_OR_COMMENT.sub(_fields_of, line)):
        if token == ",":
            # Between `lambda` and its colon, or `for` and `in`, a comma only separates names.
            length = length if binders[-1:] == [len(enclosing)] else enclosing[-1]
        elif token in (":", "in"):
            if binders[-1:] == [len(enclosing)]:
                binders.pop()
        elif token in ")]}":
            length = enclosing.pop() if len(enclosing) > 1 else 0
        else:
            length += 1
            if token in "([{":
                enclosing.append(length)
            elif token in ("lambda", "for"):
                binders.append(len(enclosing))
            longest = max(longest, length)
    return longest


def _fields_of(string: re.Match[str]) -> str:
    """Of a string, only the fields of an f-string are code."""
    text = string.group()
    has_fields = string["formatted"] and "{" in text
    return '"' + (text[text.index("{") : text.rfind("}") + 1] if has_fields else "")


def diagnose(text: str, statement: Statement, indent: int) -> SyntaxProblem:
    """Ask CPython, which words errors better and knows when libcst is the one at fault."""
    first = statement[0]
    start, end = first.code, line_end(text, first.code)
    if is_too_deep(text, statement):
        return SyntaxProblem(start, end, _TOO_DEEP, True)
    if first.indent < indent:
        return SyntaxProblem(start, end, _BAD_DEDENT, False)
    source = text[first.start : statement[-1].end]
    wrapper = "if 1:\n" if indent else ""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(wrapper + LINE_END.sub("\n", source))
    except (SyntaxError, ValueError) as error:
        lines = LineIndex(source)
        line = (getattr(error, "lineno", None) or 1) - 1 - bool(wrapper)
        if 0 < line < len(lines.starts) and (code := lines.line(line)).strip():
            start = first.start + lines.offset(line, len(code) - len(code.lstrip()))
        # Line numbers in the message would count from the statement.
        reason = re.sub(r" \(?(?:on|detected at) line \d+\)?", "", str(error.args[0]))
        message = _SYNTAX_ERROR.format(reason=reason)
        return SyntaxProblem(start, line_end(text, start), message, False)
    except (RecursionError, MemoryError):
        return SyntaxProblem(start, end, _TOO_DEEP, True)
    return SyntaxProblem(start, end, _PARSER_LIMIT, True)


def stand_in(text: str, statement: Statement) -> tree.Broken:
    binds: list[str] = []
    changes: list[str] = []
    returns = False
    for line in statement:
        code = text[line.code : min(line.end, line.code + 500)]
        if definition := _DEFINITION.match(code):
            binds.append(definition[1])
            if line.indent == statement[0].indent:
                break
        elif _BINDS_ALL_IT_NAMES.match(code):
            binds += _DOTTED.findall(re.split(r"\bin\b", re.sub(r".*\bimport\b", "", code))[0])
        elif re.match(r"return\b", code):
            returns = True
        elif (targets := _TARGETS.match(code)) and not re.search(r"\w\(", targets[1]):
            binds += _DOTTED.findall(re.sub(r"\[.*?\]|:.*", "", targets[1]))
        elif (dotted := _DOTTED.match(code)) and "." in dotted.group():
            changes.append(dotted.group().rpartition(".")[0])
    start = statement[0].code
    end = start + len(text[start : statement[-1].end].rstrip("\r\n"))
    return tree.Broken(start, end, tuple(binds), tuple(changes), returns)
