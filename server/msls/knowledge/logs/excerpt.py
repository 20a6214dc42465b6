"""Streams a log of any length, and keeps the parts that can tell of a failure."""

from __future__ import annotations

import codecs
import re
from collections import deque
from collections.abc import Iterator
from typing import IO

from msls.text.decoding import decode_text

_BLOCK_BYTES = 1 << 15
# So many passages of each rank are kept from the start of the log, and so many from its end.
_PASSAGES = 3
# Tracebacks, then exceptions, then what else is fatal: a flood of one cannot push another out.
# The words are looked for first, as that is many times quicker than a pattern.
_RANKS = (
    ((b"Traceback (most",), None),
    ((b"Error", b"Exception"), re.compile(rb"[a-z](?:Error|Exception)(?:\x1b\[[0-9;]*m)?:")),
    ((b"[ERROR]", b"[CRITICAL]", b"terminate called", b"Segmentation fault"), None),
)
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\))")

_Block = tuple[int, bytes]


def excerpt_of(stream: IO[bytes]) -> str:
    """The beginning, the end and the passages around errors, without colours."""
    first: list[list[list[_Block]]] = [[] for _ in _RANKS]
    last: list[deque[list[_Block]]] = [deque(maxlen=_PASSAGES) for _ in _RANKS]
    head: list[_Block] = []
    tail: deque[_Block] = deque(maxlen=2)
    unfinished: list[list[_Block]] = []
    for block in enumerate(_blocks(stream)):
        head += [block] * (len(head) < 2)
        for passage in unfinished:
            passage.append(block)
        unfinished = [passage for passage in unfinished if len(passage) < 4]
        if (rank := _rank(block[1])) is not None:
            unfinished.append(passage := [*list(tail)[-1:], block])
            (first if len(first[rank]) < _PASSAGES else last)[rank].append(passage)
        tail.append(block)
    kept = dict([*head, *tail, *(b for each in (*first, *last) for p in each for b in p)])
    parts = ("\n" * (n > 0 and n - 1 not in kept) + _decoded(kept[n]) for n in sorted(kept))
    return re.sub(r"\r+\n?", "\n", _TERMINAL_CODE.sub("", "".join(parts)))


def _decoded(block: bytes) -> str:
    """Each block on its own, as programs that write to one log may differ in their encoding."""
    try:
        return block.decode("utf-8-sig")
    except UnicodeDecodeError:
        text, encoding = decode_text(block)
        # A block is never UTF-16 here, though any bytes of even number can be read as that.
        return block.decode("utf-8", "replace") if "16" in encoding else text


def _rank(block: bytes) -> int | None:
    for rank, (words, pattern) in enumerate(_RANKS):
        if any(word in block for word in words) and (not pattern or pattern.search(block)):
            return rank
    return None


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Each ends with a line, unless that is very long. PowerShell's UTF-16 becomes UTF-8."""
    block = stream.read(_BLOCK_BYTES)
    is_wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16")("replace") if is_wide else None
    while block:
        yield decoder.decode(block).encode() if decoder else block + stream.readline(_BLOCK_BYTES)
        block = stream.read(_BLOCK_BYTES)
