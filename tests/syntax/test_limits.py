"""Depth and size that would crash libcst, or Python, or never end."""

import json
import subprocess
import sys

import pytest

from samples import ONE_LINER
from support import environment_python, write_files

N = 20_000
TOO_DEEP = {
    "brackets": "x = " + "[" * N + "]" * N,
    "calls": "x = " + "f(" * N + ")" * N,
    "chained_calls": "x = f" + "()" * N,
    "subscripts": "x = f" + "[0]" * N,
    "attributes": "x = a" + ".b" * N,
    "terms": "x = 1" + " + 1" * N,
    "powers": "x = 1" + " ** 1" * N,
    "negations": "x = " + "not " * N + "a",
    "conditionals": "x = " + "a if b else " * N + "c",
    "lambdas": "x = " + "lambda: " * N + "0",
    "lambdas_with_commas": "x = " + "lambda a, b: " * N + "0",
    "strings": "x = " + "'a' " * N,
    "comprehensions": "x = [a " + "for a in b " * N + "]",
    "comprehensions_with_commas": "x = [a " + "for a, c in b " * N + "]",
    "in_a_format_string": "x = f'{" + "(" * N + "a" + ")" * N + "}'",
    "terms_in_a_format_string": "x = f'{a" + "+a" * N + "}'",
    "open_format_strings": 'f"{' * N,
    "elifs": "if a: pass\n" + "elif a: pass\n" * N,
    "blocks": "".join(f"{' ' * n}if a:\n" for n in range(2000)) + " " * 2000 + "pass",
    "classes": "".join(f"{' ' * n}class A:\n" for n in range(2000)) + " " * 2000 + "pass",
}
WITHIN_LIMITS = {
    "some_brackets": "x = " + "[" * 40 + "]" * 40,
    "some_terms": "x = 1" + " + 1" * 900,
    "some_calls": "x = f" + "()" * 150,
    "some_elifs": "if a: pass\n" + "elif a: pass\n" * 900,
    "table": "x = [" + "(1, -2), " * 3000 + "]",
    "long_string": "x = '" + "a" * 500_000 + "'",
    "blank_lines": "\n" * 50_000,
    "spaces": "x = 1" + " " * 200_000,
    "comment": "# " + "import a; " * N,
    "endless_loop": "while True:\n    x = [1]\n    if input(): break",
    "endless_recursion": "def f(n):\n    return f(n + 1) + f(n + 2)\nif input(): f(0)",
    "huge_values": "a = 9 ** 9 ** 9\nb = 'x' * 10**12\nc = [0] * 10**12\nd = 1 << 10**12",
    "huge_literal": "a = " + "9" * N,
    "doubling": "a = (1,)\n" + "a = a + a\n" * 200 + "b = 'x'\n" + "b += b\n" * 200,
}
BROKEN = {
    "open_brackets": "x = (\n" * 500,
    "open_strings": "x = 'a\n" * 500,
    "imports": ":import " * N,
}
NO_PYTHON = {"only_brackets": "(\n" * 5 * N, "only_errors": "a = )\npass\n" * N}


@pytest.fixture(scope="module", params=["this Python", "python-3.9"])
def findings(request, tmp_path_factory):
    """By file. One process checks all, with no workers to hide a crash."""
    python = sys.executable if request.param == "this Python" else environment_python(request.param)
    folder = tmp_path_factory.mktemp("limits")
    sources = {**TOO_DEEP, **WITHIN_LIMITS, **BROKEN, **NO_PYTHON, "large": "#" * 4_000_001}
    texts = {
        f"{name}.py": f"import mindspore\n{text}\n{ONE_LINER}" for name, text in sources.items()
    }
    write_files(folder, {name: text.encode() for name, text in texts.items()})
    command = [python, "-m", "msls", "--check", "--jobs", "1", "--no-cache", "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=900)
    assert (done.returncode, done.stderr) == (1, b"")
    found = {name: [] for name in sources}
    for finding in json.loads(done.stdout):
        found[finding["path"].removesuffix(".py")].append(finding["code"])
    return found


def test_what_is_too_deep_is_not_analysed_and_the_rest_is(findings):
    assert {name: findings[name] for name in TOO_DEEP} == {
        name: ["MS003", "MS209"] for name in TOO_DEEP
    }


def test_what_is_merely_large_is_analysed(findings):
    assert {name: findings[name] for name in WITHIN_LIMITS} == {
        name: ["MS209"] for name in WITHIN_LIMITS
    }


def test_many_broken_lines(findings):
    assert [set(findings[name]) for name in BROKEN] == [{"MS001", "MS209"}] * len(BROKEN)


def test_recovery_stops_after_a_thousand_errors(findings):
    assert findings["only_errors"] == ["MS001"] * 1000
    assert findings["only_brackets"] == ["MS001"]


def test_a_file_that_is_too_large_is_not_analysed(findings):
    assert findings["large"] == ["MS003"]
