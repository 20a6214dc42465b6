/** The status bar item: what the analysis assumes for the file in view. */

import * as vscode from "vscode";
import { isPython } from "./active";
import { describeFailure, showFailure } from "./failure";
import type { LaunchError } from "./launch";
import { type Status, statusRequest } from "./protocol";
import type { Server } from "./server";

const SETTLE_MS = 300;

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
    99,
  );
  private readonly subscriptions: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;
  private announced: LaunchError | undefined;
  /** A page in the next column does not change which file the item is about. */
  private document: vscode.TextDocument | undefined;
  current: { uri: vscode.Uri; status: Status } | undefined;

  constructor(private readonly server: Server) {
    this.item.name = "MindSpore";
    this.item.command = "msls.changeTarget";
    const schedule = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), SETTLE_MS);
    };
    this.subscriptions = [
      this.item,
      server.onDidChange(schedule),
      vscode.window.onDidChangeActiveTextEditor(schedule),
      vscode.window.onDidChangeVisibleTextEditors(schedule),
      vscode.workspace.onDidSaveTextDocument(schedule),
      vscode.languages.onDidChangeDiagnostics(schedule),
    ];
  }

  private async refresh(): Promise<void> {
    // The Output panel counts as a text editor, but has the focus while the code stays in view.
    const inView = vscode.window.visibleTextEditors
      .map((editor) => editor.document)
      .filter((each) => each.uri.scheme !== "output");
    const document =
      inView.find((each) => each === vscode.window.activeTextEditor?.document) ??
      inView.find((each) => each === this.document) ??
      inView[0];
    this.document = document;
    const { client, failure } = this.server;
    if (!document || !isPython(document)) return this.hide();
    if (failure) {
      // A project that does not use MindSpore hears nothing, not even of a failure.
      return /\bmindspore\b/.test(document.getText()) ? this.showFailed(failure) : this.hide();
    }
    const status = await client
      ?.sendRequest(statusRequest, { uri: client.code2ProtocolConverter.asUri(document.uri) })
      .catch(() => null);
    if (document !== this.document || client !== this.server.client) return;
    if (status?.usesMindspore) this.show(document.uri, status);
    else this.hide();
  }

  private show(uri: vscode.Uri, status: Status): void {
    this.setCurrent({ uri, status });
    const release = `${status.doubt ? "$(warning) " : ""}MindSpore ${status.release}${status.guessed ? "?" : ""}`;
    const names: Record<string, string> = {
      auto: vscode.l10n.t("auto mode"),
      graph: vscode.l10n.t("graph mode"),
      pynative: "PyNative",
    };
    const mode = names[status.mode] ?? status.mode;
    this.item.text = [release, mode, status.device].filter(Boolean).join(" · ");
    this.item.tooltip = [
      vscode.l10n.t("Release: {0} ({1})", status.release, status.reason.replaceAll("`", "")),
      ...(status.doubt ? [status.doubt] : []),
      vscode.l10n.t("Mode: {0}", mode),
      vscode.l10n.t("Device: {0}", status.device ?? vscode.l10n.t("not known")),
      vscode.l10n.t("Click to change them."),
    ].join("\n");
    this.item.backgroundColor = undefined;
    this.item.show();
  }

  private showFailed(failure: LaunchError): void {
    this.setCurrent(undefined);
    this.item.text = "$(error) MindSpore";
    this.item.tooltip = describeFailure(failure);
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    this.item.show();
    if (failure !== this.announced) void showFailure(failure);
    this.announced = failure;
  }

  private hide(): void {
    this.setCurrent(undefined);
    this.item.hide();
  }

  private setCurrent(current: StatusBar["current"]): void {
    this.current = current;
    void vscode.commands.executeCommand("setContext", "msls.usesMindspore", Boolean(current));
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
