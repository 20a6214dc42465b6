"""The words that MindSpore's names are made of. One that is spelt right was meant as it stands."""

from __future__ import annotations

import re
from functools import cache

from msls.knowledge.api.tables import shipped

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?:ation|ion|ing|er|or|ed|es|al|e|s)$")
# Shorter ones are mostly abbreviations, which a slip of the hand gives too.
_MIN_LENGTH = 4


def is_another_word(name: str, guess: str) -> bool:
    """Whether `guess` has one real word in the place of another, as `Invert` has for `Insert`."""
    words, others = _words(name), _words(guess)
    own, theirs = words - others, others - words
    if not (own and theirs and own <= _vocabulary()) or _letters(name) == _letters(guess):
        return False
    return not any(_are_forms_of_one(word, other) for word in own for other in theirs)


def _are_forms_of_one(word: str, other: str) -> bool:
    """As `weights` and `weight` are. Swapped letters, as in `unit8`, are a slip all the same."""
    stems = (_ENDING.sub("", each) for each in (word, other))
    return all(a == b for a, b in zip(*stems)) or sorted(word) == sorted(other)


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}


def _letters(name: str) -> str:
    return name.lower().replace("_", "")


@cache
def _vocabulary() -> set[str]:
    *_, newest = shipped().values()
    words = _words(" ".join([*newest.lines, *newest.lines.values()]))
    return {word for word in words if len(word) >= _MIN_LENGTH}
