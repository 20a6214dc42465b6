/** The interpreter that is selected in the Python extension, where that is installed. */

import * as vscode from "vscode";

interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource?: vscode.Uri): { path: string };
    resolveEnvironment(path: {
      path: string;
    }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

/** The Python extension can take long to look for environments, and findings should not wait. */
const PATIENCE_MS = 3000;

export class ActiveInterpreter implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable[] = [this.changed];
  private readonly lateAnswers = new Map<string, string | undefined>();
  private api: Promise<PythonApi | undefined> | undefined;

  constructor(private readonly log: vscode.LogOutputChannel) {
    const notice = () => {
      if (!this.api && this.connect()) this.changed.fire();
    };
    this.subscriptions.push(
      vscode.extensions.onDidChange(notice),
      vscode.workspace.onDidGrantWorkspaceTrust(notice),
    );
  }

  /** An answer that comes too late is announced as a change. */
  async of(resource: vscode.Uri | undefined): Promise<string | undefined> {
    const answer = this.ask(resource);
    const late = Symbol();
    const first = await Promise.race([
      answer,
      new Promise<typeof late>((resolve) => setTimeout(resolve, PATIENCE_MS, late)),
    ]);
    if (first !== late) return first;
    const key = String(resource);
    const known = this.lateAnswers.get(key);
    void answer.then((python) => {
      this.lateAnswers.set(key, python);
      if (python !== known) this.changed.fire();
    });
    return known;
  }

  private async ask(resource: vscode.Uri | undefined): Promise<string | undefined> {
    try {
      const environments = (await this.connect())?.environments;
      const active = environments?.getActiveEnvironmentPath(resource);
      return active && (await environments?.resolveEnvironment(active))?.executable.uri?.fsPath;
    } catch (error) {
      this.log.warn(`The Python extension named no interpreter: ${error}`);
      return undefined;
    }
  }

  /** Never in an untrusted workspace, which could have brought the selected interpreter. */
  private connect(): Promise<PythonApi | undefined> | undefined {
    const extension = vscode.extensions.getExtension<PythonApi>("ms-python.python");
    if (extension && vscode.workspace.isTrusted) {
      this.api ??= Promise.resolve(extension.activate()).then((api) => {
        const onDidChange = api.environments.onDidChangeActiveEnvironmentPath;
        this.subscriptions.push(onDidChange(() => this.changed.fire()));
        return api;
      });
    }
    return this.api;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
