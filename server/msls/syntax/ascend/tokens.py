"""Cuts C++ into tokens and statements. A preprocessor line is one token."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<comment>//(?:\\\r?\n|[^\r\n])*|/\*[\s\S]*?(?:\*/|\Z))
    |\#(?:\\\r?\n|[^\r\n])*
    |R"(?P<fence>\w{0,16})\([\s\S]*?(?:\)(?P=fence)"|\Z)
    |"(?:\\.|[^"\\\r\n])*"?|'(?:\\.|[^'\\\r\n]){1,8}'|\w+|->|::|\S""",
    re.VERBOSE,
)
CLOSERS = {"(": ")", "{": "}", "[": "]"}


class Token(NamedTuple):
    text: str
    start: int
    end: int


class NotUnderstoodError(Exception):
    pass


def tokens_of(text: str) -> list[Token]:
    return [Token(m[0], *m.span()) for m in _TOKEN.finditer(text) if not m["comment"]]


def closing_of(tokens: Sequence[Token], opening: int) -> int:
    """The end of the tokens, for a bracket that is never closed."""
    opener, depth = tokens[opening].text, 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text == opener) - (tokens[at].text == CLOSERS[opener])
        if depth == 0:
            return at
    return len(tokens)


def split(tokens: Sequence[Token], separator: str) -> list[Sequence[Token]]:
    """At each separator that is outside brackets."""
    parts, start, at = [], 0, 0
    while at < len(tokens):
        if tokens[at].text in CLOSERS:
            at = closing_of(tokens, at)
        elif tokens[at].text == separator:
            parts.append(tokens[start:at])
            start = at + 1
        at += 1
    return [*parts, tokens[start:]]


class Link(NamedTuple):
    """`.name(arguments)` in a chain."""

    name: str
    arguments: Sequence[Token]


def links_of(tokens: Sequence[Token]) -> list[Link]:
    """Of `a(...).b(...)`. Raises NotUnderstoodError for anything else."""
    links, at = [], 0
    while at + 1 < len(tokens) and tokens[at + 1].text == "(":
        closing = closing_of(tokens, at + 1)
        links.append(Link(tokens[at].text, tokens[at + 2 : closing]))
        if closing == len(tokens) - 1:
            return links
        if closing >= len(tokens) or tokens[closing + 1].text != ".":
            break
        at = closing + 2
    raise NotUnderstoodError
