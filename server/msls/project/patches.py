"""What a file sets on MindSpore's modules and classes. Any other file may rely on it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from msls.knowledge.libraries import PATCH_MINDSPORE, PATCHED_BY_LIBRARIES

_IMPORT = re.compile(
    r"import[ \t]+(?P<module>mindspore[\w.]*)[ \t]+as[ \t]+(?P<alias>\w+)"
    r"|from[ \t]+(?P<source>mindspore[\w.]*)[ \t]+import[ \t]*(?P<names>\([^()]*\)|.*)"
)
_IMPORTED_NAME = re.compile(r"(\w+)(?:\s+as\s+(\w+))?")
# Assigning to `x.name`; or `setattr(x, "name"`, where the name may also be computed.
_ASSIGNED = re.compile(r"\n[ \t]*(?!self\.)(\w+)((?:\.\w+)+)[ \t]*=(?!=)")
_SET_BY_NAME = re.compile(r"""setattr\(\s*(\w+)((?:\.\w+)*)\s*,\s*(?:["'](\w+)["']\s*,)?""")


def patches_in(text: str, imports: Iterable[str], statements: str) -> list[str]:
    """Dotted names from `mindspore` on. A last part of `*` stands for any name.

    `statements` are the file's imports as they are written.
    """
    found: set[str] = set()
    if any(name.partition(".")[0] in PATCH_MINDSPORE for name in imports):
        found.update(PATCHED_BY_LIBRARIES)
    meanings = {"mindspore": "mindspore"} if "mindspore" in statements else {}
    for match in _IMPORT.finditer(re.sub("#.*", "", statements)) if meanings else ():
        if match["alias"]:
            meanings[match["alias"]] = match["module"]
        for name, alias in _IMPORTED_NAME.findall(match["names"] or ""):
            meanings[alias or name] = f"{match['source']}.{name}"
    if meanings:
        assigned = _ASSIGNED.findall(text)
        by_name = ((n, f"{path}.{key or '*'}") for n, path, key in _SET_BY_NAME.findall(text))
        found.update(meanings[n] + path for n, path in (*assigned, *by_name) if n in meanings)
    return sorted(found)
