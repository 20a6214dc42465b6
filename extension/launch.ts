/** Finds the command that starts the server: the configured one, else the bundled one. */

import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { ActiveInterpreter } from "./interpreter";
import { expand, settingsOf } from "./settings";

export interface Launch {
  program: string;
  args: string[];
}

/** Its message says why and what to do; `setting` is the one that can mend it. */
export class LaunchError extends Error {
  constructor(
    message: string,
    readonly setting: string,
  ) {
    super(message);
  }
}

// -I and -S keep the workspace and the environment's own packages off sys.path.
const PYTHON_FLAGS = ["-I", "-S", "-X", "utf8"];
const PYTHON_NAMES = ["3", "", "3.13", "3.12", "3.11", "3.10", "3.9"].map((v) => `python${v}`);
const PROBE_TIMEOUT_MS = 60_000;
const UNSUPPORTED = 3;
const SUFFIXES = process.platform === "win32" ? [".exe", ""] : [""];

export async function findLaunch(
  home: string,
  interpreter: ActiveInterpreter,
  log: vscode.LogOutputChannel,
): Promise<Launch> {
  return configuredLaunch() ?? (await bundledLaunch(home, interpreter, log));
}

function configuredLaunch(): Launch | undefined {
  const setting = vscode.workspace.isTrusted && settingsOf(undefined).get("serverCommand");
  const words = [setting || []].flat().map((word) => expand(String(word), undefined));
  const [name, ...args] = words;
  if (!name) return undefined;
  const [program] = locate(name, vscode.workspace.workspaceFolders?.[0]?.uri);
  if (program) return { program, args };
  throw new LaunchError(
    vscode.l10n.t(
      "{0} does not exist. Correct the setting msls.serverCommand, or clear it to use the bundled server.",
      name,
    ),
    "msls.serverCommand",
  );
}

async function bundledLaunch(
  home: string,
  interpreter: ActiveInterpreter,
  log: vscode.LogOutputChannel,
): Promise<Launch> {
  const args = [...PYTHON_FLAGS, path.join(home, "bundled", "boot.py")];
  const refusals = new Map<string, string>();
  for await (const program of pythons(interpreter)) {
    if (refusals.has(program)) continue;
    const refusal = await probe(program, args, home);
    if (refusal === undefined) return { program, args };
    refusals.set(program, refusal);
    log.warn(`${program} cannot run the bundled server: ${refusal}`);
  }
  const [first] = refusals;
  const why = first
    ? vscode.l10n.t("{0} cannot run it ({1}).", ...first)
    : vscode.l10n.t("No Python was found.");
  const what = vscode.workspace.isTrusted
    ? vscode.l10n.t(
        "It needs Python 3.9 to 3.13 and the .vsix for {0}. Name such a Python in the setting msls.python.",
        `${process.platform}-${process.arch}`,
      )
    : vscode.l10n.t("In Restricted Mode it needs Python 3.9 to 3.13 on PATH.");
  throw new LaunchError(`${why} ${what}`, "msls.python");
}

/** Best first. The server reads the project's MindSpore as files, so any of them will do. */
async function* pythons(interpreter: ActiveInterpreter): AsyncGenerator<string> {
  const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [];
  for (const folder of folders.length ? folders : [undefined]) {
    const setting = vscode.workspace.isTrusted && settingsOf(folder).get("python");
    if (typeof setting === "string" && setting) yield* locate(expand(setting, folder), folder);
    const active = await interpreter.of(folder);
    if (active) yield active;
  }
  const onPath = PYTHON_NAMES.flatMap((name) => locate(name, undefined));
  yield* onPath.filter(
    (python) =>
      vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(python)),
  );
}

/** The programs that `name` can mean: a path, an environment's folder, or a name on PATH. */
function locate(name: string, folder: vscode.Uri | undefined): string[] {
  const places = [];
  if (path.isAbsolute(name) || folder) {
    const place = path.resolve(folder?.fsPath ?? "", name);
    places.push(...["bin", "Scripts", ""].map((inner) => path.join(place, inner, "python")));
    if (path.basename(name) !== name) places.push(place);
  }
  if (path.basename(name) === name) {
    const searched = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
    places.push(...searched.map((entry) => path.join(entry, name)));
  }
  return places
    .flatMap((place) => SUFFIXES.map((suffix) => place + suffix))
    .filter((place) => existsSync(place) && statSync(place).isFile());
}

/** Why this Python cannot run the bundled server, if it cannot. */
async function probe(python: string, args: string[], cwd: string): Promise<string | undefined> {
  try {
    await promisify(execFile)(python, [...args, "--probe"], { cwd, timeout: PROBE_TIMEOUT_MS });
    return undefined;
  } catch (error) {
    const failure = error as Error & { code?: unknown; stdout?: string; stderr?: string };
    const output = failure.code === UNSUPPORTED ? failure.stdout : failure.stderr;
    return lastLine(output || failure.message);
  }
}

function lastLine(text: string): string {
  return text.trim().split("\n").at(-1)?.trim() ?? "";
}
