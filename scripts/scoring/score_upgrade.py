"""How many of the upgrade errors in a tree of old projects `--fix` removes.

    python scripts/scoring/score_upgrade.py MODELS JOURNAL [--narrow] [--every N]

Each folder three levels down is a project, and is fixed in a copy. Only safe fixes are applied,
and an error that a fix brings to light counts as one that is left. The journal has a line for each
project, so a run resumes. `--narrow` checks only the files that name a changed API, and leaves out
the other scripts of their projects, which takes a fraction of the time.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from msls.engine.checker import Checker
from msls.engine.fixing import fix_in_buffers, write_fixed
from msls.engine.garbage import collect_garbage_rarely
from msls.engine.upgrading import UpgradeChecker
from msls.knowledge.release import Release
from msls.project.workspace import Workspace
from msls.rules.finding import Finding, Severity

OLD, NEW = Release((2, 0), "2.0"), "2.10"
# What MindSpore dropped with nothing public in its place. Every other error counts.
WITHOUT_SUBSTITUTE = (
    "`GraphData`",
    "`_transformer`",
    "`check_dense_input_shape`",
    "`set_param_ps`",
)

_CHANGED = re.compile(
    rb"ResizeBilinear\b|\b(c|py)_transforms\b|\bms_(function|class)\b|profiler\.profiling"
    rb"|vocab_cache_size=|GraphData\(|parallel\._transformer|check_dense_input_shape"
    rb"|\.set_(param_ps|auto_parallel)\(|(?<!np)\.(repeat|prod|logsumexp)\(.*(axis|keep_?dims)="
    rb"|\.item\(\w|(?<!np)\.(max|min)\(-?\d[,)]"
)
_DEPTH = 3
_READ = (".py", ".yaml", ".yml", ".ipynb")


def projects_in(corpus: Path) -> dict[Path, list[Path]]:
    found: dict[Path, list[Path]] = {}
    for path in sorted(
        each for each in corpus.rglob("*") if each.suffix in _READ and each.is_file()
    ):
        folders = path.relative_to(corpus).parent.parts
        found.setdefault(Path(*folders[:_DEPTH]), []).append(path)
    return found


def names_a_changed_api(path: Path) -> bool:
    text = path.read_bytes() if path.suffix == ".py" else b""
    borrows_cast = b"self.cast(" in text and not re.search(rb"self\.cast *=", text)
    return b"mindspore" in text and bool(borrows_cast or _CHANGED.search(text))


def is_script(path: Path, project: Path) -> bool:
    return path.suffix == ".ipynb" or (
        path.suffix == ".py"
        and (path.parent == project or b"__main__" in path.read_bytes())
        and "config" not in path.name
    )


def is_error(finding: Finding) -> bool:
    return finding.severity is Severity.ERROR


def score(root: Path, only: list[str] | None) -> dict[str, Any]:
    settings = {"mindspore_version": NEW, "upgrade_from": OLD.label, "no_cache": True}
    workspace = Workspace(settings, [root])
    checker = UpgradeChecker(workspace, 1, OLD)

    def listed(found: dict[Path, list[Finding]]) -> list[list[Any]]:
        return [
            [
                path.relative_to(root).as_posix(),
                source.text.count("\n", 0, each.span.start) + 1,
                each.code,
                each.message.render("en"),
            ]
            for path, findings in found.items()
            if (source := workspace.files.source(path))
            for each in filter(is_error, findings)
        ]

    paths = workspace.discover([root / name for name in only or ["."]])
    # The old release costs as much again, so it is asked only about files that have an error.
    anyhow = Checker.check(checker, paths)
    found = checker.check([path for path, each in anyhow.items() if any(map(is_error, each))])
    before = listed(found)
    faulty = [path for path, each in found.items() if any(map(is_error, each))]
    fixed, left = fix_in_buffers(checker, faulty, unsafe=False, is_wanted=is_error)
    for each in fixed.values():
        write_fixed(each)
    return {"before": before, "after": listed(left), "files": len(paths)}


def read_journal(path: Path) -> dict[str, dict[str, Any]]:
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return dict(map(json.loads, lines))


def summarise(journal: dict[str, dict[str, Any]]) -> None:
    counts = {}
    for stage in ("before", "after"):
        errors = [(name, *error) for name, each in journal.items() for error in each[stage]]
        counted = [e for e in errors if not any(name in e[-1] for name in WITHOUT_SUBSTITUTE)]
        counts[stage] = len(counted)
        projects = len({error[0] for error in errors})
        print(f"{stage}: {len(errors)} errors in {projects} projects, {len(counted)} counted")
    for error in counted:
        print("left: {}/{}:{} {} {}".format(*error))
    removed = counts["before"] - counts["after"]
    print(f"removed {removed} of {counts['before']} ({removed / max(counts['before'], 1):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("journal", type=Path)
    parser.add_argument("--narrow", action="store_true")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth project")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the fixed projects")
    options = parser.parse_args()
    collect_garbage_rarely()
    done = read_journal(options.journal)
    for project, files in list(projects_in(options.corpus).items())[:: options.every]:
        name, home, only = project.as_posix(), options.corpus / project, None
        if options.narrow:
            wanted = list(filter(names_a_changed_api, files))
            only = [file.relative_to(home).as_posix() for file in wanted]
            files = [file for file in files if file in wanted or not is_script(file, home)]
        if name in done or only == []:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch).resolve() / "project"
            for file in files:
                copy = root / file.relative_to(home)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
            (root / "msls.toml").touch()
            done[name] = score(root, only)
            if options.keep and done[name]["before"]:
                shutil.copytree(root, options.keep / project, dirs_exist_ok=True)
        with options.journal.open("a", encoding="utf-8") as journal:
            print(json.dumps([name, done[name]]), file=journal)
    summarise(done)


if __name__ == "__main__":
    main()
