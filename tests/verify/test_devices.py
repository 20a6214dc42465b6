"""The device that really runs, and the comparison with the CPU."""

import os

import pytest

from msls.verify.results.record import Record
from msls.verify.runner.mirror import mirrored
from support import DATA, environment_python, write_files
from verify.helpers import code, found, launcher, marked_line, steps

CELL = code("class Net(nn.Cell):\n    def construct(self, x):\n        return x * 2\n")
ASCEND = 'ms.set_context(device_target="Ascend")\n'


@pytest.mark.parametrize("target", [["net.py"], ["net.py::Net", "--input", "2"]])
@pytest.mark.parametrize("by_code", [True, False])
def test_ascend_that_is_not_there_is_unavailable(verify, release, target, by_code):
    options = [] if by_code else ["--device-target", "Ascend"]
    result = verify(CELL + ASCEND * by_code, *target, *options)
    assert (result["status"], result["device"], result["findings"]) == ("unavailable", None, [])
    assert "Ascend" in result["reason"]


def test_the_device_of_the_code_can_be_overridden_and_that_is_said(verify, release):
    selects = ASCEND if release == "2.0" else 'ms.set_device("Ascend", 3)\n'
    result = verify(CELL + selects + "Net()(Tensor(1.0))\n", "net.py", "--device-target", "CPU")
    assert (result["status"], result["device"]) == ("passed", "CPU")
    assert "device_target=Ascend" in result["notes"][0]


def test_a_misspelt_device_is_the_fault_of_the_code(verify):
    result = verify(CELL + ASCEND.lower(), "net.py", "--device-target", "CPU")
    assert found(result) == [("MS901", "error", 7)]


@pytest.mark.parametrize("target", ["net.py", "net.py::Net"])
def test_a_missing_cpu_kernel_is_unavailable(verify, release, target):
    text = code("""
        class Net(nn.Cell):
            def construct(self, x):
                return ops.einsum("ij,jk->ik", x, x)

        print(Net()(ops.ones((2, 2), ms.float32)))
    """)
    result = verify(text, target)
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert "no CPU kernel for `Einsum`" in result["reason"]


def test_the_first_layer_that_differs_from_the_cpu_is_named(verify, release, tmp_path):
    """No accelerator takes part: the stand-in only answers to its name, and computes on the CPU."""
    real = environment_python(f"mindspore-{release}")
    script = f'#!/bin/sh\nPYTHONPATH="{DATA}/stand_in_accelerator" exec "{real}" "$@"\n'
    write_files(tmp_path, {"python": script})
    (tmp_path / "python").chmod(0o755)
    text = code("""
        class Pool(nn.Cell):
            def __init__(self):
                super().__init__()
                self.keeps = ms.get_context("device_target") != "CPU"

            def construct(self, x):
                return x.mean((2, 3), self.keeps)

        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.conv, self.pool, self.relu = nn.Conv2d(1, 10, 3), Pool(), nn.ReLU()

            def construct(self, x):
                x = self.conv(x)
                x = self.pool(x)  # here
                return self.relu(x)
    """)
    result = verify(text, "net.py::Net", "--input", "2,1,4,4", python=tmp_path / "python")
    assert (steps(result)["backward pynative"], steps(result)["devices"]) == ("passed", "failed")
    assert found(result) == [("MS906", "warning", marked_line(text))]
    message = result["findings"][0]["message"]
    assert "`pool`" in message
    assert "[2, 10, 1, 1] against [2, 10]" in message


def test_the_card_of_the_code_outlasts_the_device_option(verify):
    text = code("ms.set_device('CPU', 3)\nassert ms.get_current_device().device_id == 3\n")
    result = verify(text, "net.py", "--device-target", "CPU")
    assert (result["status"], result["notes"]) == ("passed", [])


@pytest.mark.parametrize(
    "line",
    [
        "from mindspore.communication import init; init()",
        "import os; int(os.getenv('RANK_SIZE'))",
        "import os; os.environ['RANK_TABLE_FILE']",
    ],
)
def test_code_that_needs_a_cluster_is_unavailable(verify, release, line):
    result = verify(code(line))
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert "needs a cluster" in result["reason"]


def test_a_misspelt_backend_is_the_fault_of_the_code(verify):
    assert verify(code("ms.communication.init('hcl')"))["status"] == "failed"


def accelerator(folder, is_refused):
    """A `python` whose stand-in for a card computes nothing while `is_refused` holds."""
    hook = f"""
import os
_asnumpy = mindspore.Tensor.asnumpy

def asnumpy(tensor):
    if _chosen["device_target"] != "CPU" and {is_refused}:
        raise RuntimeError("the card is busy")
    return _asnumpy(tensor)

mindspore.Tensor.asnumpy = asnumpy
"""
    stand_in = (DATA / "stand_in_accelerator/sitecustomize.py").read_text()
    write_files(folder, {"site/sitecustomize.py": stand_in + hook})
    return launcher(folder, f"env PYTHONPATH={folder}/site")


def test_a_card_that_refuses_a_mount_namespace_gets_no_overlay(verify, tmp_path):
    own = os.readlink("/proc/self/ns/mnt")
    python = accelerator(tmp_path, f"os.readlink('/proc/self/ns/mnt') != {own!r}")
    result = verify(code("Tensor(1.0).asnumpy()"), python=python)
    assert (result["status"], result["device"], result["notes"]) == ("passed", "GPU", [])


def test_the_card_of_the_code_is_the_one_that_counts(verify, tmp_path):
    """Only card 3 is free. The first job also has less time than the import takes."""
    python = accelerator(tmp_path, "_get_context('device_id') != 3")
    text = code("ms.set_context(device_id={})\nTensor(1.0).asnumpy()\n")
    result = verify(text.format(3), "net.py", "--timeout", "2", python=python)
    assert (result["status"], result["device"], result["notes"]) == ("passed", "GPU", [])
    result = verify(text.format(2), python=python)
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert all(word in result["reason"] for word in ("card 2", "busy", "--device-id"))


def test_a_path_of_windows_comes_back_from_a_linux_host():
    result = dict.fromkeys(("exit", "signal", "timed_out", "stack", "log", "has_started"))
    result.update(mirror="/tmp/mirror", events=[], isolation={})
    record = Record({"path": "C:/proj/net.py", "mode": None, "device_id": None}, result, [])
    there = mirrored("/tmp/mirror", "C:/proj/net.py")
    assert ":" not in there
    assert record.original(there).as_posix() == "C:/proj/net.py"
    assert record.unmirrored(f"In file {there}:3") == "In file C:/proj/net.py:3"
