"""Confirms each "no such name" and "no such keyword" error against a real MindSpore.

    msls --check --format json --mindspore-version 2.10 PACKAGE \\
        | PYTHON_WITH_THAT_MINDSPORE scripts/confirm_api_findings.py

It asks the live objects, and uses none of msls's tables. Exit status 1 if one is not confirmed.
"""

from __future__ import annotations

import importlib
import json
import pkgutil
import re
import sys
from collections import Counter
from typing import Any

import mindspore

CLAIM = re.compile(
    r"(?:a call of )?`(?P<owner>[\w.]+)` "
    r"(?:has|takes) no (?P<kind>keyword |module |)`(?P<name>\w+)`"
)
CODES = ("MS701", "MS702", "MS703")


def resolve(dotted: str) -> Any:
    """A method comes bound to a sample, so that it can be called."""
    first, _, rest = dotted.removeprefix("mindspore").lstrip(".").partition(".")
    if first in ("Tensor", "Parameter"):
        sample = getattr(mindspore, first)(mindspore.Tensor([[1.0, 2.0]]))
        return getattr(sample, rest) if rest else sample
    return pkgutil.resolve_name(".".join(filter(None, ("mindspore", first, rest))))


def lacks_module(package: str, name: str) -> bool:
    try:
        importlib.import_module(f"{package}.{name}")
    except ModuleNotFoundError as error:
        return error.name == f"{package}.{name}"
    return False


def refuses_keyword(function: Any, name: str) -> bool:
    """Python names the keyword, once it has enough arguments. C++ lists its overloads."""
    # An optimizer looks at its weights first.
    filler = [mindspore.Parameter(mindspore.Tensor([1.0]), "weight")]
    for count in range(5):
        try:
            function(*[filler] * count, **{name: None})
        except (TypeError, KeyError) as error:
            overloads = re.findall(r'"[\w.]+\((.*)\)"', str(error).partition("valid calling")[2])
            if overloads:
                return not any(re.search(rf"\b{name}=", each) for each in overloads)
            if re.search(f"unexpected keyword argument '{name}'|invalid keys", str(error)):
                return True
        except Exception:
            return False
    return False


def is_confirmed(message: str) -> bool | None:
    claim = CLAIM.match(message)
    if claim is None:
        return None
    owner, name = resolve(claim["owner"]), claim["name"]
    if claim["kind"] == "module ":
        return lacks_module(claim["owner"], name)
    if claim["kind"] == "keyword ":
        is_call = message.startswith("a call of")
        if is_call:
            instance = owner.__new__(owner)
            owner = getattr(instance, "construct" if hasattr(owner, "construct") else "__call__")
        return refuses_keyword(owner, name)
    is_package = hasattr(owner, "__path__")
    return not hasattr(owner, name) and (not is_package or lacks_module(claim["owner"], name))


def main() -> int:
    outcomes: Counter[bool] = Counter()
    for finding in json.load(sys.stdin):
        if finding["code"] in CODES and finding["severity"] == "error":
            confirmed = is_confirmed(finding["message"])
            if confirmed is not None:
                outcomes[confirmed] += 1
            if confirmed is False:
                print("not confirmed: {path}:{line} {message}".format(**finding))
    total = sum(outcomes.values())
    print(f"MindSpore {mindspore.__version__}: {outcomes[True]} of {total} confirmed")
    return int(bool(outcomes[False]))


if __name__ == "__main__":
    sys.exit(main())
