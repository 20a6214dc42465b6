"""Writes checkpoints of zeros. tests/real/test_checkpoints.py holds these against MindSpore's."""

import json
from math import prod


def _varint(number):
    low, high = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + _varint(high) if high else bytes([low])


def _field(number, content, more=0):
    return bytes([number << 3 | 2]) + _varint(len(content) + more) + content


def write_ckpt(path, shapes):
    """The weights are holes in the file, so that they may be huge."""
    with open(path, "wb") as file:
        for name, shape in shapes.items():
            size = 4 * prod(shape)
            sizes = b"".join(b"\x08" + _varint(each) for each in shape)
            tensor = sizes + _field(2, b"Float32") + _field(3, b"", size)
            file.write(_field(1, _field(1, name.encode()) + _field(2, tensor, size), size))
            file.truncate(file.seek(size, 1))


def write_safetensors(path, shapes):
    header, end = {}, 0
    for name, shape in shapes.items():
        start, end = end, end + 4 * prod(shape)
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    with open(path, "wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        file.truncate(file.tell() + end)


WRITERS = {"ckpt": write_ckpt, "safetensors": write_safetensors}
