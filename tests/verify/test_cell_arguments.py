"""Cells that are made from configuration objects, by `--verify` and by `--shapes`."""

import json

import pytest

from support import run_here, write_files
from verify.helpers import code

MODEL = code("""
    class LM(nn.Cell):
        def __init__(self, cfg):
            super().__init__()
            self.head = nn.Dense(cfg.width, cfg.n)

        def construct(self, x):
            return self.head(x)

    def build(cfg):
        return nn.SequentialCell([LM(cfg), nn.ReLU()])
""")
CONFIG = """
from dataclasses import dataclass

@dataclass
class Config:
    width: int = 4
    n: int = 3

def widen(cfg):
    cfg.width *= 2
"""
TRAIN = code("""
    import argparse, os
    from config import Config, widen
    from model import LM, build

    def load():
        os._exit(9)

    def fit(cfg, data):
        for batch in data:
            os._exit(9)

    def run(cfg, data):
        net = LM(cfg)
        cfg.width = 1
        fit(cfg, data)

    def main():
        parser = argparse.ArgumentParser()
        parser.add_argument("--n", type=int, default=5)
        args = parser.parse_args()
        data = load()
        cfg = Config(n=args.n)
        widen(cfg)
        cfg.batches = len(data)
        print(cfg, data)
        build(cfg)
        run(cfg, data)

    if __name__ == "__main__":
        main()
""")
FILES = {"model.py": MODEL, "config.py": CONFIG, "train.py": TRAIN}


@pytest.mark.parametrize("name", ["LM", "build"])
def test_only_the_lines_that_make_the_arguments_are_run(verify, release, name):
    result = verify(FILES, f"model.py::{name}")
    assert result["status"] == "passed", result
    assert "lines of `train.py`" in result["notes"][0]
    assert "`2,8:float32`" in result["notes"][1]


def test_a_name_in_a_given_call_is_found_in_the_project(verify):
    result = verify(FILES, "model.py::LM(Config(width=6))")
    assert result["status"] == "passed", result
    assert "`Config` is that of train.py" in result["notes"][1]
    assert "`2,6:float32`" in result["notes"][2]


def test_arguments_that_need_a_data_set_are_not_made_up(verify):
    train = code("""
        import mindspore.dataset as ds
        from config import Config
        from model import LM

        data = ds.NumpySlicesDataset([1, 2])
        LM(Config(n=data.get_dataset_size()))
    """)
    result = verify({**FILES, "train.py": train}, "model.py::LM")
    assert (result["status"], result["findings"]) == ("unavailable", [])
    assert "it loads a data set" in result["reason"]


CLUSTER = code("""
    from mindspore.communication import get_group_size, get_rank, init

    init()
    ms.set_auto_parallel_context(device_num=get_group_size())
    rank = get_rank()

    def alone():
        return nn.Dense(2, 2)

    def sharded():
        net = nn.Dense(2, 2)
        net.reduce = ops.AllReduce()
        return net
""")


def test_a_cell_joins_no_cluster(verify):
    assert verify(CLUSTER, "net.py::alone")["status"] == "passed"
    result = verify(CLUSTER, "net.py::sharded")
    assert (result["status"], result["findings"]) == ("unavailable", []), result
    assert "needs a cluster" in result["reason"]


@pytest.mark.parametrize(
    ("name", "width", "n"),
    [("LM", 8, 5), ("build", 8, 5), ("LM(Config())", 4, 3), ("LM(Config(n=2))", 4, 2)],
)
def test_shapes_follows_the_same_arguments(tmp_path, name, width, n):
    write_files(tmp_path, FILES)
    options = ("--input", f"2,{width}", "--format", "json")
    summary = json.loads(run_here("--shapes", f"model.py::{name}", *options, cwd=tmp_path).stdout)
    assert (summary["output"], summary["parameters"]) == ([2, n], (width + 1) * n)
    assert "py" in summary["notes"][0]


def test_a_name_that_nothing_defines_is_refused(tmp_path):
    write_files(tmp_path, FILES)
    done = run_here("--shapes", "model.py::LM(Settings())", cwd=tmp_path)
    assert (done.returncode, "`Settings` is not defined" in done.stderr) == (2, True)
