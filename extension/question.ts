/** The server's questions, in an input box. */

import * as vscode from "vscode";
import type { Question } from "./protocol";

/** Not `showInputBox`, which cannot open with what was wrong with the last answer. */
export function askInput(
  { prompt, placeholder, value, problem }: Question,
  cancellation: vscode.CancellationToken,
): Promise<string | null> {
  const box = vscode.window.createInputBox();
  Object.assign(box, { prompt, placeholder, value: value ?? "", ignoreFocusOut: true });
  if (problem) {
    box.title = prompt;
    box.validationMessage = problem.replaceAll("`", "");
  }
  return new Promise<string | null>((resolve) => {
    box.onDidAccept(() => resolve(box.value));
    box.onDidHide(() => resolve(null));
    cancellation.onCancellationRequested(() => resolve(null));
    box.show();
  }).finally(() => box.dispose());
}
