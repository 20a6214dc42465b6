"""Where a Cell's arguments and inputs come from, and how little of its file is run."""

import ast
import textwrap

import pytest

from msls.verify.runner.cell.effects import Effects
from msls.verify.runner.cell.slicing import statements_for
from verify.helpers import code, found, marked_line

SCALE = code("""
    class Scale(nn.Cell):
        def __init__(self, factors, activation, dtype=ms.float16):
            super().__init__()
            self.factor, self.activation, self.dtype = factors["all"][0], activation, dtype

        def construct(self, x, shift=0.0, index=None):
            return self.activation(x.astype(self.dtype))[index] * self.factor + shift
""")


def test_arguments_and_inputs_come_from_a_call_in_another_file(verify):
    train = code("""
        from models.scale import Scale

        def main():
            net = Scale({"all": (2 * 1.5,)}, nn.LeakyReLU(0.1), dtype=ms.float32)
            net(ops.ones((4, 3), ms.float32), index=Tensor([0, 1], ms.int32))

        main()
    """)
    files = {"train.py": train, "models/__init__.py": "", "models/scale.py": SCALE}
    result = verify(files, "models/scale.py::Scale")
    assert result["status"] == "passed"
    built, inputs = result["notes"]
    assert "Scale({'all': (3.0,)}, mindspore.nn.LeakyReLU(0.1), dtype=mindspore.float32)" in built
    assert "`4,3:float32` `0.0` `2:int32`, from train.py:8" in inputs


def test_nothing_is_guessed(verify):
    result = verify(SCALE, "net.py::Scale")
    assert result["status"] == "unavailable"
    assert "net.py::Scale(8, 4)" in result["reason"]
    text = code("""
        class Net(nn.Cell):
            def construct(self, x):
                return x * 2
    """)
    result = verify(text, "net.py::Net")
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert "--input" in result["reason"]


CONVOLUTION = code("""
    def make(side, channels=2):
        layers = [nn.Conv2d(3, 2, 3), nn.BatchNorm2d(channels), nn.Flatten()]
        return nn.SequentialCell([*layers, nn.Dense(2 * side * side, 4)])
""")


def test_the_first_layer_gives_the_input_and_the_report_says_so(verify, release):
    result = verify(CONVOLUTION, "net.py::make(28)")
    assert result["status"] == "passed"
    assert "`2,3,28,28:float32`, from its first layer" in result["notes"][1]
    assert "assumed" in result["notes"][1]


def test_a_failure_at_assumed_sizes_is_blamed_on_the_code_only_if_they_do_not_matter(verify):
    assert verify(CONVOLUTION, "net.py::make(5)")["status"] == "unavailable"
    assert verify(CONVOLUTION, "net.py::make(5, channels=7)")["status"] == "failed"


def test_an_error_in_the_constructor_is_on_its_line(verify):
    text = code("""
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.conv = nn.Conv2d(1, 1, 3, pad_mode="SAME")  # here
    """)
    assert found(verify(text, "net.py::Net")) == [("MS901", "error", marked_line(text))]


def test_a_function_that_gives_no_cell_is_not_run(verify):
    result = verify(code("def make():\n    return 3\n"), "net.py::make")
    assert (result["status"], "no Cell" in result["reason"]) == ("unavailable", True)


@pytest.mark.parametrize(
    "text",
    [
        """
        import os  # run
        WIDTH = 4  # run
        data = load()
        TABLE = {}  # run
        TABLE["a"] = WIDTH  # run
        TABLE.update(b=2)  # run
        os.environ["X"] = "1"  # run
        class Net(Base):  # run
            def construct(self, x):
                loss = TABLE
                return [data for data in loss]
        net = Net()
        for x in data:
            loss = net(x)
        """,
        """
        import subprocess  # run
        import mindspore as ms  # run
        SOURCE = "int f;"  # run
        subprocess.run(["g++"], input=SOURCE)  # run
        class Net(Base):  # run
            def construct(self): return scale
        def train(): Net()()  # run
        if __name__ == "__main__":
            ms.set_context(jit_syntax_level=0)  # run
            scale = 2  # run
            train()
            subprocess.run(["upload"])
        """,
        """
        import mindspore as ms  # run
        def configure():  # run
            global WIDTH
            WIDTH = 3
        configure()  # run
        class Net(Base):  # run
            size = WIDTH
        def main():  # run
            ms.set_context(mode=0)
            ms.Model(Net()).train()
        main()
        """,
    ],
)
def test_only_what_the_cell_needs_is_run(text):
    text = textwrap.dedent(text)
    wanted = [n for n, line in enumerate(text.split("\n"), 1) if line.endswith("# run")]
    assert [
        node.lineno for node, _ in statements_for(ast.parse(text), "Net", "Net()", Effects({}))
    ] == wanted
