"""Which name was meant by a slip of the hand. Never one that says the opposite."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches

_MAX_LENGTH = 100
_MAX_CONSIDERED = 8

# In each group, any word in the place of another changes the meaning.
_CONTRARIES = [
    group.split()
    for group in """
    get set del reset register, min max mean, in out, train test eval val, load save dump,
    read write, encod decod, enable disable, import export, start stop, start end, begin end,
    open close, enter exit, first last, before after, pre post, prev next, forward backward,
    up down, upper lower, tril triu, left right, top bottom, high low, row col, height width,
    h w, x y z, horizontal vertical, ceil floor, less greater,
    lt gt le ge eq ne, and or xor not, any all,
    sin cos tan, add sub mul div, inc dec, push pop, insert remove, to from, src dst tgt,
    source target, real fake imag, pos neg, true false, on off, with without, keep drop,
    split join, inner outer, old new, g d, q k v, send recv, scatter gather, include exclude,
    ascending descending, local global, static dynamic, dense sparse, mean std var,
    fft ifft, rfft irfft, stft istft, dct idct, sin asin, cos acos, tan atan
    """.split(",")
]
# These turn a word into its inverse, as in `unsqueeze` and `deconv`.
_INVERTING = ("un", "non", "no", "not", "de", "dis", "in", "inv", "inverse", "arc", "anti")
# A name that has one of these does something else than the same name without.
_DECISIVE = frozenset("not no non inv inverse reverse to from is set load save pre post".split())
_RANK = re.compile(r"(\d)d")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def close_names(
    name: str, candidates: Iterable[str], similarity: float, most: int = 1
) -> list[str]:
    """The closest first. One that is less close than an opposite is no better a guess."""
    close = get_close_matches(name[:_MAX_LENGTH], list(candidates), _MAX_CONSIDERED, similarity)
    if close and is_opposite(name, close[0]):
        return []
    return [each for each in close if not is_opposite(name, each)][:most]


def closest_name(name: str, candidates: Iterable[str], similarity: float) -> str | None:
    return next(iter(close_names(name, candidates, similarity)), None)


def resembles_any(name: str, candidates: Iterable[str], similarity: float) -> bool:
    """Whatever they mean."""
    return bool(get_close_matches(name[:_MAX_LENGTH], list(candidates), 1, similarity))


def is_opposite(one: str, other: str) -> bool:
    words, others = ([word.lower() for word in _WORD.findall(name)] for name in (one, other))
    if "".join(words) == "".join(others):
        return False
    if (
        all(ranks := [_RANK.findall(name.lower()) for name in (one, other)])
        and ranks[0] != ranks[1]
    ):
        return True
    own, theirs = set(words) - set(others), set(others) - set(words)
    if not (own and theirs):
        return not _DECISIVE.isdisjoint(own | theirs)
    return any(_contradicts(a, b) or _contradicts(b, a) for a in own for b in theirs)


def _contradicts(word: str, other: str) -> bool:
    """Also within a longer word, as `argmin` does `argmax`."""
    if any(word == prefix + other for prefix in _INVERTING) and word[0] != other[0]:
        return True
    return any(
        word == part and other == contrary
        if len(part) == 1
        else _swapped(word, part, contrary, other)
        for group in _CONTRARIES
        for part in group
        if part in word
        for contrary in group
        if contrary != part
    )


def _swapped(word: str, part: str, contrary: str, other: str) -> bool:
    at_start = word.startswith(part) and other == contrary + word[len(part) :]
    return at_start or (word.endswith(part) and other == word[: -len(part)] + contrary)
