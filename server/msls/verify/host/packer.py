"""Runs on the host, on Python 3.7 or later, and prints a zip of its MindSpore's source.

It does not import MindSpore, so it needs neither CANN nor a free card.
"""

from __future__ import annotations

import base64
import importlib.util
import io
import os
import re
import sys
import zipfile

MARK = "msls-source:"
# Thousands of files that no user imports from.
_ONLY_NAMED = ("_akg", "_op_impl", "bin", "include", "lib")


def main() -> None:
    found = importlib.util.find_spec("mindspore")
    if found is None or not (found.origin or "").endswith("__init__.py"):
        sys.exit(f"{sys.executable} has no MindSpore")
    top, packed = os.path.dirname(found.origin or ""), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        _pack(top, "mindspore", archive)
        archive.comment = _release_in(top)
    print(f"\n{MARK}{base64.b64encode(packed.getvalue()).decode()}")


def _pack(folder: str, prefix: str, archive: zipfile.ZipFile) -> None:
    for name in sorted(os.listdir(folder)):
        path, member = os.path.join(folder, name), f"{prefix}/{name}"
        if not name.partition(".")[0].isidentifier() or name == "__pycache__":
            continue
        if os.path.isdir(path) and name not in _ONLY_NAMED:
            archive.writestr(f"{member}/", "")
            _pack(path, member, archive)
        elif name.endswith(".py"):
            with open(path, "rb") as file:
                archive.writestr(member, file.read())
        elif name in _ONLY_NAMED or name.endswith((".pyc", ".so", ".pyd")):
            archive.writestr(member, "")


def _release_in(top: str) -> bytes:
    with open(os.path.join(top, "version.py"), "rb") as file:
        written = re.search(rb"""__version__\s*=\s*["'](.+?)["']""", file.read())
    return written.group(1) if written else b""


if __name__ == "__main__":
    main()
