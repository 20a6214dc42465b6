"""The smallest edits that turn the text of one module into that of its transform."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from msls.text.edits import Edit
from msls.text.lines import LINE_END, LineIndex


def edits_between(
    before: cst.Module, after: cst.Module, code: str, prefix: str, suffix: str
) -> list[Edit] | None:
    """Edits of `code`. Both modules start with `prefix` and end with `suffix`, which are not it."""
    old, new = before.code, after.code
    places = _places_in(code, old[len(prefix) : -len(suffix)])
    if places is None or not (new.startswith(prefix) and new.endswith(suffix)):
        return None
    were, are = _spans(before, old), _spans(after, new)
    last = (len(old) - len(suffix),) * 2, (len(new) - len(suffix),) * 2
    kept = [(span, are[node]) for node, span in were.items() if node in are and span < last[0]]
    kept.sort(key=lambda spans: (spans[0][0], -spans[0][1]))
    edits: list[Edit] = []
    old_at = new_at = len(prefix)
    # An expression that is the same object, with the same text, is not touched.
    for (start, end), (new_start, new_end) in (*kept, last):
        is_inside = end <= last[0][0] and new_end <= last[1][0]
        is_next = is_inside and start >= old_at and new_start >= new_at
        if is_next and old[start:end] == new[new_start:new_end]:
            edits += _gap_edits(old[old_at:start], new[new_at:new_start], old_at - len(prefix))
            old_at, new_at = end, new_end
    return [Edit(places[start], places[end], text) for start, end, text in edits]


def _places_in(code: str, printed: str) -> list[int] | None:
    """Where each offset of `printed` is in `code`. libcst drops some space, as in `except E :`."""
    places = [0]
    for character in printed:
        found = code.find(character, places[-1])
        if found < 0 or code[places[-1] : found].strip():
            return None
        places.append(found + 1)
    return places


def _spans(module: cst.Module, text: str) -> dict[cst.CSTNode, tuple[int, int]]:
    starts = LineIndex(text).starts
    ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    return {
        node: (starts[at.start.line - 1] + at.start.column, starts[at.end.line - 1] + at.end.column)
        for node, at in ranges.items()
        if isinstance(node, cst.BaseExpression)
    }


def _gap_edits(old: str, new: str, offset: int) -> Iterator[Edit]:
    olds, news = _lines(old), _lines(new)
    for was, now in zip(olds, news) if len(olds) == len(news) else [(old, new)]:
        if was != now:
            head = _shared(was, now)
            tail = _shared(was[head:][::-1], now[head:][::-1])
            yield Edit(offset + head, offset + len(was) - tail, now[head : len(now) - tail])
        offset += len(was)


def _shared(first: str, second: str) -> int:
    """The length of their common start."""
    differing = (n for n, (a, b) in enumerate(zip(first, second)) if a != b)
    return next(differing, min(len(first), len(second)))


def _lines(text: str) -> list[str]:
    cuts = [0, *(match.end() for match in LINE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in zip(cuts, cuts[1:])]
