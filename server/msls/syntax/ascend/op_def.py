"""Reads the `OpDef` classes of a C++ file: plain chains of calls in a constructor, and no more."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msls.syntax.ascend.definition import Definition, Port
from msls.syntax.ascend.tokens import (
    Link,
    NotUnderstoodError,
    Token,
    closing_of,
    links_of,
    split,
    tokens_of,
)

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
# With these, the generated aclnn function takes numbers in the place of that input's tensor.
_PASSED_BY_VALUE = frozenset({"ValueDepend", "Scalar", "ScalarList"})
_DECLARES_NO_PORT = re.compile(r"AICore|AICPU|HostCPU|MC2|Set[A-Z]\w*|Comment|Enable\w+|Format\w+")
_CONTROL = frozenset({"if", "else", "for", "while", "do", "switch", "return", "try", "goto"})


def read_op_defs(text: str) -> list[Definition]:
    """The classes that derive from `OpDef` and are added with `OP_ADD`."""
    tokens = tokens_of(text)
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
            resume = closing_of(tokens, opening)
            try:
                ports = None if any(conditions) else _ports(match[1], tokens[opening + 1 : resume])
            except NotUnderstoodError:
                ports = None
            definitions.append(Definition(match[1], ports, *tokens[at + 1][1:]))
    return definitions


def _follow_condition(conditions: list[bool], directive: str) -> None:
    """True is for a region that may not be compiled. `#ifndef` is taken for an include guard."""
    if not directive.startswith("if") and conditions:
        conditions.pop()
    if directive != "endif":
        conditions.append(directive != "ifndef")


def _ports(name: str, body: Sequence[Token]) -> tuple[Port, ...]:
    words = [token.text for token in body]
    starts = [
        at
        for at, window in enumerate(zip(["", *words], words, words[1:]))
        if window[1:] == (name, "(") and window[0] != "~"
    ]
    if len(starts) != 1 or "{" not in words[starts[0] :] or any(w[0] == "#" for w in words):
        raise NotUnderstoodError
    opening = words.index("{", starts[0])
    closing = closing_of(body, opening)
    if closing == len(body) or ";" in words[starts[0] : opening]:
        raise NotUnderstoodError
    *statements, unfinished = split(body[opening + 1 : closing], ";")
    ports = [port for each in statements if (port := _port(each))]
    if unfinished or not ports or len({port[:2] for port in ports}) < len(ports):
        raise NotUnderstoodError
    return tuple(ports)


def _port(statement: Sequence[Token]) -> Port | None:
    """None for a statement that surely declares none."""
    words = [token.text for token in statement]
    skipped = 2 if words[:2] in (["this", "->"], ["OpDef", "::"]) else 0
    first, second = [*words[skipped : skipped + 2], "", ""][:2]
    if first in _METHODS:
        return _declared(links_of(statement[skipped:]), statement[0].start, statement[-1].end)
    # A helper, a macro or a loop may declare more. `config.Input(...)` is another object's.
    calls = (pair for pair in zip(["", *words], words) if pair[1] in _METHODS and pair[0] != ".")
    is_unknown_call = second == "(" and not _DECLARES_NO_PORT.fullmatch(first)
    if is_unknown_call or "this" in words[skipped:] or first in _CONTROL or any(calls):
        raise NotUnderstoodError
    return None


def _declared(links: list[Link], start: int, end: int) -> Port:
    method = _METHODS[links[0].name]
    given = {link.name: [token.text for token in link.arguments] for link in links}
    name = re.fullmatch(r'"(\w+)"', "".join(given[links[0].name]))
    param_type = (given.get("ParamType") or given.get("AttrType") or ["REQUIRED"])[-1]
    is_plain = param_type in ("REQUIRED", "OPTIONAL", "DYNAMIC")
    # Each version has an aclnn function of its own, with other parameters.
    if name is None or not is_plain or "Version" in given:
        raise NotUnderstoodError
    value_type = next((_VALUE_TYPES[each] for each in given if each in _VALUE_TYPES), None)
    dtypes, formats = (
        tuple(word.removeprefix(prefix) for word in given.get(link, ()) if word.startswith(prefix))
        for link, prefix in (("DataType", "DT_"), ("Format", "FORMAT_"))
    )
    dtypes = tuple(map(str.lower, dtypes))
    by_value = not _PASSED_BY_VALUE.isdisjoint(given)
    kinds = param_type.lower(), value_type, dtypes, formats
    return Port(method, name[1], *kinds, start, end, by_value)
