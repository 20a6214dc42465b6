"""The device that really runs, and the comparison with the CPU."""

import pytest

from support import DATA, environment_python, write_files
from verify.helpers import code, found, marked_line, steps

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
