"""Measures how far msls follows the `train.py` of real projects, and which slips it finds there.

    python scripts/scoring/score_projects.py MODELS/official/cv/VGG MODELS/research/cv/lenet ...

A folder needs a `train.py`, at its top or else below it; name the script itself to use another.
The script is taken as it runs with no arguments. If it then reads no YAML file, but has an option
for one, it is given the project's first, and its line ends in that argument.
Nothing is run, and the slips go into a copy.

| Column | Yes if |
|---|---|
| batch | A Cell gets a data set's column whose shape is known, apart from the batch axis |
| loss | A loss gets what the network made of it, with a shape that is known likewise |
| classes | Halving each class count of the configuration or the code gives a new error or warning |
| size | So does adding half to each image size, in the configuration or the pipeline |
| column | So does misspelling each `input_columns` of the pipeline |

A loss is known by the name of its class or function. `-` marks a slip that has no place in the
project. Nobody ran the changed projects, and a slip need not be a fault: a network that ends in
global pooling takes any size, and the classes of a folder of pictures are not in the code.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msls.engine.analysis import Analysis
from msls.engine.run import RecordingReader, conditions_of
from msls.engine.stack import with_deep_stack
from msls.interpreter.facts.api import BuiltinCalled
from msls.interpreter.facts.cells import CellCalled
from msls.interpreter.python.machine import Options
from msls.interpreter.state.data_sets import FROM_DATA_SET
from msls.project.settings import parse_settings
from msls.project.workspace import Workspace
from msls.rules.finding import Severity
from msls.values.base import Mark, Value
from msls.values.objects import items_of
from msls.values.tensors import Tensor

COLUMNS = ("batch", "loss", "classes", "size", "column")
YAML = (".yaml", ".yml")
SUFFIXES = (".py", ".json", *YAML)
YAML_OPTION = re.compile(r"""add_argument\(\s*["'](--[\w-]*(?:config|cfg|yaml)[\w-]*)""")
LOSS = re.compile(r"(?i)loss|cross_?entropy|criterion")
# A key of a YAML file, of a dict, of a call or of argparse, up to its value.
SETTING = r"""(?im)((?<![\w-])(?:--)?(?:{})["']?(?:\s*[:=]\s*|,[^()\n]*?default=))({})"""
CLASSES = SETTING.format(r"(?:num|n)_?class(?:es)?|class(?:es)?_?num|classes", r"\d+")
SIZES = SETTING.format(
    r"(?:train_)?(?:image|img|input|crop|resize)_?(?:size|height|width|shape|h|w)",
    r"""\d+(?:, *\d+$)?|[\[(]\d+, *\d+[\])]|["']\d+, *\d+["']""",
)
CROPS = r"((?:Resize|Crop)\w*\((?:size=)?)(\d+|[\[(]\d+, *\d+[\])])"
INPUT_COLUMNS = r"""(input_columns *= *\[? *["'])(\w+)"""


def scaled(factor: float) -> Callable[[str], str]:
    return lambda text: re.sub(r"\d+", lambda n: str(max(int(int(n[0]) * factor), 1)), text)


# For each slip, the patterns to try in turn, and what becomes of a value.
SLIPS = {
    "classes": ([CLASSES], scaled(0.5)),
    "size": ([SIZES, CROPS], scaled(1.5)),
    "column": ([INPUT_COLUMNS], lambda name: f"{name}_x"),
}


# Messages by file, line and code.
Faults = dict[tuple[Path, int, str], str]


class Run(NamedTuple):
    script: Path
    release: str
    arguments: str = ""


def analysis_of(run: Run, by_default: bool = False) -> tuple[Analysis, RecordingReader]:
    script, root = run.script, run.script.parent
    given = {"script-arguments": {script.name: run.arguments}} if run.arguments else {}
    settings = parse_settings({"mindspore-version": run.release, **given}, root)
    project = Workspace(settings, [root]).project_of(script)
    reader = RecordingReader(project.files, project.resolver, project.overview)
    options = Options(assumes_defaults=by_default)
    source = reader.source(script) or sys.exit(f"{script} cannot be read")
    return Analysis(source, reader, conditions_of(project), options), reader


def tensors_in(values: tuple[Value, ...]) -> Iterator[Tensor]:
    for value in values:
        yield from (value,) if isinstance(value, Tensor) else tensors_in(items_of(value) or ())


def is_known(tensor: Tensor) -> bool:
    sizes = (tensor.shape or ())[1:]
    return bool(sizes) and all(isinstance(size, int) for size in sizes)


def is_from_data_set(tensor: Tensor) -> bool:
    pending, seen = [tensor], set[Tensor]()
    while pending:
        derivation = pending.pop().derivation
        if derivation and derivation.operator == FROM_DATA_SET:
            return True
        fresh = set(derivation.inputs if derivation else ()) - seen
        seen |= fresh
        pending += fresh
    return False


def flow(run: Run) -> dict[str, bool]:
    reached = {"batch": False, "loss": False}

    def see(name: str, values: tuple[Value, ...]) -> None:
        for tensor in filter(is_known, tensors_in(values)):
            reached["batch"] = reached["batch"] or is_from_data_set(tensor)
            is_output = tensor.marks & Mark.WEIGHT and tensor.marks & Mark.GRAPH_INPUT
            reached["loss"] |= bool(reached["batch"] and is_output and LOSS.search(name))

    def see_built_in(fact: BuiltinCalled) -> None:
        if LOSS.search(fact.name):
            see(fact.name, fact.call.values)

    analysis, reader = analysis_of(run, by_default=True)
    analysis.watch(CellCalled, lambda fact: see(fact.cell.class_name, fact.call.values))
    analysis.watch(BuiltinCalled, see_built_in)
    with_deep_stack(analysis.run_script)
    read = (path for path, digest in reader.dependencies.digests.items() if digest)
    return {**reached, "yaml": any(path.suffix in YAML for path in read)}


def option_for_yaml(texts: dict[Path, str], root: Path) -> str:
    flags = (flag for text in texts.values() for flag in YAML_OPTION.findall(text))
    files = [path for path in texts if path.suffix in YAML]
    files.sort(key=lambda path: bool(re.search("eval|test|infer|export", path.name)))
    flag = next(flags, None)
    return f"{flag} {files[0].relative_to(root).as_posix()}" if flag and files else ""


def faults(run: Run) -> Faults:
    found = {}
    for finding in analysis_of(run)[0].run().findings:
        if finding.severity >= Severity.WARNING:
            path = finding.span.path
            line = path.read_text("utf-8", "replace").count("\n", 0, finding.span.start) + 1
            found[path.relative_to(run.script.parent), line, finding.code] = finding.message.en
    return found


def with_slip(texts: dict[Path, str], slip: str) -> Iterator[dict[Path, str]]:
    """For each way to make it, the files that change: the configuration first, then the code."""
    patterns, change = SLIPS[slip]
    for pattern in patterns:
        made = {p: re.sub(pattern, lambda m: m[1] + change(m[2]), t) for p, t in texts.items()}
        changed = {path: text for path, text in made.items() if text != texts[path]}
        code = {path: text for path, text in changed.items() if path.suffix == ".py"}
        yield from filter(None, ({p: t for p, t in changed.items() if p not in code}, code))


def new_faults(run: Run, changed: dict[Path, str], before: Faults) -> Faults:
    originals = {path: path.read_bytes() for path in changed}
    for path, text in changed.items():
        path.write_text(text, "utf-8")
    after = faults(run)
    for path, original in originals.items():
        path.write_bytes(original)
    return {place: message for place, message in after.items() if place not in before}


def measure(script: Path, options: argparse.Namespace) -> tuple[dict[str, bool | None], str]:
    """The row, and the arguments that the script was given."""
    folder = script.parent
    with tempfile.TemporaryDirectory() as scratch:
        root, texts = Path(scratch).resolve() / folder.name, {}
        for path in sorted(p for p in folder.rglob("*") if p.suffix in SUFFIXES and p.is_file()):
            copy = root / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            texts[copy] = Path(shutil.copyfile(path, copy)).read_text("utf-8", "replace")
        run = Run(root / script.name, options.mindspore_version)
        reached = flow(run)
        if not (reached["loss"] or reached["yaml"]) and (option := option_for_yaml(texts, root)):
            reached = flow(run := run._replace(arguments=option))
        row: dict[str, bool | None] = {**dict.fromkeys(COLUMNS), **reached}
        before = {} if options.flow_only else faults(run)
        for slip in () if options.flow_only else SLIPS:
            for changed in with_slip(texts, slip):
                row[slip] = bool(new := new_faults(run, changed, before))
                for (path, line, code), message in list(new.items())[: options.verbose]:
                    print(f"    {slip}: {path}:{line}: {code} {message}")
                if new:
                    break
        return row, run.arguments


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--mindspore-version", default="2.0")
    parser.add_argument("--flow-only", action="store_true", help="put no slips in")
    parser.add_argument("--verbose", action="store_true", help="show what each slip gives")
    options = parser.parse_args()
    rows = []
    print(*(f"{column:8}" for column in COLUMNS))
    for given in options.projects:
        scripts = [given] if given.is_file() else list(given.rglob("train.py"))
        if not scripts:
            print(f"{given} has no train.py, and is left out", file=sys.stderr)
            continue
        script = min(scripts, key=lambda path: (len(path.parts), path)).resolve()
        row, arguments = measure(script, options)
        rows.append(row)
        words = ({True: "yes", False: "no", None: "-"}[row[column]] for column in COLUMNS)
        print(*(f"{word:8}" for word in words), script, arguments, flush=True)
    for column in COLUMNS:
        tried = [row[column] for row in rows if row[column] is not None]
        print(f"{column}: {tried.count(True)} of {len(tried)}")
    slips = [[row[slip] for slip in SLIPS] for row in rows if row["loss"]]
    print(f"the loss is reached and some slip is found: {sum(map(any, slips))} of {len(rows)}")
    return 0 if rows else 2


if __name__ == "__main__":
    sys.exit(main())
