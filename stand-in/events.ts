import { randomUUID } from "node:crypto";
import { appJson, checkRunJson, pullJson, repositoryJson, userJson } from "./payloads.ts";
import type { Pull } from "./pull.ts";
import type { CheckRun, MergeGroup } from "./records.ts";
import type { Repository } from "./repository.ts";

/** A webhook as it was when it was made. Deliver it late, twice or out of order, as GitHub may. */
export interface WebhookEvent {
  readonly guid: string;
  readonly name: string;
  readonly action: string;
  readonly repository: Repository;
  readonly body: string;
}

export function pullEvent(pull: Pull, action: string, extra: object = {}): WebhookEvent {
  const push = action === "synchronize" && { before: pull.previousHead.sha, after: pull.head.sha };
  const payload = { number: pull.number, pull_request: pullJson(pull), ...push, ...extra };
  return event("pull_request", action, pull.repository, payload);
}

export function mergeGroupEvent(repository: Repository, { ref, head, base }: MergeGroup): WebhookEvent {
  const refs = { head_ref: `refs/heads/${ref}`, base_ref: `refs/heads/${ref.split("/")[1]}` };
  const merge_group = { ...refs, head_sha: head.sha, base_sha: base.sha };
  return event("merge_group", "checks_requested", repository, { merge_group });
}

/** Names no pull request, as for a fork. */
export function checkRunEvent(repository: Repository, run: CheckRun): WebhookEvent {
  return event("check_run", "rerequested", repository, { check_run: checkRunJson(run) });
}

/** Names no pull request, as for a fork. */
export function checkSuiteEvent(repository: Repository, headSha: string): WebhookEvent {
  const check_suite = { id: repository.id, head_sha: headSha, head_branch: null, app: appJson(), pull_requests: [] };
  return event("check_suite", "rerequested", repository, { check_suite });
}

function event(name: string, action: string, repository: Repository, payload: object): WebhookEvent {
  const common = {
    action,
    repository: repositoryJson(repository),
    installation: { id: repository.installation.id },
    sender: userJson("author"),
  };
  return { guid: randomUUID(), name, action, repository, body: JSON.stringify({ ...common, ...payload }) };
}
