import pytest

from support import write_files

BLOCK = """\
from mindspore import nn, ops


class Block(nn.Cell):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 3, 3, stride=2)

    def construct(self, image):
        maps = self.conv(image)
        count = 2
        maps = maps[:, :count]
        return ops.relu(maps)
"""
DECLARED = BLOCK.replace("image):", "image):  # msls: input f32[N,3,H,32]")
CALLER = "from block import Block\nfrom mindspore import ops\nBlock()(ops.ones((2, 3, 8, 8)))\n"


def labels(editor, name="block.py"):
    return [hint["label"] for hint in editor.hints(name)]


def test_hints_and_hovers_follow_the_comment(editor):
    editor.open("block.py", BLOCK)
    assert labels(editor) == ["f32[?,3,?,?]", "f32[?,2,?,?]"]
    editor.change("block.py", DECLARED)
    assert labels(editor) == ["f32[N,3,(H+1)//2,16]", "f32[N,2,(H+1)//2,16]"]
    assert editor.hints("block.py")[0]["position"] == {"line": 9, "character": 12}
    assert "image: f32[N,3,H,32]" in editor.hover("block.py", "image)\n")
    assert "maps: f32[N,3," in editor.hover("block.py", "maps[")
    assert "maps: f32[N,2," in editor.hover("block.py", "maps)")
    assert "f32[N,3,H,32] → f32[N,3," in editor.hover("block.py", "conv(image")


def test_calls_in_another_file_give_every_size(editor, tmp_path):
    write_files(tmp_path, {"block.py": BLOCK, "train.py": CALLER})
    editor.open("block.py")
    assert labels(editor)[0] == "f32[2,3,4,4]"
    editor.open("train.py", CALLER + "Block()(ops.ones((1, 3, 4, 4)))\n")
    assert labels(editor)[0] == "f32[2,3,4,4] | f32[1,3,2,2]"
    assert "2 shapes" in editor.hints("block.py")[0]["tooltip"]


def refreshed_to(editor, name, label):
    """As an editor does, ask again only when the server says so."""
    for seen in range(10):
        editor.wait(lambda n=seen: len(editor.messages("workspace/inlayHint/refresh")) > n)
        if labels(editor, name)[0] == label:
            return True
    return False


def test_an_edit_in_another_cell_refreshes_the_hints(editor):
    call = CALLER.split("\n", 1)[1]
    block, caller = editor.open_notebook("a.ipynb", [BLOCK, call])
    assert labels(editor, block)[0] == "f32[2,3,4,4]"
    editor.received.clear()
    editor.change(caller, call.replace("8, 8", "4, 4"))
    editor.hints(caller)
    assert refreshed_to(editor, block, "f32[2,3,2,2]")


@pytest.mark.parametrize("is_slow", [False, True])
def test_an_edit_in_an_unsaved_script_refreshes_the_hints(editor, tmp_path, is_slow):
    script = CALLER + "ops.add(ops.ones(2), 1)\n" * 1000 * is_slow
    write_files(tmp_path, {"block.py": BLOCK, "train.py": script})
    editor.open("train.py")
    editor.open("block.py")
    assert labels(editor)[0] == "f32[2,3,4,4]"
    editor.received.clear()
    editor.change("train.py", script.replace("8, 8", "4, 4"))
    assert refreshed_to(editor, "block.py", "f32[2,3,2,2]")
    editor.received.clear()
    editor.change("block.py", BLOCK.replace("stride=2", "stride= 1"))
    if (first := labels(editor)[0]) != "f32[2,3,4,4]":
        assert is_slow and first == "f32[2,3,2,2]", "a slow script's last word stands meanwhile"
        assert refreshed_to(editor, "block.py", "f32[2,3,4,4]")


def test_the_lens_opens_the_summary(editor):
    editor.open("block.py", DECLARED)
    commands = [lens["command"] for lens in editor.lenses("block.py")]
    (command,) = [each for each in commands if each["command"] == "msls.server.shapes"]
    (argument,) = command["arguments"]
    assert "f32[N,3,(H+1)//2,16]" in editor.execute(command["command"], argument)["markdown"]
    page = editor.execute(command["command"], {**argument, "inputs": ["1,4,8,8"]})
    assert "MS501" in page["markdown"]
    editor.execute(command["command"], {**argument, "name": "Other"})
    editor.wait_for_message("window/showMessage", lambda shown: "defines no" in shown["message"])


def test_a_cell_that_is_wrapped_can_only_be_verified(editor):
    editor.open("block.py", f"import other\n{BLOCK}Block = other.wrap(Block)\n")
    commands = [lens["command"]["command"] for lens in editor.lenses("block.py")]
    assert commands == ["msls.server.verify"]


def test_the_summary_of_a_notebook_names_cells(editor):
    block = BLOCK.replace("(self):", "(self, stride):").replace("stride=2", "stride=stride")
    cell, _ = editor.open_notebook("a.ipynb", [block, "net = Block(2)"])
    page = editor.execute("msls.server.shapes", {"uri": cell, "name": "Block", "inputs": "1,4,8,8"})
    assert "from a.ipynb:cell 2:1" in page["markdown"].replace("\\", "")
    assert "a.ipynb:cell 1:10 MS501" in page["markdown"].replace("\\", "")


PIPELINE = """\
import mindspore.dataset as ds
from mindspore.dataset import vision


def create(folder, size):
    data = ds.ImageFolderDataset(folder)
    data = data.map([vision.Decode(), vision.Resize((size, size)), vision.HWC2CHW()], "image")
    return data.shuffle(100).batch(16)
"""


def test_hints_show_the_columns_after_each_step(editor, tmp_path):
    write_files(tmp_path, {"data.py": PIPELINE, "train.py": "import data\ndata.create('a', 64)\n"})
    editor.open("data.py")
    assert labels(editor, "data.py") == [
        "image: encoded, label: i32[]",
        "image: u8[3,64,64], label: i32[]",
        "image: u8[N,3,64,64], label: i32[N]",
    ]
    assert editor.hints("data.py")[0]["position"] == {"line": 5, "character": 40}
    assert "image: u8[3,64,64]" in editor.hover("data.py", "data.shuffle")
