import type { Context, Probot } from "probot";
import { targetOfCheckRun } from "../github/check/check-run.ts";
import type { Repository } from "../github/context.ts";
import { type Job, newJob, type Task, taskFor } from "./queue/job.ts";

type PullEvent = Context<"pull_request">["payload"];
type SuiteEvent = Context<"check_suite.rerequested">["payload"];

interface Delivery {
  readonly id: string;
  readonly payload: { readonly installation?: { readonly id: number } };
}

/** Turns each event that can change a verdict into a job. Nothing here calls GitHub. */
export function listenForEvents(probot: Probot, enqueue: (job: Job) => Promise<void>): void {
  const ask = async ({ id, payload: { installation } }: Delivery, ...tasks: Task[]): Promise<void> => {
    if (installation) await Promise.all(tasks.map((task) => enqueue(newJob(installation.id, id, task))));
  };

  probot.on(
    ["pull_request.opened", "pull_request.synchronize", "pull_request.reopened", "pull_request.ready_for_review"],
    (event) => ask(event, pullTask(event.repo(), event.payload)),
  );
  probot.on("pull_request.edited", async (event) => {
    if (event.payload.changes.base) await ask(event, pullTask(event.repo(), event.payload));
  });
  probot.on("check_run.rerequested", (event) => {
    const { external_id, head_sha: headSha } = event.payload.check_run;
    const target = targetOfCheckRun(external_id, event.repo(), headSha);
    return ask(event, target ? taskFor(target) : { kind: "commit", target: event.repo({ headSha }) });
  });
  probot.on("check_suite.rerequested", (event) => ask(event, ...suiteTasks(event.repo(), event.payload)));
  probot.on("merge_group.checks_requested", (event) => {
    const { head_sha: headSha, base_sha: baseSha } = event.payload.merge_group;
    return ask(event, { kind: "merge-group", target: event.repo({ headSha, baseSha }) });
  });
}

function pullTask(repository: Repository, payload: PullEvent): Task {
  const { number, head, updated_at } = payload.pull_request;
  const seenHeads = "before" in payload ? [payload.before, head.sha] : [head.sha];
  const push = { sha: head.sha, at: Date.parse(updated_at) || Date.now() };
  return { kind: "pull", target: { ...repository, number, seenHeads }, push };
}

/** A suite lists no pull request that comes from a fork, and it can list those that go to another repository. */
function suiteTasks(repository: Repository, payload: SuiteEvent): Task[] {
  const own = payload.check_suite.pull_requests.filter((pull) => pull.base.repo.id === payload.repository.id);
  if (own.length > 0) return own.map(({ number }) => taskFor({ ...repository, number, rerun: true }));
  return [{ kind: "commit", target: { ...repository, headSha: payload.check_suite.head_sha } }];
}
