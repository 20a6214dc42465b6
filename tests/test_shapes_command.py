"""`msls --shapes`."""

import json
import shutil

import pytest

from support import ROOT, run_here, run_msls


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "tests/data/networks.py", tmp_path)
    return tmp_path


def shapes(folder, name, *options):
    arguments = ("--shapes", f"networks.py::{name}", "--mindspore-version", "2.10")
    return run_here(*arguments, *options, cwd=folder)


def as_json(folder, name, *inputs):
    options = [part for each in inputs for part in ("--input", each)]
    return json.loads(shapes(folder, name, "--format", "json", *options).stdout)


@pytest.mark.parametrize("typed", ["(2, 3, 9, 9)", "f32[2,3,9,9]", "2\uff0c3\uff0c9\uff0c9"])
def test_an_input_may_be_typed_as_a_tuple_or_as_a_hint_shows_it(folder, typed):
    assert as_json(folder, "classifier(1)", typed) == as_json(folder, "classifier(1)", "2,3,9,9")


def test_the_tree_has_shapes_and_counts(folder):
    done = run_msls("--shapes", "networks.py::classifier(1)", "--input", "2,3,9,9", cwd=folder)
    assert done.returncode == 0
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert rows[:3] == [
        "Layer Type Output Parameters",
        "(input) f32[2,3,9,9]",
        "Classifier Classifier f32[2,10] 182",
    ]
    assert "│ └─ shortcut Conv2d f32[2,4,5,5] 16" in rows
    assert rows[-1] == "└─ dense Dense f32[2,10] 50"


def test_names_become_symbolic_sizes(folder):
    summary = as_json(folder, "classifier", "N,3,H,32")
    outputs = {layer["name"]: layer["output"] for layer in summary["layers"]}
    assert outputs["stages.1.body.0"] == ["N", 8, "(H + 3) // 4", 8]
    assert outputs["stages"] is None
    assert (summary["output"], summary["findings"]) == (["N", 10], [])


def test_without_inputs_what_the_layers_fix_is_known(folder):
    assert as_json(folder, "classifier")["output"] == [None, 10]
    assert "--input" in shapes(folder, "classifier").stdout


def test_a_fault_is_listed_and_fails_the_command(folder):
    done = shapes(folder, "Misfit", "--input", "2,3,5")
    assert done.returncode == 1
    assert "error MS501 `head` takes 12 features but gets 15 (3 × 5)" in done.stdout
    assert shapes(folder, "Misfit", "--input", "2,3,5", "--ignore", "MS5").returncode == 0


def test_an_axis_that_becomes_fixed_is_shown(folder):
    done = shapes(folder, "Misfit", "--input", "N,3,L")
    assert done.returncode == 0
    assert "the dynamic size L * 3 becomes fixed here: it must be 12" in done.stdout


def test_a_layer_that_runs_at_two_sizes_shows_both(tmp_path):
    (tmp_path / "networks.py").write_text(
        "from mindspore import nn\n"
        "pool = nn.MaxPool2d(2, 2)\n"
        "def twice(): return nn.SequentialCell(pool, pool)\n"
    )
    (layer,) = as_json(tmp_path, "twice", "1,3,8,8")["layers"]
    assert layer["seen_as"] == ["f32[1,3,4,4]", "f32[1,3,2,2]"]
    assert (layer["output"], layer["calls"]) == ([1, 3, None, None], 2)


@pytest.mark.parametrize(
    ("name", "inputs", "complaint"),
    [
        ("Missing", ["1"], "defines no `Missing`"),
        ("BUILDERS", ["1"], "does not give a Cell"),
        ("Classifier", ["1"], "`Classifier(widths)`"),
        ("classifier(width=3)", ["1"], "does not fit the parameters (depth)"),
        ("classifier", ["1", "1"], "`construct(image)` cannot take 2 inputs"),
        ("classifier", ["1;2"], "must be sizes or names"),
    ],
)
def test_bad_input_is_explained(folder, name, inputs, complaint):
    done = shapes(folder, name, *(part for each in inputs for part in ("--input", each)))
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


RECORDER = """
import json
import mindspore as ms
import numpy as np
import networks

net, layers = networks.{name}(), {{}}

def recording(cell, entry):
    construct = cell.construct
    def run(*inputs, **options):
        output = construct(*inputs, **options)
        entry["output"] = list(output.shape) if isinstance(output, ms.Tensor) else None
        return output
    cell.construct = run

for name, cell in net.cells_and_names():
    count = sum(int(np.prod(weight.shape)) for weight in cell.trainable_params())
    layers[name] = {{"output": None, "parameters": count}}
    recording(cell, layers[name])
net(ms.Tensor(np.zeros([{sizes}], "{dtype}")))
with open("real.json", "w") as file:
    json.dump(layers, file)
"""


@pytest.mark.parametrize("release", ["2.0", "2.10"])
@pytest.mark.parametrize(
    ("name", "sizes", "dtype"), [("classifier", "2,3,9,14", "float32"), ("Tagger", "2,7", "int32")]
)
def test_names_shapes_and_counts_are_the_real_ones(
    name, sizes, dtype, release, folder, real_mindspore
):
    script = folder / "record.py"
    script.write_text(RECORDER.format(name=name, sizes=sizes, dtype=dtype))
    assert real_mindspore.run(script, release, "pynative") == "ok"
    real = json.loads((folder / "real.json").read_text())
    summary = as_json(folder, name, f"{sizes}:{dtype}")
    inferred = {layer.get("name", ""): layer for layer in (summary, *summary["layers"])}
    # The layers inside a built-in layer are not listed.
    assert list(inferred) == [each for each in real if not each.startswith(("lstm.", "mix."))]
    for each, layer in inferred.items():
        assert {key: layer[key] for key in real[each]} == real[each], each
        assert layer["parameters_complete"]
