"""A library is imported only by a check that needs it, on the newest Python and on the oldest."""

import re
import subprocess

import pytest

from samples import FAULTY
from support import environment_python, write_files

ON_DEMAND = {"yaml", "packaging", "charset_normalizer", "pathspec", "pygls", "lsprotocol"}
NEEDS = {
    "nothing": ({"requirements.txt": "numpy==1.26.4\nmindspore>=2.0", "c.yaml": "a: 1"}, set()),
    "a pin": ({"requirements.txt": "mindspore==2.3.1"}, {"packaging"}),
    "GBK": ({"requirements.txt": "# 框架".encode("gbk")}, {"charset_normalizer"}),
    "YAML": (
        {"c.yaml": "a: 1", "train.py": "import mindspore, yaml\nyaml.safe_load(open('c.yaml'))"},
        {"yaml"},
    ),
}


@pytest.mark.parametrize("environment", ["dev", "python-3.9"])
@pytest.mark.parametrize("name", NEEDS)
def test_what_a_check_imports(name, environment, tmp_path):
    files, needed = NEEDS[name]
    write_files(tmp_path, {"msls.toml": "", "net.py": FAULTY + "# 网络\n", **files})
    python = environment_python(environment)
    # The Python that is named has no MindSpore, so the requirements are read.
    command = [python, "-X", "importtime", "-m", "msls", "--check", "--python", python, "--jobs=1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "MS101" in done.stdout, done.stderr[-2000:]
    assert ON_DEMAND.intersection(re.findall(r"(?m)\| +(\w+)$", done.stderr)) == needed
