"""Reads which functions a `PYBIND11_MODULE` gives to Python, and what they take."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msls.syntax.ascend.tokens import (
    NotUnderstoodError,
    Token,
    closing_of,
    links_of,
    split,
    tokens_of,
)

_KINDS = {
    name: kind
    for kind, names in {
        "Tensor": "ms::Tensor",
        "int": "int long longlong short size_t unsigned unsignedint int8_t int16_t int32_t int64_t "
        "uint8_t uint16_t uint32_t uint64_t",
        "float": "float double",
        "bool": "bool",
        "str": "string",
    }.items()
    for name in names.split()
}
_LAST_WORDS_OF_TYPES = frozenset({"int", "long", "short", "char", "double"})
_SCOPE = re.compile(r"(?:^| )(?:namespace|class|struct) (\w+(?: :: \w+)*)(?: final)?(?: : .*)?$")
_PATH = re.compile(r"&?(?:::)?(\w+(?:::\w+)*)")
_PYBOOST = re.compile(r"PYBOOST_CALLER(?:_WITH_NAME)?\(\w+,&?(?:::)?(\w+(?:::\w+)*)[,)].*")
_NAMED = re.compile(r'(?:(?:\w+::)?arg(_v)?\("(\w+)"|"(\w+)"_a)(.*)', re.DOTALL)
_SAYS_NOTHING = re.compile(r'R?"|(?:\w+::)?(?:return_value_policy|call_guard)\b')
_MAX_LOOK_BACK = 24


class Type(NamedTuple):
    """`kind` is Tensor, int, float, bool, str or list; None for any other."""

    kind: str | None
    item: Type | None = None
    takes_none: bool = False


class Parameter(NamedTuple):
    """Python knows it by `keyword`, if at all, and not by its `name` in C++."""

    name: str
    spelling: str
    type: Type
    keyword: str | None = None
    has_default: bool = False


class Binding(NamedTuple):
    """`parameters` is None where they are not understood. The span is that of the name."""

    name: str
    parameters: tuple[Parameter, ...] | None
    start: int
    end: int


class Module(NamedTuple):
    """`file` counts among the texts. Unless it `is_complete`, there may be more names."""

    file: int
    bindings: dict[str, Binding]
    is_complete: bool


_Function = tuple[tuple[str, ...], Sequence[Token]]


def read_module(texts: Iterable[str]) -> Module | None:
    """Of the files that are compiled together. None unless they have exactly one module."""
    files = list(map(tokens_of, texts))
    macros = [
        (number, at)
        for number, tokens in enumerate(files)
        for at, token in enumerate(tokens[:-1])
        if token.text == "PYBIND11_MODULE" and tokens[at + 1].text == "("
    ]
    if len(macros) != 1:
        return None
    ((number, at),) = macros
    tokens = files[number]
    opening = closing_of(tokens, at + 1) + 1
    if opening >= len(tokens) or tokens[opening].text != "{":
        return None
    variable, closing = tokens[opening - 2].text, closing_of(tokens, opening)
    # What any branch binds is taken, and a name that two of them bind is not understood.
    body = [token for token in tokens[opening + 1 : closing] if token.text[0] != "#"]
    is_complete = closing < len(tokens) and not any(
        re.match(r"#\s*include", token.text) for token in tokens[opening:closing]
    )
    functions = [function for each in files for function in _functions(each)]
    bindings: dict[str, Binding] = {}
    for statement in filter(None, split(body, ";")):
        try:
            for binding in _bindings(statement, variable, functions):
                is_overloaded = binding.name in bindings
                bindings[binding.name] = (
                    binding._replace(parameters=None) if is_overloaded else binding
                )
        except NotUnderstoodError:
            is_complete = False
    return Module(number, bindings, is_complete)


def _joined(tokens: Sequence[Token]) -> str:
    return "".join(token.text for token in tokens)


def _functions(tokens: Sequence[Token]) -> Iterator[_Function]:
    """Each function with a body: its qualified name, and what is between its parentheses."""
    scopes: list[tuple[str, ...]] = [()]
    at = head = 0
    while at < len(tokens):
        word = tokens[at].text
        if word == "(":
            closing = closing_of(tokens, at)
            following = tokens[closing + 1 : closing + 3]
            if _joined(following).removeprefix("noexcept").startswith(("{", "->")):
                name = re.search(r"\w+(?: :: \w+)*$", _before(tokens, head, at))
                if name:
                    yield (*scopes[-1], *name[0].split(" :: ")), tokens[at + 1 : closing]
            at = closing
        elif word == "{":
            before = _before(tokens, head, at)
            if scope := _SCOPE.search(before):
                scopes.append((*scopes[-1], *scope[1].split(" :: ")))
            elif before.endswith(("namespace", 'extern "C"')):
                scopes.append(scopes[-1])
            else:
                at = closing_of(tokens, at)
        elif word == "}" and len(scopes) > 1:
            scopes.pop()
        at += 1
        head = at if word in ("{", "}", ";") or word[0] == "#" else head


def _before(tokens: Sequence[Token], head: int, at: int) -> str:
    return " ".join(token.text for token in tokens[max(head, at - _MAX_LOOK_BACK) : at])


def _bindings(
    statement: Sequence[Token], variable: str, functions: Sequence[_Function]
) -> Iterator[Binding]:
    if _joined(statement[:6]) == f"{variable}.doc()=":
        return
    if _joined(statement[:2]) != f"{variable}.":
        raise NotUnderstoodError
    for link in links_of(statement[2:]):
        first, *rest = split(link.arguments, ",")
        name = re.fullmatch(r'"(\w+)"', _joined(first))
        if link.name != "def" or name is None or not rest:
            raise NotUnderstoodError
        try:
            parameters = _with_keywords(_parameters_of(rest[0], functions), rest[1:])
        except NotUnderstoodError:
            parameters = None
        yield Binding(name[1], parameters, first[0].start, first[0].end)


def _parameters_of(target: Sequence[Token], functions: Sequence[_Function]) -> list[Parameter]:
    """Of a lambda, a function's name, or MindSpore's macro around one."""
    if target and target[0].text == "[":
        opening = closing_of(target, 0) + 1
        if _joined(target[opening : opening + 1]) != "(":
            raise NotUnderstoodError
        return _parameters(target[opening + 1 : closing_of(target, opening)])
    named = _PATH.fullmatch(_joined(target)) or _PYBOOST.fullmatch(_joined(target))
    path = tuple(named[1].split("::")) if named else None
    found = [(name, each) for name, each in functions if path and name[-len(path) :] == path]
    found = [(name, each) for name, each in found if name == path] or found
    if len(found) != 1:
        raise NotUnderstoodError
    return _parameters(found[0][1])


def _parameters(tokens: Sequence[Token]) -> list[Parameter]:
    if _joined(tokens) in ("", "void"):
        return []
    parts: list[list[Token]] = []
    for part in split(tokens, ","):
        # A comma between angle brackets is within one type.
        if parts and _joined(parts[-1]).count("<") > _joined(parts[-1]).count(">"):
            parts[-1] += [Token(",", 0, 0), *part]
        else:
            parts.append(list(part))
    if any(_joined(part).count("<") != _joined(part).count(">") for part in parts):
        raise NotUnderstoodError
    return [_parameter(split(part, "=")[0], number) for number, part in enumerate(parts)]


def _parameter(tokens: Sequence[Token], number: int) -> Parameter:
    words = [token.text for token in tokens if token.text not in ("const", "&")]
    # Capitals alone may be a macro for several.
    if not words or _joined(tokens).isupper() or any(word[0] in "#." for word in words):
        raise NotUnderstoodError
    is_named = len(words) > 1 and words[-1].isidentifier() and words[-2] != "::"
    name = words.pop() if is_named and words[-1] not in _LAST_WORDS_OF_TYPES else f"arg{number}"
    if words[-1] in ("args", "kwargs"):
        raise NotUnderstoodError
    spelling = re.sub(r" ?([^\w ]) ?", r"\1", " ".join(words))
    return Parameter(name, spelling, _type(spelling.replace("std::", "").replace(" ", "")))


def _type(spelling: str) -> Type:
    if inner := re.fullmatch(r"optional<(.{1,200})>", spelling):
        return _type(inner[1])._replace(takes_none=True)
    if inner := re.fullmatch(r"vector<(.{1,200})>", spelling):
        return Type("list", _type(inner[1]))
    if spelling.rpartition("::")[2] == "ShapeVector":
        return Type("list", Type("int"))
    return Type(_KINDS.get(spelling))


def _with_keywords(
    parameters: list[Parameter], extras: Sequence[Sequence[Token]]
) -> tuple[Parameter, ...]:
    """Only `py::arg` gives a keyword or a default. Those of the C++ function count for nothing."""
    keywords = []
    for extra in map(_joined, extras):
        if named := _NAMED.fullmatch(extra):
            keywords.append((named[2] or named[3], bool(named[1]) or "=" in named[4]))
        elif not _SAYS_NOTHING.match(extra):
            raise NotUnderstoodError
    if keywords and len(keywords) != len(parameters):
        raise NotUnderstoodError
    described = (
        parameter._replace(keyword=keyword, has_default=has_default)
        for parameter, (keyword, has_default) in zip(parameters, keywords)
    )
    return tuple(described if keywords else parameters)
