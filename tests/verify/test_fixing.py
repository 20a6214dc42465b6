"""`msls --verify FILE --fix`."""

from msls.engine.checker import Checker
from msls.project.workspace import Workspace
from msls.rules.finding import OfferedFix
from msls.text.edits import Edit
from msls.text.language import Text
from msls.verify.proving import Prover
from msls.verify.verifier import Verifier
from support import environment_python, write_files
from verify.helpers import code

SQUARE = code("""
    class Square(nn.Cell):
        def construct(self, x):
            return x * x

        def bprop(self, x, dout):  # 梯度
            return (2 * x * dout,)
""")
USE = "assert ms.grad(Square())(ops.ones(2, ms.float32)).sum() == {}\n"
FIXED = SQUARE.replace("x, dout", "x, out, dout")


def test_a_proven_fix_is_written(verify, release, project):
    text = (SQUARE + USE.format(4)).replace("\n", "\r\n")
    result = verify({"net.py": text.encode()}, "net.py", "--fix")
    assert result["status"] == "passed"
    assert [fix["applied"] for fix in result["fixes"]] == [True]
    assert (project / "net.py").read_bytes() == text.replace("x, dout", "x, out, dout").encode()


def test_a_fix_after_which_something_new_fails_is_not(verify, project):
    result = verify(SQUARE + USE.format(5), "net.py", "--fix")
    assert result["status"] == "failed"
    assert "something new fails: AssertionError" in result["fixes"][0]["reason"]
    assert (project / "net.py").read_text("utf-8") == SQUARE + USE.format(5)


def test_a_fault_that_the_run_does_not_show_is_left(verify, project):
    result = verify(SQUARE, "net.py", "--fix")
    assert result["fixes"] == []
    assert (project / "net.py").read_text("utf-8") == SQUARE


def test_a_cell_proves_a_fix_and_diff_writes_nothing(verify, project):
    result = verify(SQUARE, "net.py::Square", "--input", "2", "--diff")
    assert [(fix["proven"], fix["applied"]) for fix in result["fixes"]] == [(True, False)]
    assert (project / "net.py").read_text("utf-8") == SQUARE


def test_one_fault_behind_another_in_an_imported_file(verify, release, project):
    main = code("from square import Square\nnn.LayerNorm(4)\n") + USE.format(4)
    result = verify({"net.py": main, "square.py": SQUARE}, "net.py", "--fix")
    assert result["status"] == "passed"
    assert (project / "square.py").read_text("utf-8") == FIXED
    assert "LayerNorm((4,))" in (project / "net.py").read_text("utf-8")


def test_each_candidate_is_tried_until_one_is_proven(project, warm_sessions):
    path, text = project / "net.py", SQUARE + USE.format(4).replace("ops.ones(2", "2 * ops.ones(1")
    write_files(project, {"net.py": text})
    python = str(environment_python("mindspore-2.10"))
    checker = Checker(Workspace({"python": python}, [project]), jobs=1)
    (finding,) = checker.check([path])[path]
    start = text.index("x, dout")

    def naming(parameters):
        return OfferedFix(
            Text(parameters, parameters), False, (Edit(start, start + 7, parameters),)
        )

    candidates = ["x, (", "x, dout=None", "x, dout, out", "x, out, dout", "x, y, dout"]
    prover = Prover(Verifier(checker, warm_sessions))
    proof = prover.prove(finding, list(map(naming, candidates)))
    objections = [each.objection and each.objection.en.partition(":")[0] for each in proof.attempts]
    assert objections == [
        "it leaves no valid code",
        "the fault remains",
        "something new fails",
        None,
    ]
    assert path.read_text("utf-8") == text


def test_a_cell_that_the_script_never_calls_proves_its_own_fix(verify, project):
    text = code("""
        class Net(nn.Cell):
            def __init__(self):
                super().__init__()
                self.dense, self.norm = nn.Dense(3, 4), nn.LayerNorm(4)

            def construct(self, x):
                return self.norm(self.dense(x))
    """)
    assert [fix["applied"] for fix in verify(text, "net.py", "--fix")["fixes"]] == [True]
    assert (project / "net.py").read_text() == text.replace("LayerNorm(4)", "LayerNorm((4,))")


def test_a_fault_behind_an_unrelated_error_was_not_reached(verify):
    (fix,) = verify(SQUARE + "open('absent')\n" + USE.format(4), "net.py", "--fix")["fixes"]
    assert fix["reason"].startswith("the fault was not reached")
    assert "FileNotFoundError" in fix["reason"]
