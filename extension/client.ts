/** One language client, for the life of one server process. */

import type { ChildProcessWithoutNullStreams } from "node:child_process";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
  WorkDoneProgressCancelNotification,
} from "vscode-languageclient/node";
import { execute } from "./execute";
import type { ActiveInterpreter } from "./interpreter";
import { showServerMessage } from "./messages";
import type { Pages } from "./pages";
import { ProgressNotifications } from "./progress";
import { askInputRequest, reportNotification } from "./protocol";
import { askInput } from "./question";
import { SECTION, settingsForServer } from "./settings";

/** Not every scheme: the old side of a Git diff is no part of the project. */
export const DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({
  language: "python",
  scheme,
}));

export interface Surroundings {
  log: vscode.LogOutputChannel;
  interpreter: ActiveInterpreter;
  pages: Pages;
}

class QuietClient extends LanguageClient {
  /** `Server` says in one message why a start failed, where the library would show several. */
  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, this.state === State.Running && show !== "force" && show);
  }
}

export function createClient(
  child: ChildProcessWithoutNullStreams,
  { log, interpreter, pages }: Surroundings,
): LanguageClient {
  const progress = new ProgressNotifications((token) => {
    void client.sendNotification(WorkDoneProgressCancelNotification.type, { token });
  });
  child.once("exit", () => progress.dispose());
  const options: LanguageClientOptions = {
    documentSelector: DOCUMENTS,
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    initializationOptions: {
      trusted: vscode.workspace.isTrusted,
      reports: true,
      prompts: true,
      rulePageUri: "command:msls.showRule?%5B%22{code}%22%5D",
    },
    // `Server` watches the process, and restarts it.
    initializationFailedHandler: () => false,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
    },
    middleware: {
      handleWorkDoneProgress: progress.handle,
      executeCommand: (command, [argument]) => execute(client, command, argument),
      workspace: {
        configuration: ({ items }) =>
          Promise.all(
            items.map(async ({ section, scopeUri }) => {
              const resource = scopeUri ? vscode.Uri.parse(scopeUri) : undefined;
              if (section === "files.autoSave") {
                return vscode.workspace.getConfiguration("files", resource).get("autoSave") ?? null;
              }
              if (section !== SECTION) return null;
              return settingsForServer(resource, await interpreter.of(resource));
            }),
          ),
      },
    },
  };
  const streams = async () => ({ reader: child.stdout, writer: child.stdin });
  const client = new QuietClient(SECTION, "MindSpore", streams, options);
  client.onNotification(ShowMessageNotification.type, showServerMessage);
  client.onNotification(reportNotification, ({ title, markdown }) => pages.show(title, markdown));
  client.onRequest(askInputRequest, askInput);
  return client;
}
