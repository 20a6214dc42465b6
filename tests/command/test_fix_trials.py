"""A fix is shown or applied only if analysing its result bears it out, and edits the wrong end."""

import json
import textwrap

import pytest

from msls.text.edits import Edit, apply_edits, span_after, span_before
from msls.text.spelling import close_names
from support import check_here, run_here, run_msls, serious, write_files

IMPORTS = "import mindspore as ms\nimport numpy as np\nfrom mindspore import Tensor, nn, ops\n"

POOL_THAT_FITS = """
    features = nn.SequentialCell(nn.MaxPool2d(2), nn.Flatten())
    print(nn.Dense(7 * 7, 5)(features(ops.ones((2, 1, 8, 8)))))
"""
NETWORK = """
    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.conv = nn.Conv2d(3, 4, 3, stride=4)
            self.head = nn.Dense(4 * 8 * 8, 2)

        def construct(self, x):
            return self.head(ops.flatten(self.conv(x)))
"""


def script(*parts):
    return IMPORTS + "".join(map(textwrap.dedent, parts))


def fixes_of(folder, text, **options):
    """Each error and warning, with the titles of its fixes. An unsafe one ends in `?`."""
    write_files(folder, {"main.py": script(text)})
    return [
        (each["code"], *(fix["title"] + "?" * (not fix["safe"]) for fix in each["fixes"]))
        for each in serious(check_here(cwd=folder, **options))
    ]


def fixed(folder, files):
    write_files(folder, files)
    left = serious(check_here("--fix", "--unsafe-fixes", cwd=folder))
    return {name: (folder / name).read_text() for name in files}, left


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_a_fix_that_breaks_what_follows_is_shown_nowhere(tmp_path, form):
    def shown(width):
        write_files(tmp_path, {"main.py": script(POOL_THAT_FITS.replace("7 * 7", width))})
        options = ("--mindspore-version", "2.10", "--no-cache", "--format", form)
        return run_here("--check", *options, cwd=tmp_path).stdout

    assert "write `stride=2`" in shown("4 * 4")
    assert "write `stride=2`" not in shown("7 * 7")


def test_a_fix_that_breaks_what_follows_is_not_applied(tmp_path):
    files = {"main.py": script(POOL_THAT_FITS)}
    assert fixed(tmp_path, files)[0] == files


def test_a_fix_of_the_cause_goes_alone(tmp_path):
    before = script(POOL_THAT_FITS.replace("7 * 7", "16"))
    after = before.replace("MaxPool2d(2)", "MaxPool2d(2, stride=2)")
    assert fixed(tmp_path, {"main.py": before}) == ({"main.py": after}, [])


def test_a_fix_that_only_moves_the_error_to_another_call_is_not_offered(tmp_path):
    text = """
        layer = nn.Dense(4, 2)
        print(layer(ops.ones((1, 6))))
        print(layer(ops.ones((1, 4))))
    """
    assert fixes_of(tmp_path, text) == [("MS501",)]


def test_an_error_that_was_merely_hidden_does_not_count(tmp_path):
    text = """
        x = ops.softmaxx(ops.ones((2, 3)))
        print(ops.matmul(x, ops.ones((5, 7))))
    """
    assert fixes_of(tmp_path, text) == [("MS701", "write `ops.softmax`?")]


def test_faults_of_one_call_that_show_in_turn_are_all_fixed(tmp_path):
    before = script("steps = 12 / 4\nnn.cosine_decay_lr(0.0, 0.1, steps * 2, steps, 2)\n")
    after, left = fixed(tmp_path, {"main.py": before})
    assert "int(steps * 2), int(steps), 2)" in after["main.py"] and not left


def test_a_fix_is_not_safe_while_its_call_still_raises(tmp_path):
    assert fixes_of(tmp_path, "nn.Dense(3, 4, bias=False)") == [("MS703", "write `has_bias`")]
    assert fixes_of(tmp_path, "nn.Dense(3, 4, bias=False, colour=1)") == [
        ("MS703", "write `has_bias`?"),
        ("MS703",),
    ]
    assert fixes_of(tmp_path, "nn.Conv2d(3, 4, 3, 1, 1, bias=False)") == [
        ("MS721", 'write `"pad", 1`?'),
        ("MS703", "write `has_bias`?"),
    ]


def test_of_many_fixes_only_the_wrong_one_is_dropped(tmp_path):
    picture = "ops.ones((1, 1, 12, 12))"
    pools = "\n".join(f"    print(nn.MaxPool2d({n})({picture}))" for n in (2, 3, 4, 5))
    found = fixes_of(tmp_path, f"{POOL_THAT_FITS}{pools}\n")
    assert [each[1:] for each in found[-4:]] == [(f"write `stride={n}`?",) for n in (2, 3, 4, 5)]
    assert not any(each[1:] for each in found[:-4])


def test_another_script_that_uses_the_code_has_a_say_cached_or_not(tmp_path):
    def offered(*paths, cached):
        (finding,) = serious(check_here(*paths, cwd=tmp_path, cached=cached))
        return [fix["title"] for fix in finding["fixes"]]

    def user(width):
        return script(f"from net import Net\nprint(Net()(ops.ones((1, {width})) + 1))\n")

    network = """
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.head = nn.Dense(4, 2)

            def construct(self, x):
                return self.head(ops.tile(x, (1, 2)))
    """
    write_files(tmp_path, {"net.py": script(network), "demo.py": user(3), "train.py": user(3)})
    assert offered(cached=True) == ["set in_channels to 6"]
    write_files(tmp_path, {"train.py": user(2)})
    assert offered(cached=True) == offered("net.py", cached=True) == offered(cached=False) == []


def test_worker_processes_give_the_same_answers(tmp_path):
    widths = ["7 * 7", "4 * 4"] * 5
    texts = (script(POOL_THAT_FITS.replace("7 * 7", width)) for width in widths)
    write_files(tmp_path, {f"s{number}.py": text for number, text in enumerate(texts)})
    options = ("--no-cache", "--format", "json", "--mindspore-version", "2.10", "--jobs", "2")
    in_pool = json.loads(run_msls("--check", *options, cwd=tmp_path).stdout)
    assert in_pool == check_here(cwd=tmp_path) and any(each["fixes"] for each in in_pool)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("np.zeros([1, 32, 32, 3]), ms.float32", "np.zeros([1, 3, 32, 32]), ms.float32"),
        ("np.zeros([1, 1, 32, 32]), ms.float32", "np.zeros([1, 3, 32, 32]), ms.float32"),
        ("np.zeros([1, 3, 28, 28]), ms.float32", "np.zeros([1, 3, 32, 32]), ms.float32"),
        ("np.zeros([1, 3, 32, 32]), ms.int32", "np.zeros([1, 3, 32, 32]), ms.float32"),
        ("np.zeros([1, 3, 32, 32])", "np.zeros([1, 3, 32, 32]), dtype=ms.float32"),
    ],
)
def test_a_shared_network_is_not_edited_to_suit_an_export(tmp_path, wrong, right):
    def files(given):
        export = f'x = Tensor({given})\nms.export(Net(), x, file_name="n", file_format="MINDIR")\n'
        return {"net.py": script(NETWORK), "export.py": script("from net import Net\n", export)}

    assert fixed(tmp_path, files(wrong)) == (files(right), [])


def test_a_weight_is_not_cast_to_suit_an_input(tmp_path):
    network = """
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.weight = ms.Parameter(Tensor(np.ones((3, 2), np.float32)))

            def construct(self, x):
                return ops.matmul(x, self.weight)
    """

    def files(given):
        demonstration = f"from net import Net\nprint(Net()(Tensor({given})))\n"
        return {"net.py": script(network), "demo.py": script(demonstration)}

    right = files("np.ones((1, 3)), dtype=ms.float32")
    assert fixed(tmp_path, files("np.ones((1, 3))")) == (right, [])


def test_a_slip_in_an_inherited_method_is_mended(tmp_path):
    assert fixes_of(tmp_path, "nn.Dense(1, 1).set_trian()") == [("MS702", "write `set_train`?")]


def test_both_ends_are_offered_unless_the_input_is_that_of_a_demonstration(tmp_path):
    call = "print(Net()(ops.ones((1, 32, 32, 3))))\n"
    move = "move the axis of size 3 into place"
    network = textwrap.dedent(NETWORK)
    ((_, *titles),) = fixes_of(tmp_path, network + call)
    assert titles[:2] == [f"{move}, where it is passed in?", f"{move}?"]
    demonstration = f'{network}if __name__ == "__main__":\n    {call}'
    assert fixes_of(tmp_path, demonstration) == [("MS501", f"{move}, where it is passed in?")]


@pytest.mark.parametrize(
    ("text", "release"),
    [
        ("nn.Dense(1, 1).set_parameters(1)", "2.10"),
        ("ops.ones(1).to_tensor()", "2.0"),
        ("ms.dataset.MnistDataset('d').unbatch()", "2.10"),
    ],
)
def test_a_name_that_means_something_else_is_no_guess(tmp_path, text, release):
    ((_, *titles),) = fixes_of(tmp_path, text, release=release)
    assert all("init_data" in title for title in titles)


@pytest.mark.parametrize(
    ("name", "guess"),
    [
        ("ms.dataset.vision.Insert", None),
        ("ms.dataset.vision.Invret", "Invert"),
        ("ms.dataset.vision.Inverted", "Invert"),
        ("ms.mint.gradient", None),
        ("ops.spilt", "split"),
        ("ops.concate", "concat"),
        ("nn.Dence", "Dense"),
    ],
)
def test_a_real_word_is_no_slip_for_another(tmp_path, name, guess):
    ((_, *titles),) = fixes_of(tmp_path, name)
    assert [title.strip("`?").rpartition(".")[2] for title in titles] == [guess] * bool(guess)


@pytest.mark.parametrize(
    "pair",
    """
    set_value:get_value argmin:argmax unsqueeze:squeeze ifft2:fft2 encoder:decoder in_dim:out_dim
    MinPool2d:MaxPool2d upsample_mode:downsample_mode on_train_end:on_eval_end to_tensor:tensor
    image_h:image_w logical_or:logical_xor deconv1:conv1 is_not_empty:is_empty
    LPPool3d:LPPool2d load_state_dict:state_dict
    """.split(),
)
def test_opposites(pair):
    one, other = pair.split(":")
    assert close_names(one, [other], 0.5) == close_names(other, [one], 0.5) == []


@pytest.mark.parametrize(
    "pair",
    ["kernal_size:kernel_size", "in_channel:in_channels", "nput:input", "set_trian:set_train"],
)
def test_slips(pair):
    slip, meant = pair.split(":")
    assert close_names(slip, [meant, "other"], 0.8) == [meant]


def test_spans_follow_edits():
    text, edits = "f(a, bb, c)", [Edit(2, 2, "g("), Edit(3, 3, ")"), Edit(5, 7, "x")]
    after = apply_edits(text, edits)
    for old, new in {"a": "g(a)", "bb": "x", "c": "c", text: after}.items():
        span = (text.index(old), text.index(old) + len(old))
        assert after[slice(*span_after(edits, *span))] == new
        assert span_before(edits, *span_after(edits, *span)) == span
