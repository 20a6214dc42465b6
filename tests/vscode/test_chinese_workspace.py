"""A multi-root workspace in an editor that speaks Chinese."""

import json
import os
import signal

import pytest
from playwright.sync_api import expect

from support import environment_python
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
    files["third/third_net.py"] = TRANSPOSE
    stand_ins.add_chinese_language_pack(server.data)
    return open_window(
        files,
        flags=["--disable-workspace-trust", "--locale", "zh-cn"],
        extensions=[stand_ins.python_extension(server.folder)],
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


def test_an_added_folder_follows_its_own_interpreter(window):
    file = window.project / "both.code-workspace"
    before = file.read_text()
    file.write_text(json.dumps({"folders": [*json.loads(before)["folders"], {"path": "third"}]}))
    try:
        expect(window.page.locator(".explorer-folders-view")).to_contain_text("third")
        window.open("third_net.py")
        expect(window.status).to_contain_text("MindSpore 2.10?")
        for release, errors in (("2.0", 1), ("2.10", 0)):
            window.command("Python: Select Interpreter")
            window.answer("Interpreter path", str(environment_python(f"mindspore-{release}")))
            expect(window.status).to_contain_text(f"MindSpore {release}.0")
            expect(window.squiggles).to_have_count(errors)
        # Another folder still has no Python with MindSpore.
        window.open("old_net.py")
        window.command("MindSpore: 验证当前文件")
        expect(window.toast("请在设置 msls.python 中指定")).to_contain_text("打开 msls.python")
    finally:
        file.write_text(before)


def test_the_walkthrough_names_a_host(window):
    file = window.project / "both.code-workspace"
    before = file.read_text()
    try:
        window.command("MindSpore: 入门")
        window.page.get_by_role("heading", name="连接 NPU 主机").click()
        window.page.get_by_role("button", name="连接主机").last.click()
        window.answer("NPU 主机", "me@npu.invalid")
        window.answer("装有 MindSpore", "/opt/env/bin/python")
        window.answer("加载 CANN", "")
        expect(window.toast("将在 me@npu.invalid 上运行")).to_be_visible()
        named = {"msls.host": "me@npu.invalid", "msls.remotePython": "/opt/env/bin/python"}
        assert json.loads(file.read_text())["settings"] == named
    finally:
        file.write_text(before)


def test_a_server_that_keeps_crashing_is_given_up_until_the_user_retries(window):
    window.open("old_net.py")
    expect(window.squiggles.first).to_be_visible()
    toast, killed = window.toast("服务器未运行"), set()

    def crash():
        if (process := window.server.server_processes()[-1]) not in killed:
            killed.add(process)
            os.kill(process, signal.SIGKILL)
        return toast.is_visible()

    wait_for(crash, "the extension to give up")
    assert len(killed) == 5
    expect(toast).to_contain_text("SIGKILL")
    window.press_button("服务器未运行", "重试")
    expect(window.squiggles.first).to_be_visible()
