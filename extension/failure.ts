/** Tells the user why the server is not running, and offers the ways out. */

import * as vscode from "vscode";
import type { LaunchError } from "./launch";
import { offer } from "./messages";

export function describeFailure(failure: LaunchError): string {
  return vscode.l10n.t("The MindSpore server is not running. {0}", failure.message);
}

export async function showFailure(failure: LaunchError): Promise<void> {
  const ways = [
    {
      title: vscode.l10n.t("Open Settings"),
      command: "workbench.action.openSettings",
      argument: failure.setting,
    },
    { title: vscode.l10n.t("Show Log"), command: "msls.showLog" },
    { title: vscode.l10n.t("Retry"), command: "msls.restart" },
  ];
  await offer(vscode.window.showErrorMessage, describeFailure(failure), ways);
}
