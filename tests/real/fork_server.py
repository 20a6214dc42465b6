"""Run by MindSpore's Python. Reads `[script, mode]` a line, and answers with the outcome."""

import contextlib
import json
import os
import runpy
import signal
import sys
import tempfile
import traceback

TIME_LIMIT_SECONDS = 300


def execute(script, mode):
    import mindspore

    os.chdir(os.path.dirname(script))
    sys.argv, sys.path[0] = [script], os.path.dirname(script)
    try:
        if mode:
            mindspore.set_context(mode=getattr(mindspore, f"{mode.upper()}_MODE"))
        runpy.run_path(script, run_name="__main__")
    except BaseException as error:
        return " ".join("".join(traceback.format_exception_only(type(error), error)).split())[:600]
    return "ok"


def run_forked(script, mode):
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as report:
        child = os.fork()
        if not child:
            try:
                os.setpgid(0, 0)
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                signal.alarm(TIME_LIMIT_SECONDS)
                print(execute(script, mode), end="", file=report, flush=True)
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child, signal.SIGKILL)
        report.seek(0)
        if os.WIFSIGNALED(status):
            return f"crash: {signal.Signals(os.WTERMSIG(status)).name}"
        return report.read() or f"exit status {os.WEXITSTATUS(status)}"


def main():
    # MindSpore and the scripts print to standard output, so the answers take a copy of it.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    import mindspore  # noqa: F401

    for request in sys.stdin:
        print(json.dumps(run_forked(*json.loads(request))), file=answers, flush=True)


if __name__ == "__main__":
    main()
