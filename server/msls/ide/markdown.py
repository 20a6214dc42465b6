"""Messages quote the user's source, which must not become links, images or HTML."""

from __future__ import annotations

import re

_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*_\[\]<>&#|~!$:@]")


def escaped(message: str) -> str:
    """One line of Markdown in which only `code` is markup."""
    return _CODE_OR_MARKUP.sub(lambda m: m[1] or "\\" + m[0], " ".join(message.split()))


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
