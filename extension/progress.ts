/** Work that can be cancelled gets a notification with a Cancel button; the default hides it. */

import * as vscode from "vscode";
import type { Middleware, ProgressToken } from "vscode-languageclient/node";

interface Shown {
  progress: vscode.Progress<{ message?: string }>;
  end: () => void;
}

export class ProgressNotifications implements vscode.Disposable {
  private readonly shown = new Map<ProgressToken, Shown>();

  constructor(private readonly cancel: (token: ProgressToken) => void) {}

  readonly handle: NonNullable<Middleware["handleWorkDoneProgress"]> = (token, step, next) => {
    if (step.kind === "begin" && step.cancellable) this.show(token, step.title);
    const shown = this.shown.get(token);
    if (step.kind === "end") {
      shown?.end();
      this.shown.delete(token);
      next(token, step);
    } else if (shown) {
      shown.progress.report({ message: step.message });
    } else {
      next(token, step);
    }
  };

  private show(token: ProgressToken, title: string): void {
    const options = { location: vscode.ProgressLocation.Notification, cancellable: true, title };
    void vscode.window.withProgress(options, (progress, cancellation) => {
      cancellation.onCancellationRequested(() => this.cancel(token));
      return new Promise<void>((end) => this.shown.set(token, { progress, end }));
    });
  }

  dispose(): void {
    for (const { end } of this.shown.values()) end();
    this.shown.clear();
  }
}
