/** The server's messages, with a button for each setting that they name. */

import * as vscode from "vscode";
import { MessageType, type ShowMessageParams } from "vscode-languageclient/node";
import { SECTION, settingsOf } from "./settings";

export interface Button {
  title: string;
  command: string;
  argument?: unknown;
}

type Show = (message: string, ...buttons: Button[]) => Thenable<Button | undefined>;

export async function offer(show: Show, message: string, buttons: Button[]): Promise<void> {
  const chosen = await show(message, ...buttons);
  if (chosen) await vscode.commands.executeCommand(chosen.command, chosen.argument);
}

export function showServerMessage({ type, message }: ShowMessageParams): void {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const lesser = type === MessageType.Warning ? showWarningMessage : showInformationMessage;
  const show = type === MessageType.Error ? showErrorMessage : lesser;
  // A notification has no code spans. It does have links, which a quoted file must not make.
  const plain = message.replaceAll("`", "").replaceAll("](", "] (");
  void offer(show, plain, settingsIn(message).flatMap(buttonsFor));
}

function settingsIn(message: string): string[] {
  const names = [...message.matchAll(/`msls\.(\w+)`/g)].map(([, name]) => name ?? "");
  return [...new Set(names)].filter((name) => settingsOf(undefined).has(name));
}

function buttonsFor(name: string): Button[] {
  const setting = `${SECTION}.${name}`;
  const open = {
    title: vscode.l10n.t("Open {0}", setting),
    command: "msls.openSetting",
    argument: name,
  };
  const choose = { title: vscode.l10n.t("Choose the Python"), command: "msls.choosePython" };
  return name === "python" ? [choose, open] : [open];
}
