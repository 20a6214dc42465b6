/** Sends a command to the server, for the palette, the lenses and the light bulb alike. */

import * as vscode from "vscode";
import {
  ErrorCodes,
  ExecuteCommandRequest,
  type LanguageClient,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageclient/node";
import { markDone } from "./walkthrough";

const CUT_OFF: number[] = [ErrorCodes.PendingResponseRejected, ErrorCodes.ConnectionInactive];

/** Null if it did not finish. That the user cancelled it is no error. */
export async function execute(
  client: LanguageClient,
  command: string,
  argument: unknown,
): Promise<unknown> {
  try {
    const params = { command, arguments: [argument] };
    const result = await client.sendRequest(ExecuteCommandRequest.type, params);
    if (result?.mindspore) markDone("verify");
    return result;
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    if (error.code === LSPErrorCodes.RequestCancelled) return null;
    if (!CUT_OFF.includes(error.code)) throw error;
    void vscode.window.showWarningMessage(
      vscode.l10n.t("The MindSpore server stopped before it had finished. Try again."),
    );
    return null;
  }
}
