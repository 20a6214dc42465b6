/** What the walkthrough's buttons do: choose the Python, open an example, name a host. */

import * as vscode from "vscode";
import { offer } from "./messages";
import { changeSetting, settingsOf } from "./settings";
import { markDone } from "./walkthrough";

const CANN = "source /usr/local/Ascend/ascend-toolkit/set_env.sh";

/** The Python extension's picker, unless it is absent or `msls.python` would overrule it. */
export async function choosePython(resource: vscode.Uri | undefined): Promise<void> {
  const value = settingsOf(resource).get<string>("python");
  if (!value && vscode.extensions.getExtension("ms-python.python")) {
    await vscode.commands.executeCommand("python.setInterpreter");
    return markDone("python");
  }
  const prompt = vscode.l10n.t(
    "The Python that has MindSpore: its path, or its environment's folder",
  );
  const python = await ask({ prompt, value, placeHolder: "~/miniconda3/envs/mindspore" });
  if (python !== undefined) await changeSetting("python", python || undefined, resource);
}

export async function openExample(home: vscode.Uri): Promise<void> {
  const file = vscode.Uri.joinPath(home, "extension", "walkthrough", "example.py");
  const content = Buffer.from(await vscode.workspace.fs.readFile(file)).toString();
  // One that starts with a text would open in the walkthrough's column too.
  const document = await vscode.workspace.openTextDocument({ language: "python" });
  const hasTab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const editor = await vscode.window.showTextDocument(document, hasTab && vscode.ViewColumn.Beside);
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), content));
}

/** Nothing is written until all is answered, and nothing is contacted until the user asks. */
export async function connectHost(resource: vscode.Uri | undefined): Promise<void> {
  const questions = {
    host: {
      prompt: vscode.l10n.t("The NPU host, as you name it to ssh. Leave it empty to verify here."),
      placeHolder: "user@npu-server",
      validateInput: (text: string) =>
        /^-|\S\s+\S/.test(text.trim())
          ? vscode.l10n.t("Give only the name, such as user@host or ssh://user@host:2222.")
          : undefined,
    },
    remotePython: {
      prompt: vscode.l10n.t("The Python that has MindSpore on that host"),
      placeHolder: "python3",
    },
    remoteSetup: {
      prompt: vscode.l10n.t("A command that loads CANN there. Leave it empty if none is needed."),
      value: CANN,
    },
  };
  const answers = new Map<string, string>();
  for (const [name, question] of Object.entries(questions)) {
    const value = settingsOf(resource).get<string>(name);
    const answer = await ask({ ...question, ...(value && { value }) });
    if (answer === undefined) return;
    answers.set(name, answer);
    if (!answers.get("host")) break;
  }
  for (const [name, answer] of answers) await changeSetting(name, answer || undefined, resource);
  const host = answers.get("host");
  const done = host
    ? vscode.l10n.t("Verification now runs on {0}. The checks can follow its MindSpore too.", host)
    : vscode.l10n.t("Verification now runs on this machine.");
  const read = { title: vscode.l10n.t("Read Its Release and API"), command: "msls.readHost" };
  void offer(vscode.window.showInformationMessage, done, host ? [read] : []);
}

async function ask(question: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ ...question, ignoreFocusOut: true }))?.trim();
}
