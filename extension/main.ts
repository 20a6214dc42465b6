/** The extension's entry point: wires the parts together. All analysis is the server's. */

import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { ActiveInterpreter } from "./interpreter";
import { Pages } from "./pages";
import { Server } from "./server";
import { SECTION } from "./settings";
import { StatusBar } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("MindSpore", { log: true });
  const surroundings = { log, interpreter: new ActiveInterpreter(log), pages: new Pages() };
  const server = new Server(context.extensionPath, surroundings);
  const statusBar = new StatusBar(server);
  context.subscriptions.push(
    ...Object.values(surroundings),
    statusBar,
    ...registerCommands(context.extensionUri, server, statusBar, surroundings),
    surroundings.interpreter.onDidChange(() => server.reconfigure()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.serverCommand`)) void server.restart();
      else if (change.affectsConfiguration(SECTION)) void server.reconfigure();
    }),
    // Trust can change which server is to run, not only what the server may do.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  running = server;
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
