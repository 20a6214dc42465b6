"""The command line."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import msls
from msls.cli.terminal import as_text
from msls.knowledge.release import parse_release
from msls.project.settings import SETTING_NAMES, parse_settings


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It may quote an argument, and a hook passes file names."""
        super().error(as_text(message))


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="msls",
        description="Finds faults in MindSpore code. With no command, it is a language server.",
        epilog="With --verify SCRIPT, what follows -- is the script's own arguments. "
        "Exit status: 0 clean, 1 an error or a warning, 2 the job could not be done.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="files, notebooks and folders (default: .)",
    )
    parser.add_argument("--version", "-V", action="version", version=f"msls {msls.__version__}")

    commands = parser.add_argument_group("commands").add_mutually_exclusive_group()
    commands.add_argument(
        "--check", action="store_true", help="analyse files, notebooks and folders"
    )
    commands.add_argument(
        "--verify", metavar="FILE[::NAME]", help="run a script or one Cell on real MindSpore"
    )
    commands.add_argument(
        "--shapes",
        metavar="FILE::NAME",
        help="show each layer's output shape, or a data set's columns, without running anything",
    )
    commands.add_argument(
        "--explain",
        metavar="CODE",
        help="show the page of a rule; with -, explain a MindSpore log on standard input",
    )
    commands.add_argument(
        "--read-host",
        action="store_true",
        help="read the release and the API of --host over ssh, and keep them for checking",
    )
    commands.add_argument("--stdio", action="store_true", help="be a language server (the default)")

    target = parser.add_argument_group("what the code runs on")
    target.add_argument(
        "--mindspore-version",
        metavar="RELEASE",
        help="such as 2.3.1 (default: the host's, the installed one, the pinned one, the newest)",
    )
    target.add_argument(
        "--upgrade-from",
        type=_release,
        metavar="RELEASE",
        help="with --check, report only what breaks or silently changes since that release",
    )
    target.add_argument(
        "--mode", metavar="{auto,graph,pynative}", help="default: auto, what the code sets"
    )
    target.add_argument(
        "--device-target", metavar="{Ascend,GPU,CPU}", help="default: what the code selects"
    )
    target.add_argument(
        "--python", metavar="PYTHON", help="the project's interpreter or environment"
    )

    rules = parser.add_argument_group("what to report")
    rules.add_argument(
        "--select",
        action="append",
        metavar="RULES",
        help="codes, prefixes or names, with commas between",
    )
    rules.add_argument("--ignore", action="append", metavar="RULES", help="rules to leave out")
    rules.add_argument(
        "--exclude", action="append", metavar="PATTERNS", help="files and folders to leave out"
    )
    rules.add_argument(
        "--show-information", action="store_true", help="list information in text output too"
    )
    rules.add_argument(
        "--statistics", action="store_true", help="count the findings of each rule, and their fixes"
    )

    old = parser.add_argument_group("living with old findings")
    leaving_out = old.add_mutually_exclusive_group()
    leaving_out.add_argument(
        "--baseline", metavar="FILE", help="leave out the findings that this file records"
    )
    leaving_out.add_argument(
        "--no-baseline", action="store_true", help="ignore the `baseline` setting"
    )
    accepting = old.add_mutually_exclusive_group()
    accepting.add_argument(
        "--write-baseline", metavar="FILE", help="record today's findings, and exit 0"
    )
    accepting.add_argument(
        "--add-noqa", action="store_true", help="add a `# noqa` comment to each line with a finding"
    )

    fixes = parser.add_argument_group("fixes")
    fixes.add_argument("--fix", action="store_true", default=None, help="apply safe fixes")
    fixes.add_argument(
        "--unsafe-fixes",
        action="store_true",
        default=None,
        help="with --fix or --diff, also those that need a look",
    )
    fixes.add_argument("--diff", action="store_true", help="show the fixes, and write nothing")

    running = parser.add_argument_group("with --verify, --shapes or --read-host")
    running.add_argument(
        "--input",
        action="append",
        default=[],
        metavar="DIMS",
        help="once for each input: 2,3,224,224 or N,128:int32, where a name is a dynamic axis",
    )
    running.add_argument(
        "--steps",
        type=_steps,
        metavar="N",
        help="rehearse a script: N batches in each pass over a data set, and a few epochs",
    )
    running.add_argument("--timeout", metavar="SECONDS", help="how long a run may take")
    running.add_argument(
        "--allow-unprotected",
        action="store_true",
        help="run even if a folder of the project cannot be protected from the code",
    )
    running.add_argument("--device-id", metavar="N", help="the NPU or GPU to run on")
    running.add_argument("--host", metavar="HOST", help="run on this host, over ssh")
    running.add_argument("--ssh-config", metavar="FILE", help="the configuration file for ssh")
    running.add_argument("--remote-python", metavar="PYTHON", help="the interpreter on the host")
    running.add_argument(
        "--remote-setup",
        metavar="COMMAND",
        help="a shell command to run first on the host, as for CANN",
    )

    other = parser.add_argument_group("output and speed")
    other.add_argument("--format", metavar="{text,concise,json,sarif,github}", help="default: text")
    other.add_argument("--language", metavar="{en,zh-CN}", help="default: that of the locale")
    other.add_argument(
        "--no-cache", action="store_true", default=None, help="neither read nor write the cache"
    )
    other.add_argument(
        "--jobs", "-j", metavar="N", help="processes to use (default: one for each core, up to 8)"
    )
    return parser


def _release(text: str) -> str:
    if (release := parse_release(text)) is None:
        raise argparse.ArgumentTypeError(f"must be a release such as 2.0 or 2.3.1, not {text!r}")
    return release.label


def _steps(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(f"must be a positive whole number, not {text!r}")
    return int(text)


def parse_options(words: Sequence[str]) -> argparse.Namespace:
    """After `--` come a script's own `arguments` with --verify, and else paths."""
    parser = build_parser()
    own = words[: words.index("--")] if "--" in words else words
    is_verify = any(word.partition("=")[0] == "--verify" for word in own)
    options = parser.parse_intermixed_args(own if is_verify else words)
    options.arguments = tuple(words[len(own) + 1 :]) if is_verify else ()
    _refuse_mismatches(parser, options)
    return options


def _refuse_mismatches(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.paths and not options.check:
        parser.error("paths need --check")
    if (options.fix or options.diff) and not options.check and options.verify is None:
        parser.error("--fix and --diff need --check or --verify")
    if options.steps and options.verify is None:
        parser.error("--steps needs --verify")
    for name in ("upgrade_from", "write_baseline", "add_noqa", "statistics"):
        if getattr(options, name) not in (None, False) and not options.check:
            parser.error(f"--{name.replace('_', '-')} needs --check")
    if options.write_baseline is not None and options.diff:
        parser.error("--diff writes nothing, so it does not go with --write-baseline")


def overrides_of(options: argparse.Namespace) -> dict[str, Any]:
    """The settings that the command line gives. Raises UserError."""
    given = {name: getattr(options, name.replace("-", "_"), None) for name in SETTING_NAMES}
    overrides = parse_settings(
        {name: value for name, value in given.items() if value is not None}, Path.cwd()
    )
    # What is asked about one script or network is answered in full.
    is_about_one = options.verify is not None or options.shapes is not None
    if options.no_baseline or options.write_baseline is not None or is_about_one:
        overrides["baseline"] = None
    if options.upgrade_from:
        overrides["upgrade_from"] = options.upgrade_from
    return {**overrides, "allow_unprotected": True} if options.allow_unprotected else overrides
