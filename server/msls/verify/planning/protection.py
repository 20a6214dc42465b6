"""What the runner is told about isolating a run, and what its answer means to the user."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msls.text.language import Text, UserError
from msls.verify.outcome import Need, UnavailableError
from msls.verify.runner.isolation import WAYS

# Entries and bytes, for a host without an overlay. A Cell seldom reads any data.
_COPIED_FOR_A_SCRIPT = (20_000, 1 << 30)
_COPIED_FOR_A_CELL = (1000, 32 << 20)
_COPIED_FOR_OTHER_WRITERS = (100_000, 2 << 30)
_SHOWN_PATHS = 3
# What writes files past Python and MindSpore: other programs, and libraries of native code.
_OTHER_WRITER = re.compile(
    r"""(?mx)^[^#\n]*?\b(
        subprocess\.(?:run|call|check_call|check_output|Popen|get\w*output) | from\ subprocess
        | os\.(?:system|popen|exec[lv]\w*|spawn[lv]\w*|posix_spawnp?)
        | __ipython__\.(?:system|getoutput)
        | imwrite | VideoWriter | lmdb\.open | to_parquet | to_hdf | to_feather | write_table
        | soundfile\.write | sf\.write | TFRecordWriter | SentencePieceTrainer | CDLL | LoadLibrary
        | TensorDump | tensordump | h5py\.File(?=\((?![^\n]*["']r["']))
    )\b"""
)

_BAD_WAY = Text(
    "MSLS_ISOLATION must be one of {ways}, not {way!r}",
    "MSLS_ISOLATION 必须是 {ways} 之一，而不是 {way!r}",
)
_NO_OVERLAY = Text("the host gives no overlay: {why}", "主机无法提供 overlay：{why}")
_NO_CONSENT = Text(
    "{paths} cannot be protected from {writer}: it is too large to copy, and this host offers "
    "neither an overlay nor Landlock. Nothing was changed",
    "无法保护 {paths} 不被{writer}改动：数据过大无法复制，且此主机既没有 overlay 也没有 Landlock。"
    "目前未改动任何内容",
).ending(
    terminal=Text("; --allow-unprotected runs it anyway", "；如仍要运行，请加 --allow-unprotected"),
    editor=Text("", ""),
)
_A_PROGRAM = Text("a program that the code starts", "代码启动的程序")
_AT = Text("`{name}` ({file}:{line})", " `{name}`（{file}:{line}）")
_LINKED = Text(
    "{paths} was too large to copy, and was linked: writes by Python and MindSpore do not reach "
    "it, but those of other native code could.",
    "{paths} 过大，未复制而是建立了链接：Python 和 MindSpore 的写入不会影响它，"
    "但其他原生代码的写入可能会。",
)
_READ_ONLY = Text(
    "{paths} was too large to copy, so other programs could read it but not change it.",
    "{paths} 过大无法复制，因此其他程序只能读取而不能改动它。",
)
_UNPROTECTED = Text(
    "As agreed, {paths} was not protected from {writer}.",
    "经同意，未保护 {paths} 不被{writer}改动。",
)


class Protection:
    """`texts` is the code that runs. Raises UserError."""

    def __init__(self, root: Path, texts: dict[Path, str], is_script: bool) -> None:
        self._root = root
        self._is_script = is_script
        self._way = os.environ.get("MSLS_ISOLATION") or None
        if self._way not in (None, *WAYS):
            raise UserError(_BAD_WAY.format(ways=", ".join(WAYS), way=self._way))
        # Of a Cell's file only a part runs.
        self._writer = _other_writer(texts) if is_script else None

    def request(self, outside: Iterable[Path], allows_unprotected: bool) -> dict[str, Any]:
        copied = _COPIED_FOR_A_SCRIPT if self._is_script else _COPIED_FOR_A_CELL
        return {
            "protected": [path.as_posix() for path in (self._root, *outside)],
            "way": self._way,
            "searched": (_COPIED_FOR_OTHER_WRITERS if self._writer else copied)[0],
            "copied": copied,
            "copied_for_other_writers": _COPIED_FOR_OTHER_WRITERS,
            "has_other_writers": self._writer is not None,
            "allows_unprotected": allows_unprotected,
        }

    def note_on(self, report: dict[str, Any]) -> Text | None:
        """Raises UnavailableError if the runner held the run back."""
        if "impossible" in report:
            raise UnavailableError(_NO_OVERLAY.format(why=report["impossible"]))
        linked = report.get("linked")
        if not linked:
            return None
        names = [f"`{os.path.relpath(path, self._root)}`" for path in linked[:_SHOWN_PATHS]]
        paths = ", ".join([*names, *["..."] * (len(linked) > _SHOWN_PATHS)])
        fields = {"paths": paths, "writer": self._writer or _A_PROGRAM}
        if report.get("needs_consent"):
            raise UnavailableError(_NO_CONSENT.format(**fields), needs=Need.CONSENT)
        if report["way"] == "landlock":
            return _READ_ONLY.format(**fields)
        is_exposed = self._writer or report.get("has_other_writers")
        return (_UNPROTECTED if is_exposed else _LINKED).format(**fields)


def _other_writer(texts: dict[Path, str]) -> Text | None:
    for path, text in texts.items():
        if found := _OTHER_WRITER.search(text):
            name = "!" if found[1].startswith("__") else found[1].removeprefix("from ")
            return _AT.format(name=name, file=path.name, line=text.count("\n", 0, found.end()) + 1)
    return None
