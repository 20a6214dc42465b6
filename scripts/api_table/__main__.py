"""Write the API table of the MindSpore that runs this script. It takes some minutes.

    PYTHONPATH=server PYTHON_WITH_MINDSPORE scripts/api_table

Names, kinds and signatures come from the live objects, allowed strings and deprecations from
their source, and devices from their documentation. Running their examples corrects the strings
and the CPU. That Python needs libcst too, which reads the source.
"""

from __future__ import annotations

import json
from functools import partial

import mindspore
from examples import in_child
from measuring import measure_cpu_kernel, measure_strings
from namespaces import Namespaces
from symbols import describe
from writing import write_table

from msls.knowledge.release import parse_release


def main() -> None:
    release = parse_release(mindspore.__version__)
    assert release is not None
    namespaces = Namespaces()
    modules = namespaces.module_entries()
    symbols, docstrings = in_child(lambda: describe(namespaces), seconds=600)
    for name, docstring in docstrings.items():
        measure_cpu_kernel(name, symbols[name], docstring)
        measure_strings(name, symbols[name], docstring)
    compact = partial(json.dumps, separators=(",", ":"), sort_keys=True)
    write_table(release.version, {key: compact(each) for key, each in (modules | symbols).items()})


if __name__ == "__main__":
    main()
