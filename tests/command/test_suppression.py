import pytest

from samples import ONE_LINER
from support import check_here, places, write_files


def findings_with(line, folder):
    write_files(folder, {"net.py": ONE_LINER.replace("norm = nn.LayerNorm(4)", line)})
    return places(check_here(cwd=folder))


@pytest.mark.parametrize(
    "comment",
    [
        "# noqa",
        "# noqa: MS209",
        "#NOQA:ms209",
        "# noqa: E501, MS209",
        "# noqa: E501 MS209 because of the old release",
        "# noqa：MS209",
        "# noqa: E501，MS209",
        "# type: ignore  # noqa: MS209",
        "# msls: ignore",
        "# msls: ignore[MS209]",
        "# msls: ignore[MS101, argument-form]  原因",
    ],
)
def test_a_comment_silences_its_line(tmp_path, comment):
    lines = f"nn.LayerNorm(4)  {comment}\nnn.LayerNorm(5)"
    assert findings_with(lines, tmp_path) == ["net.py:4 MS209"]


@pytest.mark.parametrize(
    "rest",
    [
        "# noqa: E501",
        "# noqa：E501",
        "# noqa: MS20",
        "# noqa:",
        "# noqable",
        "# msls: ignore[MS101]",
        "# msls: ignore[]",
        "# msls: ignore[MS209",
        "# msls: ignore【MS101】",
        "# msls: ignore-next-line",
        "; text = '# noqa'",
        "\n# noqa",
    ],
)
def test_other_comments_do_not(tmp_path, rest):
    assert findings_with(f"nn.LayerNorm(4)  {rest}", tmp_path) == ["net.py:3 MS209"]


def test_a_line_that_cannot_take_a_comment_takes_that_of_its_statement(tmp_path):
    assert findings_with("nn.LayerNorm(4 \\\n)  # noqa: MS209", tmp_path) == []


def test_a_silenced_finding_is_not_fixed(tmp_path):
    source = ONE_LINER.replace("(4)", "(4)  # noqa: MS209")
    write_files(tmp_path, {"net.py": source})
    assert check_here("--fix", cwd=tmp_path) == []
    assert (tmp_path / "net.py").read_text() == source
