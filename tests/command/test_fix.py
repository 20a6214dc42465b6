"""`--fix` changes what it must and nothing else, or else nothing at all."""

import itertools
import json
import os
import resource
import shutil
import stat
import subprocess
import sys

import pytest

from msls.engine.fixing import Fixed, fixed_source, write_fixed
from msls.project.files import read_source
from msls.project.source import Source
from msls.rules.finding import OfferedFix
from msls.text.edits import Edit
from msls.text.language import Text, UserError
from samples import FAULTY, MODE_DEPENDENT, ONE_LINER, REPAIRED, STATEFUL, SWAPPED
from support import MSLS, check_here, places, run_here, run_msls, serious, write_files

# Here the fix of STATEFUL adds an import and rewrites several lines.
STRICTEST = ("--mindspore-version", "2.0", "--mode", "graph", "--unsafe-fixes")


def mixed_line_ends(text):
    ends = itertools.cycle(["\r\n", "\n"])
    return "".join(line + next(ends) for line in text.splitlines())


STYLES = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: f"# 网络 😀\n{text}".encode("utf-8-sig"),
    "gbk": lambda text: f"#!/usr/bin/env python\n# -*- coding: gbk -*-\n# 网络\n{text}".encode(
        "gbk"
    ),
    "latin-1": lambda text: f"# coding=latin-1\n# é\x85\n{text}".encode("latin-1"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "two spaces": lambda text: text.replace("    ", "  ").encode(),
    "form feeds": lambda text: text.replace("\n\nclass", "\n\f\n\fclass").encode(),
    "line separators": lambda text: f"'''\u2028\x1c'''\n{text}".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def fixed_bytes(folder, content, *options):
    write_files(folder, {"net.py": content})
    assert serious(check_here("--fix", *options, cwd=folder)) == []
    assert os.listdir(folder) == ["net.py"]
    return (folder / "net.py").read_bytes()


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("source", [FAULTY, STATEFUL], ids=["in a line", "several lines"])
def test_the_style_of_a_file_survives(tmp_path, source, style):
    plain = fixed_bytes(tmp_path, source, *STRICTEST).decode()
    assert plain != source
    assert fixed_bytes(tmp_path, STYLES[style](source), *STRICTEST) == STYLES[style](plain)


def test_mixed_line_ends_survive(tmp_path):
    fixed = fixed_bytes(tmp_path, mixed_line_ends(FAULTY).encode())
    assert fixed == mixed_line_ends(REPAIRED).encode()


def test_unsafe_fixes_need_asking_for(tmp_path):
    write_files(tmp_path, {"a.py": FAULTY, "b.py": SWAPPED})
    done = run_msls("--check", "--fix", cwd=tmp_path)
    assert done.returncode == 1
    assert "1 warning. Fixed 1. --fix --unsafe-fixes can fix 1." in done.stdout
    assert [(tmp_path / name).read_text() for name in ("a.py", "b.py")] == [REPAIRED, SWAPPED]

    assert run_here("--check", "--unsafe-fixes", cwd=tmp_path).returncode == 1
    assert run_here("--check", "--fix", "--unsafe-fixes", cwd=tmp_path).returncode == 0
    assert "def bprop(self, x, out, dout):" in (tmp_path / "b.py").read_text()


def test_only_selected_rules_and_named_files_are_fixed(tmp_path):
    write_files(tmp_path, {"a.py": f"import b\n{FAULTY}", "b.py": FAULTY, "c.py": ONE_LINER})
    check_here("--fix", "--select", "MS1", "a.py", "c.py", cwd=tmp_path)
    assert places(check_here(cwd=tmp_path)) == ["b.py:8 MS101", "c.py:3 MS209"]


def test_a_file_with_only_information_is_not_written(tmp_path):
    write_files(tmp_path, {"net.py": MODE_DEPENDENT})
    before = (tmp_path / "net.py").stat()
    check_here("--fix", "--unsafe-fixes", cwd=tmp_path)
    after = (tmp_path / "net.py").stat()
    assert (before.st_ino, before.st_mtime_ns) == (after.st_ino, after.st_mtime_ns)


def test_a_file_with_a_syntax_error_elsewhere_is_still_fixed(tmp_path):
    write_files(tmp_path, {"net.py": f"{FAULTY}x = (\n"})
    assert places(check_here("--fix", cwd=tmp_path)) == ["net.py:13 MS001"]
    assert (tmp_path / "net.py").read_text() == f"{REPAIRED}x = (\n"


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_diff_writes_nothing_and_patch_applies_it(tmp_path):
    names = {f"{name}.py": name for name in STYLES}
    odd = ("my net.py", "a b/c  d.py", " lead.py", "网 络.py", 'q"\\t\t\x1b\n.py')
    names.update(dict.fromkeys(odd, "gbk"))
    write_files(tmp_path, {file: STYLES[name](FAULTY) for file, name in names.items()})
    done = subprocess.run([*MSLS, "--check", "--diff"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1 and f"Would fix {len(names)}.".encode() in done.stderr
    assert all((tmp_path / f).read_bytes() == STYLES[name](FAULTY) for f, name in names.items())
    subprocess.run(["patch", "-p0", "--binary", "-s"], cwd=tmp_path, input=done.stdout, check=True)
    assert all((tmp_path / f).read_bytes() == STYLES[name](REPAIRED) for f, name in names.items())
    subprocess.run(["git", "apply", "-R", "-p0"], cwd=tmp_path, input=done.stdout, check=True)
    assert all((tmp_path / f).read_bytes() == STYLES[name](FAULTY) for f, name in names.items())


def test_a_link_stays_a_link_and_the_mode_is_kept(tmp_path):
    write_files(tmp_path, {"real/net.py": FAULTY, "project/msls.toml": ""})
    real, link = tmp_path / "real/net.py", tmp_path / "project/net.py"
    real.chmod(0o750)
    link.symlink_to(real)
    assert check_here("--fix", cwd=link.parent) == []
    assert link.is_symlink() and real.read_text() == REPAIRED
    assert stat.S_IMODE(real.stat().st_mode) == 0o750


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write the files of another user")
def test_the_owner_is_kept(tmp_path):
    write_files(tmp_path, {"net.py": FAULTY})
    os.chown(tmp_path / "net.py", 1234, 5678)
    assert check_here("--fix", cwd=tmp_path) == []
    status = (tmp_path / "net.py").stat()
    assert (status.st_uid, status.st_gid) == (1234, 5678)


def test_a_read_only_file_is_left_and_the_others_are_fixed(tmp_path):
    write_files(tmp_path, {"a.py": FAULTY, "b.py": FAULTY})
    (tmp_path / "a.py").chmod(0o444)
    done = run_here("--check", "--fix", cwd=tmp_path)
    assert done.returncode == 2 and "a.py` cannot be written: it is read-only" in done.stderr
    assert done.stdout.startswith("a.py:8:9: error MS101")
    assert [(tmp_path / name).read_text() for name in ("a.py", "b.py")] == [FAULTY, REPAIRED]


def test_a_write_that_fails_half_way_loses_nothing(tmp_path):
    write_files(tmp_path, {"net.py": FAULTY})
    done = run_msls(
        *("--check", "--fix"),
        cwd=tmp_path,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 2 and "net.py` cannot be written: File too large" in done.stderr
    assert os.listdir(tmp_path) == ["net.py"]
    assert (tmp_path / "net.py").read_text() == FAULTY


def test_a_file_that_changed_meanwhile_is_left_alone(tmp_path):
    write_files(tmp_path, {"net.py": FAULTY})
    fixed = Fixed(read_source(tmp_path / "net.py"), REPAIRED, 1)
    write_files(tmp_path, {"net.py": SWAPPED})
    with pytest.raises(UserError, match="changed while it was being fixed"):
        write_fixed(fixed)
    assert (tmp_path / "net.py").read_text() == SWAPPED


@pytest.mark.parametrize("inserted", ["(", "k=1, k=1, "])
def test_a_fix_that_would_not_parse_is_dropped(tmp_path, inserted):
    def inserting(offset, text):
        return OfferedFix(Text("", ""), True, (Edit(offset, offset, text),))

    source = Source(tmp_path / "net.py", "f()\ng()\n")
    after, count = fixed_source(source, [inserting(2, inserted), inserting(6, "1")])
    assert (after.text, count) == ("f()\ng(1)\n", 1)


HEAD = "import mindspore as ms\nfrom mindspore import nn, ops\n"
ONE_LINE_INIT = f"""{HEAD}class Net(nn.Cell):
    def __init__(self): self.fc = nn.Dense(2, 2)  # one line
    def construct(self, x): return self.fc(x)
"""
DECORATED = f"""{HEAD}def traced(function): return function
class Double(ops.Primitive):
    @traced
    def bprop(self, x, out, dout):
        print('''a
        b''')
        return (dout * 2,)
"""
COMMENTED = f"""{HEAD}class Net(nn.Cell):
    def construct(self, x): return x * 2
    def bprop(
        self,
        x,  # the input
        dout,  # from above
    ):
        return (dout * 2,)
"""
COMPILED = f"""{HEAD}@ms.jit
def f(x, n):
    import math; y: (int) = 1  # both
    return x * math.pi if not 0 < n < abs(y) else x
f(ops.ones(2), 1)
"""


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        (ONE_LINE_INIT, {"(self): ": "(self): super().__init__(); "}),
        (
            DECORATED,
            {
                "    @traced\n    def bprop(self, x, out, dout):\n": (
                    "    def get_bprop(self):\n        @traced\n"
                    "        def bprop(x, out, dout):\n    "
                ),
                "return (dout * 2,)\n": "    return (dout * 2,)\n\n        return bprop\n",
            },
        ),
        (COMMENTED, {"dout,  #": "out, dout,  #"}),
        (
            COMPILED,
            {
                "import math; y: (int)": "y",
                "nn, ops\n": "nn, ops\nimport math\n",
                "0 < n < abs(y)": "(0 < n and n < abs(y))",
            },
        ),
    ],
    ids=["a block on its line", "a decorator and a long string", "comments", "a shared line"],
)
def test_structure_is_fixed_however_it_is_laid_out(tmp_path, source, changes):
    expected = source
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert fixed_bytes(tmp_path, source, *STRICTEST).decode() == expected


def test_a_cached_fix_is_built_only_when_its_edits_are_wanted(tmp_path):
    def check(*options):
        command = [sys.executable, "-X", "importtime", *MSLS[1:], "--check", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    write_files(tmp_path, {"net.py": ONE_LINE_INIT})
    cold, loaded = check("--format", "json")
    assert json.loads(cold)[0]["fixes"] and "msls.fixes.codemods.running" in loaded
    warm, loaded = check("--format", "json")
    assert warm == cold and "libcst" not in loaded
    sarif, _ = check("--format", "sarif")
    assert "super().__init__(); " in sarif
