"""A VS Code server on loopback, with its own home, settings and extensions."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

from support import write_files

PATIENCE = 180

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.enablePreview": False,
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.2)
    return result


class CodeServer:
    """Its PATH is one folder, `bin`, which holds a shell and a Python without any package."""

    def __init__(self, program, folder):
        self.folder = folder
        self.bin = folder / "bin"
        self.bin.mkdir(parents=True)
        (self.bin / "sh").symlink_to(shutil.which("sh"))
        (self.bin / "python3").symlink_to(os.path.realpath(sys.executable))
        self.data = folder / "data"
        write_files(folder, {"data/User/settings.json": json.dumps(SETTINGS), "home/.keep": ""})
        self._command = [
            *program,
            *("--config", folder / "config.yaml", "--user-data-dir", self.data),
            *("--extensions-dir", folder / "extensions"),
        ]
        self._environment = {
            "PATH": str(self.bin),
            "HOME": str(folder / "home"),
            "LC_ALL": "C.UTF-8",
            "EXTENSIONS_GALLERY": "{}",
            # Or VS Code would take the PATH of a login shell.
            "VSCODE_CLI": "1",
            **{name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")},
        }

    def install(self, *packages):
        flags = [word for package in packages for word in ("--install-extension", package)]
        subprocess.run([*self._command, *flags], env=self._environment, check=True)

    @contextlib.contextmanager
    def running(self, *flags):
        """Gives its address."""
        output = self.folder / "code-server.log"
        private = ("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy")
        with output.open("wb") as file:
            process = subprocess.Popen(
                [*self._command, *private, "--disable-telemetry", "--disable-update-check", *flags],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )

        def address():
            assert process.poll() is None, output.read_text()
            return re.search(r"listening on http://(127\.0\.0\.1:\d+)", output.read_text())

        try:
            yield wait_for(address, "code-server to listen")[1]
        finally:
            # The extension host and the language server outlive the browser.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def log(self):
        """The extension's output channel."""
        files = sorted(self.data.glob("logs/*/exthost*/msls.msls/MindSpore.log"))
        return "".join(file.read_text("utf-8", "replace") for file in files)

    def server_processes(self):
        """The id of each language server that the extension has started, oldest first."""
        return [int(found) for found in re.findall(r"running as process (\d+)", self.log())]
