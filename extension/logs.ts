/** Which text "Explain" is about: the selection, or what was copied. */

import * as vscode from "vscode";

const LOG = /\w(Error|Exception): +\S|Traceback \(|\[(ERROR|CRITICAL|WARNING)\] |In file .+:\d/;

/** Something is often selected by chance, and something old is often on the clipboard. */
export async function logToExplain(): Promise<string> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection).trim() ?? "";
  const isPassage = /\s/.test(selected) && editor?.document.languageId !== "python";
  if (LOG.test(selected)) return selected;
  const copied = (await vscode.env.clipboard.readText()).trim();
  // Of a log that is both open and copied, the whole says more than a part.
  if (isPassage && !copied.includes(selected)) return selected;
  const isCopyLikelier = LOG.test(copied) || /\s/.test(copied);
  return isCopyLikelier ? copied : selected || copied;
}
