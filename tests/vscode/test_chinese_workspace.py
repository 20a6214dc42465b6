"""A multi-root workspace in an editor that speaks Chinese."""

import json

import pytest
from playwright.sync_api import expect

from vscode import stand_ins
from vscode.code_server import wait_for

TRANSPOSE = """
    import mindspore as ms

    print(ms.ops.transpose(ms.ops.ones((2, 3)), [1, 0]))
"""


@pytest.fixture(scope="module")
def shared_window(server, open_window):
    folders = {"old": "2.0", "new": "2.10"}
    files = {"both.code-workspace": json.dumps({"folders": [{"path": name} for name in folders]})}
    for name, release in folders.items():
        files[f"{name}/.vscode/settings.json"] = json.dumps({"msls.mindsporeVersion": release})
        files[f"{name}/{name}_net.py"] = TRANSPOSE
    stand_ins.add_chinese_language_pack(server.data)
    return open_window(
        files,
        flags=["--disable-workspace-trust", "--locale", "zh-cn"],
        workspace="both.code-workspace",
    )


def test_each_folder_has_its_own_settings(window):
    window.open("new_net.py")
    expect(window.status).to_contain_text("MindSpore 2.10")
    window.open("old_net.py")
    expect(window.status).to_contain_text("MindSpore 2.0")
    expect(window.problem("MS209")).to_have_count(1)
    expect(window.problem("MS209")).to_contain_text("元组")
    expect(window.problem("old_net.py")).to_be_visible()


def test_without_a_python_it_says_what_to_do(window):
    window.open("old_net.py")
    expect(window.squiggles.first).to_be_visible()
    python, hidden = window.server.bin / "python3", window.server.bin / "hidden"
    python.rename(hidden)
    try:
        window.command("MindSpore: 重启服务器")
        toast = window.toast("没有找到 Python")
        expect(toast).to_contain_text("msls.python")
        expect(window.squiggles).to_have_count(0)
    finally:
        hidden.rename(python)
    toast.get_by_role("button", name="重试").click()
    expect(window.squiggles.first).to_be_visible()


def test_a_python_that_cannot_run_the_server_is_passed_over(window):
    window.open("old_net.py")
    before = wait_for(window.server.server_processes, "the first server")
    first, second = window.server.bin / "python3", window.server.bin / "python"
    first.rename(second)
    try:
        first.write_text("#!/bin/sh\necho 'libpython is missing' >&2\nexit 127\n")
        first.chmod(0o755)
        window.command("MindSpore: 重启服务器")
        wait_for(lambda: window.server.server_processes() != before, "a new server")
        assert "cannot run the bundled server: libpython is missing" in window.server.log()
        expect(window.squiggles.first).to_be_visible()
    finally:
        second.rename(first)
