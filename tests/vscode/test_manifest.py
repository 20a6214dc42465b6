"""The manifest and the translations agree with the client and the server."""

import json
import re

import pytest

import msls
from msls.ide.configuration import _EDITOR_NAMES
from support import ROOT


def read(name):
    return json.loads((ROOT / name).read_bytes())


def test_the_extension_has_the_version_of_the_server():
    assert read("package.json")["version"] == msls.__version__


def test_each_setting_of_the_server_is_offered_and_described():
    sections = read("package.json")["contributes"]["configuration"]
    settings = {name: each for part in sections for name, each in part["properties"].items()}
    own = {"msls.serverCommand", "msls.trace.server"}
    assert settings.keys() - own == {f"msls.{name}" for name in (*_EDITOR_NAMES, "typingPause")}
    assert all(each["markdownDescription"] for each in settings.values())
    manual = (ROOT / "docs" / "vscode.md").read_text("utf-8")
    assert [name for name in settings if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("file", ["package.nls.json", "package.nls.zh-cn.json"])
def test_the_manifest_is_translated(file):
    used = re.findall(r'"%([\w.]+)%"', (ROOT / "package.json").read_text("utf-8"))
    assert read(file).keys() == set(used)


def test_the_messages_are_translated():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "extension").glob("*.ts"))
    chinese = read("extension/l10n/bundle.l10n.zh-cn.json")
    assert chinese.keys() == set(re.findall(r'l10n\.t\(\s*"(.+?)"[,)]', source))
    for english, translation in chinese.items():
        assert set(re.findall(r"\{\d\}", english)) == set(re.findall(r"\{\d\}", translation))


@pytest.mark.parametrize("file", ["package.nls.json", "package.nls.zh-cn.json"])
def test_the_walkthrough_has_its_pages_and_commands(file):
    contributed, words = read("package.json")["contributes"], read(file)
    for step in contributed["walkthroughs"][0]["steps"]:
        assert (ROOT / words[step["media"]["markdown"].strip("%")]).is_file()
    linked = set(re.findall(r"\(command:([\w.]+)\)", str(words)))
    assert linked and linked <= {each["command"] for each in contributed["commands"]}
