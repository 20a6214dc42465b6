"""What a message or a finding speaks of, in a form in which the two can be compared."""

from __future__ import annotations

import re
from typing import NamedTuple

from msls.knowledge.logs import Reading, Topic

_TYPES = {
    "ndarray": r"NumPy|ndarray|asnumpy|External",
    "str": r"\bstr(?:ing)?\b",
    "int": r"\bint\b",
    "None": r"\bNone(?:Type)?\b",
    **{name: rf"(?i)\b{name}\b" for name in ("tuple", "list", "dict", "float", "bool", "module")},
}
_DTYPE = re.compile(r"\b(?:b?float|u?int|complex)\d+\b|\bbool\b")
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?!\w|\.\d)")
_SHAPE = re.compile(r"[(\[]((?:-?\d+, ?)+(?:-?\d+)?)[)\]]")
# Numbers that add up to no more than this are in too many findings to tell them apart.
_SMALL = 5
_COMMON_WORDS = frozenset(
    "the and for but got not must should with this that are has have than from one was its can "
    "input inputs input_x argument type value tensor shape error mindspore".split()
)
# MindSpore's words, and those that a finding has for them.
_SYNONYMS = (
    (r"ndarray|External", "numpy"),
    (r"(?i)\bdim|rank", "axis axes rank"),
    (r"\bstr\b", "string"),
    (r"positional|args size", "needs takes parameter"),
    (r"\bastype\b", "numpy dtype"),
    (r"perm", "transpose permute axis"),
    (r"proposed_shape", "reshape view"),
)


class Values(NamedTuple):
    types: frozenset[str]
    dtypes: frozenset[str]
    numbers: frozenset[float]
    shapes: frozenset[tuple[str, ...]]

    @property
    def are_telling(self) -> bool:
        return (
            bool(self.types or self.dtypes or self.shapes) or sum(map(abs, self.numbers)) > _SMALL
        )

    def contradict(self, other: Values) -> bool:
        """Both name values of one sort, and none is the same. An operator may reshape its input."""
        return any(own and its and own.isdisjoint(its) for own, its in zip(self[:3], other))

    def are_among(self, other: Values) -> bool:
        return all(own <= its for own, its in zip(self, other))


def values_in(text: str) -> Values:
    """The rank of a shape counts as a number."""
    shapes = {tuple(_NUMBER.findall(shape)) for shape in _SHAPE.findall(text)}
    return Values(
        frozenset(name for name, pattern in _TYPES.items() if re.search(pattern, text)),
        frozenset(_DTYPE.findall(text)),
        frozenset([*map(float, _NUMBER.findall(text)), *map(len, shapes)]),
        frozenset(shapes),
    )


def refused_values(reading: Reading) -> Values:
    """Where it is a type that is refused, what the value holds does not matter, and vice versa."""
    outer = values_in(re.sub(r"(?<=\w)<.*>", "", reading.got)).types
    if outer and reading.topic & Topic.TYPE:
        return values_in("")._replace(types=outer)
    return values_in(reading.got)._replace(types=frozenset())


def words_in(text: str) -> set[str]:
    """Numbers and names. 0 and 1 are in too many messages to tell them apart."""
    return set(re.findall(r"[a-z_][a-z\d_]{2,}|\d{2,}|[2-9]", text.lower())) - _COMMON_WORDS


def words_for(message: str) -> set[str]:
    """Those of a message, and those that a finding would use in their place."""
    synonyms = (words for pattern, words in _SYNONYMS if re.search(pattern, message))
    return words_in(" ".join([message, *synonyms]))


def share_a_stem(words: set[str], others: set[str]) -> bool:
    return not {word[:4] for word in words}.isdisjoint(word[:4] for word in others)
