"""Comments, strings and spacing change no finding: rules ask the tree, never the text."""

import io
import keyword
import shutil
import tokenize

import pytest

from snippets import each_snippet
from support import DATA, check_here

TRIGGERS = (
    "cuda",
    "backward",
    "forward",
    "construct",
    "__all__",
    "set_train",
    "dtype",
    "loss",
    "logits",
)
SPACED = {".", ",", "=", "(", "[", "]", ")", "==", "*", "**", "/", "+"}


def mentions(name):
    return (
        f"{name}(x); x.{name} = '{name}'; self.{name}(x); def {name}(x): setattr(nn, '{name}', x)"
    )


def disguised(text):
    """The same program on the same lines, spread out and full of code that never runs."""
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    except (SyntaxError, tokenize.TokenError):
        return text
    names = {
        t.string for t in tokens if t.type == tokenize.NAME and not keyword.iskeyword(t.string)
    }
    words = sorted({*TRIGGERS, *names})
    lines, open_format_strings = text.split("\n"), 0
    for before, token in reversed(list(zip(tokens, tokens[1:]))):
        (row, column), added = token.start, ""
        # From Python 3.12 the fields of a format string are tokens.
        kind = tokenize.tok_name[token.type]
        open_format_strings += (kind == "FSTRING_END") - (kind == "FSTRING_START")
        if token.type in (tokenize.NEWLINE, tokenize.NL) and before.type != tokenize.COMMENT:
            added = f"  # a/b ** {mentions(words[row % len(words)])}"
        elif (
            before.end[0] == row
            and before.string.strip()
            and {before.string, token.string} & SPACED
        ):
            added = "" if open_format_strings else " "
        if added and row <= len(lines):
            lines[row - 1] = lines[row - 1][:column] + added + lines[row - 1][column:]
    prose = [f"{mentions(word)}\nTensor.{word} = nn.{word} = x" for word in words]
    return "\n".join([*lines, '"""', "import mindnlp", *prose, '"""', *map(repr, words), ""])


def assert_unchanged(folder, check):
    def summary():
        return sorted("{path}:{line} {severity} {code}".format(**each) for each in check())

    expected = summary()
    for path in folder.rglob("*.py"):
        path.write_text(disguised(path.read_text("utf-8")), "utf-8")
    assert summary() == expected


@each_snippet(lambda snippet, release: release == snippet.releases[-1])
def test_snippets(snippet, release, tmp_path):
    snippet.copy_to(tmp_path)
    assert_unchanged(tmp_path, lambda: snippet.check(tmp_path, release))


@pytest.mark.parametrize(
    "family", sorted(path.name for path in (DATA / "cases").iterdir() if path.is_dir())
)
def test_cases(family, tmp_path):
    shutil.copytree(DATA / "cases" / family, tmp_path, dirs_exist_ok=True)
    assert_unchanged(tmp_path, lambda: check_here(cwd=tmp_path))
