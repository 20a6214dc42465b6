/** The commands of the palette. Most only hand the editor's position to the server. */

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import { DOCUMENTS, type Surroundings } from "./client";
import { showFailure } from "./failure";
import { rulePageRequest } from "./protocol";
import type { Server } from "./server";
import type { StatusBar } from "./status";
import { changeTarget } from "./target";

export function registerCommands(
  server: Server,
  statusBar: StatusBar,
  { log, pages }: Surroundings,
): vscode.Disposable[] {
  const withServer =
    (action: (client: LanguageClient, argument?: unknown) => Promise<unknown>) =>
    async (argument?: unknown) => {
      const client = await server.ready();
      if (client) await action(client, argument);
      else if (server.failure) void showFailure(server.failure);
    };
  const commands = {
    verifyCell: withServer((client) => run(client, "verify", { line: activeLine() })),
    verifyFile: withServer((client) => run(client, "verify")),
    rehearse: withServer((client) => run(client, "rehearse")),
    rehearseWithArguments: withServer((client) => run(client, "rehearse", { ask: true })),
    checkWorkspace: withServer(async (client) => {
      await execute(client, "checkWorkspace", {});
      await vscode.commands.executeCommand("workbench.action.problems.focus");
    }),
    fixAll: () =>
      vscode.commands.executeCommand("editor.action.sourceAction", {
        kind: "source.fixAll.msls",
        apply: "first",
      }),
    explainLog: withServer(explainLog),
    changeTarget: withServer(() => {
      const { uri, status } = statusBar.current ?? {};
      return changeTarget(uri ?? vscode.window.activeTextEditor?.document.uri, status);
    }),
    showRule: withServer(async (client, given) => {
      const prompt = vscode.l10n.t("A rule's code, such as MS101");
      const code = typeof given === "string" ? given : await vscode.window.showInputBox({ prompt });
      if (!code) return;
      const page = await client.sendRequest(rulePageRequest, { code: code.trim() });
      if (page) await pages.show(code.trim().toUpperCase(), page);
      else void vscode.window.showWarningMessage(vscode.l10n.t("There is no rule {0}.", code));
    }),
    showLog: () => log.show(),
    restart: () => server.restart(),
  };
  return Object.entries(commands).map(([name, action]) =>
    vscode.commands.registerCommand(`msls.${name}`, action),
  );
}

function execute(client: LanguageClient, name: string, argument: object): Promise<unknown> {
  return client.sendRequest(ExecuteCommandRequest.type, {
    command: `msls.server.${name}`,
    arguments: [argument],
  });
}

function activePythonUri(client: LanguageClient): string | undefined {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !vscode.languages.match(DOCUMENTS, document)) return undefined;
  return client.code2ProtocolConverter.asUri(document.uri);
}

function activeLine(): number | undefined {
  return vscode.window.activeTextEditor?.selection.active.line;
}

async function run(client: LanguageClient, command: string, more: object = {}): Promise<void> {
  const uri = activePythonUri(client);
  if (uri) await execute(client, command, { uri, ...more });
  else void vscode.window.showInformationMessage(vscode.l10n.t("Open a Python file first."));
}

async function explainLog(client: LanguageClient): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection).trim();
  const text = selected || (await vscode.env.clipboard.readText()).trim();
  if (text) {
    await execute(client, "explainLog", { text, uri: activePythonUri(client) });
  } else {
    void vscode.window.showInformationMessage(
      vscode.l10n.t("Select or copy a MindSpore error log first."),
    );
  }
}
