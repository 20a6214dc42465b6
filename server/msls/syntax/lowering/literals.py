"""The values of literal tokens and names, as Python reads them."""

from __future__ import annotations

import re
import unicodedata

_ESCAPE = re.compile(r"\\(?:[0-7]{1,3}|x..|u.{4}|U.{8}|N\{[^}]*\}|.)", re.DOTALL)
_BYTES_ESCAPE = re.compile(r"\\(?:[0-7]{1,3}|x..|.)", re.DOTALL)
_SINGLE = dict(zip("\\'\"abfnrtv\n", [*"\\'\"\a\b\f\n\r\t\v", ""]))


def identifier(written: str) -> str:
    """To Python, a full-width letter is the plain one."""
    return written if written.isascii() else unicodedata.normalize("NFKC", written)


def string_value(token: str) -> str | bytes:
    """Raises ValueError for a broken escape."""
    quote = token[-1]
    opening = token.index(quote)
    width = 3 if token.startswith(quote * 3, opening) else 1
    prefix = token[:opening].lower()
    text = unescaped(token[opening + width : -width], prefix)
    return text.encode("latin-1") if "b" in prefix else text


def unescaped(text: str, prefix: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\\" not in text or "r" in prefix:
        return text
    return (_BYTES_ESCAPE if "b" in prefix else _ESCAPE).sub(_character, text)


def _character(escape: re.Match[str]) -> str:
    """An unknown escape stands for itself."""
    written = escape[0]
    if written[1] in "01234567":
        return chr(int(written[1:], 8))
    if len(written) > 2:
        return written.encode("ascii").decode("unicode_escape")
    return _SINGLE.get(written[1], written)
