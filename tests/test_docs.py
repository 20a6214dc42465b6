"""The manual says what the product does."""

import re
import shutil
from functools import cache

import pytest

from generate_rule_pages import PAGES, page
from msls.cli.options import build_parser
from msls.project.settings import SETTING_NAMES
from samples import FAULTY
from support import ROOT, check_here, run_here, write_files

SETTINGS = (ROOT / "docs/settings.md").read_text("utf-8")


@pytest.mark.parametrize("language", PAGES)
def test_the_rule_pages_are_current(language):
    is_current = PAGES[language].read_text("utf-8") == page(language)
    assert is_current, "run scripts/generate_rule_pages.py"


def test_every_option_and_setting_is_documented():
    options = {*re.findall(r"(?<![\w-])--[a-z-]+", build_parser().format_usage())}
    options |= {name for name in SETTING_NAMES if f"--{name}" not in options}
    assert [name for name in options if not re.search(rf"{name}[ `]", SETTINGS)] == []


def test_the_documented_settings_file_and_json_fields_are_real(tmp_path):
    settings, finding = (
        re.search(rf"(?s)```{kind}\n(.*?)```", SETTINGS)[1] for kind in ("toml", "json")
    )
    write_files(tmp_path, {"pyproject.toml": settings, "net.py": FAULTY})
    (real,) = check_here(cwd=tmp_path)
    assert set(re.findall(r'"(\w+)":', finding)) == {*real, *real["fixes"][0]}


@pytest.mark.parametrize(("name", "language"), [("README.md", "en"), ("README.zh-CN.md", "zh-CN")])
def test_the_readme_quotes_a_real_finding(name, language, tmp_path):
    quoted = re.search(r"(?s)```\n(.*?)```", (ROOT / name).read_text("utf-8"))[1]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = run_here("--check", "examples", "--language", language, cwd=tmp_path)
    assert quoted in done.stdout


@pytest.mark.parametrize(
    "path", [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")], ids=lambda path: path.name
)
def test_links_lead_to_files_and_headings(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text("utf-8"))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)", prose)
    targets = [(path.parent / (file or path.name), anchor) for file, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [(file, name) for file, name in targets if name and name not in anchors_in(file)] == []


@cache
def anchors_in(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose.lower())
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
