"""Cuts source into logical lines and statements without parsing it, broken source included."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# CPython itself refuses more brackets than this.
MAX_BRACKET_DEPTH = 200
# A file with more broken statements than this is no Python, and recovery stops.
MAX_BROKEN = 1000

# A backslash alone leaves the indentation to the next line.
_BLANK_LINES = re.compile(r"(?:(?:\\|[ \t\f]*(?:#[^\r\n]*)?)(?:\r\n|\r|\n|\Z))*")
# Most lines: no string, no comment, and brackets that close, two deep at most. Then blank lines.
_FLAT = r"""[^][(){}"'#\\\r\n]*"""
_PLAIN_LINE = re.compile(
    rf" *((?=\w){_FLAT}(?:[(\[]{_FLAT}(?:[(\[]{_FLAT}[)\]]{_FLAT})*[)\]]{_FLAT})*\r?\n)"
    + _BLANK_LINES.pattern
)
_LEADING_SPACE = re.compile(r"(?:[ \t]*\f)*([ \t]*)")
_TOKEN = re.compile(r"""[\[\](){}]|\r\n?|\n|\#[^\r\n]*|\\(?:\r\n?|\n)|\"\"\"|'''|["']""")
_STRING_REST = {
    '"': re.compile(r'[^"\\\r\n]*(?:\\(?:\r\n|.)[^"\\\r\n]*)*"', re.DOTALL),
    "'": re.compile(r"[^'\\\r\n]*(?:\\(?:\r\n|.)[^'\\\r\n]*)*'", re.DOTALL),
    '"""': re.compile(r'[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""', re.DOTALL),
    "'''": re.compile(r"[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'''", re.DOTALL),
}
_FORMAT_PREFIX = re.compile(r"(?i)(?<!\w)(?:[ft]r?|r[ft])$")
_FORMAT_TOKEN = re.compile(r"""\\[^{}]|[{}]|\"\"\"|'''|["']|[\r\n]""")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_ONLY_STARTS_A_STATEMENT = re.compile(
    r"(?:def|class|return|import|while|try|with|raise|pass|del|assert|elif|except|finally)\b"
)
_LATER_CLAUSE = re.compile(r"(?:elif|else|except|finally)\b")


class Line(NamedTuple):
    """A logical line: `start` is where its indentation begins, `code` its first token."""

    start: int
    code: int
    end: int
    indent: int
    depth: int


Statement = Sequence[Line]


def logical_lines(text: str) -> list[Line]:
    lines, unclosed = [], 0
    position = _end_of(_BLANK_LINES, text, 0)
    while position < len(text):
        if plain := _PLAIN_LINE.match(text, position):
            code, end = plain.span(1)
            lines.append(Line(position, code, end, code - position, 0))
            position = plain.end()
            continue
        start, code, indent = _indentation(text, position)
        end, depth, is_cut = _scan_line(text, code, indent)
        # Each bracket that is never closed has cost a look far ahead.
        unclosed += is_cut
        end = end if unclosed <= MAX_BROKEN else len(text)
        lines.append(Line(start, code, end, indent, depth))
        position = _end_of(_BLANK_LINES, text, end)
    return lines


def statements(text: str, lines: Sequence[Line], indent: int) -> list[Statement]:
    """Group lines into the statements of a block, each with its decorators, body and clauses."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(text, groups[-1], line, indent):
            groups[-1].append(line)
        else:
            groups.append([line])
    return list(groups)


def code_end(text: str, line: Line) -> int:
    """Where the line's last token ends."""
    end = line.code + len(text[line.code : line.end].rstrip())
    if text.find("#", line.code, end) >= 0:
        end = next((c.start() for c in comments(text, line.code, end) if c.end() == end), end)
    return line.code + len(text[line.code : end].rstrip())


def comments(text: str, position: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
    while match := _TOKEN.search(text, position, end):
        position = match.end()
        if match.group()[0] == "#":
            yield match
        elif match.group()[0] in "\"'":
            position = _string_end(text, match.start(), match.group())


def takes_comment(text: str, position: int, end: int) -> bool:
    """Whether the line end at `end` is neither in a string nor after a backslash."""
    while (match := _TOKEN.search(text, position)) and match.start() < end:
        position = match.end()
        if match.group()[0] in "\"'":
            position = _string_end(text, match.start(), match.group())
    return position <= end


def _continues(text: str, group: list[Line], line: Line, indent: int) -> bool:
    last = group[-1]
    if line.indent != indent:
        return line.indent > indent
    if last.indent == indent and text[last.code] == "@":
        return text.startswith(("@", "def", "class", "async"), line.code)
    return bool(_LATER_CLAUSE.match(text, line.code))


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _indentation(text: str, position: int) -> tuple[int, int, int]:
    match = _LEADING_SPACE.match(text, position)
    assert match is not None
    return match.start(1), match.end(), len(match[1].expandtabs(8))


def _scan_line(text: str, position: int, indent: int) -> tuple[int, int, bool]:
    """The end of the logical line, its deepest nesting, and whether it was cut.

    A bracket that is never closed must not swallow the file. Its line is cut where the
    indentation first suggests a new statement.
    """
    depth = deepest = 0
    likely_end: tuple[int, int, bool] | None = None
    while match := _TOKEN.search(text, position):
        token = match.group()
        position = match.end()
        first = token[0]
        if first in "([{":
            depth += 1
            deepest = max(deepest, depth)
            if depth > MAX_BRACKET_DEPTH and likely_end is not None:
                return likely_end
        elif first in ")]}":
            depth = max(depth - 1, 0)
        elif first in "\"'":
            position = _string_end(text, match.start(), token)
        elif first in "\r\n":
            if depth == 0:
                return position, deepest, False
            following = _end_of(_BLANK_LINES, text, position)
            _, code, next_indent = _indentation(text, following)
            if likely_end is None and next_indent <= indent and text[code : code + 1] not in ")]}":
                likely_end = position, deepest, True
            if _ONLY_STARTS_A_STATEMENT.match(text, code):
                return likely_end or (position, deepest, True)
            position = following
    return likely_end if depth and likely_end else (len(text), deepest, False)


def _string_end(text: str, start: int, quote: str) -> int:
    """An unterminated string ends with its line."""
    inside = start + len(quote)
    match = _STRING_REST[quote].match(text, inside)
    end = match.end() if match else _end_of(_REST_OF_LINE, text, inside)
    unbalanced = text.count("{", inside, end) != text.count("}", inside, end)
    if unbalanced and _FORMAT_PREFIX.search(text, max(start - 2, 0), start):
        return _format_string_end(text, inside, quote) or end
    return end


def _format_string_end(text: str, position: int, quote: str) -> int | None:
    """From Python 3.12 a field may hold line breaks and the string's own quotes."""
    depth = 0
    limit = position + 2000
    while match := _FORMAT_TOKEN.search(text, position, limit):
        token = match.group()
        position = match.end()
        if token == "{":
            if depth == 0 and text.startswith("{", position):
                position += 1
            else:
                depth += 1
        elif token == "}":
            depth = max(depth - 1, 0)
        elif depth and token in _STRING_REST:
            position = _end_of(_STRING_REST[token], text, position)
        elif not depth and token.startswith(quote):
            return match.start() + len(quote)
        elif not depth and token in "\r\n" and len(quote) == 1:
            return None
    # So that a long line of such strings is not searched again from each of them.
    line_end = _end_of(_REST_OF_LINE, text, position)
    return line_end if len(quote) == 1 and line_end > limit else None
