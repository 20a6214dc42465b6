/** Shows reports and rule pages as rendered Markdown, with no file and no network. */

import * as vscode from "vscode";

const SCHEME = "msls";
const PREVIEW = "vscode.markdown.preview.editor";
const TAB_LENGTH = 36;

export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(
    SCHEME,
    this,
  );

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.path) ?? vscode.l10n.t("This page is from an earlier session.");
  }

  async show(title: string, markdown: string): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${tabName(title)}` });
    this.texts.set(uri.path, markdown);
    this.changed.fire(uri);
    // A report can arrive while the user types.
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true };
    if (vscode.extensions.getExtension("vscode.markdown-language-features")) {
      await vscode.commands.executeCommand("vscode.openWith", uri, PREVIEW, beside);
    } else {
      await vscode.window.showTextDocument(uri, beside);
    }
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}

function tabName(title: string): string {
  const letters = [...title.replace(/[\\/]/g, " ").replaceAll("`", "")];
  return letters.slice(0, TAB_LENGTH).join("") + (letters.length > TAB_LENGTH ? "…" : "");
}
