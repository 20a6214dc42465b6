"""Each page is that of its own run, in a script and in a notebook."""

import json
import re

import pytest
from playwright.sync_api import expect

from support import DATA, environment_python

LONG = "a_network_with_a_name_that_fills_the_whole_tab.py"
CELL = """\
from mindspore import nn


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(3, 44)

    def construct(self, x):
        return self.dense(x)
"""
TRAINING = """\
import sys
import mindspore as ms
from mindspore import nn, ops

net = nn.Dense(2, 1)
step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))
for epoch in range(int(sys.argv[1])):
    step(ops.ones((1, 2), ms.float32))
ms.save_checkpoint(net, "net.ckpt")
"""
CELLS = ["%matplotlib inline\nimport mindspore", "%%time\nnames = !ls", "zero = 0\n1 / zero"]
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 2,
    "metadata": {"language_info": {"name": "python"}},
    "cells": [{"cell_type": "code", "metadata": {}, "outputs": [], "source": c} for c in CELLS],
}


@pytest.fixture(scope="module")
def shared_window(open_window):
    settings = {
        "msls.python": str(environment_python("mindspore-2.10")),
        "msls.scriptArguments": {"long_run.py": "500000"},
    }
    files = {LONG: CELL, "long_run.py": TRAINING, "magic.ipynb": json.dumps(NOTEBOOK)}
    return open_window(
        {**files, ".vscode/settings.json": json.dumps(settings)},
        flags=["--disable-workspace-trust"],
    )


def rewrite(window, text, shown):
    """Closes the pages too."""
    window.tidy()
    (window.project / LONG).write_text(text)
    window.open(LONG)
    expect(window.line(shown)).to_be_visible()


def test_a_second_run_shows_its_own_result(window):
    rewrite(window, CELL, "return self.dense(x)")
    window.lens("Verify on MindSpore").click()
    expect(window.report()).to_contain_text("Net: passed")
    rewrite(window, CELL.replace("dense(x)", "dense(x).absent"), "absent")
    window.lens("Verify on MindSpore").click()
    expect(window.report()).to_contain_text("Net: failed")


def test_shapes_are_those_of_the_present_code(window):
    for size in ("55", "66"):
        inputs = "Net().set_inputs(Tensor(shape=[None, 3], dtype=float32))\n"
        text = CELL.replace("44", size).replace("import nn", "import Tensor, float32, nn")
        rewrite(window, text + inputs, size)
        window.lens("Show shapes").click()
        expect(window.report()).to_contain_text(f"N,{size}]")


def test_a_second_fix_shows_its_own_proof(window):
    for name in ("first", "second"):
        text = re.sub(r"\bb\b", name, (DATA / "vscode/product.py").read_text())
        rewrite(window, text, f"def construct(self, a, {name})")
        window.code_action(f"(a, {name}, out, dout) and verify")
        expect(window.report()).to_contain_text(f"(a, {name}, out, dout)")
        window.command("File: Save All Files")


def test_a_second_log_gets_its_own_explanation(window):
    log = (window.project / "failure.txt").read_text()
    for count in (5, 6):
        window.tidy()
        ending = f"but {count} were given"
        (window.project / "failure.txt").write_text(log.replace("but 5 were given", ending))
        window.open("failure.txt")
        window.line(ending).click()
        window.press("Control+A")
        window.command("MindSpore: Explain the Error Log")
        expect(window.report()).to_contain_text(ending)


def test_a_lens_rehearses_with_the_arguments_of_the_setting(window):
    window.open("long_run.py")
    window.lens("Rehearse training").click()
    expect(window.report()).to_contain_text("rehearsal of long_run.py: passed")
    expect(window.report()).to_contain_text("3 of 500000 steps")


def test_a_notebook_runs_with_its_magics_and_the_page_names_the_cell(window):
    window.open("magic.ipynb")
    window.page.locator(".notebookOverlay .view-line", has_text="zero").first.click()
    window.command("MindSpore: Verify This File")
    expect(window.page.locator(".tab", has_text="magic.ipynb: failed")).to_be_visible()
    # A notebook has a webview of its own.
    window.page.locator(".tab .codicon-close").first.click()
    expect(window.page.locator("iframe.webview:visible")).to_have_count(1)
    expect(window.report()).to_contain_text("magic.ipynb:cell 3:2 MS901 ZeroDivisionError")
