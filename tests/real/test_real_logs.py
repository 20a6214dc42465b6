"""What MindSpore really prints is explained, with the user's line."""

import json
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

from real_mindspore import RELEASES
from support import environment_python, explain_here, run_msls, write_files

FILES = {
    "train.py": """
        import mindspore as ms
        from net import Net

        ms.set_context(mode=ms.GRAPH_MODE)
        Net()(ms.Tensor([1.0]))
        """,
    "net.py": """
        from mindspore import nn


        class Net(nn.Cell):
            def construct(self, x):
                return x * len({1, 2})
        """,
}


@pytest.mark.parametrize("release", RELEASES)
def test_a_compile_error_leads_to_its_rule_and_line(release, tmp_path):
    write_files(tmp_path, FILES)
    python = environment_python(f"mindspore-{release}")
    run = subprocess.run([python, "train.py"], cwd=tmp_path, capture_output=True, text=True)
    done = run_msls("--explain", "-", "--format", "json", cwd=tmp_path, input=run.stderr)
    result = json.loads(done.stdout)
    assert [each["code"] for each in result["explanations"]] == ["MS303"]
    assert result["places"] == [{"path": "net.py", "line": 6}]


RECORD_LOGS = Path(__file__).parents[2] / "scripts" / "scoring" / "record_logs.py"
IMPORTS = """\
import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.dataset import vision
"""
# A script, the rule and words with it at hand, and words with the log alone. `eval` hides a value.
FAULTS = {
    "dense": (
        """
        nn.Dense(3, 2)  # another layer
        print(nn.Dense(4, 2)(ops.ones((5, 3))))  # here
        """,
        ("MS501", "takes 4 features but gets 3"),
        "takes 4 features but gets 3",
    ),
    "requirement": (
        """
        width = eval("2.5")
        nn.Dense(width, 2)  # here
        """,
        ("MS751", "type of `in_channels`.*a float.*`nn.Dense` takes an int"),
        "type of `in_channels`.*a float",
    ),
    "tuple": (
        """
        def two():
            return eval("1, 2")
        print(two().shape)  # here
        """,
        (None, "^A value that is a tuple"),
        "^A value that is a tuple",
    ),
    "sparse": (
        """
        loss = nn.SoftmaxCrossEntropyWithLogits()
        print(loss(ops.ones((2, 5)), Tensor([1, 2], ms.int32)))  # here
        """,
        ("MS670", "sparse=True"),
        "sparse=True|rank|dimension|shape",
    ),
    "transform": (
        """
        data = ds.NumpySlicesDataset({"image": np.zeros((2, 8, 8, 3), np.uint8)})
        crop = vision.RandomCrop(eval("40"))  # here
        for row in data.map(crop, "image"):
            pass
        """,
        ("MS455", "`RandomCrop`.*crop size"),
        "`RandomCrop`.*crop size",
    ),
    "worker": (
        """
        def label_of(name):
            return {"cat": 0}[eval("'dog'")]  # here
        for row in ds.NumpySlicesDataset({"x": np.ones(2)}).map(label_of, "x"):
            pass
        """,
        (None, "pipeline calls.*`dog`"),
        "pipeline calls.*`dog`",
    ),
    "dropped": (
        """
        data = ds.NumpySlicesDataset({"x": np.zeros((2, 3, 6, 6), np.float32)})
        data.batch(2)  # here
        conv = nn.Conv2d(3, 4, 3)
        for (x,) in data.create_tuple_iterator():
            print(conv(x))
        """,
        ("MS457", "leads to the error.*4 axes"),
        "`Conv2D` refuses the shape",
    ),
    "checkpoint": (
        """
        ms.save_checkpoint(nn.Dense(2, 3), "w.ckpt")
        ms.load_param_into_net(nn.Dense(2, 4), ms.load_checkpoint("w.ckpt"))  # here
        """,
        ("MS871", r"\(4, 2\) in the network"),
        r"`weight` has the shape \(4, 2\) in the network, and \(3, 2\)",
    ),
    "deferred": (
        """
        x = eval("ops.ones((2, 3, 4))")
        y = x.transpose(0, 1, 2)
        y = y.transpose(0, 2, 2)  # here
        y = y.transpose(2, 1, 0)
        print(y)
        """,
        (..., "(?i)transpose"),
        "(?i)transpose",
    ),
}


@pytest.fixture(scope="module", params=RELEASES)
def recorded(request, tmp_path_factory):
    folder, release = tmp_path_factory.mktemp("scripts"), request.param
    scripts = {f"{name}.py": IMPORTS + textwrap.dedent(each[0]) for name, each in FAULTS.items()}
    truth = {name: {release: "fails"} for name in scripts}
    write_files(folder, {**scripts, "truth.json": json.dumps(truth)})
    python = environment_python(f"mindspore-{release}")
    subprocess.run([python, RECORD_LOGS, folder, folder / "logs"], cwd=folder, check=True)
    return folder / "logs", release


def first_explanation(log, folder, release):
    status, result = explain_here(log, folder, "--mindspore-version", release)
    assert status == 0, log.decode()
    (told,) = result["explanations"]
    return told, " ".join([told["meaning"], *told["notes"]]), result["places"][0]["line"]


@pytest.mark.parametrize("name", FAULTS)
def test_a_real_log_gets_its_cause_and_line(name, recorded, tmp_path):
    folder, release = recorded
    _, (code, words), words_alone = FAULTS[name]
    log, script = (folder / name / "log.txt").read_bytes(), folder / name / "model.py"
    told, said, line = first_explanation(log, script.parent, release)
    assert code in (..., told["code"])
    assert re.search(words, said)
    assert script.read_text("utf-8").splitlines()[line - 1].endswith("# here")

    told, said, _ = first_explanation(log, tmp_path, release)
    assert told["basis"] != "code"
    assert re.search(words_alone, said)
