"""msls reads from MindSpore's own files what MindSpore reads from them."""

import json

import pytest

from checkpoint_files import write_ckpt, write_safetensors
from msls.project.checkpoints import read_checkpoint
from real_mindspore import OK, RELEASES

SCRIPT = """
import glob, json
import mindspore as ms
from mindspore import nn

net = nn.SequentialCell(nn.Conv2d(1, 200, 3), nn.BatchNorm2d(200))
net.count = ms.Parameter(ms.Tensor(1, ms.int32), name="计数")
net.low = ms.Parameter(ms.Tensor([1], ms.float16))
ms.save_checkpoint(net, "plain.ckpt", append_dict={"epoch": 3, "note": "text"})
has_formats = not ms.__version__.startswith("2.0")
if has_formats:
    ms.save_checkpoint(net, "checked.ckpt", crc_check=True)
    ms.save_checkpoint(net, "plain.safetensors", format="safetensors")
ms.save_checkpoint(net, "secret.encrypted.ckpt", enc_key=b"0123456789abcdef")
ms.train.serialization.SLICE_SIZE = 1
ms.save_checkpoint(net, "sliced.ckpt")

def described(value):
    return [None, None] if isinstance(value, str) else [value.shape, str(value.dtype).lower()]

found = {}
for name in glob.glob("*.ckpt") + glob.glob("*.safetensors") * has_formats:
    if "encrypted" not in name:
        options = {"format": name.split(".")[1]} if has_formats else {}
        found[name] = {k: described(v) for k, v in ms.load_checkpoint(name, **options).items()}
with open("found.json", "w") as file:
    json.dump(found, file)
"""


@pytest.mark.parametrize("release", RELEASES)
def test_names_shapes_and_dtypes_agree(release, real_mindspore, tmp_path):
    write_ckpt(tmp_path / "ours.ckpt", {"weight": (200, 3)})
    write_safetensors(tmp_path / "ours.safetensors", {"weight": (200, 3)})
    (tmp_path / "save.py").write_text(SCRIPT, "utf-8")
    assert real_mindspore.run(tmp_path / "save.py", release) == OK
    found = json.loads((tmp_path / "found.json").read_text())
    assert len(found) == (3 if release == "2.0" else 6)
    for name, entries in found.items():
        assert json.loads(json.dumps(read_checkpoint(tmp_path / name).entries)) == entries, name
    assert read_checkpoint(tmp_path / "secret.encrypted.ckpt") is None
