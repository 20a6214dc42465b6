"""The names and signatures that a revision's API reference gives."""

from __future__ import annotations

import re

from checkout import Checkout

from msls.knowledge.api.source.definitions import written_parameters
from msls.syntax import tree
from msls.syntax.parser import ParsedModule

_PAGES = r"docs/api/api_python/.*\.rst"
_DIRECTIVE = re.compile(r"(?m)^ *\.\. py:(?:function|class|method):: *(mindspore[\w.]+)(.*)")


class Reference:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._headings: dict[str, list[str]] = {}
        for page in checkout.texts(_PAGES):
            for name, rest in _DIRECTIVE.findall(page.replace("\\\n", "")):
                self._headings.setdefault(name, []).append(rest.strip())
        self._names: dict[str, set[str]] = {}
        for name in self._headings:
            owner, _, last = name.rpartition(".")
            self._names.setdefault(owner, set()).add(last)

    def names_in(self, owner: str) -> set[str]:
        return self._names.get(owner, set())

    def overloads(self, name: str) -> list[list[str]]:
        headings = (each for each in self._headings.get(name, ()) if each.startswith("("))
        parsed = (tree.loaded(ParsedModule(f"def f{each}: pass").body[0]) for each in headings)
        return [written_parameters(f.parameters) for f in parsed if isinstance(f, tree.FunctionDef)]

    def context_keys(self) -> set[str]:
        """`set_context` takes `**kwargs`, and its page lists them."""
        page = "".join(self._checkout.texts(r"docs/api/api_python/.*\.set_context\.rst"))
        return set(re.findall(r"(?m)^ {8}- \*\*(\w+)\*\*", page))
