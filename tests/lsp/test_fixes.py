from lsp.client import Editor, codes
from lsp.samples import BAD, GOOD


def test_quick_fix_removes_the_squiggle(tmp_path):
    with Editor(tmp_path) as editor:
        editor.open("net.py", BAD)
        (diagnostic,) = editor.diagnostics("net.py")
        assert codes([diagnostic]) == ["MS101"]
        assert "MS101" in editor.hover("net.py", "bprop")
        fix, *_ = editor.actions("net.py", diagnostic["range"])
        editor.apply(fix["edit"])
        assert editor.text("net.py") == GOOD
        assert editor.diagnostics("net.py") == []
