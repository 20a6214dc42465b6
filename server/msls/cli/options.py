"""The command line."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import msls
from msls.cli import help_wording as wording
from msls.cli.terminal import as_text
from msls.knowledge.release import parse_release
from msls.project.settings import SETTING_NAMES, parse_settings
from msls.text.language import Text, language_of_locale


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It may quote an argument, and a hook passes file names."""
        super().error(as_text(message))


def build_parser(language: str = "en") -> argparse.ArgumentParser:
    parser = _Parser(
        prog="msls",
        description=wording.DESCRIPTION.render(language),
        epilog=wording.EPILOG.render(language),
        allow_abbrev=False,
        add_help=False,
    )

    def section(title: Text) -> argparse._ArgumentGroup:
        return parser.add_argument_group(title.render(language))

    def add(group: argparse._ArgumentGroup, *names: str, **details: Any) -> None:
        option = group.add_argument(*names, **details)
        option.help = wording.OPTIONS[option.dest].render(language)

    general = section(wording.GENERAL)
    add(general, "paths", nargs="*", type=Path, metavar="PATH")
    add(general, "--help", "-h", action="help")
    add(general, "--version", "-V", action="version", version=f"msls {msls.__version__}")

    commands = section(wording.COMMANDS).add_mutually_exclusive_group()
    add(commands, "--check", action="store_true")
    add(commands, "--verify", metavar="FILE[::NAME]")
    add(commands, "--shapes", metavar="FILE::NAME")
    add(commands, "--explain", metavar="CODE")
    add(commands, "--read-host", action="store_true")
    add(commands, "--stdio", action="store_true")

    target = section(wording.TARGET)
    add(target, "--mindspore-version", metavar="RELEASE")
    add(target, "--upgrade-from", type=_release, metavar="RELEASE")
    add(target, "--mode", metavar="{auto,graph,pynative}")
    add(target, "--device-target", metavar="{Ascend,GPU,CPU}")
    add(target, "--python", metavar="PYTHON")

    rules = section(wording.RULES)
    add(rules, "--select", action="append", metavar="RULES")
    add(rules, "--ignore", action="append", metavar="RULES")
    add(rules, "--exclude", action="append", metavar="PATTERNS")
    add(rules, "--show-information", action="store_true")
    add(rules, "--statistics", action="store_true")

    old = section(wording.OLD)
    leaving_out = old.add_mutually_exclusive_group()
    add(leaving_out, "--baseline", metavar="FILE")
    add(leaving_out, "--no-baseline", action="store_true")
    accepting = old.add_mutually_exclusive_group()
    add(accepting, "--write-baseline", metavar="FILE")
    add(accepting, "--add-noqa", action="store_true")

    fixes = section(wording.FIXES)
    add(fixes, "--fix", action="store_true", default=None)
    add(fixes, "--unsafe-fixes", action="store_true", default=None)
    add(fixes, "--diff", action="store_true")

    running = section(wording.RUNNING)
    add(running, "--input", action="append", default=[], metavar="DIMS")
    add(running, "--steps", type=_steps, metavar="N")
    add(running, "--timeout", metavar="SECONDS")
    add(running, "--allow-unprotected", action="store_true")
    add(running, "--device-id", metavar="N")
    add(running, "--host", metavar="HOST")
    add(running, "--ssh-config", metavar="FILE")
    add(running, "--remote-python", metavar="PYTHON")
    add(running, "--remote-setup", metavar="COMMAND")

    other = section(wording.OTHER)
    add(other, "--format", metavar="{text,concise,json,sarif,github}")
    add(other, "--language", metavar="{en,zh-CN}")
    add(other, "--no-cache", action="store_true", default=None)
    add(other, "--jobs", "-j", metavar="N")
    return parser


def _release(text: str) -> str:
    if (release := parse_release(text)) is None:
        raise argparse.ArgumentTypeError(f"must be a release such as 2.0 or 2.3.1, not {text!r}")
    return release.label


def _steps(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(f"must be a positive whole number, not {text!r}")
    return int(text)


def parse_options(words: Sequence[str], language: str) -> argparse.Namespace:
    """After `--` come a script's own `arguments` with --verify, and else paths."""
    own = words[: words.index("--")] if "--" in words else words
    parser = build_parser(language_of_locale(_asked_language(own) or language))
    is_verify = any(word.partition("=")[0] == "--verify" for word in own)
    options = parser.parse_intermixed_args(own if is_verify else words)
    options.arguments = tuple(words[len(own) + 1 :]) if is_verify else ()
    _refuse_mismatches(parser, options)
    return options


def _asked_language(words: Sequence[str]) -> str | None:
    """Read first, as the help is printed while the others are parsed."""
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--language", nargs="?")
    asked: str | None = parser.parse_known_args(words)[0].language
    return asked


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
