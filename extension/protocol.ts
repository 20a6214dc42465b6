/** What the server and this client say to each other beyond standard LSP. */

import { NotificationType, RequestType } from "vscode-languageclient/node";

export interface Status {
  usesMindspore: boolean;
  release: string;
  guessed: boolean;
  reason: string;
  mode: string;
  device: string | null;
  doubt?: string;
}

export const statusRequest = new RequestType<{ uri: string }, Status | null, void>("msls/status");

export const rulePageRequest = new RequestType<{ code: string }, string | null, void>(
  "msls/rulePage",
);

/** A question that is asked again has the refused `value`, and its `problem`. */
export interface Question {
  prompt: string;
  placeholder?: string;
  value?: string;
  problem?: string;
}

export const askInputRequest = new RequestType<Question, string | null, void>("msls/askInput");

export const reportNotification = new NotificationType<{ title: string; markdown: string }>(
  "msls/report",
);
