/** Shows reports and rule pages as rendered Markdown, with no file and no network. */

import * as vscode from "vscode";

const SCHEME = "msls";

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
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replace(/[\\/]/g, " ")}` });
    this.texts.set(uri.path, markdown);
    this.changed.fire(uri);
    const opened = await vscode.workspace.openTextDocument(uri);
    const document = await vscode.languages.setTextDocumentLanguage(opened, "markdown");
    try {
      await vscode.commands.executeCommand("markdown.showPreviewToSide", uri);
    } catch {
      // The built-in Markdown extension is turned off.
      await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
    }
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
