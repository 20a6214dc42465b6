/** The menu that changes the assumed release, mode and device. */

import * as vscode from "vscode";
import type { Status } from "./protocol";
import { changeSetting, settingsOf } from "./settings";

export async function changeTarget(uri?: vscode.Uri, status?: Status): Promise<void> {
  const aspects = [
    { label: vscode.l10n.t("Release"), description: status?.release, setting: "mindsporeVersion" },
    { label: vscode.l10n.t("Mode"), description: status?.mode, setting: "mode" },
    {
      label: vscode.l10n.t("Device"),
      description: status?.device ?? vscode.l10n.t("not known"),
      setting: "deviceTarget",
    },
  ];
  const aspect = await vscode.window.showQuickPick(aspects, {
    placeHolder: vscode.l10n.t("What should the checks assume?"),
  });
  if (!aspect) return;
  const value =
    aspect.setting === "mindsporeVersion"
      ? await askRelease(settingsOf(uri).get(aspect.setting))
      : await pick(aspect.label, aspect.setting === "mode" ? modes() : devices());
  if (value !== undefined) await changeSetting(aspect.setting, value || undefined, uri);
}

async function askRelease(value: string | undefined): Promise<string | undefined> {
  const prompt = vscode.l10n.t("A release such as 2.7 or 2.3.1. Leave it empty to detect it.");
  const validateInput = (text: string) =>
    /^\s*(v?\d+\.\d+[\w.+-]*)?\s*$/.test(text) ? undefined : prompt;
  return (await vscode.window.showInputBox({ value, prompt, validateInput }))?.trim();
}

function modes(): vscode.QuickPickItem[] {
  return [
    { label: "auto", description: vscode.l10n.t("what the code selects") },
    { label: "graph", description: vscode.l10n.t("every Cell is compiled") },
    { label: "pynative", description: vscode.l10n.t("only jit and export compile") },
  ];
}

function devices(): vscode.QuickPickItem[] {
  return ["Ascend", "GPU", "CPU"].map((label) => ({ label }));
}

async function pick(title: string, items: vscode.QuickPickItem[]): Promise<string | undefined> {
  const unset = {
    label: vscode.l10n.t("Not set"),
    description: vscode.l10n.t("as the project's settings or its code say"),
  };
  const item = await vscode.window.showQuickPick([...items, unset], { title });
  return item === unset ? "" : item?.label;
}
