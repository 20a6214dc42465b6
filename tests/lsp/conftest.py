import pytest

from lsp.client import Editor


@pytest.fixture(scope="session")
def shared_editor(tmp_path_factory, plain_environment):
    with Editor(tmp_path_factory.mktemp("shared"), folders=[]) as editor:
        yield editor


@pytest.fixture
def editor(shared_editor, tmp_path):
    """A server that is already running, with `tmp_path` as its one folder. Starting takes long."""
    editor = shared_editor
    editor.root, editor.settings, editor.folder_settings = tmp_path, {}, {}
    editor.received.clear()
    editor.change_folders(added=[tmp_path])
    editor.configure(mindsporeVersion="2.10", typingPause=0)
    yield editor
    editor.close_all()
    editor.change_folders(removed=list(editor.folders))
    editor.settle()
    editor.assert_no_crash()
