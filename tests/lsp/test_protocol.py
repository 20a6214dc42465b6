import asyncio
from types import SimpleNamespace

import pytest

from lsp.client import TIMEOUT, Editor, ResponseError, codes
from lsp.samples import BAD, BASE, CHILD, GOOD, MODEL, TRAIN
from msls.lsp.client import Client
from support import write_files


def test_a_client_that_can_do_nothing_but_the_basics(tmp_path):
    write_files(tmp_path, {"base.py": BASE.format("x"), "child.py": CHILD, "model.py": MODEL})
    with Editor(tmp_path, capabilities={}, folders=[]) as editor:
        editor.open("net.py", BAD)
        editor.apply(editor.actions("net.py")[0]["edit"])
        assert editor.text("net.py") == GOOD
        editor.open("child.py")
        editor.open("model.py")
        assert editor.diagnostics("child.py") == []
        assert editor.diagnostics("model.py")[0]["severity"] == 3

        # Nobody tells the server of these.
        write_files(tmp_path, {"base.py": BASE.format("x, y")})
        editor.diagnostics("child.py", lambda found: "MS101" in codes(found))
        write_files(tmp_path, {"train.py": TRAIN.format("GRAPH_MODE")})
        editor.diagnostics("model.py", lambda found: found[0]["severity"] == 1)
        write_files(tmp_path, {"msls.toml": 'ignore = ["MS103"]'})
        editor.diagnostics("model.py", lambda found: not found)

        editor.configure(ignore=["MS1"])
        editor.diagnostics("child.py", lambda found: not found)
        assert not [message for message in editor.received if {"id", "method"} <= set(message)]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[1]",
        b"\xff\xfe",
        b"[" * 100_000,
        b'{"id": 1}',
        b'{"jsonrpc": "2.0", "id": "unasked", "result": 1}',
        b'{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": 1}}',
        b'{"jsonrpc": "2.0", "method": "$/cancelRequest"}',
    ],
    ids=range(9),
)
def test_a_malformed_message_does_not_stop_the_server(editor, body):
    editor.send_bytes(b"noise\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
    editor.open("net.py", BAD)
    assert codes(editor.diagnostics("net.py")) == ["MS101"]
    assert editor.messages("window/showMessage") == []


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/hover", {"position": "here"}, -32602),
        ("workspace/executeCommand", {"command": "msls.server.nothing"}, -32602),
        ("msls/nothing", {}, -32601),
    ],
)
def test_a_malformed_request_is_answered(editor, method, params, code):
    with pytest.raises(ResponseError) as raised:
        editor.request(method, params)
    assert raised.value.code == code


def test_requests_about_what_is_not_there(editor):
    editor.open("net.py", BAD)
    far = {"line": 999, "character": 999}
    for name in ("net.py", "closed.py"):
        params = {"textDocument": {"uri": editor.uri(name)}, "position": far}
        assert editor.request("textDocument/hover", params) is None
    assert editor.request("msls/rulePage") is None


def test_a_request_about_a_superseded_version_gives_no_old_edit(editor):
    uri = editor.open("net.py", BAD * 50)
    start = dict.fromkeys(("start", "end"), editor.position(uri, "bprop"))
    context = {"diagnostics": [], "only": ["source.fixAll"]}
    params = {"textDocument": {"uri": uri}, "range": start, "context": context}
    with editor.at_once():
        request = editor.start_request("textDocument/codeAction", params)
        editor.change(uri, GOOD)
    assert editor.response(request) == editor.diagnostics(uri) == []


@pytest.mark.parametrize("turns", range(3))
def test_a_question_that_is_dropped_just_as_its_answer_comes_stays_dropped(turns):
    """Or settings that newer ones have replaced would still be applied."""

    async def ask():
        answer = asyncio.get_running_loop().create_future()
        protocol = SimpleNamespace(send_request_async=lambda *_: answer)
        asking = asyncio.ensure_future(Client(SimpleNamespace(protocol=protocol)).request("any"))
        await asyncio.sleep(0)
        answer.set_result("old")
        for _ in range(turns):
            await asyncio.sleep(0)
        assert asking.cancel()
        await asyncio.wait([asking])
        return asking.cancelled()

    assert asyncio.run(ask())


def test_ranged_changes_after_a_form_feed(editor):
    uri = editor.open("net.py", "\f\n" + GOOD)
    where = {"start": editor.position(uri, "out, dout"), "end": editor.position(uri, "dout)")}
    editor.versions[uri] = 2
    changes = [{"range": where, "text": ""}]
    params = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": changes}
    editor.notify("textDocument/didChange", params)
    assert codes(editor.diagnostics(uri)) == ["MS101"]


def test_the_server_ends_when_its_client_goes_away(tmp_path):
    with Editor(tmp_path) as editor:
        editor.open("net.py", BAD * 200)
        editor.process.stdin.close()
        assert editor.process.wait(TIMEOUT) == 1
        assert editor.stderr() == ""
