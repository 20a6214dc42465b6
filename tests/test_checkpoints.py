"""A load is held against the file on disk, or against what another script saves."""

import os
import random

import pytest

from checkpoint_files import WRITERS, write_ckpt
from msls.project.checkpoints import read_checkpoint
from support import SEEDS, check_here, places, write_files

FITS = {"weight": (2, 3), "bias": (2,)}
WIDER = {"weight": (5, 3), "bias": (5,)}
HEAD = "import mindspore as ms\nfrom mindspore import nn, ops\n"
LOAD = HEAD + "ms.load_checkpoint('net.{0}', nn.Dense(3, 2), format='{0}')\n"

each_format = pytest.mark.parametrize("extension", WRITERS)


@each_format
def test_the_file_is_part_of_the_cache_key(extension, tmp_path):
    write_files(tmp_path, {"eval.py": LOAD.format(extension)})
    file = tmp_path / f"net.{extension}"
    assert check_here(cwd=tmp_path, cached=True) == []
    WRITERS[extension](file, WIDER)
    (finding,) = check_here(cwd=tmp_path, cached=True)
    assert (finding["code"], finding["severity"]) == ("MS871", "error")
    assert f"(2, 3) in the network but (5, 3) in `{file.name}`" in finding["message"]
    WRITERS[extension](file, FITS)
    assert check_here(cwd=tmp_path, cached=True) == []
    WRITERS[extension](file, WIDER)
    assert check_here(cwd=tmp_path, cached=True) == [finding]
    file.unlink()
    assert check_here(cwd=tmp_path, cached=True) == []


def bytes_read():
    with open("/proc/self/io") as counters:
        return int(counters.readline().split()[1])


@pytest.mark.skipif(not os.path.exists("/proc/self/io"), reason="needs Linux's counters")
@each_format
def test_the_weights_are_not_read(extension, tmp_path):
    shapes = {f"{n}.weight": (4096, 4096) for n in range(16)}
    WRITERS[extension](file := tmp_path / f"large.{extension}", shapes)
    before = bytes_read()
    entries = read_checkpoint(file).entries
    assert bytes_read() - before < 20_000
    assert {name: stored.shape for name, stored in entries.items()} == shapes


@each_format
@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_file_gives_no_crash_and_no_other_sizes(extension, seed, tmp_path):
    """With no checksum, a changed letter of a name and a cut between two entries cannot be seen."""
    chance, file = random.Random(seed), tmp_path / f"net.{extension}"
    WRITERS[extension](file, FITS)
    whole, refused = file.read_bytes(), []
    for _ in range(300):
        start = chance.randrange(len(whole))
        end = chance.choice([start, start + 1, start + 4, len(whole)])
        damaged = whole[:start] + chance.randbytes(chance.choice([0, 1, 4])) + whole[end:]
        file.write_bytes(damaged)
        if (found := read_checkpoint(file)) is None:
            refused.append(damaged)
            continue
        sized = [each.shape for each in found.entries.values() if each.dtype == "float32"]
        assert set(sized) <= set(FITS.values()), damaged
    assert len(refused) > 150
    write_files(tmp_path, {"eval.py": LOAD.format(extension).replace("3, 2", "7, 7")})
    for damaged in [b"", b"\xff" * 64, b"PK\x03\x04", *refused[:5]]:
        file.write_bytes(damaged)
        assert check_here(cwd=tmp_path) == []


def test_a_folder_or_a_pipe_is_no_checkpoint(tmp_path):
    (tmp_path / "folder.ckpt").mkdir()
    os.mkfifo(tmp_path / "pipe.ckpt")
    assert [read_checkpoint(path) for path in tmp_path.iterdir()] == [None, None]


def test_a_save_in_the_script_beats_an_older_file(tmp_path):
    write_ckpt(tmp_path / "net.ckpt", WIDER)
    for name in ("'net.ckpt'", "input()"):
        save = f"ms.save_checkpoint(nn.Dense(3, 2), {name})\n"
        write_files(tmp_path, {"train.py": LOAD.format("ckpt").replace(HEAD, HEAD + save)})
        assert check_here(cwd=tmp_path) == []


def test_what_another_script_saves(tmp_path):
    train = HEAD + "ms.save_checkpoint(nn.Dense(3, {}), './net.ckpt')\n"
    write_files(tmp_path, {"train.py": train.format(5), "eval.py": LOAD.format("ckpt")})
    (finding,) = check_here("eval.py", cwd=tmp_path, cached=True)
    assert (finding["code"], finding["severity"]) == ("MS871", "warning")
    assert [(note["path"], note["line"]) for note in finding["related"]] == [("train.py", 3)]
    write_files(tmp_path, {"finetune.py": train.format(2)})
    assert check_here("eval.py", cwd=tmp_path, cached=True) == []
    (tmp_path / "finetune.py").unlink()
    write_files(tmp_path, {"train.py": train.format(2)})
    assert check_here("eval.py", cwd=tmp_path, cached=True) == []


def test_what_another_script_exports(tmp_path):
    export = "ms.export(nn.Dense(3, 2), ops.ones((1, 3)), file_name='net', file_format='MINDIR')\n"
    run = "print(nn.GraphCell(ms.load('net.mindir'))())\n"
    write_files(tmp_path, {"export.py": HEAD + export, "infer.py": HEAD + run})
    assert places(check_here(cwd=tmp_path)) == ["infer.py:3 MS880"]


def test_a_class_count_in_the_yaml_is_held_against_the_file(tmp_path):
    script = "import yaml\nconfig = yaml.safe_load(open('c.yaml'))\n"
    script += "ms.load_checkpoint(config['file'], nn.Dense(3, config['classes']))\n"
    write_files(tmp_path, {"eval.py": HEAD + script, "c.yaml": "file: net.ckpt\nclasses: 2\n"})
    write_ckpt(tmp_path / "net.ckpt", WIDER)
    assert places(check_here(cwd=tmp_path)) == ["eval.py:5 MS871"]
    assert check_here("--fix", "--unsafe-fixes", cwd=tmp_path) == []
    assert (tmp_path / "c.yaml").read_text() == "file: net.ckpt\nclasses: 5\n"


def test_what_a_callback_of_another_script_saves(tmp_path):
    train = "net = nn.Dense(3, 5)\n"
    train += "model = ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params()))\n"
    train += "model.train(1, data, callbacks=[ms.ModelCheckpoint('net', 'out')])\n"
    load = "ms.load_checkpoint('out/net-1_20.ckpt', nn.Dense(3, 2))\n"
    write_files(tmp_path, {"train.py": HEAD + train, "eval.py": HEAD + load})
    assert places(check_here(cwd=tmp_path)) == ["eval.py:3 MS871"]
    (tmp_path / "out").mkdir()
    write_ckpt(tmp_path / "out/net-1_20.ckpt", FITS)
    assert check_here(cwd=tmp_path) == []
