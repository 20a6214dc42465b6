"""Settings reach MindSpore's calls, and a finding leads back to the line that gave them."""

import json

import pytest

from configured_project import LOADER, YAML, project
from support import check_here, places, run_here, serious, write_files

SLIPS = {
    "image size": ("image_size: 32", "image_size: 28"),
    "class count": ("num_classes: 10", "num_classes: 12"),
    "channels": ("channels: 3", "channels: 1"),
    "nested width": ("  width: 120", "  width: 128"),
    "string": ("pad_mode: valid", "pad_mode: VALID"),
    "exponent": ("lr: 1.0e-2", "lr: 1e-2"),
    "key": ("num_classes: 10", "num_clases: 10"),
}


def cited(finding):
    return [f"{place['path']}:{place['line']}" for place in finding["related"]]


def test_the_right_project_is_clean(tmp_path):
    write_files(tmp_path, project())
    assert check_here(cwd=tmp_path) == []


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_in_the_yaml_is_a_warning_that_leads_there_and_is_fixed_there(name, tmp_path):
    right, wrong = SLIPS[name]
    write_files(tmp_path, project(right, wrong))
    script = (tmp_path / "train.py").read_text()
    (finding,) = check_here(cwd=tmp_path, cached=True)
    assert check_here(cwd=tmp_path, cached=True) == [finding]
    assert (finding["path"], finding["severity"]) == ("train.py", "warning")
    assert f"default_config.yaml:{YAML.splitlines().index(right) + 1}" in cited(finding)
    assert finding["fixes"][0]["path"] == "default_config.yaml"
    assert check_here("--fix", cwd=tmp_path) == [finding]
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path, cached=True) == []
    assert (tmp_path / "default_config.yaml").read_text("utf-8") == YAML
    assert (tmp_path / "train.py").read_text() == script


def test_a_setting_that_does_not_bear_on_a_finding_is_not_named(tmp_path):
    write_files(tmp_path, project(*SLIPS["image size"]))
    (finding,) = check_here(cwd=tmp_path)
    assert [place for place in cited(finding) if "yaml" in place] == ["default_config.yaml:3"]


def test_sarif_names_the_yaml(tmp_path):
    write_files(tmp_path, project(*SLIPS["exponent"]))
    done = run_here("--check", "--no-cache", "--format", "sarif", cwd=tmp_path)
    (change,) = json.loads(done.stdout)["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
    assert change["artifactLocation"]["uri"] == "default_config.yaml"
    assert change["replacements"][0]["deletedRegion"]["startLine"] == 7


def test_a_file_outside_the_project_is_not_changed(tmp_path):
    files = project(*SLIPS["exponent"])
    outside = files.pop("default_config.yaml")
    files["model_utils/config.py"] = LOADER.replace("../default", "../../default")
    write_files(tmp_path / "project", files)
    write_files(tmp_path, {"default_config.yaml": outside})
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path / "project")
    assert (tmp_path / "default_config.yaml").read_text("utf-8") == outside


def test_a_likely_file_stands_for_a_default_that_is_not_there(tmp_path):
    files = project(*SLIPS["channels"])
    files["configs/small.yaml"] = files.pop("default_config.yaml")
    write_files(tmp_path, files)
    write_files(tmp_path, {"configs/eval.yaml": YAML})
    assert "configs/small.yaml:5" in cited(check_here(cwd=tmp_path, cached=True)[0])
    write_files(tmp_path, {"configs/train.yaml": YAML})
    assert check_here(cwd=tmp_path, cached=True) == []


def test_script_arguments_choose_the_file_and_beat_it(tmp_path):
    write_files(tmp_path, {**project(), "other.yaml": YAML.replace("channels: 3", "channels: 1")})
    for words, count in {
        "--config_path other.yaml": 1,
        "--config_path=other.yaml --channels 3": 0,
        "--image_size 28": 1,
    }.items():
        write_files(tmp_path, {"msls.toml": f'script-arguments = {{ "train.py" = "{words}" }}'})
        assert len(check_here(cwd=tmp_path, cached=True)) == count


HEAD = """\
import argparse, copy, dataclasses, json, os, pathlib, sys, types, yaml
from easydict import EasyDict
from mindspore import nn, ops
data = yaml.safe_load(open("c.yaml"))
parser = argparse.ArgumentParser()
"""
ATTRIBUTES = "class Attributes(dict):\n    {}\nconfig = Attributes(data)"
DATACLASS = "@dataclasses.dataclass\nclass Config:\n    width: int = 8\n"
# Each leaves a `config` whose `width` is 4.
HOLDERS = {
    "EasyDict": "config = EasyDict(data)",
    "EasyDict, by item": "config = EasyDict()\nconfig.a = {'b': {}}\nconfig.a.b['width'] = 4\n"
    "config = config['a'].b",
    "EasyDict, updated": "config = EasyDict(width=8)\nconfig.update(data)",
    "EasyDict, unpacked": "config = types.SimpleNamespace(**EasyDict(data))",
    "__dict__": "config = parser.parse_args()\nconfig.__dict__.update(data)",
    "vars": "config = parser.parse_args()\nvars(config)['width'] = 4",
    "own __dict__": "class Config:\n    def __init__(self, **given):\n"
    "        self.__dict__.update(given)\nconfig = Config(**data)",
    "set_defaults": "parser.add_argument('--width', default=8)\nparser.set_defaults(**data)\n"
    "config = parser.parse_args()",
    "converted default": "parser.add_argument('-w', '--width', type=int, default='4')\n"
    "config = parser.parse_args()",
    "given words": "parser.add_argument('-w', '--width', type=int, default=8)\n"
    "config = parser.parse_args(['-w', '4'])",
    "dict's own methods": ATTRIBUTES.format("__getattr__ = dict.__getitem__"),
    "dict as __dict__": ATTRIBUTES.format(
        "def __init__(self, given):\n        super().__init__(given)\n        self.__dict__ = self"
    ),
    "dataclass": DATACLASS + "config = Config(**data)",
    "replaced dataclass": DATACLASS + "config = dataclasses.replace(Config(), width=data['width'])",
    "copy": "other = EasyDict(data)\nconfig = copy.deepcopy(other)\nother.width = 8",
    "pathlib": "file = pathlib.Path(__file__).resolve().parent / 'c.yaml'\n"
    "config = EasyDict(yaml.safe_load(file.read_text()))",
    "JSON": "config = json.load(open('c.json'), object_hook=lambda d: argparse.Namespace(**d))",
    "environment": "config = EasyDict(width=int(os.environ.get('WIDTH', '4')))",
}


def check_holder(folder, setup, use, more=None):
    script = f"{HEAD}{setup}\n{use}\n"
    files = {"c.yaml": "width: 4", "c.json": '{"width": 4}', "train.py": script, **(more or {})}
    write_files(folder, files)
    return [(each["code"], each["severity"]) for each in serious(check_here(cwd=folder))]


@pytest.mark.parametrize("name", HOLDERS)
def test_each_holder_keeps_its_values_and_its_keys_when_it_is_logged(name, tmp_path):
    use = "logger.info(config)\nnn.Dense({}, 2)(ops.ones((1, config.width)))"
    assert check_holder(tmp_path, HOLDERS[name], use.format(8)) == [("MS501", "warning")]
    assert check_holder(tmp_path, HOLDERS[name], use.format(4)) == []
    assert [code for code, _ in check_holder(tmp_path, HOLDERS[name], "config.widht")] == ["MS851"]


MAY_BE_THERE = {
    "asked": "if hasattr(config, 'depth'):\n    print(config.depth)",
    "asked, by item": "if 'depth' in data:\n    print(data['depth'])",
    "with a default": "print(getattr(config, 'depth', 1), data.get('depth'))",
    "set on a branch": "if input():\n    config.depth = 1\nprint(config.depth)",
    "set by an import": "import patch\nprint(config.depth)",
    "set under any name": "setattr(config, input(), 1)\nprint(config.depth)",
    "merged with anything": "config.update(eval(input()))\nprint(config.depth)",
    "caught": "try:\n    print(data['depth'])\nexcept KeyError:\n    pass",
    "an option of a library": "library.add_options(parser)\nprint(parser.parse_args().depth)",
    "a subcommand's option": "parser.add_subparsers().add_parser('a').add_argument('--depth')\n"
    "print(parser.parse_args().depth)",
    "a method of dict": "print(config.fromkeys('a'), config.items())",
}


@pytest.mark.parametrize("name", MAY_BE_THERE)
def test_a_key_that_may_be_there_is_not_reported(name, tmp_path):
    patch = {"patch.py": "import __main__\n__main__.config.depth = 1\n"}
    assert check_holder(tmp_path, HOLDERS["EasyDict"], MAY_BE_THERE[name], patch) == []


def test_a_key_that_a_dataclass_lacks_is_renamed(tmp_path):
    found = check_holder(tmp_path, HOLDERS["dataclass"], "", {"c.yaml": "widht: 4"})
    assert found == [("MS851", "warning")]
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []
    assert (tmp_path / "c.yaml").read_text() == "width: 4"


def test_a_slip_in_the_code_is_fixed_in_the_code(tmp_path):
    assert check_holder(tmp_path, "print(data['width'])", "print(data['widht'])")
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []
    assert "widht" not in (tmp_path / "train.py").read_text()


TEXT_FOR_NUMBER = {
    "data['rate'] / 8": True,
    "data['rate'] * 8": True,
    "0 < data['rate']": True,
    "nn.SGD([{'params': weights, 'weight_decay': data['rate']}])": True,
    "os.environ['RANK'] % 8": False,
    "os.environ['RANK'] + 1": True,
    "os.getenv('RANK', 0) > 0": True,
    "range(os.getenv('EPOCHS', '3'))": True,
    "parser.add_argument('--n', default='4'); parser.parse_args().n // 2": True,
    "rank = os.getenv('RANK', 0); isinstance(rank, int) and rank > 0": False,
    "float(data['rate']) / 8": False,
    "'run' + data['rate']": False,
    "os.getenv('RULE', '=') * 8": False,
    "int(os.getenv('RANK', '0')) + 1": False,
}


@pytest.mark.parametrize("use", TEXT_FOR_NUMBER)
def test_text_that_is_used_as_a_number(use, tmp_path):
    found = check_holder(tmp_path, "", use, {"c.yaml": "rate: 1e-4"})
    assert [code for code, _ in found] == ["MS852"] * TEXT_FOR_NUMBER[use]


def test_a_default_in_another_module_is_named_and_fixed(tmp_path):
    options = "from easydict import EasyDict\nconfig = EasyDict({{'rate': 1, 'width': {}}})\n"
    script = "from mindspore import nn, ops\nfrom options import config\n"
    script += "nn.Dense(8, 2)(ops.ones((1, config.width)))\n"
    write_files(tmp_path, {"options.py": options.format(4), "train.py": script})
    found = check_here(cwd=tmp_path)
    assert (places(found), cited(found[0])[-1]) == (["train.py:3 MS501"], "options.py:2")
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []
    assert (tmp_path / "options.py").read_text() == options.format(8)


def test_a_script_may_be_meant_for_another_file_that_has_the_key(tmp_path):
    write_files(tmp_path, {**project("channels: 3\n", ""), "eval.yaml": YAML})
    assert [each["severity"] for each in check_here(cwd=tmp_path)] == ["information"]
    write_files(tmp_path, project("channels: 3", "chanels: 3"))
    assert [each["severity"] for each in check_here(cwd=tmp_path)] == ["warning"]


WRONG_READS = {
    "a dict's key as an attribute": "print(data.width)",
    "a dict in the code": "sizes = {'depth': 1}\nprint(sizes['detph'])",
    "a class of settings": "class Config:\n    depth = 1\nprint(Config.depht, Config().depht)",
    "a key that a function lacks": "def build(widht):\n    return widht\nbuild(**data)",
}


@pytest.mark.parametrize("name", WRONG_READS)
def test_other_ways_to_miss_a_key_are_found_and_fixed(name, tmp_path):
    assert set(check_holder(tmp_path, "", WRONG_READS[name])) == {("MS851", "warning")}
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []


def test_an_easy_dict_of_shared_dicts_does_not_unfold_without_end(tmp_path):
    setup = "for _ in 'abcdef':\n    data = {f'k{n}': data for n in range(200)}"
    assert check_holder(tmp_path, setup, "print(EasyDict(data).k1.k2)") == []
