"""Bytes to text. A Python file keeps its encoding, BOM and line ends, to be written back."""

from __future__ import annotations

import codecs
import re
import tokenize
from typing import NamedTuple

from msls.text.language import Text, UserError

# `tokenize` refuses a head that is not UTF-8, which Python runs, and Emacs's `gbk-dos`.
_NOT_FOR_TOKENIZE = re.compile(rb"(?i)[\0\x80-\xff]|-(?:unix|dos|mac)\b")
# What Linux, PowerShell's `>` and a Chinese Windows write.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030"]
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
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else _declared_encoding(data)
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


def decode_text(data: bytes) -> Decoded:
    """For logs, C++, settings and requirements, which are only read and name no encoding."""
    if data.isascii():
        return Decoded(data.decode(), "utf-8")
    from charset_normalizer import from_bytes

    # Logs and code look like noise to it, so no text is turned down for its looks.
    match = from_bytes(
        data, cp_isolation=_LIKELY_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    encoding = match.encoding if match else "utf-8"
    return Decoded(data.decode(encoding, "replace").removeprefix("\ufeff"), encoding)


def _declared_encoding(data: bytes) -> str:
    head = (_NOT_FOR_TOKENIZE.sub(b" ", line) for line in data.splitlines(keepends=True))
    try:
        return tokenize.detect_encoding(head.__next__)[0]
    except SyntaxError as error:
        raise UndecodableError(_UNKNOWN_ENCODING.format(name=error.msg.split()[-1])) from None


def _is_gbk(data: bytes) -> bool:
    try:
        data.decode("gbk")
    except UnicodeDecodeError:
        return False
    return True
