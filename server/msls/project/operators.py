"""The Ascend C operators that a project defines. It is searched only when one is asked for."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from msls.project import discovery
from msls.project.source import Source
from msls.project.stamps import Stamp, stamp_of
from msls.syntax.ascend.definition import Definition
from msls.text.decoding import decode_text

_MAX_BYTES = 1_000_000


class DefinedOperator(NamedTuple):
    source: Source
    definition: Definition


class OperatorCatalog:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._paths: list[Path] | None = None
        self._read: dict[Path, tuple[Stamp, list[DefinedOperator]]] = {}

    def forget_listing(self) -> None:
        self._paths = None

    @property
    def defining_files(self) -> list[Path]:
        return [path for path, (_, operators) in self._read.items() if operators]

    def find(self, name: str) -> DefinedOperator | None:
        """C++ beats the JSON that it was once made from. Copies that differ say nothing."""
        if self._paths is None:
            suffixes = discovery.OPERATOR_SUFFIXES
            self._paths = list(discovery.files_in(self._root, suffixes, discovery.MAX_ENTRIES))
        every = (each for path in self._paths for each in self._defined_in(path))
        found = [each for each in every if each.definition.name == name]
        found = [each for each in found if each.source.path.suffix != ".json"] or found
        forms = {
            tuple((*port[:4], port.by_value) for port in each.definition.ports or ())
            for each in found
        }
        if len(forms) > 1:
            return found[0]._replace(definition=found[0].definition._replace(ports=None))
        return found[0] if found else None

    def _defined_in(self, path: Path) -> list[DefinedOperator]:
        if (stamp := stamp_of(path)) is None:
            return []
        try:
            if path not in self._read or self._read[path][0] != stamp:
                data = path.read_bytes() if stamp.size <= _MAX_BYTES else b""
                self._read[path] = (stamp, _parse(path, data))
        except OSError:
            return []
        return self._read[path][1]


def _parse(path: Path, data: bytes) -> list[DefinedOperator]:
    from msls.syntax.ascend.msopgen import read_msopgen
    from msls.syntax.ascend.op_def import read_op_defs

    is_json = path.suffix == ".json"
    if (b"input_desc" if is_json else b"OP_ADD") not in data:
        return []
    source = Source(path, *decode_text(data))
    definitions = (read_msopgen if is_json else read_op_defs)(source.text)
    return [DefinedOperator(source, definition) for definition in definitions]
