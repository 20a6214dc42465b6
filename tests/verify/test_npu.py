"""These need an Ascend NPU: `MSLS_NPU_PYTHON=PYTHON pytest tests/verify/test_npu.py`."""

import os

import pytest

from verify.helpers import code, found, marked_line, steps

PYTHON = os.environ.get("MSLS_NPU_PYTHON")
pytestmark = pytest.mark.skipif(
    not PYTHON, reason="needs an Ascend NPU: set MSLS_NPU_PYTHON to a Python that can use one"
)

CNN = code("""
    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.conv = nn.Conv2d(1, 4, 3)
            self.head = nn.Dense(4, 10)

        def construct(self, x):
            features = ops.relu(self.conv(x)).mean((2, 3))
            return self.head(features)  # here
""")


@pytest.fixture
def on_npu(verify):
    def run(text, *options):
        card = ("--device-id", os.environ.get("DEVICE_ID", "0"), "--timeout", "1800")
        result = verify(text, *options, *card, python=PYTHON)
        assert result["device"] == "Ascend", result
        return result

    return run


def test_the_npu_is_chosen_by_itself_and_agrees_with_the_cpu(on_npu):
    export = 'ms.export(Net(), ops.ones((2, 1, 8, 8)), file_name="n", file_format="MINDIR")\n'
    result = on_npu(CNN + export, "net.py::Net", "--input", "N,1,8,8")
    assert result["status"] == "passed", result
    assert {steps(result)[name] for name in ("devices", "dynamic pynative", "export")} == {"passed"}


def test_an_error_on_the_npu_is_on_its_line(on_npu):
    text = CNN.replace("Dense(4", "Dense(5") + "print(Net()(ops.ones((2, 1, 8, 8))))\n"
    result = on_npu(text, "net.py", "--device-target", "Ascend")
    assert found(result) == [("MS901", "error", marked_line(text))]


def test_a_layer_that_differs_from_the_cpu_is_named(on_npu):
    shift = 'self.shift = float(ms.get_context("device_target") == "CPU")'
    text = CNN.replace("Dense(4, 10)", f"Dense(4, 10)\n        {shift}")
    text = text.replace("mean((2, 3))", "mean((2, 3)) + self.shift")
    result = on_npu(text, "net.py::Net", "--input", "2,1,8,8")
    assert ("MS906", "warning", marked_line(text)) in found(result)


@pytest.mark.parametrize(("factor", "status"), [(2.0, "passed"), (2.1, "failed")])
def test_finite_differences_on_the_npu(on_npu, factor, status):
    text = code(f"""
        class Net(nn.Cell):
            def construct(self, x):
                return x * x

            def bprop(self, x, out, dout):
                return ({factor} * x * dout,)
    """)
    assert steps(on_npu(text, "net.py::Net", "--input", "8"))["bprop"] == status
