"""The count of classes, where files or their names tell it."""

import pytest

from support import check_here, places, write_files

TRAINING = """\
import yaml
from mindspore import dataset, nn
from mindspore.dataset import vision

config = yaml.safe_load(open("c.yaml"))
data = dataset.ImageFolderDataset(config["path"], decode=True)
data = data.map([vision.Resize((2, 2)), vision.ToTensor()], "image").batch(2)
net = nn.SequentialCell(nn.Flatten(), nn.Dense(12, config["num_classes"]))
for image, label in data:
    nn.CrossEntropyLoss()(net(image), label)
"""
FOUND = ["train.py:10 MS671"]


@pytest.mark.parametrize(
    ("configuration", "expected"),
    [
        ("path: /data/imagenet/train", FOUND),
        ("path: /data/tiny-imagenet/train", []),
        ("path: /data/imagenet/dogs", []),
        ("path: x\nclasses: [a, b, c, d]", FOUND),
        ("path: x\nclasses: [background, a, b]", []),
        ("path: x\ncoco_classes: [a, b, c, d]\ndataset: coco", FOUND),
        ("path: x\ncoco_classes: [a, b, c, d]\ndataset: voc", []),
    ],
)
def test_the_configuration_tells_it(configuration, expected, tmp_path):
    write_files(tmp_path, {"train.py": TRAINING, "c.yaml": f"num_classes: 2\n{configuration}\n"})
    assert places(check_here(cwd=tmp_path)) == expected


def test_the_folders_tell_it_and_are_part_of_the_cache_key(tmp_path):
    files = {f"imagenet/{name}": "" for name in ("a/1.jpg", "b/1.png", "c/notes.txt")}
    configuration = "num_classes: 2\npath: imagenet\n"
    write_files(tmp_path, {"train.py": TRAINING, "c.yaml": configuration, **files})
    assert check_here(cwd=tmp_path, cached=True) == []
    write_files(tmp_path, {"imagenet/c/1.JPEG": ""})
    (finding,) = check_here(cwd=tmp_path, cached=True)
    assert "the labels of `dataset.ImageFolderDataset` have 3" in finding["message"]
