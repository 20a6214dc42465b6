"""Real MindSpore agrees with tests/data/pipelines/cases.txt."""

import json
import re
import shutil

import pytest

from pipelines import FOLDER, all_cases
from real_mindspore import OK, RELEASES

# One process reads all of them, as a pipeline's failure leaves the next one alone.
READER = """\
import json
import mindspore.dataset as ds

ds.config.set_num_parallel_workers(1)
outcomes = []
for program in json.load(open("programs.json")):
    scope = {}
    exec(program, scope)
    try:
        data = scope["make"]()
        rows = list(data.create_tuple_iterator(num_epochs=1, output_numpy=True))
        forms = [[[str(value.dtype), value.shape] for value in row] for row in rows]
        outcomes.append({"names": data.get_col_names(), "rows": forms})
    except Exception:
        outcomes.append(None)
json.dump(outcomes, open("outcomes.json", "w"))
"""
_COLUMN = re.compile(r"(\w+):([\w?]+)(?:\[(.*?)\])?")


def fits(dtype, sizes, real):
    real_dtype, shape = real
    if dtype not in ("?", real_dtype) and not (dtype == "str" and "U" in real_dtype):
        return False
    wanted = shape if sizes is None else sizes.split(",") if sizes else []
    return len(wanted) == len(shape) and all(
        size in ("?", "N") or int(size) == actual for size, actual in zip(wanted, shape)
    )


def agrees(case, real):
    expected = case.expected
    # These rest on the data, so they are warnings though they raise.
    is_refused = "MS456" in expected or ("MS455" in expected and "OneHot" in case.code)
    if expected.startswith("error") or is_refused:
        return real is None
    if real is None or expected.startswith("warning"):
        return real is not None
    columns = [match.groups() for match in _COLUMN.finditer(expected)]
    return (
        expected.split()[0] in ("?", str(len(real["rows"])))
        and [name for name, _, _ in columns] == real["names"]
        and all(
            fits(*column[1:], value) for row in real["rows"] for column, value in zip(columns, row)
        )
    )


@pytest.mark.parametrize("release", RELEASES)
def test_errors_raise_and_columns_are_as_inferred(release, real_mindspore, tmp_path):
    cases = all_cases()
    shutil.copy(FOLDER / "prelude.py", tmp_path)
    (tmp_path / "programs.json").write_text(json.dumps([case.program for case in cases]))
    (tmp_path / "reader.py").write_text(READER)
    assert real_mindspore.run(tmp_path / "reader.py", release) == OK
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    pairs = zip(cases, outcomes)
    assert [case.code for case, real in pairs if not agrees(case, real)] == []
