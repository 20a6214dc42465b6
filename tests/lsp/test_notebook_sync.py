from lsp.client import codes
from lsp.samples import BAD_CELL, GOOD_CELL, IMPORTS
from samples import STATEFUL


def splice(editor, start, deleted, added=(), opened=()):
    cells = [{"kind": 2, "document": uri} for uri in added]
    array = {"start": start, "deleteCount": deleted, "cells": cells}
    editor.change_notebook("a.ipynb", structure={"array": array, "didOpen": list(opened)})


def test_cells_are_one_program(editor):
    first, _, last = editor.open_notebook(
        "a.ipynb", [f"%matplotlib inline\n{IMPORTS}", "%%bash\nls (", f"!echo 😀\n{BAD_CELL}"]
    )
    (diagnostic,) = editor.diagnostics(last)
    assert editor.text_in(last, diagnostic["range"]) == "bprop(self, x, dout)"
    assert diagnostic["relatedInformation"][0]["location"]["uri"] == last
    assert editor.diagnostics(first) == []
    assert "MS101" in editor.hover(last, "bprop")
    editor.apply(editor.actions(last)[0]["edit"])
    assert editor.text(last) == f"!echo 😀\n{GOOD_CELL}"
    assert editor.diagnostics(last) == []


def test_an_import_lands_in_the_cell_of_the_imports(editor):
    editor.configure(mindsporeVersion="2.0", mode="graph")
    imports, rest = STATEFUL.split("\n\n\n", 1)
    first, shell, last = editor.open_notebook("a.ipynb", [imports, "%%bash\nls", rest])
    editor.apply(editor.actions(last)[0]["edit"])
    assert editor.text(first) == f"{imports}\nfrom mindspore import Parameter"
    assert editor.text(shell) == "%%bash\nls"
    assert editor.diagnostics(last) == []


def test_fix_all_of_one_cell_and_of_the_notebook(editor):
    _, one, other = editor.open_notebook("a.ipynb", [IMPORTS, BAD_CELL, "nn.LayerNorm(4)"])
    (of_cell,) = editor.actions(one, only=["source.fixAll"])
    assert [each["textDocument"]["uri"] for each in of_cell["edit"]["documentChanges"]] == [one]
    editor.apply(editor.actions(one, only=["notebook.source.fixAll"])[0]["edit"])
    assert (editor.text(one), editor.text(other)) == (GOOD_CELL, "nn.LayerNorm((4,))")


def test_cells_are_added_moved_and_deleted(editor):
    (cell,) = editor.open_notebook("a.ipynb", ["nn.LayerNorm(4)"])
    assert editor.diagnostics(cell) == []
    imports = editor.new_cell("a.ipynb", IMPORTS)
    prose = editor.new_cell("a.ipynb", "It's (not code", "markdown")
    splice(editor, 1, 0, [imports["uri"], prose["uri"]], [imports, prose])
    assert editor.diagnostics(imports["uri"]) == editor.diagnostics(prose["uri"]) == []
    splice(editor, 0, 2, [imports["uri"], cell])
    editor.diagnostics(cell, lambda found: codes(found) == ["MS209"])
    splice(editor, 1, 1)
    del editor.versions[cell]
    assert editor.diagnostics(cell) == []
    splice(editor, 0, 2)
    assert editor.request("msls/status", {"uri": editor.uri("a.ipynb")})["usesMindspore"] is False
