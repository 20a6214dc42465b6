"""A real LSP client: it starts `msls` as a subprocess, and speaks plain JSON over stdio.

Import it as `from lsp.client import Editor`. It shares no code with the server, not even pygls.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

TIMEOUT = int(os.environ.get("MSLS_TEST_TIMEOUT", 120))

# What VS Code can do, as far as msls cares.
FULL_CAPABILITIES = {
    "workspace": {
        "applyEdit": True,
        "configuration": True,
        "workspaceFolders": True,
        "workspaceEdit": {"documentChanges": True},
        "didChangeConfiguration": {"dynamicRegistration": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "codeLens": {"refreshSupport": True},
        "inlayHint": {"refreshSupport": True},
    },
    "window": {"workDoneProgress": True},
    "notebookDocument": {"synchronization": {}},
}
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class ResponseError(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.code = error["code"]


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def _notebook_of(cell):
    return cell[len("cell:") :].partition("#")[0]


class Editor:
    """Use it in a `with`. A document is named by a path relative to `root`, or by a URI.

    `settings` is the `msls` section; `folder_settings` has more of it for some folders' URIs.
    Unless it sets `typingPause`, no finding waits for the typing to end.
    `answers` maps a request of the server, such as `msls/askInput`, to a function of its params.
    """

    def __init__(
        self,
        root,
        *,
        settings=None,
        options=None,
        capabilities=FULL_CAPABILITIES,
        encoding="utf-16",
        folders=None,
        python=sys.executable,
        arguments=(),
        env=None,
        **initialize,
    ):
        self.root = Path(root)
        self.settings = {"mindsporeVersion": "2.10", "typingPause": 0, **(settings or {})}
        self.folder_settings = {}
        self.texts = {}
        self.versions = {}
        self.received = []
        self.answers = {
            "workspace/configuration": self._configuration,
            "workspace/applyEdit": self._apply_requested,
        }
        self._ids = itertools.count(1)
        self._arrived = threading.Condition()
        self._writing = threading.RLock()
        self._has_ended = False
        self._held = None
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [str(python), "-m", "msls", *arguments],
            cwd=root,
            env={**os.environ, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        can_be_asked = capabilities.get("workspace", {}).get("configuration")
        pushed = {} if can_be_asked else {"settings": self.settings}
        self.folders = folders = [self.root] if folders is None else folders
        params = {
            "processId": os.getpid(),
            "rootUri": None,
            "workspaceFolders": [{"uri": self.uri(f), "name": str(f)} for f in folders] or None,
            "capabilities": {"general": {"positionEncodings": [encoding]}, **capabilities},
            "initializationOptions": {**pushed, **(options or {})},
            **initialize,
        }
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.encoding = self.capabilities.get("positionEncoding", "utf-16")
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if failure is None and self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit")
                assert self.process.wait(TIMEOUT) == 0, self.stderr()
                self.assert_no_crash()
        finally:
            self.process.kill()
            self.process.wait()
            self._reader.join(TIMEOUT)
            for stream in (self.process.stdin, self.process.stdout, self._stderr):
                with suppress(BrokenPipeError):
                    stream.close()

    def assert_no_crash(self):
        crashes = [m for m in self.messages("window/logMessage") if "Traceback" in str(m)]
        assert not crashes, crashes[0]["message"]

    def stderr(self):
        self._stderr.seek(0)
        return self._stderr.read().decode(errors="replace")

    # Messages

    def send_bytes(self, data):
        with self._writing:
            if self._held is not None:
                self._held.append(data)
                return
            self.process.stdin.write(data)
            self.process.stdin.flush()

    @contextmanager
    def at_once(self):
        """What is sent within goes out in one write, however slowly the test runs."""
        with self._writing:
            held = self._held = []
            try:
                yield
            finally:
                self._held = None
            self.send_bytes(b"".join(held))

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method, params=None):
        self.send({"method": method, **({} if params is None else {"params": params})})

    def start_request(self, method, params=None):
        number = next(self._ids)
        self.send(
            {"id": number, "method": method, **({} if params is None else {"params": params})}
        )
        return number

    def response(self, number):
        (reply,) = self.wait(
            lambda: [m for m in self.received if m.get("id") == number and "method" not in m]
        )
        if "error" in reply:
            raise ResponseError(reply["error"])
        return reply["result"]

    def request(self, method, params=None):
        return self.response(self.start_request(method, params))

    def messages(self, method):
        """The params of all that the server has sent with this method so far."""
        return [m.get("params") for m in list(self.received) if m.get("method") == method]

    def wait(self, condition):
        """The first true value of `condition`, which is tried after each message."""
        with self._arrived:
            self._arrived.wait_for(lambda: condition() or self._has_ended, TIMEOUT)
            found = condition()
        assert found, f"waited in vain; last messages: {self.received[-5:]}\n{self.stderr()}"
        return found

    def wait_for_message(self, method, condition=lambda params: True):
        return self.wait(lambda: list(filter(condition, self.messages(method))))[-1]

    def _read(self):
        while header := self.process.stdout.readline():
            length = int(header.partition(b":")[2])
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(length))
            if "id" in message and "method" in message:
                answer = self.answers.get(message["method"], lambda params: None)
                result = answer(message.get("params"))
                with suppress(BrokenPipeError, ValueError):  # The connection has been closed.
                    self.send({"id": message["id"], "result": result})
            with self._arrived:
                self.received.append(message)
                self._arrived.notify_all()
        with self._arrived:
            self._has_ended = True
            self._arrived.notify_all()

    def _configuration(self, params):
        scopes = (item.get("scopeUri") for item in params["items"])
        return [{**self.settings, **self.folder_settings.get(scope, {})} for scope in scopes]

    def _apply_requested(self, params):
        self.apply(params["edit"])
        return {"applied": True}

    def settle(self):
        """Wait until the analyser has seen all that was sent."""
        self.request("msls/status", {"uri": "untitled:settle"})

    def configure(self, **settings):
        self.settings.update(settings)
        self.notify("workspace/didChangeConfiguration", {"settings": {"msls": self.settings}})

    def change_folders(self, added=(), removed=()):
        self.folders = [folder for folder in (*self.folders, *added) if folder not in removed]
        event = {
            name: [{"uri": self.uri(folder), "name": str(folder)} for folder in folders]
            for name, folders in (("added", added), ("removed", removed))
        }
        self.notify("workspace/didChangeWorkspaceFolders", {"event": event})

    # Documents

    def uri(self, name):
        return name if re.match(r"[a-z-]{2,}:", str(name)) else (self.root / name).as_uri()

    def text(self, name):
        return self.texts[self.uri(name)]

    def _item(self, name, text, language="python"):
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = text, 1
        return {"uri": uri, "languageId": language, "version": 1, "text": text}

    def open(self, name, text=None, language="python"):
        """Without `text`, that of the file. Text that starts with a line end is dedented."""
        if text is None:
            text = (self.root / name).read_bytes().decode()
        elif text.startswith("\n"):
            text = textwrap.dedent(text).lstrip("\n")
        self.notify("textDocument/didOpen", {"textDocument": self._item(name, text, language)})
        return self.uri(name)

    def change(self, name, text):
        uri = self.uri(name)
        self.texts[uri] = text
        self.versions[uri] += 1
        document, changes = {"uri": uri, "version": self.versions[uri]}, [{"text": text}]
        if uri.startswith("cell:"):
            content = [{"document": document, "changes": changes}]
            self.change_notebook(_notebook_of(uri), textContent=content)
        else:
            params = {"textDocument": document, "contentChanges": changes}
            self.notify("textDocument/didChange", params)

    def save(self, name, by_timer=False):
        (self.root / name).write_bytes(self.text(name).encode())
        document = {"textDocument": {"uri": self.uri(name)}}
        self.notify("textDocument/willSave", {**document, "reason": 2 if by_timer else 1})
        self.notify("textDocument/didSave", document)
        self.changed_on_disk(name)

    def close(self, name):
        self.versions.pop(self.uri(name))
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def close_notebook(self, name):
        cells = [uri for uri in self.versions if uri.startswith(f"cell:{self.uri(name)}#")]
        for uri in cells:
            del self.versions[uri]
        params = {
            "notebookDocument": {"uri": self.uri(name)},
            "cellTextDocuments": [{"uri": uri} for uri in cells],
        }
        self.notify("notebookDocument/didClose", params)

    def close_all(self):
        while uri := next(iter(self.versions), None):
            if uri.startswith("cell:"):
                self.close_notebook(_notebook_of(uri))
            else:
                self.close(uri)

    def new_cell(self, notebook, text, language="python"):
        return self._item(f"cell:{self.uri(notebook)}#{next(self._ids)}", text, language)

    def open_notebook(self, name, texts):
        """Gives the URIs of the cells."""
        items = [self.new_cell(name, text) for text in texts]
        notebook = {
            "uri": self.uri(name),
            "notebookType": "jupyter-notebook",
            "version": 1,
            "cells": [{"kind": 2, "document": item["uri"]} for item in items],
        }
        params = {"notebookDocument": notebook, "cellTextDocuments": items}
        self.notify("notebookDocument/didOpen", params)
        return [item["uri"] for item in items]

    def change_notebook(self, name, **cells):
        notebook = {"uri": self.uri(name), "version": next(self._ids)}
        params = {"notebookDocument": notebook, "change": {"cells": cells}}
        self.notify("notebookDocument/didChange", params)

    def changed_on_disk(self, name, kind="changed"):
        event = {"uri": self.uri(name), "type": ["created", "changed", "deleted"].index(kind) + 1}
        self.notify("workspace/didChangeWatchedFiles", {"changes": [event]})

    # Positions

    def position(self, name, needle):
        """Where `needle` first starts."""
        text, (codec, unit) = self.text(name), _CODECS[self.encoding]
        lines = re.split(r"\r\n|\r|\n", text[: text.index(needle)])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // unit}

    def _offset(self, text, position):
        codec, unit = _CODECS[self.encoding]
        start = [0, *(m.end() for m in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
        return start + len(text[start:].encode(codec)[: position["character"] * unit].decode(codec))

    def text_in(self, name, where):
        text = self.text(name)
        return text[self._offset(text, where["start"]) : self._offset(text, where["end"])]

    def apply(self, edit):
        """Apply a WorkspaceEdit, and tell the server."""
        changes = dict(edit.get("changes", {}))
        for change in edit.get("documentChanges", ()):
            document = change["textDocument"]
            assert document["version"] == self.versions[document["uri"]]
            changes[document["uri"]] = change["edits"]
        for uri, edits in changes.items():
            text = before = self.texts[uri]
            for each in reversed(edits):
                start, end = (self._offset(before, each["range"][e]) for e in ("start", "end"))
                text = text[:start] + each["newText"] + text[end:]
            self.change(uri, text)

    # Features

    def diagnostics(self, name, until=lambda diagnostics: True):
        """The latest of the current version, once they meet the condition.

        The first of a version may lack what entry points add, so say what to wait for.
        """
        uri = self.uri(name)

        def latest():
            sent = [p for p in self.messages("textDocument/publishDiagnostics") if p["uri"] == uri]
            is_current = sent and sent[-1].get("version") == self.versions.get(uri)
            return is_current and until(sent[-1]["diagnostics"]) and sent[-1]

        return self.wait(latest)["diagnostics"]

    def _about(self, method, name, **params):
        document = {"uri": self.uri(name)}
        return self.request(f"textDocument/{method}", {"textDocument": document, **params})

    def _everywhere(self, name):
        last = {"line": len(re.findall(r"\r\n|\r|\n", self.text(name))) + 1, "character": 0}
        return {"start": {"line": 0, "character": 0}, "end": last}

    def actions(self, name, where=None, **context):
        context = {"diagnostics": [], **context}
        return self._about(
            "codeAction", name, range=where or self._everywhere(name), context=context
        )

    def hover(self, name, needle):
        """The Markdown, or None."""
        found = self._about("hover", name, position=self.position(name, needle))
        return found and found["contents"]["value"]

    def lenses(self, name):
        return self._about("codeLens", name)

    def hints(self, name):
        return self._about("inlayHint", name, range=self._everywhere(name))

    def execute(self, command, argument=None):
        params = {"command": command, "arguments": [argument or {}]}
        return self.request("workspace/executeCommand", params)
