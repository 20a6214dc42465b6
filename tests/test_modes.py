"""Which code is compiled, across files."""

import pytest

from support import check_here, write_files

LIBRARY = {
    "pyproject.toml": "",
    "src/__init__.py": "",
    "src/factory.py": """
        from .net import Net


        def build():
            return Net()
        """,
    "src/net.py": """
        from mindspore import nn


        class Net(nn.Cell):
            def construct(self, x):
                return x * len({1, 2})
        """,
    "config.yaml": "# training\nrun:\n  mode: 0  # graph\nlayers:\n  - mode: 1\n",
    "config.json": '{"mode": 0}',
    "settings.py": "import mindspore\n\nmindspore.set_context(mode=0)\n",
}
HEAD = "import argparse, json, os\nimport mindspore as ms, yaml\nfrom src.factory import build\n"
CALL = "build()(ms.Tensor([1.0]))\n"
GRAPH = "ms.set_context(mode=ms.GRAPH_MODE)\n"

SCRIPTS = {
    "graph mode": (GRAPH + CALL, "error"),
    "no mode": (CALL, None),
    "mode set by an import": ("import settings\n" + CALL, "error"),
    "mode set after the import is undone": (
        "import settings\nms.set_context(mode=ms.PYNATIVE_MODE)\n" + CALL,
        None,
    ),
    "Model": (
        GRAPH + "net = ms.amp.auto_mixed_precision(build(), 'O2')\n"
        "ms.Model(net, ms.nn.MSELoss(), optimizer).train(1, data)\n",
        "error",
    ),
    "Model in PyNative": ("ms.Model(build(), ms.nn.MSELoss(), optimizer).train(1, data)\n", None),
    "build_train_network": (
        GRAPH + "ms.amp.build_train_network(build(), optimizer, loss)(data, label)\n",
        "error",
    ),
    "export": (
        "ms.export(build(), ms.Tensor([1.0]), file_name='n', file_format='MINDIR')\n",
        "error",
    ),
    "argparse default": (
        "def main():\n    parser = argparse.ArgumentParser()\n"
        "    parser.add_argument('--mode', type=int, default=0)\n"
        "    ms.set_context(mode=parser.parse_args().mode)\n    "
        + CALL
        + "if __name__ == '__main__':\n    main()\n",
        "warning",
    ),
    "YAML": (
        "with open(os.path.join(os.path.dirname(__file__), 'config.yaml')) as file:\n"
        "    config = yaml.safe_load(file)\nms.set_context(mode=config['run']['mode'])\n" + CALL,
        "warning",
    ),
    "JSON": ("ms.set_context(mode=json.load(open('config.json'))['mode'])\n" + CALL, "warning"),
    "unknown mode": ("ms.set_context(mode=int(input()))\n" + CALL, "information"),
    "never called": ("print(build)\n", "information"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_cell_two_imports_away_gets_the_mode_of_its_script(name, tmp_path):
    script, severity = SCRIPTS[name]
    write_files(tmp_path, {**LIBRARY, "train.py": HEAD + script})
    alone = check_here("src/net.py", cwd=tmp_path)
    assert [(f["code"], f["severity"]) for f in alone] == (
        [("MS303", severity)] if severity else []
    )
    assert check_here(cwd=tmp_path) == alone
    if severity in ("error", "warning"):
        assert {place["path"] for place in alone[0]["related"]} <= {"train.py", "settings.py"}
        assert alone[0]["related"]


def test_a_changed_configuration_file_is_not_hidden_by_the_cache(tmp_path):
    write_files(tmp_path, {**LIBRARY, "train.py": HEAD + SCRIPTS["JSON"][0]})
    assert check_here(cwd=tmp_path, cached=True)[0]["severity"] == "warning"
    write_files(tmp_path, {"config.json": '{"mode": 1}'})
    assert check_here(cwd=tmp_path, cached=True)[0]["severity"] == "information"


def test_the_mode_option_beats_the_script(tmp_path):
    write_files(tmp_path, {**LIBRARY, "train.py": HEAD + GRAPH + CALL})
    assert check_here("--mode", "pynative", cwd=tmp_path) == []
    write_files(tmp_path, {"train.py": ""})
    assert check_here("--mode", "graph", cwd=tmp_path)[0]["severity"] == "error"
