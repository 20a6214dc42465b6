/** The code that a command of the palette is about. */

import * as vscode from "vscode";
import { DOCUMENTS } from "./client";

export interface Place {
  uri: vscode.Uri;
  line: number;
}

/** In a notebook, a cell may be selected with no cursor in it, or be one of Markdown. */
export function activeCode(): Place | undefined {
  const notebook = vscode.window.activeNotebookEditor;
  const editor = vscode.window.activeTextEditor;
  if (!notebook) return editor && placeIn(editor);
  const all = notebook.notebook.getCells();
  const selected = all[notebook.selection.start]?.document;
  const document = [selected, ...all.map((cell) => cell.document)].find(isPython);
  if (document && document === editor?.document) return placeIn(editor);
  // With no cursor, the cell's first class is meant.
  const lines = document?.getText().split("\n") ?? [];
  const line = lines.findIndex((text) => text.startsWith("class "));
  return document && { uri: document.uri, line: Math.max(line, 0) };
}

export function isPython(document: vscode.TextDocument | undefined): boolean {
  return document !== undefined && vscode.languages.match(DOCUMENTS, document) > 0;
}

function placeIn({ document, selection }: vscode.TextEditor): Place | undefined {
  return isPython(document) ? { uri: document.uri, line: selection.active.line } : undefined;
}
