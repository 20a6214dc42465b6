/** Keeps the server running, and says why when it cannot. */

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  type LanguageClient,
} from "vscode-languageclient/node";
import { createClient, type Surroundings } from "./client";
import { findLaunch, type Launch, LaunchError } from "./launch";

const MAX_CRASHES = 5;
const CRASH_WINDOW_MS = 3 * 60_000;
const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 3000;

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts, stops or gets new settings. */
  readonly onDidChange = this.changed.event;
  client: LanguageClient | undefined;
  failure: LaunchError | undefined;
  private child: ChildProcess | undefined;
  private crashes: number[] = [];
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly home: string,
    private readonly surroundings: Surroundings,
  ) {}

  restart(): Promise<void> {
    return this.enqueue(async () => {
      await this.halt();
      await this.start();
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.halt());
  }

  /** New settings may also be what a server that could not start was waiting for. */
  reconfigure(): Promise<void> {
    return this.enqueue(async () => {
      if (!this.client) return this.start();
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: null,
      });
    });
  }

  /** The client, once a start that is under way has ended. */
  async ready(): Promise<LanguageClient | undefined> {
    await this.queue;
    return this.client;
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(step)
      .catch((error) => this.surroundings.log.error(String(error)))
      .then(() => this.changed.fire());
    return this.queue;
  }

  private async start(): Promise<void> {
    const { interpreter, log } = this.surroundings;
    try {
      await this.connect(await findLaunch(this.home, interpreter, log));
      this.failure = undefined;
    } catch (error) {
      this.failure = error instanceof LaunchError ? error : stoppedBy(String(error));
      log.error(this.failure.message);
      await this.halt();
    }
  }

  private async connect({ program, args }: Launch): Promise<void> {
    const { log } = this.surroundings;
    log.info(`Starting ${[program, ...args].join(" ")}`);
    // Not in the workspace, where a `.python-version` could choose what a pyenv shim runs.
    const child = spawn(program, args, { cwd: this.home, windowsHide: true });
    this.child = child;
    let lastWords = "";
    createInterface(child.stderr).on("line", (line) => {
      lastWords = line.trim() || lastWords;
      log.info(line);
    });
    const ended = new Promise<string>((resolve) => {
      child.once("error", (error) => resolve(error.message));
      // A moment for its last words. "close" would wait for processes that it left behind.
      child.once("exit", (status, signal) =>
        setTimeout(() => resolve(signal ?? (lastWords || `exit status ${status}`)), 200),
      );
    });
    const client = createClient(child, this.surroundings);
    const problem = await Promise.race([
      client.start().catch((error) => Promise.race([ended, after(1000, String(error))])),
      ended,
      after(START_TIMEOUT_MS, vscode.l10n.t("it did not answer")),
    ]);
    if (typeof problem === "string") throw stoppedBy(problem);
    log.info(`The server is running as process ${child.pid}`);
    this.client = client;
    void ended.then((reason) => this.enqueue(() => this.recover(child, reason)));
  }

  private async recover(child: ChildProcess, reason: string): Promise<void> {
    if (child !== this.child) return;
    this.surroundings.log.error(`The server stopped: ${reason}`);
    await this.halt();
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (this.crashes.length < MAX_CRASHES) return this.start();
    this.crashes = [];
    this.failure = stoppedBy(reason);
  }

  private async halt(): Promise<void> {
    const { client, child } = this;
    this.client = this.child = undefined;
    if (client?.isRunning()) await client.stop(STOP_TIMEOUT_MS).catch(() => undefined);
    // At the end of its input the server stops its own children and exits.
    child?.stdin?.end();
    setTimeout(() => child?.kill(), STOP_TIMEOUT_MS).unref();
  }
}

function stoppedBy(reason: string): LaunchError {
  return new LaunchError(
    vscode.l10n.t(
      "It stopped ({0}). See the log, and check the setting msls.serverCommand if you use it.",
      reason,
    ),
    "msls.serverCommand",
  );
}

function after<T>(milliseconds: number, value: T): Promise<T> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds, value).unref());
}
