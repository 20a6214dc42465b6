"""What a user sees who installs the .vsix and opens a project. No msls is on PATH."""

import json
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lsp.samples import BAD_CELL
from support import DATA, ROOT, environment_python
from vscode import stand_ins
from vscode.code_server import wait_for

SETTINGS = {"editor.codeActionsOnSave": {"source.fixAll.msls": "explicit"}}


@pytest.fixture(scope="module")
def shared_window(server, open_window):
    assert shutil.which("msls", path=server.bin) is None
    files = {
        ".vscode/settings.json": json.dumps(SETTINGS),
        "requirements.txt": "mindspore==2.7.0",
        # Each is saved by one test. The palette is slow to find a file that is made later.
        "saved.py": (DATA / "vscode/norm.py").read_bytes(),
        "typed.py": "from mindspore import nn\n",
    }
    return open_window(
        files,
        flags=["--disable-workspace-trust"],
        extensions=[stand_ins.python_extension(server.folder)],
    )


def select_interpreter(window, release):
    window.command("Python: Select Interpreter")
    window.answer("Interpreter path", str(environment_python(f"mindspore-{release}")))
    expect(window.status).to_contain_text(f"MindSpore {release}.0")


def configure(window, **settings):
    named = {f"msls.{name}": value for name, value in settings.items()}
    (window.project / ".vscode/settings.json").write_text(json.dumps({**SETTINGS, **named}))


def restart(window):
    before = wait_for(window.server.server_processes, "the first server")
    window.command("MindSpore: Restart the Server")
    wait_for(lambda: window.server.server_processes() != before, "a new server")


def crash(window):
    before = window.server.server_processes()
    os.kill(before[-1], signal.SIGKILL)
    wait_for(lambda: window.server.server_processes() != before, "a new server")


def is_running(process):
    try:
        return ") Z " not in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("product.py", "MS101"),
        ("norm.py", "MS209"),
        ("velocity.py", "MS301"),
        ("flatten.py", "MS404"),
    ],
)
def test_each_headline_family_is_found(window, file, code):
    window.open(file)
    expect(window.squiggles.first).to_be_visible()
    expect(window.problem(code).first).to_be_visible()
    assert "bundled/boot.py" in window.server.log()


def test_a_quick_fix_removes_the_squiggle(window):
    window.open("product.py")
    expect(window.squiggles.first).to_be_visible()
    window.code_action(re.compile(r"\(a, b, out, dout\)(?!.*verify)"))
    expect(window.line("def bprop(self, a, b, out, dout):")).to_be_visible()
    expect(window.squiggles).to_have_count(0)


def test_saving_applies_the_safe_fixes(window):
    file = window.project / "saved.py"
    window.open(file.name)
    expect(window.squiggles.first).to_be_visible()
    window.press("Control+S")
    wait_for(lambda: "LayerNorm((64,))" in file.read_text(), "the fix on disk")
    expect(window.squiggles).to_have_count(0)


def test_the_fix_all_command(window):
    window.open("norm.py")
    expect(window.squiggles.first).to_be_visible()
    window.command("MindSpore: Apply All Safe Fixes")
    expect(window.line("LayerNorm((64,))")).to_be_visible()


def test_a_hover_explains_and_its_code_leads_to_the_page(window):
    window.open("product.py")
    hover = window.hover(window.squiggles, "bprop-signature")
    expect(hover).to_contain_text("is called with 4")
    window.press("Escape")
    window.problem("MS101").get_by_text("MS101").click()
    expect(window.report().locator("h1")).to_have_text("MS101 bprop-signature")


def test_a_notebook_is_one_program_and_its_fix_lands_in_the_cell(window):
    window.open("lesson.ipynb")
    notebook = window.page.locator(".notebookOverlay")
    expect(notebook.locator(".squiggly-error")).to_have_count(1)
    window.code_action(re.compile("Pass a tuple(?!.*verify)"))
    expect(notebook.locator(".code-cell-row").last).to_contain_text("LayerNorm((64,))")
    expect(notebook.locator(".squiggly-error")).to_have_count(0)


def test_plain_python_gets_no_word(window):
    window.open("norm.py")
    expect(window.status).to_be_visible()
    window.open("plain.py")
    expect(window.status).to_be_hidden()
    # The server answers in order, so it has had its say on plain.py by now.
    window.open("product.py")
    expect(window.problem("MS101").first).to_be_visible()
    expect(window.problem("plain.py")).to_have_count(0)


def test_the_status_bar_follows_the_python_extension(window):
    window.open("norm.py")
    select_interpreter(window, "2.0")
    select_interpreter(window, "2.10")


def test_fix_and_verify_applies_what_a_real_run_proves(window):
    window.open("product.py")
    select_interpreter(window, "2.10")
    window.code_action("(a, b, out, dout) and verify")
    expect(window.report()).to_contain_text("passed on CPU, MindSpore 2.10.0")
    expect(window.report()).to_contain_text("failed on CPU")
    expect(window.line("def bprop(self, a, b, out, dout):")).to_be_visible()
    expect(window.squiggles).to_have_count(0)


def test_a_lens_verifies_its_cell_and_confirms_the_finding(window):
    window.open("flatten.py")
    select_interpreter(window, "2.10")
    window.lens("Verify on MindSpore").click()
    expect(window.report()).to_contain_text("Flatten: failed on CPU")
    expect(window.problem("MS404")).to_contain_text("confirmed by a run")


def test_the_cell_at_the_cursor_is_verified_with_inputs_from_a_prompt(window):
    window.open("double.py")
    select_interpreter(window, "2.10")
    window.line("return").click()
    window.command("MindSpore: Verify This Cell")
    window.answer("The inputs of Double", "2,3")
    expect(window.report()).to_contain_text("Double: passed on CPU")


def start_endless_run(window, start):
    """Gives the id of its process."""
    written = window.server.folder / "home" / "endless.pid"
    written.unlink(missing_ok=True)
    window.open("endless.py")
    select_interpreter(window, "2.10")
    start()
    return wait_for(lambda: written.exists() and written.read_text(), "the script to run")


def test_a_double_click_starts_one_run_and_cancelling_it_is_no_error(window):
    process = start_endless_run(window, window.lens("Verify on MindSpore").dblclick)
    expect(window.toasts).to_have_count(1)
    window.press_button("Verifying endless.py", "Cancel")
    wait_for(lambda: not is_running(process), "the script to end")
    # The server answers in order, so an error would have shown by now.
    window.command("MindSpore: Apply All Safe Fixes")
    expect(window.toast("nothing to fix")).to_be_visible()
    expect(window.toasts).to_have_count(1)


def test_a_crash_during_a_run_ends_it_and_says_so(window):
    process = start_endless_run(window, lambda: window.command("MindSpore: Verify This File"))
    crash(window)
    expect(window.toast("stopped before it had finished")).to_be_visible()
    expect(window.toasts).to_have_count(1)
    wait_for(lambda: not is_running(process), "the script to end")


def test_a_mistyped_input_is_asked_for_again(window):
    window.open("double.py")
    window.lens("Show shapes").click()
    window.answer("The inputs of Double", "2x3")
    window.answer("the input 2x3 must be sizes", "2,3")
    expect(window.report()).to_contain_text("f32[2,3]")


def test_the_palette_serves_a_notebook_with_no_cursor_in_a_cell(window):
    window.open("lesson.ipynb")
    expect(window.squiggles).to_have_count(1)
    window.page.locator(".notebookOverlay .view-line", has_text="norm").click()
    window.command("MindSpore: Verify This Cell")
    expect(window.toast("no Cell class")).to_be_visible()
    window.command("Notebook: Stop Editing Cell")
    window.press("ArrowUp")
    expect(window.page.locator(".statusbar")).to_contain_text("Cell 2 of 3")
    window.command("MindSpore: Apply All Safe Fixes")
    expect(window.page.locator(".notebookOverlay")).to_contain_text("LayerNorm((64,))")


def test_a_half_typed_line_is_quiet_until_it_is_saved(window):
    configure(window, typingPause=3600)
    try:
        window.open("typed.py")
        window.line("import nn").click()
        window.press("Control+End")
        window.type('nn.Conv2d(3, 8, 3, pad_mode="')
        choices = window.page.locator(".suggest-widget", has_text="valid")
        window.until(lambda: window.press("Control+Space"), choices)
        expect(window.squiggles).to_have_count(0)
        window.press("Escape", "Control+S")
        expect(window.squiggles).to_have_count(1)
    finally:
        configure(window)


def test_a_pasted_snippet_is_offered_its_imports(window):
    window.open("plain.py")
    window.page.evaluate("text => navigator.clipboard.writeText(text)", BAD_CELL)
    window.editor.locator(".view-line").first.click()
    window.press("Control+A", "Control+V")
    window.lens("Add the missing imports").click()
    expect(window.line("from mindspore import nn")).to_be_visible()
    expect(window.squiggles).to_have_count(1)


def test_an_unknown_release_is_doubted_with_a_button_to_its_setting(window):
    window.open("norm.py")
    try:
        window.until(window.status.click, window.choice("Release")).click()
        window.answer("A release", "27.0")
        window.press_button("Did you mean 2.7?", "Open msls.mindsporeVersion")
        expect(window.page.locator(".setting-item-contents input").first).to_have_value("27.0")
    finally:
        configure(window)


def test_the_walkthrough_leads_from_no_python_to_a_proven_fix(window):
    window.command("Python: Select Interpreter")
    window.answer("Interpreter path", "")
    window.command("MindSpore: Get Started")
    window.page.get_by_text("See a finding").first.click()
    window.page.get_by_role("button", name="Open an Example").last.click()
    window.code_action("and verify")
    window.press_button("name one in the setting msls.python", "Choose the Python")
    window.answer("Interpreter path", str(environment_python("mindspore-2.10")))
    expect(window.status).to_contain_text("MindSpore 2.10.0")
    expect(window.page.locator(".tab", has_text="Fix not applied")).to_be_visible()
    window.code_action("and verify")
    expect(window.page.locator(".tab", has_text="Fix verified")).to_be_visible()
    expect(window.line("def bprop(self, x, out, dout):")).to_be_visible()
    for step in ("Choose the Python", "See a finding", "Fix and verify"):
        expect(window.page.get_by_role("checkbox", name=f"{step}: Completed")).to_be_visible()


def test_shapes_show_inline_and_in_a_summary(window):
    window.open("stem.py")
    expect(window.line("self.pool(maps)")).to_contain_text("f32[N,64,56,56]")
    window.lens("Show shapes").click()
    expect(window.report()).to_contain_text(re.compile(r"Conv2d.*f32\[N,64,112,112\]", re.DOTALL))


def test_a_data_sets_columns_show_after_each_step(window):
    window.open("digits.py")
    expect(window.line("MnistDataset")).to_contain_text("u8[28,28,1]")
    expect(window.line("data.batch(32)")).to_contain_text("f32[N,1,28,28]")


def test_a_log_is_explained_from_the_selection_or_despite_a_selected_word(window):
    window.open("failure.txt")
    window.line("TypeError").click()
    window.press("Control+A")
    window.command("MindSpore: Explain the Error Log")
    expect(window.report()).to_contain_text("MS101")
    window.line("TypeError").click()
    window.press("Control+A", "Control+C")
    window.tidy()
    window.open("norm.py")
    window.line("LayerNorm").get_by_text("LayerNorm").dblclick()
    window.command("MindSpore: Explain the Error Log")
    window.report().get_by_role("link", name="product.py:15").click()
    expect(window.editor.locator(".tab.active")).to_contain_text("product.py")
    expect(window.page.locator('[id="status.editor.selection"]')).to_contain_text("Ln 15")


def test_the_status_bar_shows_the_mode_that_the_code_selects(window):
    window.open("velocity.py")
    expect(window.status).to_contain_text("graph mode")


def test_a_click_on_the_status_bar_changes_the_mode(window):
    window.open("norm.py")
    for choice, shown in (("pynative", "PyNative"), ("Not set", "auto mode")):
        window.until(window.status.click, window.choice("Mode")).click()
        window.choice(choice).click()
        expect(window.status).to_contain_text(shown)


def test_a_crashed_server_is_restarted(window):
    window.open("norm.py")
    expect(window.squiggles.first).to_be_visible()
    crash(window)
    window.open("product.py")
    expect(window.problem("MS101").first).to_be_visible()
    expect(window.toast("not running")).to_have_count(0)


def test_the_restart_and_log_commands(window):
    window.open("norm.py")
    expect(window.squiggles.first).to_be_visible()
    restart(window)
    *_, old, new = window.server.server_processes()
    wait_for(lambda: not is_running(old), "the old server to end")
    window.command("MindSpore: Show the Server's Log")
    expect(window.page.locator(".output-view")).to_contain_text(re.compile(rf"process\s{new}"))
    # The status bar stays with the code while the log has the focus.
    window.page.locator(".output-view").click()
    select_interpreter(window, "2.0")
    select_interpreter(window, "2.10")


def test_the_python_setting_beats_the_python_extension_and_runs_the_server(window):
    python = environment_python("mindspore-2.0")
    window.open("norm.py")
    select_interpreter(window, "2.10")
    try:
        configure(window, python=str(python.parent.parent))
        expect(window.status).to_contain_text("MindSpore 2.0.0")
        restart(window)
        assert f"Starting {python} " in window.server.log()
        expect(window.squiggles.first).to_be_visible()
    finally:
        configure(window)
    expect(window.status).to_contain_text("MindSpore 2.10.0")


def test_a_configured_server_is_used_or_its_failure_explained(window):
    window.open("norm.py")
    try:
        configure(window, serverCommand=[sys.executable, "-m", "no_such_server"])
        expect(window.toast("not running")).to_contain_text("No module named no_such_server")
        expect(window.toasts).to_have_count(1)
        checkout = [shutil.which("env"), f"PYTHONPATH={ROOT / 'server'}", sys.executable]
        configure(window, serverCommand=[*checkout, "-m", "msls", "--device-target", "GPU"])
        expect(window.status).to_contain_text("GPU")
        expect(window.squiggles.first).to_be_visible()
    finally:
        configure(window)
    expect(window.status).to_have_text(re.compile("auto mode$"))


def test_the_whole_workspace_stays_checked_after_a_crash(window):
    window.command("MindSpore: Check the Whole Workspace")
    expect(window.toast("checked")).to_contain_text("errors")
    expect(window.problem("flatten.py").first).to_be_visible()
    crash(window)
    # Only the new server can have seen this file.
    shutil.copy(window.project / "norm.py", window.project / "added.py")
    expect(window.problem("added.py").first).to_be_visible()
    expect(window.problem("flatten.py").first).to_be_visible()
    window.command("MindSpore: Check Only the Open Files")
    expect(window.problem("flatten.py")).to_have_count(0)
