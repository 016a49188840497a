import type { MergeGroupTarget, PullTarget, Repository, Target } from "../../github/context.ts";

/** Raise it when a worker of the previous release would misread a job. */
export const JOB_VERSION = 1;
const HEADS_KEPT = 10;

/** Says where to look, and never what is there: events come late, twice and out of order. */
export interface Job {
  readonly version: number;
  readonly installation: number;
  /** GitHub's id of the webhook that asked for it, or "catch-up". */
  readonly delivery: string;
  readonly queuedAt: number;
  /** Attempts that ended in an error. */
  readonly failures: number;
  readonly task: Task;
}

export type Task =
  | { readonly kind: "pull"; readonly target: PullTarget; readonly push?: Push }
  | { readonly kind: "merge-group"; readonly target: MergeGroupTarget }
  /** Run again whatever has a check on this commit. */
  | { readonly kind: "commit"; readonly target: Repository & { readonly headSha: string } }
  /** Look for anything that was missed in the installation's repositories. */
  | { readonly kind: "installation" };

/** The head that an event named, and GitHub's time for it. */
interface Push {
  readonly sha: string;
  readonly at: number;
}

export function newJob(installation: number, delivery: string, task: Task): Job {
  return { version: JOB_VERSION, installation, delivery, queuedAt: Date.now(), failures: 0, task };
}

export function taskFor(target: Target): Task {
  return "number" in target ? { kind: "pull", target } : { kind: "merge-group", target };
}

/** Jobs with one key never run at the same time, and those that wait are merged. */
export function jobKey({ installation, task }: Job): string {
  if (task.kind === "installation") return `installation/${installation}`;
  const { owner, repo } = task.target;
  const subject = task.kind === "pull" ? task.target.number : task.target.headSha;
  return `${task.kind}/${owner}/${repo}/${subject}`.toLowerCase();
}

/** Whether a job of the same key names a later head. GitHub's times are whole seconds, so a tie counts. */
export function supersedes(later: Job, earlier: Job): boolean {
  if (later.task.kind !== "pull" || earlier.task.kind !== "pull") return false;
  const [next, last] = [later.task.push, earlier.task.push];
  return next !== undefined && last !== undefined && next.sha !== last.sha && next.at >= last.at;
}

/** One job that does the work of two with the same key. */
export function mergeJobs(earlier: Job, later: Job): Job {
  const lead = supersedes(later, earlier) ? later : earlier;
  const [first, second] = [earlier.task, later.task];
  if (first.kind === "merge-group" && second.kind === "merge-group") {
    return { ...lead, task: second.target.rerun ? second : first };
  }
  if (first.kind !== "pull" || second.kind !== "pull") return lead;
  const heads = new Set([...(first.target.seenHeads ?? []), ...(second.target.seenHeads ?? [])]);
  const target = {
    ...second.target,
    rerun: first.target.rerun || second.target.rerun,
    seenHeads: [...heads].slice(-HEADS_KEPT),
  };
  const push = lead === later ? second.push : (first.push ?? second.push);
  return { ...lead, task: { kind: "pull", target, push } };
}

/** What every log line about a job carries. */
export function logFields({ delivery, installation, task }: Job): object {
  if (task.kind === "installation") return { delivery, installation };
  const repository = `${task.target.owner}/${task.target.repo}`;
  const subject = task.kind === "pull" ? { pull: task.target.number } : { commit: task.target.headSha };
  return { delivery, installation, repository, ...subject };
}
