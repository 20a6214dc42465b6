import pytest

HEAD = "import mindspore as ms\nfrom mindspore import nn, ops\nfrom mindspore.nn import Dropout\n"


def test_a_hover_gives_the_signature_releases_devices_and_difference(editor):
    editor.open("net.py", HEAD + "nn.Conv2d(1, 2, 3)\nDropout(p=0.1)\nops.ones(2).max(0)\n")
    shown = editor.hover("net.py", "Conv2d")
    assert "pad_mode='same'" in shown and "2.0–2.10" in shown
    assert "Ascend, GPU, CPU" in shown and "no bias" in shown
    assert "share that is kept" in editor.hover("net.py", "Dropout(")
    assert editor.hover("net.py", "max").count("mindspore.Tensor.max(") > 1
    assert editor.hover("net.py", "0.1") is None


def test_a_hover_is_that_of_the_release_and_in_the_language(editor):
    editor.configure(mindsporeVersion="2.0", language="zh-CN")
    editor.open("net.py", HEAD + "ops.logsumexp\nops.TensorAdd\n")
    assert "keep_dims" in editor.hover("net.py", "logsumexp")
    assert "已弃用" in editor.hover("net.py", "TensorAdd")


def test_a_hover_gives_what_each_parameter_takes(editor):
    editor.open("net.py", HEAD + "Dropout(p=0.1)\nops.BiasAdd()\n")
    assert "a number that is at least 0 and less than 1" in editor.hover("net.py", "Dropout(")
    assert "when called, `bias`: a Tensor; a tensor of rank 1" in editor.hover("net.py", "BiasAdd")


def complete(editor, line):
    editor.open("net.py", HEAD + line.replace("|", "") + "\n")
    position = {"line": 3, "character": line.index("|")}
    params = {"textDocument": {"uri": editor.uri("net.py")}, "position": position}
    return editor.request("textDocument/completion", params)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('nn.Conv2d(1, 2, 3, pad_mode="|")', "valid same pad"),
        ("nn.Conv2d(1, 2, 3, 1, 'sa|me')", "valid same pad"),
        ('print(nn.Conv2d(1, 2, 3, pad_mode="|', "valid same pad"),
        ('ops.Custom(f, func_type="|")', "hybrid akg tbe aicpu aot pyfunc"),
        ('ops.CustomRegOp().target("|")', "Ascend GPU CPU"),
        ('print("|")', ""),
        ('nn.Conv2d(1, 2, 3, pad_mode="same"|)', ""),
    ],
)
def test_string_arguments_are_completed(editor, line, expected):
    assert [item["label"] for item in complete(editor, line)] == expected.split()


def test_a_completion_replaces_what_stands_between_the_quotes(editor):
    items = complete(editor, 'ops.CustomRegOp().attr("a", "required", "list|_x")')
    (edit,) = [item["textEdit"] for item in items if item["label"] == "listInt"]
    assert editor.text_in("net.py", edit["range"]) == "list_x"
