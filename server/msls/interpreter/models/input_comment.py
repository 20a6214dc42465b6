"""The comment that declares a `construct`'s inputs: `# msls: input f32[N,3,224,224] i32[N]`."""

from __future__ import annotations

import re

from msls.interpreter.state.inputs import InputComment
from msls.syntax import tree
from msls.values.notation import DTYPES_BY_NAME, declared_tensors
from msls.values.objects import Function

_COMMENT = re.compile(r"#[ \t]*msls:[ \t]*inputs?\b([^#\r\n]*)")
_INPUT = re.compile(r"[ \t,]*(\w*)\[([^\]]*)\]")


def input_comment(function: Function) -> InputComment | None:
    """It stands anywhere from the `def` to the first statement."""
    site = function.header
    if not function.body:
        return None
    found = _COMMENT.search(site.source.text, site.node.start, function.body[0].start)
    if found is None:
        return None
    site = site.at(tree.Node(found.start(), found.start() + len(found[0].rstrip())))
    specs = [_spec(*parts) for parts in _INPUT.findall(found[1])]
    valid = [spec for spec in specs if spec is not None]
    if not specs or len(valid) < len(specs) or _INPUT.sub("", found[1]).strip():
        return InputComment(site, None)
    return InputComment(site, declared_tensors(valid, site))


def _spec(dtype: str, listed: str) -> tuple[list[int | str | None], str] | None:
    words = [word.strip() for word in listed.split(",")] if listed.strip() else []
    name = DTYPES_BY_NAME.get(dtype or "float32")
    if name is None or not all(
        w.isidentifier() or re.fullmatch(r"[0-9]{1,12}|\?", w) for w in words
    ):
        return None
    return [w if w.isidentifier() else None if w == "?" else int(w) for w in words], name
