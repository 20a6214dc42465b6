"""Write the names and signatures of the releases that cannot be run here, from their git tags.

    python scripts/documented_api CLONE_OF_MINDSPORE
    python scripts/documented_api CLONE_OF_MINDSPORE --compare REVISION RELEASE

A release's table accepts whatever any of its patches does. With --compare, a revision is read as
if its release had not been measured, and is then held against the measured table.
"""

from __future__ import annotations

import argparse
import json
import re
import shelve
from collections.abc import Iterable, MutableMapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from checkout import Checkout, Repository
from comparing import compare
from entries import Revision
from merging import any_of

from msls.knowledge.api.symbols import Entry
from msls.knowledge.api.tables import DOCUMENTED_TABLE, ShippedTable, shipped
from msls.knowledge.release import DOCUMENTED, Version, label_of, neighbours_among, version_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--compare", nargs=2, metavar=("REVISION", "RELEASE"))
    parser.add_argument("--cache", help="a file that keeps what was parsed, for the next run")
    options = parser.parse_args()
    repository = Repository(options.clone)
    known: MutableMapping[str, Any]
    with shelve.open(options.cache) if options.cache else nullcontext({}) as known:
        if options.compare:
            checkout, version = Checkout(repository, options.compare[0]), options.compare[1]
            own = shipped()[version_of(version)]
            others = _around(own.version, (each for each in shipped() if each != own.version))
            compare(Revision(checkout, others, known).entries(), own)
        else:
            _write({version: _release(repository, version, known) for version in DOCUMENTED})


def _around(version: Version, measured: Iterable[Version]) -> list[ShippedTable]:
    return [shipped()[each] for each in neighbours_among(version, tuple(measured))]


def _release(
    repository: Repository, version: Version, known: MutableMapping[str, Any]
) -> dict[str, Entry]:
    final = re.compile(rf"v{version[0]}\.{version[1]}\.\d+")
    found: dict[str, list[Entry]] = {}
    for tag in filter(final.fullmatch, repository.lines("tag", "--sort=-version:refname")):
        print(tag, flush=True)
        revision = Revision(Checkout(repository, tag), _around(version, shipped()), known)
        for key, entry in revision.entries().items():
            found.setdefault(key, []).append(entry)
    if not found:
        raise SystemExit(f"the clone has no tag of {label_of(version)}")
    return {key: any_of(entries) for key, entries in found.items()}


def _write(releases: dict[Version, dict[str, Entry]]) -> None:
    lines: dict[str, dict[str, list[str]]] = {}
    for version, entries in releases.items():
        for key, entry in entries.items():
            text = json.dumps(entry, separators=(",", ":"), sort_keys=True)
            lines.setdefault(key, {}).setdefault(text, []).append(label_of(version))
    with DOCUMENTED_TABLE.open("w", encoding="utf-8") as table:
        for key, texts in sorted(lines.items()):
            fields = ",".join(f'"{" ".join(labels)}":{text}' for text, labels in texts.items())
            table.write(f"{key}\t{{{fields}}}\n")


if __name__ == "__main__":
    main()
