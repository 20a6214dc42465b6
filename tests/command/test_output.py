"""Exit status and the four formats."""

import json
import subprocess

import pytest

import msls
from msls.rules import all_rules
from samples import FAULTY, MODE_DEPENDENT, ONE_LINER, REPAIRED, SWAPPED
from support import MSLS, check_here, check_json, places, run_here, run_msls, write_files

CHECK = ("--check", "--mindspore-version", "2.10")


@pytest.mark.parametrize(
    ("source", "status", "counts"),
    [
        (REPAIRED, 0, "no errors or warnings."),
        (FAULTY, 1, "1 error."),
        (SWAPPED, 1, "1 warning."),
        (
            MODE_DEPENDENT,
            0,
            "no errors or warnings, 1 information (see it with --show-information).",
        ),
    ],
    ids=["clean", "error", "warning", "information"],
)
def test_exit_status_and_summary(tmp_path, source, status, counts):
    write_files(tmp_path, {"net.py": source})
    done = run_msls(*CHECK, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (status, "")
    assert f"Checked 1 file: {counts}" in done.stdout
    assert done.stdout.endswith("Assumed MindSpore 2.10 (as set).\n")


def test_version(tmp_path):
    assert run_msls("--version", cwd=tmp_path).stdout == f"msls {msls.__version__}\n"


def test_text_shows_the_line_the_related_place_and_the_fix(tmp_path):
    write_files(tmp_path, {"net.py": FAULTY})
    head, line, carets, related, *rest = run_here(*CHECK, cwd=tmp_path).stdout.splitlines()
    assert head.startswith("net.py:8:9: error MS101 ")
    assert line == "    8 |     def bprop(self, a, b, dout):"
    assert carets == "      |         ^^^^^^^^^^^^^^^^^^^^^^^"
    assert related.startswith("  net.py:5: ")
    assert any(line.startswith("  fix: ") for line in rest)
    assert "--fix can fix 1." in rest[-2]


def test_information_is_listed_only_on_request(tmp_path):
    write_files(tmp_path, {"net.py": MODE_DEPENDENT})
    assert "MS103" not in run_here(*CHECK, cwd=tmp_path).stdout
    done = run_here(*CHECK, "--show-information", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.startswith("net.py:9:16: information MS103 ")


def test_columns_count_code_points_and_carets_count_cells(tmp_path):
    write_files(tmp_path, {"net.py": ONE_LINER.replace("norm =", '层 = "😀"; norm =')})
    (finding,) = check_here(cwd=tmp_path)
    assert (finding["column"], finding["end_column"]) == (30, 31)
    carets = run_here(*CHECK, cwd=tmp_path).stdout.splitlines()[2]
    assert carets == "      | " + " " * 31 + "^"


def test_source_text_cannot_steer_the_terminal(tmp_path):
    write_files(tmp_path, {"a\x1b[2J.py": ONE_LINER.replace("(4)", "(4)  # \x1b[31m \u202e")})
    output = run_here(*CHECK, cwd=tmp_path).stdout
    assert "MS209" in output
    assert "\x1b" not in output and "\u202e" not in output


def test_a_very_long_line_is_cut(tmp_path):
    padded = ONE_LINER.replace("norm =", f"a = '{'x' * 5000}'; norm =")
    write_files(tmp_path, {"net.py": padded})
    _, line, carets, *_ = run_here(*CHECK, cwd=tmp_path).stdout.splitlines()
    assert len(line) < 200
    assert line[carets.index("^")] == "4"


def test_json_has_the_promised_fields_in_order(tmp_path):
    write_files(tmp_path, {"z.py": MODE_DEPENDENT, "models/net.py": FAULTY, "a.py": SWAPPED})
    findings = check_json("..", cwd=tmp_path / "models")
    assert places(findings) == ["../a.py:8 MS102", "../z.py:9 MS103", "net.py:8 MS101"]
    assert [each["severity"] for each in findings] == ["warning", "information", "error"]
    promised = {"line": 8, "column": 9, "end_line": 8, "end_column": 32, "name": "bprop-signature"}
    assert promised.items() <= findings[2].items()
    assert [(set(fix), fix["safe"]) for fix in findings[2]["fixes"]] == [({"title", "safe"}, True)]
    assert findings[2]["related"][0]["line"] == 5


def test_sarif_has_the_rule_the_place_and_a_fix_that_applies(tmp_path):
    write_files(tmp_path, {"my net.py": FAULTY})
    done = run_here(*CHECK, "--format", "sarif", cwd=tmp_path)
    log = json.loads(done.stdout)
    assert (done.returncode, log["version"]) == (1, "2.1.0")
    (run,) = log["runs"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["MS101"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["level"], place["artifactLocation"]["uri"]) == ("error", "my%20net.py")
    assert (place["region"]["startLine"], place["region"]["startColumn"]) == (8, 9)
    lines = FAULTY.split("\n")
    for edit in reversed(result["fixes"][0]["artifactChanges"][0]["replacements"]):
        region, line = edit["deletedRegion"], lines[edit["deletedRegion"]["startLine"] - 1]
        lines[region["startLine"] - 1] = (
            line[: region["startColumn"] - 1]
            + edit["insertedContent"]["text"]
            + line[region["endColumn"] - 1 :]
        )
    assert "\n".join(lines) == REPAIRED


def test_github_annotations_escape_their_properties(tmp_path):
    write_files(tmp_path, {"a,b.py": FAULTY, "c.py": MODE_DEPENDENT})
    error, notice = run_here(*CHECK, "--format", "github", cwd=tmp_path).stdout.splitlines()
    assert error.startswith(
        "::error title=msls (MS101),file=a%2Cb.py,line=8,endLine=8,col=9,endColumn=32::MS101 "
    )
    assert notice.startswith("::notice title=msls (MS103),file=c.py,line=9,")


def test_machine_formats_of_a_clean_folder(tmp_path):
    def output(name):
        done = run_here(*CHECK, "--format", name, cwd=tmp_path)
        assert done.returncode == 0
        return done.stdout

    assert json.loads(output("json")) == []
    assert json.loads(output("sarif"))["runs"][0]["results"] == []
    assert output("github") == ""


@pytest.mark.parametrize(
    ("locale", "options", "word"),
    [
        ("zh_CN.UTF-8", (), "错误 MS101"),
        ("C.UTF-8", ("--language", "zh-CN"), "错误 MS101"),
        ("zh_CN.UTF-8", ("--language", "en"), "error MS101"),
    ],
)
def test_language_follows_the_option_then_the_locale(tmp_path, monkeypatch, locale, options, word):
    write_files(tmp_path, {"net.py": FAULTY})
    monkeypatch.setenv("LC_ALL", locale)
    assert word in run_here(*CHECK, *options, cwd=tmp_path).stdout


def test_output_that_the_terminal_cannot_encode_is_escaped(tmp_path):
    write_files(tmp_path, {"网络.py": FAULTY})
    done = run_msls(*CHECK, "--language", "zh-CN", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("\\u7f51\\u7edc.py:8:9:")


def test_a_reader_that_leaves_early_causes_no_traceback(tmp_path):
    write_files(tmp_path, {"net.py": FAULTY})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*MSLS, *CHECK], cwd=tmp_path, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


@pytest.mark.parametrize("rule", ["MS101", "ms101", "bprop-signature"])
def test_explain_takes_a_code_or_a_name(tmp_path, rule):
    done = run_here("--explain", rule, cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.startswith("# MS101 bprop-signature\n")
    assert "## Bad\n\n```python\n" in done.stdout


def test_every_rule_is_explained_in_chinese(tmp_path):
    for code, rule in all_rules().items():
        page = run_here("--explain", code, "--language", "zh-CN", cwd=tmp_path).stdout
        assert any("\u4e00" <= character <= "\u9fff" for character in rule.summary("zh-CN")), code
        assert page.count("\n## ") == rule.page("en").count("\n## "), code


@pytest.mark.parametrize(
    ("options", "words"),
    [((), "apply safe fixes"), (("--language", "zh-CN"), "应用安全的修复")],
)
def test_the_help_is_in_the_language_that_is_asked_for(tmp_path, options, words):
    done = run_msls("--help", *options, cwd=tmp_path)
    assert done.returncode == 0
    assert words in done.stdout
