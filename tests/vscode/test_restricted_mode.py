"""A cloned repository that the user does not trust, and whose settings name its own programs."""

import json

import pytest
from playwright.sync_api import expect

from support import write_files
from vscode.code_server import wait_for


@pytest.fixture(scope="module")
def shared_window(server, open_window):
    program = server.folder / "project" / "tool"
    settings = {"msls.python": str(program), "msls.serverCommand": [str(program)]}
    window = open_window(
        {".vscode/settings.json": json.dumps(settings), "msls.toml": 'python = "./tool"'}
    )
    write_files(window.project, {"tool": f"#!/bin/sh\n: > {server.folder}/ran\nexit 9\n"})
    program.chmod(0o755)
    return window


def test_findings_show_and_nothing_runs_until_the_folder_is_trusted(window):
    ran = window.server.folder / "ran"
    expect(window.page.locator('[id="status.workspaceTrust"]')).to_contain_text("Restricted Mode")
    window.open("product.py")
    expect(window.squiggles.first).to_be_visible()
    window.command("MindSpore: Verify This File")
    expect(window.toast("trust")).to_be_visible()
    assert not ran.exists()

    window.command("Workspaces: Manage Workspace Trust")
    window.page.locator(".workspace-trust-editor").get_by_role("button", name="Trust").first.click()
    wait_for(ran.exists, "the configured server to be tried")
