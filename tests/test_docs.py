"""The manual says what the product does."""

import re

import pytest

from generate_rule_pages import PAGES, page
from msls.cli.options import build_parser
from msls.project.settings import SETTING_NAMES
from samples import FAULTY
from support import ROOT, check_here, write_files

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


@pytest.mark.parametrize(
    "path", [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")], ids=lambda path: path.name
)
def test_links_lead_to_files(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text("utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []
