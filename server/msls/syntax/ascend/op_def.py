"""Reads the `OpDef` classes of a C++ file: plain chains of calls in a constructor, and no more."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msls.syntax.ascend.definition import Definition, Port

_TOKEN = re.compile(
    r"""(?P<comment>//(?:\\\r?\n|[^\r\n])*|/\*[\s\S]*?(?:\*/|\Z))
    |\#(?:\\\r?\n|[^\r\n])*
    |R"(?P<fence>\w{0,16})\([\s\S]*?(?:\)(?P=fence)"|\Z)
    |"(?:\\.|[^"\\\r\n])*"?|'(?:\\.|[^'\\\r\n]){1,8}'|\w+|->|::|\S""",
    re.VERBOSE,
)
_CLOSERS = {"(": ")", "{": "}"}
_METHODS = {"Input": "input", "Output": "output", "Attr": "attr"}
_VALUE_TYPES = {
    "Int": "int",
    "Float": "float",
    "Bool": "bool",
    "String": "str",
    "ListInt": "listInt",
    "ListFloat": "listFloat",
    "ListBool": "listBool",
    "ListString": "listStr",
}
# These change what the generated aclnn function takes.
_CHANGES_THE_SIGNATURE = frozenset({"Version", "ValueDepend", "Scalar", "ScalarList"})
_DECLARES_NO_PORT = re.compile(r"AICore|AICPU|HostCPU|MC2|Set[A-Z]\w*|Comment|Enable\w+|Format\w+")
_CONTROL = frozenset({"if", "else", "for", "while", "do", "switch", "return", "try", "goto"})


class _Token(NamedTuple):
    text: str
    start: int
    end: int


class _Link(NamedTuple):
    """`.name(arguments)` in a chain."""

    name: str
    arguments: Sequence[_Token]


class _NotUnderstoodError(Exception):
    pass


def read_op_defs(text: str) -> list[Definition]:
    """The classes that derive from `OpDef` and are added with `OP_ADD`."""
    tokens = [_Token(m[0], *m.span()) for m in _TOKEN.finditer(text) if not m["comment"]]
    words = [token.text for token in tokens]
    added = {name for macro, name in zip(words, words[2:]) if macro == "OP_ADD"}
    conditions: list[bool] = []
    definitions, resume = [], 0
    for at, word in enumerate(words):
        if directive := re.match(r"#\s*(if\w*|el\w+|endif)", word):
            _follow_condition(conditions, directive[1])
        elif word in ("class", "struct") and at >= resume:
            header = " ".join(words[at + 1 : at + 10])
            match = re.match(r"(\w+) (?:final )?: (?:public )?(?:\w+ :: )?OpDef \{", header)
            if match is None or match[1] not in added:
                continue
            opening = words.index("{", at)
            resume = _closing(tokens, opening)
            try:
                ports = None if any(conditions) else _ports(match[1], tokens[opening + 1 : resume])
            except _NotUnderstoodError:
                ports = None
            definitions.append(Definition(match[1], ports, *tokens[at + 1][1:]))
    return definitions


def _follow_condition(conditions: list[bool], directive: str) -> None:
    """True is for a region that may not be compiled. `#ifndef` is taken for an include guard."""
    if not directive.startswith("if") and conditions:
        conditions.pop()
    if directive != "endif":
        conditions.append(directive != "ifndef")


def _closing(tokens: Sequence[_Token], opening: int) -> int:
    """The end of the tokens, for a bracket that is never closed."""
    opener, depth = tokens[opening].text, 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text == opener) - (tokens[at].text == _CLOSERS[opener])
        if depth == 0:
            return at
    return len(tokens)


def _ports(name: str, body: Sequence[_Token]) -> tuple[Port, ...]:
    words = [token.text for token in body]
    starts = [
        at
        for at, window in enumerate(zip(["", *words], words, words[1:]))
        if window[1:] == (name, "(") and window[0] != "~"
    ]
    if len(starts) != 1 or "{" not in words[starts[0] :] or any(w[0] == "#" for w in words):
        raise _NotUnderstoodError
    opening = words.index("{", starts[0])
    closing = _closing(body, opening)
    if closing == len(body) or ";" in words[starts[0] : opening]:
        raise _NotUnderstoodError
    ports = [port for each in _statements(body[opening + 1 : closing]) if (port := _port(each))]
    if not ports or len({port[:2] for port in ports}) < len(ports):
        raise _NotUnderstoodError
    return tuple(ports)


def _statements(tokens: Sequence[_Token]) -> Iterator[Sequence[_Token]]:
    start = at = 0
    while at < len(tokens):
        if tokens[at].text in _CLOSERS:
            at = _closing(tokens, at)
        elif tokens[at].text == ";":
            yield tokens[start:at]
            start = at + 1
        at += 1
    if start < len(tokens):
        raise _NotUnderstoodError


def _port(statement: Sequence[_Token]) -> Port | None:
    """None for a statement that surely declares none."""
    words = [token.text for token in statement]
    skipped = 2 if words[:2] in (["this", "->"], ["OpDef", "::"]) else 0
    first, second = [*words[skipped : skipped + 2], "", ""][:2]
    if first in _METHODS:
        return _declared(_links(statement[skipped:]), statement[0].start, statement[-1].end)
    # A helper, a macro or a loop may declare more. `config.Input(...)` is another object's.
    calls = (pair for pair in zip(["", *words], words) if pair[1] in _METHODS and pair[0] != ".")
    is_unknown_call = second == "(" and not _DECLARES_NO_PORT.fullmatch(first)
    if is_unknown_call or "this" in words[skipped:] or first in _CONTROL or any(calls):
        raise _NotUnderstoodError
    return None


def _links(tokens: Sequence[_Token]) -> list[_Link]:
    links, at = [], 0
    while at + 1 < len(tokens) and tokens[at + 1].text == "(":
        closing = _closing(tokens, at + 1)
        links.append(_Link(tokens[at].text, tokens[at + 2 : closing]))
        if closing == len(tokens) - 1:
            return links
        if closing >= len(tokens) or tokens[closing + 1].text != ".":
            break
        at = closing + 2
    raise _NotUnderstoodError


def _declared(links: list[_Link], start: int, end: int) -> Port:
    method = _METHODS[links[0].name]
    given = {link.name: [token.text for token in link.arguments] for link in links}
    name = re.fullmatch(r'"(\w+)"', "".join(given[links[0].name]))
    param_type = (given.get("ParamType") or given.get("AttrType") or ["REQUIRED"])[-1]
    is_plain = param_type in ("REQUIRED", "OPTIONAL", "DYNAMIC")
    if name is None or not is_plain or not _CHANGES_THE_SIGNATURE.isdisjoint(given):
        raise _NotUnderstoodError
    value_type = next((_VALUE_TYPES[each] for each in given if each in _VALUE_TYPES), None)
    dtypes, formats = (
        tuple(word.removeprefix(prefix) for word in given.get(link, ()) if word.startswith(prefix))
        for link, prefix in (("DataType", "DT_"), ("Format", "FORMAT_"))
    )
    dtypes = tuple(map(str.lower, dtypes))
    return Port(method, name[1], param_type.lower(), value_type, dtypes, formats, start, end)
