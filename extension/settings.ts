/** The `msls` settings, as the server is to see them. */

import { homedir } from "node:os";
import * as vscode from "vscode";

export const SECTION = "msls";

type Table = Record<string, unknown>;

export function settingsOf(resource: vscode.Uri | undefined): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION, resource);
}

/** VS Code expands variables in tasks and launch configurations, but not in settings. */
export function expand(value: string, resource: vscode.Uri | undefined): string {
  const folder =
    (resource && vscode.workspace.getWorkspaceFolder(resource)) ??
    vscode.workspace.workspaceFolders?.[0];
  return value
    .replace(/^~(?=[\\/])|\$\{userHome\}/g, homedir)
    .replace(/\$\{workspaceFolder\}/g, (variable) => folder?.uri.fsPath ?? variable);
}

export function settingsForServer(
  resource: vscode.Uri | undefined,
  defaultPython: string | undefined,
): Table {
  const settings = {
    ...vscode.workspace.getConfiguration(undefined, resource).get<Table>(SECTION),
  };
  for (const name of ["python", "sshConfig", "baseline"]) {
    const value = settings[name];
    if (typeof value === "string") settings[name] = expand(value, resource);
  }
  return { ...settings, defaultPython: defaultPython ?? null };
}

/** Writes where the change takes effect for `resource`, and for as little else as possible. */
export function changeSetting(name: string, value: unknown, resource?: vscode.Uri): Thenable<void> {
  const { Global, Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
  const inFolder = resource && vscode.workspace.getWorkspaceFolder(resource);
  const wider = vscode.workspace.workspaceFolders ? Workspace : Global;
  return settingsOf(resource).update(name, value, inFolder ? WorkspaceFolder : wider);
}

/** In the narrowest scope that sets it, as a change in a wider one would have no effect. */
export function openSetting(name: string, resource: vscode.Uri | undefined): Thenable<unknown> {
  const values = settingsOf(resource).inspect(name);
  const query = `@id:${SECTION}.${name}`;
  const isOfFolder = vscode.workspace.workspaceFile && values?.workspaceFolderValue !== undefined;
  if (isOfFolder) {
    return vscode.commands.executeCommand("workbench.action.openFolderSettings", { query });
  }
  const scope = values?.workspaceValue === undefined ? "" : "Workspace";
  return vscode.commands.executeCommand(`workbench.action.open${scope}Settings`, { query });
}
