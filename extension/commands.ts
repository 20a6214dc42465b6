/** The commands of the palette. Most only hand the editor's position to the server. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { activeCode, type Place } from "./active";
import type { Surroundings } from "./client";
import { execute } from "./execute";
import { showFailure } from "./failure";
import { logToExplain } from "./logs";
import { rulePageRequest } from "./protocol";
import type { Server } from "./server";
import { openSetting } from "./settings";
import { choosePython, connectHost, openExample } from "./setup";
import type { StatusBar } from "./status";
import { changeTarget } from "./target";
import { openWalkthrough } from "./walkthrough";

export function registerCommands(
  home: vscode.Uri,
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
  const resource = () => statusBar.current?.uri ?? vscode.window.activeTextEditor?.document.uri;
  const commands = {
    verifyCell: withServer((client) => run(client, "verify", ({ line }) => ({ line }))),
    verifyFile: withServer((client) => run(client, "verify")),
    rehearse: withServer((client) => run(client, "rehearse")),
    rehearseWithArguments: withServer((client) => run(client, "rehearse", () => ({ ask: true }))),
    checkWorkspace: withServer(async (client) => {
      if (!(await execute(client, "msls.server.checkWorkspace", {}))) return;
      await vscode.commands.executeCommand("workbench.action.problems.focus");
    }),
    checkOpenFiles: withServer((client) => execute(client, "msls.server.checkOpenFiles", {})),
    fixAll: withServer((client) => run(client, "fixAll")),
    explainLog: withServer(explainLog),
    changeTarget: withServer(() => changeTarget(resource(), statusBar.current?.status)),
    choosePython: () => choosePython(resource()),
    connectHost: () => connectHost(resource()),
    openSetting: (name: unknown) => openSetting(String(name), resource()),
    readHost: withServer((client) => {
      const uri = resource();
      return execute(client, "msls.server.readHost", {
        uri: uri && client.code2ProtocolConverter.asUri(uri),
      });
    }),
    getStarted: openWalkthrough,
    openExample: () => openExample(home),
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

async function run(
  client: LanguageClient,
  command: string,
  more: (place: Place) => object = () => ({}),
): Promise<void> {
  const place = activeCode();
  if (!place) {
    void vscode.window.showInformationMessage(vscode.l10n.t("Open a Python file first."));
    return;
  }
  const uri = client.code2ProtocolConverter.asUri(place.uri);
  await execute(client, `msls.server.${command}`, { uri, ...more(place) });
}

async function explainLog(client: LanguageClient): Promise<void> {
  const text = await logToExplain();
  const place = activeCode();
  const uri = place && client.code2ProtocolConverter.asUri(place.uri);
  if (text) {
    await execute(client, "msls.server.explainLog", { text, uri });
  } else {
    void vscode.window.showInformationMessage(
      vscode.l10n.t("Select or copy a MindSpore error log first."),
    );
  }
}
