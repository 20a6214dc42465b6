"""`msls --verify NOTEBOOK`."""

import json

import pytest

from msls.verify.runner.magics import Shell
from verify.helpers import IMPORTS, contents


def notebook(*cells):
    made = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": each} for each in cells]
    return {"book.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": made})}


def places(result):
    return [(each["code"], each["cell"], each["line"]) for each in result["findings"]]


def test_magics_do_what_they_do_in_ipython(verify, release, project):
    result = verify(
        notebook(
            "%matplotlib inline\n%load_ext autoreload\nimport os\nos.path?",
            "%%time\nfolder = 'made'\n!mkdir {folder} && \\\n  touch $folder/a\nx = !ls made",
            "assert x == ['a'] and x.s == 'a'\n%cd made\n%env COLOUR=red\nhere = %pwd",
            "%%writefile helper.py\nVALUE = 7",
            "%%bash\npip install nothing-at-all\necho $COLOUR > colour",
            "!pip uninstall -y nothing-at-all\n%pip install nothing-at-all\n%run helper.py",
            "from __future__ import annotations\nimport asyncio\nn = await asyncio.sleep(0, 3)",
            "  y = %time n + VALUE\n  if y:\n      %timeit -n 5 y += 1",
            "%%capture out\ndisplay(y)",
            "%%html\n<b>",
            "assert (y, open('colour').read(), here[-4:]) == (11, 'red\\n', 'made')\nout.show()",
        ),
        "book.ipynb",
    )
    assert (result["status"], result["findings"]) == ("passed", [])
    assert sum("nothing-at-all` was not run" in note for note in result["notes"]) == 2
    assert "nothing-at-all" not in result["log"]
    assert list(contents(project)) == [project / "book.ipynb"]


@pytest.mark.parametrize(
    ("command", "is_skipped"),
    [
        ("pip3 -q install x", True),
        ("/opt/env/bin/python3.9 -m pip install -U x", True),
        ("cd a && sudo apt-get -y install x", True),
        ("yes | conda install x", True),
        ("python setup.py develop", True),
        ("uv pip install x", True),
        ("pip show mindspore", False),
        ("ls conda && echo install", False),
        ("python train.py --config a", False),
    ],
)
def test_installers_are_told_from_other_commands(command, is_skipped):
    assert ("true " in Shell()._harmless(command)) == is_skipped


def test_a_finding_is_not_confirmed_by_an_error_on_its_line_of_another_cell(verify):
    files = notebook(IMPORTS, "a = 0\n1 / a", "b = 0\nnn.LayerNorm(4)")
    assert places(verify(files, "book.ipynb")) == [("MS901", 2, 2)]
    (fix,) = verify(files, "book.ipynb", "--fix")["fixes"]
    assert fix["reason"].startswith("the fault was not reached")


def test_a_rehearsal_names_cells(verify):
    data = "data = ms.dataset.NumpySlicesDataset(list(range(9)))\nfor _ in data:\n    pass"
    files = notebook(IMPORTS, data, "1 / 0\na = 1", "b = 2\n%time c = 3")
    assert verify(files, "book.ipynb", "--steps", "2")["notes"] == [
        "Cut at book.ipynb:cell 2:2: 2 batches in a pass.",
        "Never ran: book.ipynb cell 3, line 2.",
        "Never ran: book.ipynb cell 4, lines 1-2.",
    ]
