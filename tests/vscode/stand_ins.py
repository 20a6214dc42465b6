"""Stand-ins for two extensions that only the Marketplace has."""

import json
import zipfile

# The part of the Python extension's API that msls uses, and a command that selects an interpreter
# for the folder of the active file.
_PYTHON = """
const vscode = require("vscode");
exports.activate = () => {
  const changed = new vscode.EventEmitter();
  const paths = new Map();
  const folderOf = (uri) =>
    (uri && vscode.workspace.getWorkspaceFolder(uri)?.index) ?? 0;
  vscode.commands.registerCommand("python.setInterpreter", async () => {
    const folder = folderOf(vscode.window.activeTextEditor?.document.uri);
    const question = { prompt: "Interpreter path", ignoreFocusOut: true };
    const path = await vscode.window.showInputBox(question);
    paths.set(folder, path);
    changed.fire({ path });
  });
  return {
    environments: {
      getActiveEnvironmentPath: (uri) => ({ path: paths.get(folderOf(uri)) || "python" }),
      resolveEnvironment: async ({ path }) =>
        path === "python" ? undefined : { executable: { uri: vscode.Uri.file(path) } },
      onDidChangeActiveEnvironmentPath: changed.event,
    },
  };
};
"""


def python_extension(folder):
    command = {"command": "python.setInterpreter", "title": "Python: Select Interpreter"}
    manifest = {
        "publisher": "ms-python",
        "name": "python",
        "version": "1.0.0",
        "engines": {"vscode": "^1.91.0"},
        "main": "main.js",
        "activationEvents": [],
        "contributes": {"commands": [command]},
    }
    path = folder / "python.vsix"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
        archive.writestr("extension/main.js", _PYTHON)
    return path


def add_chinese_language_pack(data):
    """It lets the editor's language be Chinese, and leaves VS Code's own words in English."""
    words = data / "main.i18n.json"
    words.write_text(json.dumps({"contents": {}}))
    pack = {
        "hash": "0",
        "label": "中文(简体)",
        "extensions": [{"extensionIdentifier": {"id": "tests.chinese"}, "version": "1.0.0"}],
        "translations": {"vscode": str(words)},
    }
    (data / "languagepacks.json").write_text(json.dumps({"zh-cn": pack}))
