# ruff: noqa: E501
"""Programs that would never end, or fill the memory. Each must end under a cap."""

import json
import resource
import subprocess

import pytest

from samples import ONE_LINER
from support import MSLS, write_files

HEAD = "import numpy as np\nimport mindspore as ms\nfrom mindspore import nn, ops, Tensor\n"
PROGRAMS = {
    "range": "for i in range(10**12): pass\na = [i for i in range(10**12)]\nlist(range(10**12))",
    "range_in_builtins": "a = range(10**12)\nsum(a), max(a), sorted(a), [*a], 5 in a, dict(zip(a, a))",
    "nested_loops": "".join(" " * n + "for i in range(200):\n" for n in range(12)) + " " * 12 + "i",
    "nested_comprehension": "a = [0 " + "for i in range(8) " * 30 + "]",
    "comprehension_in_comprehension": "a = " + "[" * 30 + "0" + " for i in range(8)]" * 30,
    "nested_while": "".join(
        " " * n + f"a{n} = 0\n" + " " * n + f"while a{n} < 60:\n" + " " * (n + 1) + f"a{n} += 1\n"
        for n in range(12)
    ),
    "repeats": "'a' * 10**10, b'a' * 10**10, (0,) * 10**10, 10**10 * [0]",
    "powers": "2 ** 10**9, pow(2, 10**9), 1 << 10**9, 2.0 ** 10**9, round(1, -10**9), 10 ** -10**9",
    "math": "import math\nmath.factorial(10**9), math.comb(10**9, 10**8), math.prod([2**200] * 999)",
    "padding": "'a'.zfill(10**10), 'a'.ljust(10**10), 'a'.center(10**10), '\\t'.expandtabs(10**9)",
    "formats": "'%9999999999d' % 1, '{:9999999999}'.format(1), f'{1:9999999999}', format(1, '9999999999')",
    "replace": "a = 'a' * 4000\n" + "a = a.replace('a', a)\nb = a.join([a] * 999)\n" * 9,
    "conversions": "bytes(10**10), bytearray(10**10), int('9' * 4000), str(2**255) * 4000",
    "arrays": "np.zeros((10**6,) * 3), np.arange(10**12), np.linspace(0, 1, 10**12).tolist()",
    "tensors": "x = ops.ones((10**9, 10**9))\nlist(x), ops.split(x, 1), x.chunk(10**9), ops.unstack(x)",
    "ranks": "x = ops.ones((1,) * 999)\n"
    + "x = ops.tile(x[None], (2,) * 999).reshape(x.shape * 2)\n" * 30,
    "sizes": "x = ops.ones((9, 9))\n" + "x = ops.ones((x.size, x.size))\n" * 60,
    "symbols": "n, m = Tensor(shape=[None, None], dtype=ms.float32).shape\n"
    + "n = (n + m + 1) * (n + 2)\n" * 40,
    "shared_tuples": "a = (1,)\n" + "a = (a, a)\n" * 200 + "a == a, str(a), {a: 1}, Tensor(a)",
    "shared_lists": "a = [1]\n"
    + "a = [a, a]\n" * 200
    + "a == a, Tensor(a), np.array(a), ms.mutable(a)",
    "shared_dicts": "import copy\na = {}\n"
    + "a = {1: a, 2: a}\n" * 200
    + "copy.deepcopy(a), print(a)",
    "own_item": "a = []\na.append(a)\nb = {}\nb[0] = b\nTensor(a), nn.SequentialCell(a), a == a, ms.mutable(b)",
    "own_child": "a = nn.SequentialCell()\na.append(a)\na.me = a\na.set_train()(ops.ones(1))",
    "shared_cells": "a = nn.ReLU()\n" + "a = nn.SequentialCell(a, a)\n" * 60 + "a(ops.ones(1))",
    "shared_cells_alone": "class A(nn.Cell):\n def __init__(self, n=40):\n  super().__init__()\n  self.a, self.b = A(n - 1), A(n - 1)\n def construct(self, x):\n  return self.a(self.b(x))",
    "wrappers": "import functools\nf = print\n"
    + "f = functools.partial(ms.grad(ms.jit(f)), 1)\n" * 300
    + "f()",
    "mutual_recursion": "def f(n): return g(n) + g(n)\ndef g(n): return f(n) + f(n)\nif input(): f(0)",
    "property_recursion": "class A:\n @property\n def a(self): return self.a + self.a\nif input(): A().a",
    "call_recursion": "class A: pass\nA.__call__ = A()\nA()()",
    "own_base": "class A(A): pass\nclass B(C): pass\nclass C(B): pass\nA(), B(), C()",
    "many_bases": "class A: pass\n" + "class B(A): pass\nclass A(B, A): pass\n" * 300 + "A()",
    "import_cycle": "from ring_a import A, value\nfrom ring_a import *\nA()(value), missing",
    "branches": "a = 0\n" + "if input(): a = (a, a)\nelse: a = [a, a]\n" * 500,
    "conditions": "def f():\n" + "".join(f" if input(): a{n} = 1\n" for n in range(3000)),
}
OTHER_FILES = {
    "json.py": "raise SystemExit('a file of the project was run')",
    "ring_a.py": "from ring_b import *\nfrom ring_b import B, value\nclass A(B): pass",
    "ring_b.py": "from ring_a import *\nfrom ring_a import A, value\nclass B(A): pass",
}
CAP_BYTES = 600 * 2**20
# Far above what it takes. It only keeps a failure from running for ever.
CAP_SECONDS = 120


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


@pytest.mark.parametrize("mode", ["auto", "graph"])
def test_each_ends_and_the_rest_of_its_file_is_checked(tmp_path, mode):
    files = {f"{name}.py": f"{HEAD}{text}\n{ONE_LINER}" for name, text in PROGRAMS.items()}
    write_files(tmp_path, {**files, **OTHER_FILES})
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "one.py").symlink_to("other.py")
    (tmp_path / "other.py").symlink_to("one.py")
    options = ["--check", "--jobs", "1", "--no-cache", "--format", "json", "--mode", mode]
    done = subprocess.run([*MSLS, *options], cwd=tmp_path, capture_output=True, preexec_fn=capped)
    assert (done.returncode, done.stderr.decode()) == (1, "")
    findings = json.loads(done.stdout)
    assert {each["path"] for each in findings if each["code"] == "MS209"} == files.keys()
    assert [each for each in findings if each["code"].startswith("MS0")] == []
