import json

import pytest

from command.test_fix import STYLES
from command.test_notebooks import notebook
from samples import FAULTY, ONE_LINER, REPAIRED, SWAPPED
from support import check_here, places, run_here, run_msls, write_files

HEAD = "from mindspore import nn\n"


def add_noqa(folder, *arguments):
    options = ("--check", "--add-noqa", "--mindspore-version", "2.10", "--jobs", "1")
    return run_here(*options, *arguments, cwd=folder)


# What stands between « and » is to be added.
@pytest.mark.parametrize(
    "code",
    [
        "nn.LayerNorm(4)«  # noqa: MS209»",
        "nn.LayerNorm(4), nn.LayerNorm(5), nn.NoSuchLayer()«  # noqa: MS209, MS701»\n",
        "nn.LayerNorm(4)  # type: ignore«  # noqa: MS209»\n",
        "nn.LayerNorm(4)  # noqa: E501«, MS209» too long\n",
        "nn.LayerNorm(4)  # msls: ignore[MS101«, MS209»]\n",
        "nn.LayerNorm(4)  # C:\\data\\«  # noqa: MS209»\nx = 1\n",
        "nn.LayerNorm(4), '# noqa: E501'«  # noqa: MS209»\n",
        "nn.LayerNorm(\n    4,«  # noqa: MS209»\n)\n",
        "x = nn.LayerNorm(4), \\\n    nn.LayerNorm(5)«  # noqa: MS209»\n",
        "nn.LayerNorm(4), '''a\n# b\n'''«  # noqa: MS209»\n",
        "nn.LayerNorm(4), 'a\\\nb'«  # noqa: MS209»\n",
        'nn.LayerNorm(4), \'"""\', """a\nb"""«  # noqa: MS209»\n',
        "['''a\nb''', nn.LayerNorm(4),«  # noqa: MS209»\n]\n",
    ],
)
def test_the_comment_goes_where_it_changes_no_code(tmp_path, code):
    before, rest = code.split("«")
    comment, after = rest.split("»")
    write_files(tmp_path, {"net.py": (HEAD + before + after).encode()})
    for _ in range(2):
        assert add_noqa(tmp_path).returncode == 0
        assert (tmp_path / "net.py").read_text() == HEAD + before + comment + after
    assert check_here(cwd=tmp_path) == []


def test_encodings_and_line_ends_are_kept(tmp_path):
    write_files(tmp_path, {f"{name}.py": style(FAULTY) for name, style in STYLES.items()})
    assert f"Silenced {len(STYLES)} with comments." in add_noqa(tmp_path).stdout
    silenced = FAULTY.replace("dout):", "dout):  # noqa: MS101")
    for name, style in STYLES.items():
        assert (tmp_path / f"{name}.py").read_bytes() == style(silenced)


def test_a_notebook_changes_in_that_line_alone(tmp_path):
    text = notebook(HEAD, "%time nn.LayerNorm(4)\n!ls", "nn.LayerNorm(5)", indent=1)
    write_files(tmp_path, {"a.ipynb": text})
    assert add_noqa(tmp_path).returncode == 0
    for size in "45":
        text = text.replace(f"LayerNorm({size})", f"LayerNorm({size})  # noqa: MS209")
    assert (tmp_path / "a.ipynb").read_text() == text


def test_what_no_comment_can_silence_is_still_reported(tmp_path):
    broken = HEAD + "x = (1 +\n"
    write_files(tmp_path, {"broken.py": broken, "locked.py": ONE_LINER})
    assert add_noqa(tmp_path, "broken.py").returncode == 1
    (tmp_path / "locked.py").chmod(0o444)
    done = add_noqa(tmp_path, "--format", "json")
    assert done.returncode == 2 and "read-only" in done.stderr
    assert places(json.loads(done.stdout)) == ["broken.py:2 MS001", "locked.py:3 MS209"]
    assert (tmp_path / "broken.py").read_text() == broken


def test_with_diff_and_with_fix(tmp_path):
    write_files(tmp_path, {"a.py": FAULTY, "b.py": SWAPPED})
    done = run_msls("--check", "--add-noqa", "--diff", "--mindspore-version=2.10", cwd=tmp_path)
    assert done.returncode == 1 and "Would silence 2" in done.stderr
    assert "+    def bprop(self, a, b, dout):  # noqa: MS101\n" in done.stdout
    assert (tmp_path / "a.py").read_text() == FAULTY
    assert "Fixed 1. Silenced 1" in add_noqa(tmp_path, "--fix").stdout
    assert (tmp_path / "a.py").read_text() == REPAIRED
    assert (tmp_path / "b.py").read_text() == SWAPPED.replace("out):", "out):  # noqa: MS102")
