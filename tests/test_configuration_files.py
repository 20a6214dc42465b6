"""A script's YAML and JSON files give the values that the script would get."""

import pytest

from msls.text.data import MAX_CHARACTERS, MAX_DEPTH
from msls.text.yaml_documents import yaml_documents
from support import check_here, places, write_files

# The layer takes 8 features, so a width of 4 is a finding and a width of 8 is none.
SCRIPT = """
    import json, yaml
    from mindspore import nn, ops

    config = {load}
    nn.Dense(8, 2)(ops.ones((1, {width})))
"""
SAFE_LOAD = "yaml.safe_load(open('c.yaml'))"
FILES = {
    "list": ("sizes: [1, N]", "config['sizes'][1]"),
    "list of maps": ("layers:\n- width: 1\n- width: N", "config['layers'][-1]['width']"),
    "quoted key": ('student:\n  width: N\n"teacher":\n  width: 3', "config['student']['width']"),
    "number as key": ("18: {width: N}", "config[18]['width']"),
    "anchor": ("a: &a {width: N}\nb:\n  <<: *a", "config['b']['width']"),
    "no coding line": ("# positional encoding: sinusoid\nwidth: N", "config['width']"),
    "YAML's own types": ("a: off\nb: 0xN", "1 if config['a'] else config['b']"),
    "other tags": ("a: !include b\nb: !!python/tuple [1]\nc: 2024-01-01\nd: N", "config['d']"),
}


def findings(folder, data, width, load=SAFE_LOAD, name="c.yaml"):
    write_files(folder, {name: data, "train.py": SCRIPT.format(load=load, width=width)})
    return places(check_here(cwd=folder))


@pytest.mark.parametrize("name", FILES)
def test_a_value_reaches_the_network(name, tmp_path):
    text, width = FILES[name]
    assert findings(tmp_path, text.replace("N", "4"), width) == ["train.py:5 MS501"]
    assert findings(tmp_path, text.replace("N", "8"), width) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
def test_a_file_as_windows_saves_it(encoding, tmp_path):
    data = "# 输入特征的宽度\r\nwidth: 4\r\n".encode(encoding)
    assert findings(tmp_path, data, "config['width']")


def test_several_documents(tmp_path):
    load = "list(yaml.load_all(open('c.yaml'), Loader=yaml.FullLoader))"
    assert findings(tmp_path, "width: 8\n---\nwidth: 4", "config[1]['width']", load)
    assert not findings(tmp_path, "width: 8\n---\nwidth: 4", "config[0]['width']", load)


def test_a_json_list(tmp_path):
    assert findings(tmp_path, '{"a": [4]}', "config['a'][0]", "json.load(open('c.json'))", "c.json")


def test_an_exponent_without_a_dot_is_text_unless_the_loader_may_say_otherwise(tmp_path):
    width = "4 if config['rate'] == '1e-3' else 8"
    assert findings(tmp_path, "rate: 1e-3", width)
    assert not findings(tmp_path, "rate: 1e-3", width, "yaml.load(open('c.yaml'), Loader=own)")


def doubling(line):
    return "a0: &a0 {x: 1}\n" + "".join(line.format(n=n + 1, m=n) for n in range(60))


REFUSED = {
    "aliases": doubling("a{n}: &a{n} [*a{m}, *a{m}]\n"),
    "merges": doubling("a{n}: &a{n} {{<<: [*a{m}, *a{m}]}}\n"),
    "endless": "a: &a [*a]",
    "deep": "a: " + "[" * MAX_DEPTH + "]" * MAX_DEPTH,
    "long": "#" * MAX_CHARACTERS,
    "not YAML": "a: b: c",
    "no such day": "a: 2024-13-01",
    "no such truth": "a: !!bool maybe",
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_is_invalid_or_past_a_limit_gives_no_values(name, tmp_path):
    text = "width: 4\n" + REFUSED[name]
    assert yaml_documents(text) is None
    assert findings(tmp_path, text, "config['width']") == []


def test_a_tag_runs_nothing(tmp_path):
    text = f"a: !!python/object/apply:os.mkdir [{tmp_path / 'made'}]"
    assert yaml_documents(text)[0].data["a"][1].data is None
    assert not (tmp_path / "made").exists()
