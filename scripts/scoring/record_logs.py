"""Runs the failing scripts of a folder on real MindSpore, and keeps what each printed.

    PYTHON_WITH_MINDSPORE scripts/scoring/record_logs.py FOLDER LOGS

FOLDER has a truth.json: the cases, the field set, or mutants. LOGS gets a folder for each script,
for score_logs.py. The logs are MindSpore's text, so keep them outside the repository.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import runpy
import sys
import traceback
from functools import partial
from pathlib import Path

from outcomes import import_mindspore, in_child
from score_cases import without_hints
from truth import OK, read_truth

_SECONDS = 60
# A silently wrong result has no log, and neither has a run that was stopped.
_NO_LOG = ("AssertionError", "timeout", "crash: SIGKILL")


def execute(log: Path | None, script: Path) -> str:
    """Prints as Python does. Gives the script's lines on the live traceback, as JSON.

    With no `log`, PyNative waits for each kernel, so that the failing call itself raises.
    """
    if log is None:
        importlib.import_module("mindspore").set_context(pynative_synchronize=True)
    os.chdir(script.parent)
    output = os.open(log or os.devnull, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    for stream in (1, 2):
        os.dup2(output, stream)
    sys.argv = [str(script)]
    try:
        runpy.run_path(str(script), run_name="__main__")
        # PyNative is asynchronous: a failure whose result nobody reads shows as Python exits.
        importlib.import_module("mindspore.common.api")._pynative_executor.sync()
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals["__name__"] in (__name__, "runpy"):
            if trace.tb_frame.f_code.co_filename == str(script):
                break
            trace = trace.tb_next
        sys.stdout.flush()
        traceback.print_exception(type(error), error, trace)
        sys.stderr.flush()
        frames = traceback.extract_tb(trace)
        return json.dumps([each.lineno for each in frames if each.filename == str(script)])
    return OK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("logs", type=Path)
    options = parser.parse_args()
    release = import_mindspore()
    truth = read_truth(options.folder)
    for name, outcomes in truth.items():
        outcome = outcomes.get(release, OK)
        kept = options.logs.resolve() / name.removesuffix(".py").replace("/", "-")
        repair = truth.get(name.removesuffix(".py") + "_ok.py", {})
        # If the repair fails too, the log is of another fault than the marked one.
        is_other = name.endswith("_ok.py") or repair.get(release, OK) != OK
        if outcome == OK or outcome.startswith(_NO_LOG) or is_other or kept.exists():
            continue
        kept.mkdir(parents=True)
        source = (options.folder / name).read_text("utf-8")
        (kept / "model.py").write_text(without_hints({name: source})[name], "utf-8")
        ended = in_child(kept / "model.py", _SECONDS, partial(execute, kept / "log.txt"))
        if ended == "crash: SIGSEGV":
            with (kept / "log.txt").open("a") as log:
                log.write("Segmentation fault (core dumped)\n")
        exact = in_child(kept / "model.py", _SECONDS, partial(execute, None))
        record = {
            "script": str((options.folder / name).resolve()),
            "release": release,
            "outcome": OK if ended == OK else outcome,
            "traceback": json.loads(exact) if exact.startswith("[") else [],
        }
        (kept / "record.json").write_text(json.dumps(record), "utf-8")


if __name__ == "__main__":
    main()
