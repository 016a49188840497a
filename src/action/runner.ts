import { appendFileSync, readFileSync } from "node:fs";
import type { Target } from "../github/context.ts";
import { printable } from "../output/printable.ts";
import { processGate } from "../secrets/gate.ts";

// How an Action talks to the runner: variables, files that they name, and commands on standard output.

interface Event {
  readonly pull_request?: { readonly number: number };
  readonly merge_group?: { readonly head_sha: string; readonly base_sha: string };
}

export function targetOfEvent(env: NodeJS.ProcessEnv): Target {
  const [owner, repo] = env.GITHUB_REPOSITORY?.split("/") ?? [];
  if (!owner || !repo || !env.GITHUB_EVENT_PATH) {
    throw new Error("This runs only in a GitHub workflow. Elsewhere, use `helmproof review`.");
  }
  const { pull_request, merge_group }: Event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8"));
  if (pull_request) return { owner, repo, number: pull_request.number };
  if (merge_group) return { owner, repo, headSha: merge_group.head_sha, baseSha: merge_group.base_sha };
  throw new Error(`helmproof runs on pull_request and merge_group events, not on ${env.GITHUB_EVENT_NAME}.`);
}

export function isSwitchedOn(env: NodeJS.ProcessEnv, input: string): boolean {
  const value = env[`INPUT_${input.toUpperCase()}`]?.trim().toLowerCase() || "false";
  if (value !== "true" && value !== "false") throw new Error(`The input "${input}" must be true or false.`);
  return value === "true";
}

export function workflowMessage(level: "notice" | "warning" | "error", message: string): void {
  console.log(`::${level} title=helmproof::${printable(processGate().quote(message)).replaceAll("%", "%25")}`);
}

export function appendTo(file: string | undefined, text: string): void {
  if (file) appendFileSync(file, `${text}\n`);
}
