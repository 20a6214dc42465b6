from checkpoint_files import write_ckpt
from configured_project import YAML, project
from lsp.client import codes
from support import write_files

NAME = "default_config.yaml"


def test_a_finding_and_its_fix_lead_to_the_yaml_and_saving_that_clears_it(editor, tmp_path):
    write_files(tmp_path, project("lr: 1.0e-2", "lr: 1e-2"))
    editor.open("train.py")
    (diagnostic,) = editor.diagnostics("train.py")
    (note,) = diagnostic["relatedInformation"]
    assert note["location"]["uri"] == editor.uri(NAME)
    (change,) = editor.actions("train.py", diagnostic["range"])[0]["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": editor.uri(NAME), "version": None}
    where = {"start": {"line": 6, "character": 4}, "end": {"line": 6, "character": 8}}
    assert change["edits"] == [{"range": where, "newText": "1.0e-2"}]

    write_files(tmp_path, {NAME: YAML})
    editor.changed_on_disk(NAME)
    assert codes(editor.diagnostics("train.py", until=lambda found: not found)) == []


def test_a_checkpoint_that_appears_is_held_against_the_network(editor, tmp_path):
    script = "import mindspore as ms\nms.load_checkpoint('net.ckpt', ms.nn.Dense(3, 2))\n"
    editor.open("eval.py", script)
    assert editor.diagnostics("eval.py") == []
    write_ckpt(tmp_path / "net.ckpt", {"weight": (5, 3)})
    editor.changed_on_disk("net.ckpt", "created")
    assert codes(editor.diagnostics("eval.py", until=bool)) == ["MS871"]
