/** Opens the walkthrough of the first start, and ticks its steps off. */

import * as vscode from "vscode";

const ID = "msls.msls#start";

export async function openWalkthrough(): Promise<void> {
  // VS Code loads walkthroughs on first use, and meanwhile would open its own.
  await aboutStep("welcome.markStepIncomplete", "none");
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", ID);
}

/** The manifest's events miss what a notification's button or a lens does. */
export function markDone(step: "python" | "verify"): void {
  void aboutStep("welcome.markStepComplete", step);
}

/** It fails for a step that is not loaded, which does no harm. */
function aboutStep(command: string, step: string): Thenable<unknown> {
  return vscode.commands.executeCommand(command, `${ID}#${step}`).then(undefined, () => undefined);
}
