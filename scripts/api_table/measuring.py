"""What only a run can say: whether the CPU has a kernel, and which strings are refused."""

from __future__ import annotations

import ast
import re

from examples import RAN, run_example

from msls.knowledge.api.symbols import TENSOR, Entry, symbol_of

_NO_KERNEL = re.compile(
    r"kernel \S+ unregistered|Unsupported op \[\w+\] on CPU|not supported? (?:on|in) CPU"
    r"|unsupported on CPU|operator\[\w+\] is not support|Not register CPU kernel"
    r"|only supports Ascend|Not found op \w+ on device CPU|Create kernelmod for op"
    r"|should not come here|not supported on this device|Not implement exception"
    r"|support Ascend only|only supported on Ascend|no branch to go",
    re.IGNORECASE,
)
_NONSENSE = "zzz"
_CHOICES = re.compile(r"(?:be in|one of):? '?([\[({]'.*?'[\])}])")


def measure_cpu_kernel(name: str, entry: Entry, docstring: str) -> None:
    """The documentation is often wrong of `mint`, of Tensor methods, and where it says no."""
    devices = entry.get("devices", "").split()
    if not devices or ("CPU" in devices and not name.startswith((TENSOR, "mindspore.mint"))):
        return
    outcome = run_example(name, docstring, {})
    others = [device for device in devices if device != "CPU"]
    if outcome == RAN:
        entry["devices"] = " ".join([*others, "CPU"])
    elif outcome and others and _NO_KERNEL.search(outcome):
        entry.update(devices=" ".join(others), refused=True)


def measure_strings(name: str, entry: Entry, docstring: str) -> None:
    """Drops what the source seems to check but does not, and adds what an error lists."""
    strings = entry.pop("strings", {})
    for parameter in symbol_of(name, entry).parameters:
        key, default = parameter.name, parameter.default
        if key not in strings and not (isinstance(default, str) and default):
            continue
        outcome = run_example(name, docstring, {key: _NONSENSE})
        listed = _CHOICES.search(outcome or "")
        if outcome == RAN:
            strings.pop(key, None)
        elif listed and key not in strings and isinstance(default, str):
            allowed = list(map(str, ast.literal_eval(listed[1])))
            allowed = sorted(allowed) if listed[1][0] == "{" else allowed
            if default.lower() in map(str.lower, allowed):
                recased = run_example(name, docstring, {key: default.swapcase()})
                strings[key] = [allowed, not _CHOICES.search(recased or "")]
    entry.update({"strings": strings} if strings else {})
