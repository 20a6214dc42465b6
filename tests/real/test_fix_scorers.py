"""The scorer of safe fixes tells a statement that runs from one that still raises."""

import json
import subprocess
import sys

from support import ROOT, environment_python, write_files

MENDED = "from mindspore import nn\nnn.Dense(3, 4, bias=False)\n"


def test_a_statement_that_still_raises_is_counted_as_wrong(tmp_path):
    scripts = {
        "mended.py": MENDED,
        "later.py": f"{MENDED}raise SystemError\n",
        "still.py": MENDED.replace("4,", "eval('-4'),"),
    }
    truth = json.dumps({name: {"2.10": "TypeError"} for name in scripts})
    write_files(tmp_path, {**scripts, "truth.json": truth})
    scorer = [sys.executable, ROOT / "scripts/scoring/score_safe_fixes.py", tmp_path]
    python = environment_python("mindspore-2.10")
    done = subprocess.run([*scorer, python], capture_output=True, text=True)
    assert done.stdout.endswith("1 run, 1 fail elsewhere, 1 wrong\n"), done.stdout + done.stderr
    assert done.returncode == 1
