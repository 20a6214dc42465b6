"""`FILE::NAME` and `--input`, as `--verify` and `--shapes` take them."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from msls.knowledge.dtypes import DTYPE_NAMES
from msls.project.discovery import normalised
from msls.syntax import tree
from msls.syntax.parser import parse_expression
from msls.text.language import Text, UserError
from msls.values.notation import DTYPES_BY_NAME

# What a Chinese keyboard gives.
_FULL_WIDTH = str.maketrans("，：（）【】", ",:()[]")
_BRACKETED = re.compile(r"(\w*)[(\[]([\w, ]*?),? *[)\]](?::(\w+))?(?: *,)?")

_NO_FILE = Text("`{path}` is not a file", "`{path}` 不是文件")
_BAD_NAME = Text(
    "`{name}` must be the name of a Cell class or a function, or a call of one",
    "`{name}` 必须是 Cell 类或函数的名字，或对它们的调用",
)
_BAD_INPUT = Text(
    "the input `{text}` must be sizes or names with commas between, such as 2,3,224,224 or "
    "N,128:int32",
    "输入 `{text}` 必须是以逗号分隔的尺寸或名字，如 2,3,224,224 或 N,128:int32",
)
_BAD_DTYPE = Text("the input `{text}` names an unknown dtype", "输入 `{text}` 中的 dtype 未知")


class Target(NamedTuple):
    """`name` is None for a whole script. `call` is the source of the call, if one was given.

    `arguments` are a script's own. With `steps` it is rehearsed, with so many batches in a pass.
    """

    path: Path
    name: str | None
    call: str | None
    arguments: tuple[str, ...] = ()
    steps: int | None = None


class InputSpec(NamedTuple):
    """A name among the sizes is a dynamic axis."""

    sizes: tuple[int | str, ...]
    dtype: str


def parse_target(text: str) -> Target:
    file, separator, name = text.partition("::")
    if not Path(file).is_file():
        raise UserError(_NO_FILE.format(path=file))
    return target_in(normalised(file), name if separator else None)


def target_in(path: Path, name: str | None) -> Target:
    if name is None:
        return Target(path, None, None)
    node = parse_expression(name.strip())
    if isinstance(node, tree.Name):
        return Target(path, node.id, None)
    if isinstance(node, tree.Call) and isinstance(node.function, tree.Name):
        return Target(path, node.function.id, name.strip())
    raise UserError(_BAD_NAME.format(name=name))


def parse_input(text: str) -> InputSpec:
    """`2,3:int32`, `(2, 3)`, or a hint's `i32[2,3]`. With no sizes, as in `:int32`, no axes."""
    plain = text.translate(_FULL_WIDTH).strip()
    if found := _BRACKETED.fullmatch(plain):
        plain = _without_brackets(found)
    dims, _, dtype = plain.partition(":")
    words = [word.strip() for word in dims.split(",")] if dims.strip() or not dtype else []
    if not all(re.fullmatch(r"[0-9]{1,12}", word) or word.isidentifier() for word in words):
        raise UserError(_BAD_INPUT.format(text=text))
    name = DTYPE_NAMES.get(f"mindspore.{dtype.strip() or 'float32'}")
    if name is None:
        raise UserError(_BAD_DTYPE.format(text=text))
    return InputSpec(tuple(word if word.isidentifier() else int(word) for word in words), name)


def parse_inputs(text: str) -> list[InputSpec]:
    """Several in one line, as they are typed in an editor: `2,3 N:int32`."""
    plain = _BRACKETED.sub(_without_brackets, text.translate(_FULL_WIDTH))
    # The space before `:int32` may part two inputs, of which the second has no axes.
    words = re.sub(r"\s*,\s*", ",", re.sub(r":\s+", ":", plain)).split()
    return list(map(parse_input, words))


def _without_brackets(found: re.Match[str]) -> str:
    dtype = found[1] or found[3] or "float32"
    return f" {found[2].strip()}:{DTYPES_BY_NAME.get(dtype, dtype)} "
