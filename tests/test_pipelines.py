"""What msls makes of a data set: its columns, or a finding."""

import json

import pytest

from pipelines import all_cases, outcome_of
from support import check_here, run_here, write_files

PIPELINE = """\
import mindspore.dataset as ds
from mindspore.dataset import vision


def create(folder, size=32, batch_size=8):
    data = ds.MnistDataset(folder)
    data = data.map([vision.Resize((size, size)), vision.Rescale(1 / 255, 0)], "image")
    return data.batch(batch_size, drop_remainder=True)
"""
TRAINING = """\
from mindspore import nn
from pipeline import create

net = nn.SequentialCell(nn.Conv2d(1, 2, 3), nn.Flatten(), nn.Dense(2 * 32 * 32, 10))
for image, label in create("mnist"):
    print(nn.CrossEntropyLoss()(net(image), label))
"""


@pytest.mark.parametrize("case", all_cases(), ids=lambda case: case.code)
def test_each_case_gives_what_its_comment_says(case, tmp_path):
    assert outcome_of(case.summary(tmp_path, "2.10")) == case.expected


def shapes(folder, name, *options):
    write_files(folder, {"pipeline.py": PIPELINE})
    return run_here("--shapes", f"pipeline.py::{name}", *options, cwd=folder).stdout


def test_shapes_lists_the_columns_after_each_step(tmp_path):
    rows = [" ".join(line.split()) for line in shapes(tmp_path, "create").splitlines()]
    assert rows[:4] == [
        "Step Line Rows Columns",
        "MnistDataset 6 ? image: u8[28,28,1], label: u32[]",
        "map 7 ? image: f32[32,32,1], label: u32[]",
        "batch 8 ? image: f32[8,32,32,1], label: u32[8]",
    ]
    assert "Arguments that have no default are unknown" in rows[-1]


def test_shapes_takes_the_arguments_of_a_call(tmp_path):
    summary = json.loads(shapes(tmp_path, "create('mnist', 16, batch_size=2)", "--format", "json"))
    assert summary["columns"][0] == {"name": "image", "shape": [2, 16, 16, 1], "dtype": "float32"}
    assert [step["step"] for step in summary["steps"]] == ["MnistDataset", "map", "batch"]
    assert summary["notes"] == []


def test_a_fault_in_the_network_is_mended_in_the_pipelines_file(tmp_path):
    write_files(tmp_path, {"pipeline.py": PIPELINE, "train.py": TRAINING})
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []
    assert (tmp_path / "train.py").read_text() == TRAINING
    mended = (tmp_path / "pipeline.py").read_text()
    assert "vision.Rescale(1 / 255, 0), vision.HWC2CHW()]" in mended
    assert ".map(ds.transforms.TypeCast(" in mended


def test_a_class_count_is_mended_in_its_configuration(tmp_path):
    script = TRAINING.replace("10))", 'settings["classes"]))').replace(
        "net =", 'settings = yaml.safe_load(open("settings.yaml"))\nnet ='
    )
    files = {
        "pipeline.py": PIPELINE.replace("0)]", "0), vision.HWC2CHW()]"),
        "train.py": "import yaml\n" + script.replace("label))", "label.int()))"),
        "settings.yaml": "classes: 4\n",
    }
    write_files(tmp_path, files)
    assert [finding["code"] for finding in check_here(cwd=tmp_path)] == ["MS671"]
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []
    assert (tmp_path / "settings.yaml").read_text() == "classes: 10\n"
