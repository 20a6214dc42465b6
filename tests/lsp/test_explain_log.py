from lsp.client import Editor
from support import write_files

LOG = """TypeError: For bprop function, output should be a tuple, but got AbstractTensor
# 0 In file /elsewhere/net.py:2, 4~15"""


def test_a_log_is_explained_in_a_report(tmp_path):
    write_files(tmp_path, {"net.py": "def bprop(x, out, dout):\n    return dout\n"})
    with Editor(tmp_path, options={"reports": True}) as editor:
        result = editor.execute("msls.server.explainLog", {"text": LOG})
        page = editor.wait_for_message("msls/report")["markdown"]
    assert result == {"known": True, "codes": ["MS103"]}
    assert "does not return a tuple" in page
    assert f"{(tmp_path / 'net.py').as_uri()}#L2" in page
    assert "## MS103 bprop-return-form" in page


def test_a_page_names_the_editors_commands(editor):
    log = "ValueError: For 'Add', x.shape and y.shape need to broadcast. The value of x.shape[-1] "
    editor.execute("msls.server.explainLog", {"text": log + "or y.shape[-1] must be 1 or -1"})
    page = editor.wait_for_message("window/logMessage")["message"]
    assert ("“Show shapes”" in page, "msls --shapes" in page) == (True, False), page


def test_an_unknown_log_is_said_to_be_unknown(editor):
    assert editor.execute("msls.server.explainLog", {"text": "Killed"})["known"] is False
    assert "does not know" in editor.wait_for_message("window/showMessage")["message"]
