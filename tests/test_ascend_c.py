"""Ascend C operators. No NPU takes part: the registration alone is built on real MindSpore."""

import json
import random

import pytest

from lsp.client import Editor, codes
from msls.syntax.ascend.msopgen import read_msopgen
from msls.syntax.ascend.op_def import read_op_defs
from real_mindspore import OK
from support import DATA, SEEDS, check_here, serious, write_files

CPP = (DATA / "kernels" / "cycle.cpp").read_text("utf-8")
MSOPGEN = [
    {
        "input_desc": [{"name": "x", "param_type": "required", "format": ["ND"], "type": ["fp16"]}],
        "attr": [{"name": "steps", "param_type": "required", "type": "list_int"}],
        "output_desc": [{"name": "y", "format": ["ND"], "type": ["fp16"]}],
        "op": "Cycle",
    }
]
NET = """\
import mindspore as ms
from mindspore import ops

info = (
    ops.CustomRegOp("aclnnCycle")
    .input(0, "x", "required")
    .attr("steps", "required", "listInt")
    .output(0, "y", "required")
    .dtype_format(ops.DataType.F16_Default, ops.DataType.F16_Default)
    .target("Ascend")
    .get_op_info()
)


@ms.jit
def run(x):
    cycle = ops.Custom("aclnnCycle", lambda x, *_: x, ms.float16, "aot", reg_info=info)
    return cycle(x, [1])
"""
SCALAR = NET.replace("listInt", "int")
ATTR = '    .attr("steps", "required", "listInt")\n'


def found(folder, net=SCALAR, release="2.10", cached=False, **files):
    named = {name.replace("_", "."): text for name, text in files.items()}
    write_files(folder, {"net.py": net, **(named or {"op_host/cycle.cpp": CPP})})
    return serious(check_here(cwd=folder, release=release, cached=cached))


def test_a_registration_and_a_call_that_agree_are_clean(tmp_path):
    assert found(tmp_path, NET) == []


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("listInt", "int", "MS801", "declares it as listInt"),
        ('"x"', '"data"', "MS801", "calls this input `x`"),
        (ATTR, "", "MS801", "lacks the attr `steps`"),
        (ATTR, ATTR + ATTR.replace("steps", "axes"), "MS801", "declares no attr `axes`"),
        ('"x", "required"', '"x", "dynamic"', "MS801", "registered as dynamic"),
        ("[1]", "1", "MS802", "is given an int"),
        ("[1]", "ms.Tensor([1])", "MS802", "is given a Tensor"),
        ("[1]", "[1], 2", "MS802", "3 arguments"),
        ("(x, [1])", "(2, [1])", "MS802", "`x` as an input"),
        (
            ", reg_info=info)\n    return cycle(x, [1])",
            ")\n    return cycle(x)",
            "MS802",
            "`steps`",
        ),
    ],
)
def test_each_difference_points_to_the_definition(tmp_path, old, new, code, words):
    findings = found(tmp_path, NET.replace(old, new))
    (finding,) = [each for each in findings if each["code"] == code]
    assert words in finding["message"]
    assert finding["related"][0]["path"] == "op_host/cycle.cpp"


def test_attributes_out_of_order_are_rewritten(tmp_path):
    cpp = CPP.replace("Output(", 'Attr("wrap").AttrType(OPTIONAL).Bool(true);\nOutput(')
    net = NET.replace(ATTR, '    .attr("wrap", "optional", "bool")\n' + ATTR)
    (finding,) = [f for f in found(tmp_path, net, cycle_cpp=cpp) if f["code"] == "MS801"]
    assert "the order there is `steps`, `wrap`" in finding["message"]
    assert serious(check_here("--fix", "--unsafe-fixes", cwd=tmp_path)) == []


@pytest.mark.parametrize(
    "files",
    [
        {"cycle_json": json.dumps(MSOPGEN, indent=2)},
        {"cycle_cc": ("// 循环移位\n" + CPP).replace("\n", "\r\n").encode("gbk")},
        {"cycle_h": b"\xef\xbb\xbf#ifndef A\n#define A\n" + CPP.encode() + b"#endif"},
        {"cycle_cpp": CPP, "old_json": json.dumps(MSOPGEN).replace("list_int", "int")},
    ],
)
def test_each_form_of_definition_is_read(tmp_path, files):
    (finding,) = found(tmp_path, **files)
    related = finding["related"][0]
    text = (tmp_path / related["path"]).read_bytes().splitlines()[related["line"] - 1]
    assert finding["code"] == "MS801" and b'"steps"' in text and b"//" not in text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("OpAICoreConfig config;", "DeclareMore();"),
        ("OpAICoreConfig config;", "helpers::Declare(*this);"),
        ("OpAICoreConfig config;", 'if (wide) { Attr("more").Int(); }'),
        ("OpAICoreConfig config;", '\n#ifdef WIDE\nAttr("more").Int();\n#endif\n'),
        ('Attr("steps").ListInt()', "Attr(STEPS).ListInt()"),
        ("ListInt()", "ListInt().Version(2)"),
        ("namespace ops {", "#if 0\nnamespace ops {"),
        ("OP_ADD(Cycle);", ""),
        ("    }\n};", ""),
    ],
)
def test_cpp_that_is_not_understood_gives_no_finding(tmp_path, old, new):
    net = SCALAR.replace("[1]", "1")
    assert found(tmp_path, net, cycle_cpp=CPP.replace(old, new)) == []


def test_copies_that_differ_give_no_finding(tmp_path):
    assert found(tmp_path, NET, a_cpp=CPP.replace("ListInt", "Float"), b_cpp=CPP) == []


def test_a_cached_result_follows_the_definition(tmp_path):
    assert found(tmp_path, NET, cached=True, notes_txt="") == []
    assert found(tmp_path, NET, cached=True, cycle_cpp=CPP.replace("ListInt", "Int")) != []
    assert found(tmp_path, NET, cached=True, cycle_cpp=CPP) == []


@pytest.mark.parametrize(("release", "count"), [("2.7", 1), ("2.8", 1), ("2.9", 0)])
def test_aclnn_takes_strings_from_2_9(tmp_path, release, count):
    net = NET.replace("listInt", "str").replace("[1]", '"left"')
    assert codes(found(tmp_path, net, release, notes_txt="")) == ["MS803"] * count


@pytest.mark.parametrize(("release", "words"), [("2.3.1", "needs MindSpore 2.6"), ("2.7", "build")])
def test_the_way_out_of_pynative_is_one_that_the_release_has(tmp_path, release, words):
    net = NET.replace("@ms.jit\n", "") + "run(ms.Tensor([1.0]))\n"
    (finding,) = found(tmp_path, net, release)
    assert finding["code"] == "MS804" and words in finding["message"]


def test_from_2_7_a_name_without_the_prefix_goes_through_aclnn_too(tmp_path):
    bare = NET.replace("aclnnCycle", "Cycle")
    texts = bare.replace("listInt", "listStr").replace("[1]", '["a"]')
    assert codes(found(tmp_path, texts, notes_txt="")) == ["MS803"]
    assert found(tmp_path, texts, "2.3.1", notes_txt="") == []
    cpp = CPP.replace("Output(", 'Attr("wrap").AttrType(OPTIONAL).Bool(true);\nOutput(')
    (finding,) = found(tmp_path, bare, cycle_cpp=cpp)
    assert finding["severity"] == "error" and "lacks the attr `wrap`" in finding["message"]
    assert found(tmp_path, bare, "2.3.1", cycle_cpp=cpp) == []


@pytest.mark.parametrize("link", ["ValueDepend(Option::OPTIONAL, DependScope::TILING)", "Scalar()"])
def test_an_input_that_is_passed_by_value_takes_numbers_and_hides_nothing(tmp_path, link):
    cpp = CPP.replace('Input("x")', f'Input("x").{link}')
    assert found(tmp_path, NET.replace("(x, [1])", "([2], [1])"), cycle_cpp=cpp) == []
    assert codes(found(tmp_path, NET.replace("[1]", "[1], 2"), cycle_cpp=cpp)).count("MS802") == 1


DYNAMIC = """\
import mindspore as ms

ms.set_context(mode=ms.GRAPH_MODE{})

class Net(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.op = ms.ops.Custom("./infer.cc:Cycle", None, ms.float16, "aot")

    def construct(self, x):
        return self.op(x, [1])

net = Net()
net.set_inputs(ms.Tensor(shape=[None, 3], dtype=ms.float16))
net(ms.ops.ones((2, 3), ms.float16))
"""


@pytest.mark.parametrize(
    ("device", "files", "severities"),
    [
        ("Ascend", {}, []),
        (None, {"cycle.cpp": CPP}, []),
        (None, {"infer.cc": "// Cycle\nShape CycleInferShape();"}, ["information"]),
        (None, {"infer.cc": 'extern "C" int Cycle(int count);'}, ["error"]),
        ("CPU", {}, ["error"]),
    ],
)
def test_only_ascend_generates_a_registration(tmp_path, device, files, severities):
    net = DYNAMIC.format(f', device_target="{device}"' if device else "")
    write_files(tmp_path, {"net.py": net, **files})
    findings = check_here("--select", "MS403", cwd=tmp_path)
    assert [finding["severity"] for finding in findings] == severities


O0, O2 = (f'ms.set_context(jit_config={{"jit_level": "{level}"}})\n' for level in ("O0", "O2"))


@pytest.mark.parametrize(
    ("release", "setting", "is_reported"),
    [
        ("2.7", "", False),
        ("2.7", O2, True),
        ("2.7", O2 + O0, False),
        ("2.7", O2 + 'net.set_jit_config(ms.JitConfig(jit_level="O1"))\n', False),
        ("2.3.1", 'net.set_jit_config(ms.JitConfig(jit_level="O2"))\n', True),
        ("2.3.1", O2 + "net = ms.jit(net.construct)\n", True),
        ("2.7", 'net = ms.jit(net.construct, backend="GE")\n', True),
        ("2.7", O2 + 'net = ms.jit(net.construct, backend="ms_backend")\n', False),
    ],
)
def test_attributes_at_jit_level_o2(tmp_path, release, setting, is_reported):
    net = DYNAMIC.format("").replace("net.set_inputs", setting + "# ")
    findings = found(tmp_path, net, release)
    assert codes(findings) == ["MS804"] * is_reported
    assert all("O0 or O1" in each["message"] and each["related"] for each in findings)


@pytest.mark.parametrize("release", ["2.0", "2.10"])
@pytest.mark.parametrize(
    "arguments",
    [
        '"aclnnCycle", (2, 3)',
        '"Cycle", None',
        '"Cycle", lambda shape: shape',
        '"./cycle.so", [2, 3]',
        '"C:/cycle.so:Cycle", None',
        '"./cycle.so:Cycle", (2, 3)',
    ],
)
def test_a_name_without_a_file_is_reported_where_it_raises(
    tmp_path, real_mindspore, release, arguments
):
    net = f'import mindspore as ms\n\nms.ops.Custom({arguments}, ms.float16, "aot")\n'
    findings = found(tmp_path, net, release, notes_txt="")
    assert codes(findings) == ["MS805"] * (real_mindspore.run(tmp_path / "net.py", release) != OK)


def test_the_editor_goes_to_the_definition_and_follows_it(tmp_path):
    write_files(tmp_path, {"cycle.cpp": CPP})
    with Editor(tmp_path) as editor:
        editor.open("net.py", NET)

        def target(needle):
            position = editor.position("net.py", needle)
            params = {"textDocument": {"uri": editor.uri("net.py")}, "position": position}
            at = editor.request("textDocument/definition", params)
            return at and (at["uri"], CPP.splitlines()[at["range"]["start"]["line"]].strip())

        assert target('aclnnCycle", l') == (editor.uri("cycle.cpp"), "class Cycle : public OpDef {")
        assert target("cycle(x") == target('aclnnCycle")') == target('aclnnCycle", l')
        assert target("steps")[1] == 'this->Attr("steps").ListInt();'
        assert target("ms.jit") is None

        write_files(tmp_path, {"cycle.cpp": CPP.replace("ListInt", "Int")})
        editor.changed_on_disk("cycle.cpp")
        assert "MS801" in codes(editor.diagnostics("net.py", until=bool))
        (tmp_path / "cycle.cpp").unlink()
        editor.changed_on_disk("cycle.cpp", "deleted")
        editor.diagnostics("net.py", until=lambda diagnostics: not diagnostics)


def test_the_editor_writes_a_registration_that_mindspore_builds(tmp_path, real_mindspore):
    write_files(tmp_path, {"cycle.cpp": CPP})
    with Editor(tmp_path) as editor:
        net = 'from mindspore import ops\n\nop = ops.Custom("aclnnCycle", max, None, "aot")\n'
        editor.open("net.py", net)
        (action,) = editor.actions("net.py")
        assert action["title"] == "Write the registration from cycle.cpp"
        editor.apply(action["edit"])
        written = editor.text("net.py")
        assert editor.diagnostics("net.py") == []
    checks = (
        'assert [a["type"] for a in op["attr"]] == ["listInt"] and len(op["dtype_format"]) == 2\n'
    )
    stand_in = "ops\nops.Custom = lambda *_, reg_info, **__: reg_info\n"
    write_files(tmp_path, {"run.py": written.replace("ops\n", stand_in, 1) + checks})
    assert real_mindspore.run(tmp_path / "run.py", "2.10") == OK


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_definitions_give_well_formed_ones_or_none(seed):
    generator = random.Random(seed)
    noise = [*"(){}[];.,:\"'#\\\n\0", "/*", "//", 'R"(', "class ", "null", "[]", "1", "", "", ""]
    for _ in range(500):
        read, text = generator.choice([(read_op_defs, CPP), (read_msopgen, json.dumps(MSOPGEN))])
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(noise) + text[at + generator.choice([0, 1, 9]) :]
        for definition in read(text):
            for part in (definition, *(definition.ports or ())):
                assert part.name in text[part.start : part.end] or part.start == part.end, text
