import contextlib
import os
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright

from support import DATA, write_files
from vscode import programs
from vscode.code_server import PATIENCE, CodeServer
from vscode.window import Window

CHROMIUM_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
    "--no-proxy-server",
)


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    return programs.build_vsix(shared / "vsix")


@pytest.fixture(scope="module")
def server(vsix, tmp_path_factory):
    return CodeServer(programs.code_server(), tmp_path_factory.mktemp("vscode"))


@pytest.fixture(scope="module")
def open_window(server, vsix):
    """Opens a copy of tests/data/vscode, with `files` added, for the tests of one module."""
    chromium = programs.chromium()

    def open_window(files, *, flags=(), extensions=(), workspace=None):
        project = server.folder / "project"
        shutil.copytree(DATA / "vscode", project)
        write_files(project, files)
        server.install(vsix, *extensions)
        address = stack.enter_context(server.running(*flags))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        stack.callback(browser.close)
        page = browser.new_page(
            viewport={"width": 1280, "height": 800},
            permissions=["clipboard-read", "clipboard-write"],
        )
        page.set_default_timeout(PATIENCE * 1000)
        query = {"workspace": project / workspace} if workspace else {"folder": project}
        page.goto(f"http://{address}/?{urlencode(query)}")
        page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()
        return Window(page, server, project)

    with contextlib.ExitStack() as stack:
        yield open_window


@pytest.fixture
def window(shared_window, request):
    """The module's window. Each test leaves a screenshot, in $MSLS_SCREENSHOTS if that is set."""
    shared_window.tidy()
    yield shared_window
    folder = Path(os.environ.get("MSLS_SCREENSHOTS") or shared_window.server.folder)
    screenshot = folder / f"{request.node.name}.png"
    shared_window.page.screenshot(path=screenshot)
    # pytest shows these only for a test that failed.
    print(f"Screenshot: {screenshot}\n{shared_window.server.log()[-4000:]}")
