"""Hands each fact to the checks that want it."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from msls.interpreter.facts.api import BuiltinCalled
from msls.knowledge.api import Api
from msls.rules import all_rules
from msls.rules.report import Report
from msls.rules.rule import Subject


class Check(NamedTuple):
    code: str
    run: Callable[[Any, Report], None]


class Checks(dict[object, list[Check]]):
    """By the class of a fact or, for a call of MindSpore, by its name."""

    def __init__(self, api: Api) -> None:
        self._api = api

    def __missing__(self, key: object) -> list[Check]:
        name, wanted = (key, BuiltinCalled) if isinstance(key, str) else ("", key)
        self[key] = [
            Check(rule.code, check)
            for rule in all_rules().values()
            for kind, about, check in rule.checks
            if kind is wanted and self._is_about(about, name)
        ]
        return self[key]

    def _is_about(self, about: Subject | None, name: str) -> bool:
        return about is None or bool(about(name, self._api) if callable(about) else name in about)


checks_for = lru_cache(maxsize=8)(Checks)
