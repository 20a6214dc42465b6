"""Does random things to the files around it, and prints what came of each."""

import errno
import glob
import hashlib
import os
import random
import shutil
import tempfile
from pathlib import Path

seed, ROOT = Path("seed").read_text().split("\n")
rng = random.Random(int(seed))
TOP = os.getcwd()
FOLDERS = ["data", "data/a", "data/b", "data/a/deep", "cache", "store", "near", "../beside", "new"]
FOLDERS += ["data/far", "data/a/..", "data/../cache", "data/a/../../new", "store/sub", "."]
NAMES = ["0", "1", "2", "a", "b", "deep", "link", "sub", "fresh"]


def path():
    name = os.path.join(rng.choice(FOLDERS), *rng.sample(NAMES, rng.choice([0, 1, 1, 1])))
    start = rng.choice([os.path.relpath(TOP), TOP, ROOT, os.environ["PWD"]])
    return rng.choice([str, str, os.fsencode])(os.path.join(start, name))


def text():
    return os.fsdecode(path())


def entry():
    """What may go, which the folders that the program stands in may not."""
    name = text()
    return name if os.path.basename(name) in NAMES else os.path.join(name, "fresh")


def tree(top):
    found = []
    for parent, folders, files in os.walk(top):
        for name in folders + files:
            each = Path(parent, name)
            content = each.read_bytes() if each.is_file() else None
            found.append((str(each)[len(str(Path(top))) :], each.is_symlink(), content))
    return hashlib.sha1(repr(sorted(found)).encode()).hexdigest()[:8]


def write(mode):
    with open(path(), mode) as file:
        return file.write(str(rng.random()))


def through_a_descriptor():
    folder = os.open(path(), os.O_RDONLY)
    try:
        os.fchmod(folder, 0o755)
        os.unlink(rng.choice(NAMES), dir_fd=folder)
    finally:
        os.close(folder)


def from_inside():
    os.chdir(path())
    try:
        return Path(rng.choice(["0", "../0", "../fresh"])).write_text("inside")
    finally:
        os.chdir(TOP)


def replace_with_temporary():
    with tempfile.NamedTemporaryFile(delete=False) as file:
        file.write(b"temporary")
    os.replace(file.name, entry())


def scan():
    with os.scandir(text()) as entries:
        return sorted((e.name, e.is_symlink(), e.is_dir(follow_symlinks=False)) for e in entries)


OPERATIONS = {
    "write": lambda: write(rng.choice(["w", "a", "x", "r+"])),
    "read": lambda: Path(text()).read_text(),
    "list": lambda: sorted(os.listdir(path())),
    "scan": scan,
    "glob": lambda: len(glob.glob(text() + "/*/*")),
    "walk": lambda: tree(os.path.join(TOP, rng.choice(["data", "store", "cache", "../beside"]))),
    "kind": lambda: [test(path()) for test in (os.path.islink, os.path.isdir, os.path.exists)],
    "mkdir": lambda: os.makedirs(text(), exist_ok=rng.random() < 0.5),
    "remove": lambda: os.remove(path()),
    "rmdir": lambda: os.rmdir(entry()),
    "rmtree": lambda: shutil.rmtree(entry()),
    "rename": lambda: os.rename(entry(), entry()),
    "copy": lambda: bool(shutil.copyfile(text(), text())),
    "symlink": lambda: os.symlink(rng.choice(["0", "../a", ROOT + "/cache"]), entry()),
    "truncate": lambda: os.truncate(path(), 1),
    "touch": lambda: Path(text()).touch(),
    "chmod": lambda: os.chmod(path(), 0o750),
    "resolve": lambda: Path(text()).resolve().write_text("resolved"),
    "descriptor": through_a_descriptor,
    "inside": from_inside,
    "temporary": replace_with_temporary,
}

for number in range(400):
    name = rng.choice(list(OPERATIONS))
    try:
        result = OPERATIONS[name]()
    except OSError as error:
        result = errno.errorcode.get(error.errno, "refused")
    except RuntimeError:
        result = "loop"
    print("did", number, name, result)
print("did", [tree(name) for name in ("data", "store/", "cache", "new", "../beside")])
