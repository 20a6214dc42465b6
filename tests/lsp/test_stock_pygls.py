"""What pygls does when left to itself, and the internals by which msls does otherwise.

If a test of the former fails, that way round can go.
"""

import json
import re
import subprocess

import pytest

from lsp.client import Editor, ResponseError
from support import environment_python

SERVER = """
from pygls.lsp.server import LanguageServer

server = LanguageServer("stock", "0")
server.feature("textDocument/hover")(lambda params: None)
server.command("text")(lambda uri: server.workspace.get_text_document(uri).source)
server.start_io()
"""
URI = "file:///net.py"
LINE_TWO = {"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 1}}
MESSAGES = (
    ("start", "initialize", {"capabilities": {}}),
    ("malformed", "textDocument/hover", {"position": "here"}),
    (
        None,
        "textDocument/didOpen",
        {"textDocument": {"uri": URI, "languageId": "python", "version": 1, "text": "a\fb\nc\n"}},
    ),
    (
        None,
        "textDocument/didChange",
        {
            "textDocument": {"uri": URI, "version": 2},
            "contentChanges": [{"range": LINE_TWO, "text": "X"}],
        },
    ),
    ("text", "workspace/executeCommand", {"command": "text", "arguments": [URI]}),
    ("no argument", "workspace/executeCommand", {"command": "text"}),
)


@pytest.fixture(scope="module", params=["dev", "python-3.9"])
def python(request):
    """With the newest pygls, and with the oldest."""
    return environment_python(request.param)


@pytest.fixture(scope="module")
def answers(python):
    """By id."""
    sent = ""
    for number, method, params in MESSAGES:
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps({**message, "id": number} if number else message)
        sent += f"Content-Length: {len(body)}\r\n\r\n{body}"
    command = [python, "-c", SERVER]
    done = subprocess.run(command, input=sent.encode(), capture_output=True, timeout=120)
    bodies = re.split(rb"(?s)Content-Length.*?\r\n\r\n", done.stdout)[1:]
    return {message.get("id"): message for message in map(json.loads, bodies)}


def test_it_leaves_a_malformed_request_unanswered(answers):
    assert "text" in answers and "malformed" not in answers


def test_it_edits_the_wrong_line_after_a_form_feed(answers):
    assert answers["text"]["result"] == "a\fX\nc\n"


def test_it_refuses_a_command_whose_argument_is_left_out(answers):
    assert "error" in answers["no argument"]


def test_the_internals_that_msls_uses_still_work(python, tmp_path):
    """It starts only if pygls's own handlers could be taken out."""
    with Editor(tmp_path, python=python) as editor, pytest.raises(ResponseError) as raised:
        editor.request("textDocument/hover", {"position": "here"})
    assert raised.value.code == -32602
