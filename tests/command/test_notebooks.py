import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from msls.text.cells import as_python
from msls.text.ipynb import code_cells, with_sources
from samples import FAULTY, ONE_LINER, STATEFUL
from support import check_here, places, run_here, run_msls, write_files

RELEASE = ("--mindspore-version", "2.10")


def notebook(*sources, lists=True, language="python", **style):
    """A Markdown cell, and then these code cells."""
    output = {"output_type": "stream", "name": "stdout", "text": ['"source": 结果 nn.LayerNorm\n']}
    cells = [
        {
            "cell_type": "code",
            "metadata": {"tags": ["x"], "source": 1e-07},
            "outputs": [output],
            "source": source.splitlines(True) if lists else source,
        }
        for source in sources
    ]
    prose = {"cell_type": "markdown", "metadata": {}, "source": ["# It's (a title"]}
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": [prose, *cells], "metadata": metadata, "nbformat": 4}, **style)


def test_a_pasted_log_is_one_finding(tmp_path):
    log = "epoch: 1 step: 1, loss is 2.3\nEpoch time: 4 ms\nDone\n\nepoch: 2 step: 1, loss is 2.1\n"
    start = "import mindspore\n"
    write_files(tmp_path, {"a.ipynb": notebook(start, log, "x = 1", log), "b.py": start + log})
    found = [(each.get("cell"), each["line"], each["code"]) for each in check_here(cwd=tmp_path)]
    assert found == [(3, 1, "MS001"), (5, 1, "MS001"), (None, 2, "MS001"), (None, 6, "MS001")]


def test_findings_name_their_cell(tmp_path):
    text = notebook(*FAULTY.split("\n\n\n"))
    write_files(tmp_path, {"a.ipynb": text, ".ipynb_checkpoints/a.ipynb": text, "b.py": ONE_LINER})
    finding, plain = check_here(cwd=tmp_path)
    assert (finding["cell"], finding["line"], finding["column"]) == (3, 5, 9)
    assert finding["related"][0]["cell"] == 3
    assert "cell" not in plain

    def output(kind):
        return run_here("--check", *RELEASE, "--format", kind, "a.ipynb", cwd=tmp_path).stdout

    assert output("text").startswith("a.ipynb:cell 3:5:9: error MS101")
    assert "MS101 cell 3, line 5: " in output("github")
    (result,) = json.loads(output("sarif"))["runs"][0]["results"]
    assert result["message"]["text"].startswith("cell 3, line 5: ")
    assert result["fixes"] == []


@pytest.mark.parametrize(
    "style",
    [{"indent": 1}, {"indent": 2, "ensure_ascii": False}, {}, {"lists": False, "indent": 1}],
)
def test_formats_without_cells_point_into_the_file(tmp_path, style):
    cells = ("from mindspore import nn", 'x = 1\nprint("网\\n😀", nn.LayerNorm(12345))\ny = 2')
    text = notebook(*cells, **style)
    write_files(tmp_path, {"a.ipynb": text.replace("\n", "\r\n").encode("utf-8-sig")})
    line, code = next((n, each) for n, each in enumerate(text.split("\n"), 1) if "12345" in each)
    column = code.index("12345") + 1

    def output(kind):
        return run_here("--check", *RELEASE, "--format", kind, cwd=tmp_path).stdout

    assert output("concise").startswith(f"a.ipynb:{line}:{column}: error MS209 cell 3, line 2: ")
    assert f"line={line},endLine={line},col={column},endColumn={column + 5}::" in output("github")
    (result,) = json.loads(output("sarif"))["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert list(region.values()) == [line, column, line, column + 5]


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n!pip install 'a\n?nn\nnn.Dense??",
        "!wget a \\\n  --quiet (\nx = 1",
        "if nn:\n    !ls\nelse:\n    %cd ..",
        "files = !ls\nbest, _ = %timeit -o f(",
        "pip install -U mindspore",
        "cd ..",
        "%%bash\nfor f in *; do\n  echo \"'\ndone",
        "\n%%writefile a.py\nnn.LayerNorm(4)",
        "%%time\nx = 1",
        "%time for i in range(3): pass",
        "x = (7\n     % 2\n     != 0)",
        's = """\n%d\n!"""',
        "await thing()",
        "  x = 1",
        "!",
        "",
    ],
)
def test_ipython_syntax_is_tolerated(tmp_path, cell):
    write_files(
        tmp_path, {"a.ipynb": notebook("from mindspore import nn", cell, "nn.LayerNorm(4)")}
    )
    assert [(each["cell"], each["code"]) for each in check_here(cwd=tmp_path)] == [(4, "MS209")]


@pytest.mark.parametrize("timed", ["%time {}", "%time y = {}", "y = %time {}", "%%time\n{}"])
def test_timed_code_is_checked_and_fixed(tmp_path, timed):
    before, after = (
        notebook("from mindspore import nn", timed.format(f"nn.LayerNorm({size})"))
        for size in ("4", "(4,)")
    )
    write_files(tmp_path, {"a.ipynb": before})
    assert check_here("--fix", cwd=tmp_path) == []
    assert (tmp_path / "a.ipynb").read_text() == after


@pytest.mark.parametrize(
    "style",
    [
        {"indent": 1, "ensure_ascii": False},
        {"indent": "\t"},
        {"separators": (",", ":")},
        {"indent": 2, "lists": False},
    ],
)
def test_fixing_changes_nothing_but_the_code(tmp_path, style):
    def file(size):
        text = notebook(
            "!ls\nfrom mindspore import nn", f"# 层\nnn.LayerNorm({size})  # 😀", **style
        )
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() + b"\r\n"

    write_files(tmp_path, {"a.ipynb": file("4")})
    assert check_here("--fix", cwd=tmp_path) == []
    assert (tmp_path / "a.ipynb").read_bytes() == file("(4,)")


def test_a_fix_spans_cells_and_its_diff_applies(tmp_path):
    imports, rest = STATEFUL.split("\n\n\n", 1)
    before = notebook(imports, "%%bash\nls", rest, indent=1)
    write_files(tmp_path, {"a.ipynb": before})
    options = ("--check", "--mindspore-version", "2.0", "--mode", "graph", "--unsafe-fixes")
    diff = run_msls(*options, "--diff", cwd=tmp_path).stdout
    assert (tmp_path / "a.ipynb").read_text() == before
    assert run_here(*options, "--fix", cwd=tmp_path).returncode == 0
    fixed = (tmp_path / "a.ipynb").read_bytes()
    first, shell, last = (text for _, text in code_cells(fixed))
    assert (first, shell) == (f"{imports}\nfrom mindspore import Parameter", "%%bash\nls")
    assert "Parameter(" in last
    subprocess.run(["git", "apply", "-R", "-p0"], input=diff.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "a.ipynb").read_text() == before


def test_a_notebook_is_an_entry_point(tmp_path):
    library = "from mindspore import nn\n\n\ndef norm(shape):\n    return nn.LayerNorm(shape)\n"
    write_files(tmp_path, {"layers.py": library})
    assert check_here(cwd=tmp_path) == []
    write_files(tmp_path, {"a.ipynb": notebook("from layers import norm", "norm(4)")})
    assert [finding["code"] for finding in check_here(cwd=tmp_path)] == ["MS209"]


@pytest.mark.parametrize(
    "damaged",
    [
        b'{"cells": [',
        b"[]",
        b"\xff",
        b"[" * 100_000,
        b'{"cells": [1]}',
        notebook("x").replace('["x"]', "[1]"),
    ],
    ids=range(6),
)
def test_a_damaged_notebook_is_a_finding(tmp_path, damaged):
    write_files(tmp_path, {"a.ipynb": damaged, "b.py": ONE_LINER})
    assert places(check_here(cwd=tmp_path)) == ["a.ipynb:1 MS002", "b.py:3 MS209"]


def test_empty_and_foreign_notebooks_are_silent(tmp_path):
    files = {"a.ipynb": "", "b.ipynb": notebook(), "c.ipynb": notebook(ONE_LINER, language="R")}
    write_files(tmp_path, files)
    assert check_here(cwd=tmp_path) == []


CELLS = st.text("%!?\\\"'#(= \n\rtime层😀\f", max_size=30)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(CELLS, CELLS, st.booleans(), st.sampled_from([None, 1]))
def test_any_cell_keeps_its_offsets_and_can_be_written(old, new, lists, indent):
    assert len(as_python(old)) == len(old)
    written = with_sources(notebook(old, old, lists=lists, indent=indent), {2: new})
    assert code_cells(written.encode()) == [(2, new), (3, old)]
