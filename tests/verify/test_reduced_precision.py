"""The gradient check where products keep 10 bits, as on an NPU. Rounding on the CPU stands in."""

import json
import subprocess

from support import ROOT, environment_python

PROGRAM = """
import json, sys
import mindspore as ms
import numpy as np
sys.path.insert(0, sys.argv[1])
from runner.cell import gradients
ms.set_context(pynative_synchronize=True)

class Product(ms.nn.Cell):
    def __init__(self, bits, factor):
        super().__init__()
        self.narrow, self.factor = ("float16" if bits == 10 else "float32"), factor

    def times(self, a, b):
        a, b = (x.asnumpy() for x in (a, b))
        return ms.Tensor(np.matmul(*(x.astype(self.narrow).astype(x.dtype) for x in (a, b))))

    def construct(self, a, b):
        return self.times(a, b)

    def bprop(self, a, b, out, dout):
        return self.times(dout, b.T), self.times(a.T, dout) * self.factor

def accused(bits, factor, seeds):
    count = 0
    for seed in range(seeds):
        random = np.random.RandomState(seed)
        m, k, n = random.choice((2, 4, 16, 64), 3)
        inputs = [ms.Tensor(random.randn(*s).astype("float32")) for s in ((m, k), (k, n))]
        count += bool(gradients._check(Product(bits, factor), tuple(inputs))["mismatch"])
    return count

print(json.dumps([accused(10, 1.0, 100), accused(23, 1.05, 20), accused(10, 1.05, 20)]))
"""


def test_rounding_is_not_taken_for_a_wrong_gradient(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [environment_python("mindspore-2.10"), "program.py", ROOT / "server/msls/verify"]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True)
    assert json.loads(done.stdout.splitlines()[-1]) == [0, 20, 20]
