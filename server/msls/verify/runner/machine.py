"""What msls must know of a host, to tell what it lacks from a fault in the code."""

from __future__ import annotations

import glob
import os
import platform
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

_CANN = ("/usr/local/Ascend", "~/Ascend")


def facts() -> dict[str, Any]:
    patterns = (os.path.join(os.path.expanduser(top), "*", "set_env.sh") for top in _CANN)
    scripts = [path for pattern in patterns for path in sorted(glob.glob(pattern))]
    scripts.sort(key=lambda path: "toolkit" not in path and "cann" not in path)
    return {
        "processor": platform.machine(),
        "module_endings": EXTENSION_SUFFIXES,
        "cann_script": next(iter(scripts), None),
        "has_npu": bool(glob.glob("/dev/davinci[0-9]*")),
    }
