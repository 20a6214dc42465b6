"""Python 3.9, with the oldest libcst and pygls that msls supports."""

import json
import subprocess

import pytest

from msls.rules import all_rules
from msls.rules.rule import EXAMPLE_IMPORTS
from samples import FAULTY, REPAIRED
from snippets import all_snippets
from support import check_here, environment_python, write_files


@pytest.fixture
def oldest(tmp_path):
    python = environment_python("python-3.9")

    def run(*arguments):
        done = subprocess.run([python, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode in (0, 1) and not done.stderr, done.stderr
        return done.stdout

    return run


def test_every_module_can_be_imported(oldest):
    program = (
        "import importlib, pkgutil, sys, msls\n"
        "for module in pkgutil.walk_packages(msls.__path__, 'msls.'):\n"
        # The runner imports MindSpore, in MindSpore's own Python.
        "    if not module.name.startswith('msls.verify.runner'):\n"
        "        importlib.import_module(module.name)\n"
        "print(sys.version_info[:2], 'mindspore' in sys.modules)"
    )
    assert oldest("-c", program) == "(3, 9) False\n"


def test_findings_are_the_same_as_on_this_python(oldest, tmp_path):
    for code, rule in all_rules().items():
        if bad := rule.example("Bad"):
            write_files(tmp_path, {f"rules/{code}.py": EXAMPLE_IMPORTS + bad})
    for snippet in all_snippets():
        snippet.copy_to(tmp_path / snippet.name)
    options = ("--format", "json", "--mindspore-version", "2.10", "--jobs", "2")
    findings = json.loads(oldest("-m", "msls", "--check", *options))
    assert len({finding["code"] for finding in findings}) > 30

    def but_for_syntax_errors(findings):
        """Those are worded by the Python that runs msls."""
        return [finding for finding in findings if finding["code"] != "MS001"]

    assert but_for_syntax_errors(findings) == but_for_syntax_errors(check_here(cwd=tmp_path))


def test_settings_gitignore_and_fixing(oldest, tmp_path):
    settings = "[tool.msls]\nmindspore-version = 2.10\nfix = true"
    files = {"pyproject.toml": settings, ".gitignore": "b.py", "a.py": FAULTY, "b.py": FAULTY}
    write_files(tmp_path, files)
    assert "Assumed MindSpore 2.10 (as set)" in oldest("-m", "msls", "--check")
    assert [(tmp_path / name).read_text() for name in ("a.py", "b.py")] == [REPAIRED, FAULTY]


def test_newer_syntax_is_analysed_too(oldest, tmp_path):
    source = """
        from mindspore import nn

        match input():
            case str() as name if name:
                nn.LayerNorm(4)
    """
    write_files(tmp_path, {"net.py": source})
    assert oldest("-m", "msls", "--check").startswith("net.py:5:22: error MS209")
