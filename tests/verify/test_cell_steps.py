"""Each step of the check of one Cell, on real MindSpore."""

import pytest

from verify.helpers import code, found, marked_line, steps

GRAPH = "ms.set_context(mode=ms.GRAPH_MODE)\n"

SOUND = code("""
    class Net(nn.Cell):
        def __init__(self, width):
            super().__init__()
            self.first = nn.Dense(width, 5)
            self.last = nn.Dense(5, 2)

        def construct(self, x):
            return self.last(ops.tanh(self.first(x)))

    net = Net(3)
    net.set_inputs(Tensor(shape=[None, 3], dtype=ms.float32))
    x = Tensor(np.ones((4, 3), np.float32))
    ms.export(net, x, file_name="net", file_format="MINDIR")
    while True:
        net(x)
""")


def test_a_sound_cell_passes_every_step_without_its_training_loop(verify, release, project):
    result = verify(SOUND, "net.py::Net")
    assert (result["status"], result["device"], result["findings"]) == ("passed", "CPU", [])
    assert result["mindspore"] == f"{release}.0"
    each_mode = (
        f"{s} {m}" for s in ("forward", "backward", "dynamic") for m in ("graph", "pynative")
    )
    passed = dict.fromkeys((*each_mode, "modes", "export"), "passed")
    assert steps(result) == {**passed, "bprop": "skipped", "devices": "skipped"}
    assert "`Net(3)`, from net.py:13" in result["notes"][0]
    assert [path.name for path in project.iterdir()] == ["net.py"]


@pytest.mark.parametrize("mode", ["graph", "pynative"])
def test_a_forward_error_is_on_its_line(verify, release, mode):
    text = code("""
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.head = nn.Dense(4, 2)

            def construct(self, x):
                x = x * 2
                return self.head(x)  # here
    """)
    result = verify(text, "net.py::Net", "--input", "2,3", "--mode", mode)
    assert found(result) == [("MS901", "error", marked_line(text))]
    assert "MatMul" in result["log"]
    assert "msls-run-" not in result["findings"][0]["message"]


ONLY_EAGER = code("""
    class Net(nn.Cell):
        def construct(self, x):
            try:  # here
                return x * 2
            finally:
                pass
""")


def test_a_failure_in_an_unused_mode_is_information(verify, release):
    result = verify(ONLY_EAGER, "net.py::Net", "--input", "2")
    assert result["status"] == "passed"
    assert found(result) == [("MS901", "information", marked_line(ONLY_EAGER))]
    result = verify(ONLY_EAGER + GRAPH, "net.py::Net", "--input", "2")
    assert found(result) == [("MS901", "error", marked_line(ONLY_EAGER))]


STALE_LIST = code("""
    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.history = []

        def construct(self, x):  # here
            before = len(self.history)
            self.history.append(1)
            return x * (before + 1)
""")


def test_stale_state_shows_on_the_second_call(verify, release):
    result = verify(STALE_LIST + GRAPH, "net.py::Net", "--input", "3")
    assert result["status"] == "failed"
    assert found(result) == [("MS904", "warning", marked_line(STALE_LIST))]
    assert "on call 2" in result["findings"][0]["message"]


def test_stale_state_under_jit_shows_in_a_pynative_project(verify, release):
    text = STALE_LIST.replace("    def construct", "    @ms.jit\n    def construct")
    result = verify(text, "net.py::Net", "--input", "3")
    assert steps(result)["jit"] == "failed"
    assert [finding[:2] for finding in found(result)] == [("MS904", "warning")]


def test_state_in_a_parameter_and_dropout_are_no_difference(verify, release):
    text = code("""
        class Net(nn.Cell):
            def __init__(self, drop):
                super().__init__()
                self.calls = ms.Parameter(Tensor(0.0, ms.float32), requires_grad=False)
                self.drop = nn.Dropout(p=drop)

            def construct(self, x):
                ops.assign(self.calls, self.calls + 1)
                return self.drop(x) * self.calls
    """)
    for drop in (0.0, 0.5):
        use = f"net = Net({drop})\nnet.set_train()\nnet(ops.ones((8, 8), ms.float32))\n"
        result = verify(text + GRAPH + use, "net.py::Net")
        assert (result["status"], result["findings"]) == ("passed", [])
        (modes,) = (step for step in result["steps"] if step["name"] == "modes")
        assert ("random" in (modes["detail"] or "")) == bool(drop)


def test_a_random_number_frozen_into_the_graph_shows(verify):
    text = code("""
        class Net(nn.Cell):
            def construct(self, x):
                return x + Tensor(np.random.rand(3).astype(np.float32))
    """)
    result = verify(text + GRAPH, "net.py::Net", "--input", "3")
    assert [finding[0] for finding in found(result)] == ["MS904"]


def test_a_backward_error_is_found_where_forward_passes(verify, release):
    text = code("""
        class Net(nn.Cell):
            def construct(self, x):
                return x * x

            def bprop(self, x, out, dout):
                return (ops.matmul(dout, x),)  # here
    """)
    result = verify(text, "net.py::Net", "--input", "2,3")
    assert steps(result)["forward pynative"] == "passed"
    assert steps(result)["backward pynative"] == "failed"
    assert found(result)[0] == ("MS901", "error", marked_line(text))


# The Cell lies deep in a network, and the faulty term is the smaller one of its gradient.
BPROP = code("""
    class Gate(nn.Cell):
        def construct(self, x, y):
            return 4 * x * y + ops.tanh(x)

        def bprop(self, x, y, out, dout):  # here
            return dout * (4 * y + FACTOR * (1 - ops.tanh(x) ** 2)), dout * 4 * x

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.conv = nn.Conv2d(1, 2, 3, weight_init="he_normal")
            self.gate = Gate()

        def construct(self, x):
            maps = self.conv(x)
            return self.gate(maps, ops.relu(maps)).mean() + maps.sum()
""")
CUSTOM = code("""
    def cube_grad(x, out, dout):  # here
        return (FACTOR * 3 * x * x * dout + dout,)

    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            same = lambda x: x
            self.cube = ops.Custom(lambda x: x**3 + x, same, same, "pyfunc", bprop=cube_grad)

        def construct(self, x):
            return self.cube(x)
""")


@pytest.mark.parametrize("text", [BPROP, CUSTOM], ids=["cell", "custom"])
def test_a_bprop_with_one_term_five_percent_off_is_caught(verify, release, text):
    wrong = verify(text.replace("FACTOR", "1.05"), "net.py::Net", "--input", "1,1,4,4")
    assert ("MS905", "warning", marked_line(text)) in found(wrong)
    assert wrong["status"] == "failed"
    right = verify(text.replace("FACTOR", "1.0"), "net.py::Net", "--input", "1,1,4,4")
    assert (right["status"], steps(right)["bprop"]) == ("passed", "passed")


@pytest.mark.parametrize(
    ("forward", "backward", "comment", "status"),
    [
        # At a kink, and outside the domain of half of the usual inputs.
        ("ops.relu(x)", "dout * (x > 0).astype(x.dtype)", "", "passed"),
        ("ops.log(x)", "dout / x", "", "passed"),
        ("ops.log(x)", "1.05 * dout / x", "", "failed"),
        ("ops.round(x)", "dout", "", "failed"),
        ("ops.round(x)", "dout", "# msls: ignore[MS905]", "passed"),
    ],
)
def test_awkward_and_deliberate_gradients(verify, forward, backward, comment, status):
    text = code(f"""
        class Inner(nn.Cell):
            def construct(self, x):
                return {forward}

            def bprop(self, x, out, dout):  {comment}
                return ({backward},)

        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.inner = Inner()

            def construct(self, x):
                return self.inner(ops.relu(x))
    """)
    result = verify(text, "net.py::Net", "--input", "12")
    assert (result["status"], steps(result)["bprop"]) == (status, status)


@pytest.mark.parametrize("mode", ["graph", "pynative"])
def test_a_fixed_batch_fails_at_the_second_size(verify, release, mode):
    text = code("""
        class Net(nn.Cell):
            def construct(self, x):
                return x.reshape(2, 6)  # here
    """)
    result = verify(text, "net.py::Net", "--input", "N,2,3", "--mode", mode)
    assert steps(result)[f"forward {mode}"] == "passed"
    assert steps(result)[f"dynamic {mode}"] == "failed"
    assert found(result) == [("MS901", "error", marked_line(text))]


def test_a_fixed_batch_in_a_bprop_fails_at_the_second_size(verify, release):
    text = code("""
        class Net(nn.Cell):
            def construct(self, x):
                return x * 2

            def bprop(self, x, out, dout):
                return (dout.reshape(2, 3) * 2,)  # here
    """)
    result = verify(text, "net.py::Net", "--input", "N,3")
    assert steps(result)["backward pynative"] == "passed"
    assert found(result)[0] == ("MS901", "error", marked_line(text))


EXPORT = 'ms.export(Net(), ops.ones(3, ms.float32), file_name="n", file_format="MINDIR")\n'


def test_an_export_that_fails_is_an_error_in_a_pynative_project(verify, release):
    result = verify(ONLY_EAGER + EXPORT, "net.py::Net")
    assert (result["status"], steps(result)["export"]) == ("failed", "failed")
    assert found(result) == [("MS901", "error", marked_line(ONLY_EAGER))]


def test_an_export_that_froze_a_value_differs(verify, release):
    text = code("""
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.calls = 0

            def __call__(self, x):
                self.calls += 1
                return super().__call__(x)

            def construct(self, x):
                return x * (self.calls + 1)
    """)
    result = verify(text + EXPORT, "net.py::Net")
    assert ("MS907", "warning", 4) in found(result)


def test_a_mask_that_is_given_no_gradient_is_noted_and_passes(verify, release):
    text = code("""
        class Net(nn.Cell):
            def construct(self, x, mask):
                return x * mask

            def bprop(self, x, mask, out, dout):
                return dout * mask, ops.zeros_like(mask)
    """)
    result = verify(text, "net.py::Net", "--input", "3", "--input", "3")
    assert (result["status"], steps(result)["bprop"]) == ("passed", "passed")
    assert "input 2 a gradient of all zeros" in result["notes"][-1]


def test_a_difference_confirms_the_static_finding_behind_it(verify):
    text = code("""
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.last = ops.zeros(3, ms.float32)

            def construct(self, x):
                change = x - self.last
                self.last = x
                return change
    """)
    result = verify(text + GRAPH, "net.py::Net", "--input", "3")
    listed = [(finding["code"], finding["confirmed"]) for finding in result["findings"]]
    assert listed == [("MS904", False), ("MS301", True)]
