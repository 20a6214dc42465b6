"""The names, shapes and dtypes in a `.ckpt` or a `.safetensors` file. No weight is read."""

from __future__ import annotations

import json
import os
import stat
from collections.abc import Iterator
from functools import cached_property
from math import prod
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msls.project.source import digest_of

CHECKPOINT_SUFFIXES = (".ckpt", ".safetensors")

_MAX_ENTRIES = 50_000
_MAX_NAME_BYTES = 4096
_MAX_RANK = 64
_MAX_HEADER_BYTES = 16_000_000
# With `crc_check`, a `.ckpt` ends in this word and a number.
_CHECKSUM, _TRAILER_BYTES = b"crc_num", 17
_VARINT, _BYTES = 0, 2

_ITEM_BYTES = {
    "bool": 1,
    "bfloat16": 2,
    **{f"float{bits}": bits // 8 for bits in (16, 32, 64)},
    **{f"{sign}int{bits}": bits // 8 for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
_SAFETENSORS_DTYPES = {
    "BOOL": "bool",
    "BF16": "bfloat16",
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}


class Stored(NamedTuple):
    """With no shape, it is something else than a plain tensor, such as a string."""

    shape: tuple[int, ...] | None
    dtype: str | None


class Checkpoint:
    def __init__(self, entries: dict[str, Stored]) -> None:
        self.entries = entries

    @cached_property
    def digest(self) -> str:
        """Other weights under the same names and shapes give the same."""
        return digest_of(repr(self.entries))


def read_checkpoint(path: Path) -> Checkpoint | None:
    """None for a file that is missing, damaged, encrypted or of another format."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or path.suffix not in CHECKPOINT_SUFFIXES:
            return None
        # A small buffer, as it is filled anew after each tensor that is skipped.
        with open(path, "rb", buffering=512) as file:
            read = _read_protobuf if path.suffix == ".ckpt" else _read_safetensors
            entries = read(file, status.st_size)
    except (OSError, ValueError, RecursionError):
        return None
    return Checkpoint(entries) if entries else None


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("damaged")


def _check_size(stored: Stored, size: int) -> None:
    if stored.shape is not None and stored.dtype is not None:
        _require(prod(stored.shape) * _ITEM_BYTES[stored.dtype] == size)


def _read_safetensors(file: BinaryIO, size: int) -> dict[str, Stored]:
    length = int.from_bytes(file.read(8), "little")
    _require(length <= min(size - 8, _MAX_HEADER_BYTES))
    header = json.loads(file.read(length))
    _require(isinstance(header, dict) and len(header) <= _MAX_ENTRIES)
    header.pop("__metadata__", None)
    entries, total = {}, 0
    for name, entry in header.items():
        _require(isinstance(entry, dict))
        shape, offsets = entry.get("shape"), entry.get("data_offsets")
        for numbers in (shape, offsets):
            _require(isinstance(numbers, list) and len(numbers) <= _MAX_RANK)
            _require(all(type(number) is int and number >= 0 for number in numbers))
        start, end = offsets
        entries[name] = Stored(tuple(shape), _SAFETENSORS_DTYPES.get(str(entry.get("dtype"))))
        _check_size(entries[name], end - start)
        total += end - start
    _require(8 + length + total == size)
    return entries


def _read_protobuf(file: BinaryIO, size: int) -> dict[str, Stored]:
    """Field 1 repeats, once for each value or for each slice of a large one."""
    if size >= _TRAILER_BYTES:
        file.seek(size - _TRAILER_BYTES)
        size -= _TRAILER_BYTES * (file.read(len(_CHECKSUM)) == _CHECKSUM)
        file.seek(0)
    entries: dict[str, Stored] = {}
    sizes: dict[str, int] = {}
    last = None
    for field, length in _fields(file, size, _MAX_ENTRIES):
        _require(field == (1, _BYTES))
        name, stored, content = _read_value(file, length)
        is_next_slice = name == last
        sizes[name] = content + (sizes[name] if is_next_slice else 0)
        entries[name], last = stored, name
    for name, stored in entries.items():
        # `save_checkpoint` may write one value twice running, which looks like two slices.
        whole = prod(stored.shape or ()) * _ITEM_BYTES.get(stored.dtype or "", 0)
        _require(not whole or (sizes[name] >= whole and sizes[name] % whole == 0))
    return entries


def _read_value(file: BinaryIO, length: int) -> tuple[str, Stored, int]:
    """1 is the name, 2 a tensor, and 3 a map of tensors."""
    name, stored, content = "", None, 0
    for field, size in _fields(file, length, 2):
        if field == (1, _BYTES):
            name = _read_text(file, size)
        elif field == (2, _BYTES):
            stored, content = _read_tensor(file, size)
        elif field == (3, _BYTES):
            stored = Stored(None, None)
    if not name or stored is None:
        raise ValueError("damaged")
    return name, stored, content


def _read_tensor(file: BinaryIO, length: int) -> tuple[Stored, int]:
    """1 is a size, 2 the dtype, and 3 the weights."""
    sizes, kind, content = [], "", 0
    for field, number in _fields(file, length, _MAX_RANK):
        if field == (1, _VARINT):
            sizes.append(number)
        elif field == (2, _BYTES):
            kind = _read_text(file, number).lower()
        else:
            _require(field == (3, _BYTES))
            content = number
    _require(kind.isalnum())
    if kind == "str":
        return Stored(None, None), content
    # Older releases write a scalar so.
    shape = () if sizes == [0] else tuple(sizes)
    return Stored(shape, kind if kind in _ITEM_BYTES else None), content


def _fields(file: BinaryIO, length: int, most: int) -> Iterator[tuple[tuple[int, int], int]]:
    """Each number and wire type, with its varint or the length of its bytes, which come next."""
    place = file.tell()
    end = place + length
    for _ in range(most):
        if place == end:
            break
        file.seek(place)
        field, number = divmod(_read_varint(file), 8), _read_varint(file)
        place = file.tell() + (number if field[1] == _BYTES else 0)
        _require(field[1] in (_VARINT, _BYTES) and place <= end)
        yield field, number
    _require(place == end)


def _read_varint(file: BinaryIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        (byte,) = file.read(1)
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("damaged")


def _read_text(file: BinaryIO, length: int) -> str:
    _require(length <= _MAX_NAME_BYTES)
    return file.read(length).decode("utf-8")
