"""Bytes of a Python file to text and back, keeping its encoding, BOM and line ends."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

from msls.text.language import Text, UserError

_CODING_LINE = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
_BARE_UTF16 = re.compile(rb"(?:[^\0]\0){4}|(?:\0[^\0]){4}")

_UNKNOWN_ENCODING = Text(
    "the coding line names `{name}`, which is no text encoding that Python knows",
    "编码声明中的 `{name}` 不是 Python 已知的文本编码",
)
_UTF16 = Text(
    "the file is UTF-16, which Python cannot run; save it as UTF-8",
    "文件是 UTF-16 编码，Python 无法运行；请另存为 UTF-8",
)
_LOOKS_LIKE_GBK = Text(
    "the file is not UTF-8 and looks like GBK; save it as UTF-8, or start it with `# coding: gbk`",
    "文件不是 UTF-8，看起来是 GBK；请另存为 UTF-8，或在首行加上 `# coding: gbk`",
)
_BAD_BYTE = Text(
    "byte 0x{byte:02x} is not valid {name}; save the file as UTF-8, or name its encoding "
    "in a coding line",
    "字节 0x{byte:02x} 不是有效的 {name}；请另存为 UTF-8，或用编码声明写明其编码",
)


class Decoded(NamedTuple):
    text: str
    encoding: str


class UndecodableError(UserError):
    def __init__(self, text: Text, line: int = 0) -> None:
        super().__init__(text)
        self.line = line


def decode_source(data: bytes) -> Decoded:
    """Decode as Python would. Encoding the text again with `encoding` restores a BOM."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or _BARE_UTF16.match(data):
        raise UndecodableError(_UTF16)
    declared = _CODING_LINE.match(data)
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    else:
        encoding = _without_line_end_suffix(declared[1].decode("ascii")) if declared else "utf-8"
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeDecodeError as error:
        line = len(re.findall(rb"\r\n?|\n", error.object[: error.start]))
        if encoding == "utf-8" and _is_gbk(data):
            raise UndecodableError(_LOOKS_LIKE_GBK, line) from None
        name = encoding.upper().removesuffix("-SIG")
        text = _BAD_BYTE.format(byte=error.object[error.start], name=name)
        raise UndecodableError(text, line) from None
    except (LookupError, UnicodeError):
        raise UndecodableError(_UNKNOWN_ENCODING.format(name=encoding)) from None


def decode_leniently(data: bytes) -> Decoded:
    """For C++ and JSON, which are only read and never say what their encoding is."""
    try:
        return Decoded(data.decode("utf-8-sig"), "utf-8")
    except UnicodeDecodeError:
        return Decoded(data.decode("gb18030", "replace"), "gb18030")


def _without_line_end_suffix(name: str) -> str:
    """Python accepts Emacs spellings such as `utf-8-unix`."""
    return re.sub(r"(?i)-(unix|dos|mac)$", "", name)


def _is_gbk(data: bytes) -> bool:
    try:
        data.decode("gbk")
    except UnicodeDecodeError:
        return False
    return True
