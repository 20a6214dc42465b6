"""The shipped contracts: a file for each namespace, and in it a line for each callable.

A line is a name, a tab and JSON, which is parsed only when it is asked for. It lists the callable's
forms, and under each its clauses, by the releases in which they were measured to hold.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Hashable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msls.knowledge.api.tables import TABLES
from msls.knowledge.contracts.clauses import CALLED, Clause
from msls.knowledge.release import Version, label_of, version_of

FOLDER = TABLES / "contracts"
_NAMESPACES = ("nn", "ops", "mint", "numpy", "Tensor", "dataset")
# Fits any call. Its clauses are what all measured forms refuse of a keyword.
ANY_FORM = "*"
_NO_CLAUSES: Mapping[str, list[Clause]] = {}


class Contract:
    """Of one form of call, in one release.

    `forms` and `names` have an entry for the call, after one for the constructor if it is an
    instance that is called. A form is empty where Python binds the arguments by `names`. Elsewhere
    it is the number of positional arguments and the keywords, and only such calls were measured.
    """

    def __init__(
        self,
        forms: list[str],
        names: list[list[str]],
        clauses: list[Clause],
        result: Collection[str] = (),
    ) -> None:
        self.forms = forms
        self.names = names
        self.clauses = clauses
        self.result = result
        self._watched: dict[str, dict[str, list[Clause]]] = {}
        for clause in clauses:
            for kind in clause.kinds:
                self._watched.setdefault(clause.slot, {}).setdefault(kind, []).append(clause)
        self.keywords = next((each for each in clauses if each.sort == "keyword"), None)
        # For the checker: whether an argument with certain looks, at a certain place, is suspect.
        self.screened: dict[Hashable, bool] = {}
        # Whether a value that the constructor takes may be refused only when its work is called.
        self.checks_settings = len(forms) > 1 and any(s[0] != CALLED for s in self._watched)

    def watching(self, slot: str) -> Mapping[str, list[Clause]]:
        """The clauses that an argument might break, by its kind."""
        return self._watched.get(slot, _NO_CLAUSES)


def form_of(count: int, keywords: Collection[str]) -> str:
    return " ".join([str(count), *sorted(keywords)])


def path_of(name: str) -> Path:
    namespace = name.split(".")[1]
    return FOLDER / f"{namespace if namespace in _NAMESPACES else 'other'}.tsv"


@cache
def _content(path: Path) -> bytes:
    return b"\n" + path.read_bytes()


def line_in(path: Path, name: str) -> Any:
    content, key = _content(path), f"\n{name}\t".encode()
    start = content.find(key) + 1
    return start and json.loads(content[start + len(key) - 1 : content.index(b"\n", start)])


@cache
def entry_of(name: str) -> list[dict[str, Any]]:
    return line_in(path_of(name), name) or []


def clause_of(fields: list[Any]) -> Clause:
    sort, slot, traits, accepted, *rest = fields
    more = rest[0] if rest else {}
    return Clause(
        sort,
        slot,
        frozenset(traits.split()),
        tuple(accepted.split()),
        tuple(more.get("others", ())),
        tuple(map(tuple, more.get("given", ()))),
        "cpu" in more,
        "compiled" in more,
        tuple(more.get("also", "").split()),
    )


@cache
def contracts_in(version: Version, name: str) -> tuple[Contract, ...]:
    label = label_of(version)

    def own(by_releases: Mapping[str, list[Any]]) -> list[Any]:
        return [each for key, its in by_releases.items() if label in key.split() for each in its]

    return tuple(
        Contract(
            form["forms"],
            form["names"],
            [clause_of(fields) for fields in own(form["clauses"])],
            own(form.get("result", {})),
        )
        for form in entry_of(name)
        if label in form["releases"].split()
    )


def measured_in(name: str) -> tuple[Version, ...]:
    """Oldest first."""
    labels = {label for form in entry_of(name) for label in form["releases"].split()}
    return tuple(sorted(map(version_of, labels)))
