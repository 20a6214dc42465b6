/** Shows reports and rule pages as rendered Markdown, with no file and no network. */

import { randomBytes } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";

const SCHEME = "msls";
const PREVIEW = "vscode.markdown.preview.editor";
const TAB_LENGTH = 36;
// For a narrow column, where the preview would wrap the rows of a table of shapes.
const STYLE = `<style>
  body.vscode-body pre, body.vscode-body pre code { white-space: pre; }
  html { padding: 0; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1.2em; }
  h3 { font-size: 1em; }
</style>`;

export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly pages = new Map<string, { title: string; text: string }>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(
    SCHEME,
    this,
  );

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.pages.get(uri.path)?.text ?? vscode.l10n.t("This page is from an earlier session.");
  }

  async show(title: string, markdown: string): Promise<void> {
    // VS Code keeps a closed page's text for its address, so no address is used twice.
    const folder = randomBytes(4).toString("hex");
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${folder}/${tabName(title)}` });
    const outdated = this.tabsTitled(title);
    const canRender = vscode.extensions.getExtension("vscode.markdown-language-features");
    const text = canRender ? `${withPreviewLinks(markdown)}\n\n${STYLE}\n` : markdown;
    this.pages.set(uri.path, { title, text });
    // A report can arrive while the user types.
    const beside = { viewColumn: columnForPage(), preserveFocus: true, preview: true };
    if (canRender) {
      await vscode.commands.executeCommand("vscode.openWith", uri, PREVIEW, beside);
    } else {
      await vscode.window.showTextDocument(uri, beside);
    }
    const open = this.tabsTitled(title).filter((tab) => outdated.includes(tab));
    await vscode.window.tabGroups.close(open, true);
  }

  private tabsTitled(title: string): vscode.Tab[] {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    return tabs.filter(({ input }) => {
      const { uri } = (input ?? {}) as { uri?: vscode.Uri };
      return uri?.scheme === SCHEME && this.pages.get(uri.path)?.title === title;
    });
  }

  dispose(): void {
    this.registration.dispose();
  }
}

/** Beside the code, but not beside nothing or beside another page. */
function columnForPage(): vscode.ViewColumn {
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const isPage = tab?.input instanceof vscode.TabInputCustom && tab.input.uri.scheme === SCHEME;
  return !tab || isPage ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
}

function tabName(title: string): string {
  const letters = [...title.replace(/[\\/]/g, " ").replaceAll("`", "")];
  return letters.slice(0, TAB_LENGTH).join("") + (letters.length > TAB_LENGTH ? "…" : "");
}

/** The preview refuses `file:` links, but follows a path from the workspace's first folder. */
function withPreviewLinks(markdown: string): string {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri;
  return markdown.replace(/\[((?:\\.|[^[\]\\])*)\]\(<(file:\/[^<>\s]*)>\)/g, (_, label, target) => {
    if (!root) return label;
    const file = vscode.Uri.parse(target);
    const steps = path.relative(root.fsPath, file.fsPath).split(path.sep).map(encodeURIComponent);
    return `[${label}](</${steps.join("/")}#${file.fragment}>)`;
  });
}
