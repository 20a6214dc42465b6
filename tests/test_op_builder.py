"""`ops.CustomOpBuilder`. No NPU takes part: the C++ is built for the CPU."""

import os
import random
import subprocess

import pytest

from lsp.client import Editor, codes
from msls.syntax.ascend.pybind import read_module
from support import DATA, SEEDS, check_here, environment_python, serious, write_files

CPP = (DATA / "kernels" / "cycle_module.cpp").read_text("utf-8")
CALLS = [
    line.partition(" # ")[::2]
    for line in (DATA / "built_calls.txt").read_text("utf-8").splitlines()[1:]
]
HEAD = """\
import os
import mindspore as ms
import numpy as np
m = ms.ops.CustomOpBuilder("cycling", "cycle_module.cpp", backend="CPU").load()
x = ms.Tensor([1.0, 2.0])
"""
BAD = HEAD + "m.cycle(x, 3)\n"


def found(folder, net=BAD, cpp=CPP, *options, **more):
    write_files(folder, {"net.py": net, "cycle_module.cpp": cpp})
    return serious(check_here(*options, cwd=folder, **more))


def test_each_call_that_raises_is_reported_and_no_other(tmp_path):
    findings = found(tmp_path, HEAD + "".join(f"{call}\n" for call, _ in CALLS))
    by_call = {CALLS[each["line"] - 6][0]: each for each in findings}
    assert list(by_call) == [call for call, words in CALLS if words]
    for call, finding in by_call.items():
        assert (finding["code"], finding["severity"]) == ("MS806", "error")
        assert dict(CALLS)[call] in finding["message"]
        assert finding["related"][0]["path"] == "cycle_module.cpp"


@pytest.mark.skipif("MSLS_TEST_BUILDING" not in os.environ, reason="compiles for half a minute")
def test_those_calls_raise_on_real_mindspore(tmp_path):
    tried = "try:\n    str({})\n    print(False)\nexcept Exception:\n    print(True)\n"
    script = HEAD + "".join(tried.format(call) for call, _ in CALLS)
    in_graph_mode = "del m.cycle\nms.set_context(mode=ms.GRAPH_MODE)\n" + "".join(
        map(tried.format, ["m.cycle(x, [1])", "m.padded(x, 1)"])
    )
    write_files(tmp_path, {"net.py": script + in_graph_mode, "cycle_module.cpp": CPP})
    command = [environment_python("mindspore-2.10"), "net.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    expected = [*(bool(words) for _, words in CALLS), True, False]
    assert done.stdout.split() == list(map(str, expected)), done.stderr


def test_fixes(tmp_path):
    calls = "m.cycl(x, 3)\nm.scale(x, factor=2.0)\nm.padded(x, [1])\n"
    assert found(tmp_path, HEAD + calls, CPP, "--fix", "--unsafe-fixes") == []
    fixed = "m.cycle(x, [3])\nm.scale(x, 2.0)\nm.padded(x, 1)\n"
    assert (tmp_path / "net.py").read_text() == HEAD + fixed


def test_sources_in_several_files_and_a_call_in_a_cell(tmp_path):
    functions, module = CPP.split("PYBIND11")
    net = """\
        import os
        from mindspore import nn
        from mindspore.ops import CustomOpBuilder

        HERE = os.path.dirname(os.path.abspath(__file__))

        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                sources = [os.path.join(HERE, "csrc", "a.cc"), f"{HERE}/csrc/b.cc"]
                self.cycle = CustomOpBuilder("c", sources=sources, backend="Ascend").load().cycle

            def construct(self, x):
                return self.cycle(x, 3)
        """
    gbk = f"// 循环\n{functions}".replace("\n", "\r\n").encode("gbk")
    write_files(tmp_path, {"o/net.py": net, "o/csrc/a.cc": gbk, "o/csrc/b.cc": f"PYBIND11{module}"})
    (finding,) = serious(check_here(cwd=tmp_path))
    assert (finding["line"], finding["related"][0]["path"]) == (14, "o/csrc/b.cc")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("m.doc()", 'm.def("cycle", [](ms::Tensor x, int step) { return x; }); m.doc()'),
        ("class Scaling", "ms::Tensor Cycle(ms::Tensor x, int step) { return x; }\nclass Scaling"),
        ("const std::vector<int64_t> &steps", "const Steps &steps"),
        ("const std::vector<int64_t> &steps", "py::args rest"),
        ("const ms::Tensor &x, const std::vector<int64_t> &steps", "CYCLE_PARAMETERS"),
        ("&cycling::Cycle", "WRAP(cycling::Cycle)"),
        ('"Cycles the last axis"', "CYCLE_ARGUMENTS"),
        ('m.def("cycle", &cycling::Cycle, "Cycles the last axis")', "BindCycle(m)"),
        ('m.def("cycle",', 'if (true) m.def("cycle",'),
        ('m.def("cycle",', "m.def(NAME,"),
        ("PYBIND11_MODULE", "OUR_MODULE"),
    ],
)
def test_cpp_that_is_not_understood_gives_no_finding(tmp_path, old, new):
    assert old in CPP and found(tmp_path, cpp=CPP.replace(old, new)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('backend="CPU"', 'op_def="cycle.yaml"'),
        ('"cycle_module.cpp"', 'os.environ["SOURCE"]'),
        ('"cycle_module.cpp"', '"elsewhere.cpp"'),
        ("m = ms.ops.CustomOpBuilder", "class Own(ms.ops.CustomOpBuilder): pass\nm = Own"),
    ],
)
def test_nor_does_a_builder_that_may_build_something_else(tmp_path, old, new):
    assert found(tmp_path, BAD.replace(old, new)) == []


def test_graph_mode(tmp_path):
    call, graph = "m.cycle(x, [1])\n", "ms.set_context(mode=ms.GRAPH_MODE)\n"
    assert codes(found(tmp_path, HEAD + graph + call)) == ["MS807"]
    assert found(tmp_path, HEAD + graph + call, release="2.7") == []
    assert found(tmp_path, HEAD + call + graph + call) == []
    assert found(tmp_path, HEAD + "ms.jit(lambda x: m.cycle(x, [1]))(x)\n") == []


def test_a_cached_result_follows_the_cpp(tmp_path):
    assert found(tmp_path, cached=True) != []
    assert found(tmp_path, cpp=CPP.replace("std::vector<int64_t>", "int"), cached=True) == []


def test_the_editor_goes_to_the_binding_and_follows_it(tmp_path):
    write_files(tmp_path, {"cycle_module.cpp": CPP})
    with Editor(tmp_path) as editor:
        editor.open("net.py", BAD)
        assert codes(editor.diagnostics("net.py")) == ["MS806"]
        position = editor.position("net.py", "cycle(x")
        params = {"textDocument": {"uri": editor.uri("net.py")}, "position": position}
        at = editor.request("textDocument/definition", params)
        assert 'm.def("cycle"' in CPP.splitlines()[at["range"]["start"]["line"]]
        write_files(tmp_path, {"cycle_module.cpp": CPP.replace("std::vector<int64_t>", "int")})
        editor.changed_on_disk("cycle_module.cpp")
        editor.diagnostics("net.py", until=lambda diagnostics: not diagnostics)


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_cpp_gives_a_well_formed_module_or_none(seed):
    generator = random.Random(seed)
    noise = [*"(){}[]<>;.,:=&\"'#\\\n\0", "/*", "//", "class ", "const", "", "", ""]
    for _ in range(200):
        text = CPP
        for _ in range(generator.randint(1, 4)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(noise) + text[at + generator.choice([0, 1, 9]) :]
        module = read_module([text])
        for binding in module.bindings.values() if module else ():
            assert text[binding.start : binding.end] == f'"{binding.name}"'
