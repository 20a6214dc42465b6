"""What MindSpore really prints is explained, with the user's line."""

import json
import subprocess

import pytest

from real_mindspore import RELEASES
from support import environment_python, run_msls, write_files

FILES = {
    "train.py": """
        import mindspore as ms
        from net import Net

        ms.set_context(mode=ms.GRAPH_MODE)
        Net()(ms.Tensor([1.0]))
        """,
    "net.py": """
        from mindspore import nn


        class Net(nn.Cell):
            def construct(self, x):
                return x * len({1, 2})
        """,
}


@pytest.mark.parametrize("release", RELEASES)
def test_a_compile_error_leads_to_its_rule_and_line(release, tmp_path):
    write_files(tmp_path, FILES)
    python = environment_python(f"mindspore-{release}")
    run = subprocess.run([python, "train.py"], cwd=tmp_path, capture_output=True, text=True)
    done = run_msls("--explain", "-", "--format", "json", cwd=tmp_path, input=run.stderr)
    result = json.loads(done.stdout)
    assert [each["code"] for each in result["explanations"]] == ["MS303"]
    assert result["places"] == [{"path": "net.py", "line": 6}]
