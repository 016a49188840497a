import type { GitHub, MergeGroupTarget, PullTarget, Repository, Target } from "../context.ts";

/** A pull request as it is now, or a merge group. A fork's commits are read through the base repository. */
export interface Change {
  readonly repository: Repository;
  readonly headSha: string;
  /** A tip of the base branch, which need not be the merge base. */
  readonly baseSha: string;
  readonly isPrivate: boolean;
  readonly htmlUrl: string | undefined;
  readonly pull?: Pull;
}

interface Pull {
  readonly number: number;
  readonly isOpen: boolean;
  readonly isDraft: boolean;
  readonly isFromFork: boolean;
  readonly baseRef: string;
  readonly mayHaveComments: boolean;
}

export type PullChange = Change & { readonly pull: Pull };

export function isPull(change: Change): change is PullChange {
  return change.pull !== undefined;
}

export function readTarget(octokit: GitHub, target: Target): Promise<Change> {
  return "number" in target ? readPull(octokit, target) : readMergeGroup(octokit, target);
}

async function readPull(octokit: GitHub, { owner, repo, number }: PullTarget): Promise<PullChange> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  const { data } = await octokit.request(route, { owner, repo, pull_number: number });
  return {
    repository: { owner, repo },
    headSha: data.head.sha,
    baseSha: data.base.sha,
    isPrivate: data.base.repo.private,
    htmlUrl: data.base.repo.html_url,
    pull: {
      number,
      isOpen: data.state === "open",
      isDraft: data.draft ?? false,
      // A fork that was deleted is null.
      isFromFork: data.head.repo?.full_name !== data.base.repo.full_name,
      baseRef: data.base.ref,
      mayHaveComments: data.review_comments !== 0,
    },
  };
}

async function readMergeGroup(octokit: GitHub, target: MergeGroupTarget): Promise<Change> {
  const { owner, repo, headSha, baseSha } = target;
  const { data } = await octokit.request("GET /repos/{owner}/{repo}", { owner, repo });
  return { repository: { owner, repo }, headSha, baseSha, isPrivate: data.private, htmlUrl: data.html_url };
}

/** Whether the pull request has had a push or a new base since it was read, or was closed. */
export async function hasMoved(octokit: GitHub, { repository, headSha, pull }: PullChange): Promise<boolean> {
  const now = await readPull(octokit, { ...repository, number: pull.number });
  return now.headSha !== headSha || now.pull.baseRef !== pull.baseRef || now.pull.isOpen !== pull.isOpen;
}

/** The parameters that every route of a pull request takes. */
export function pullParameters({ repository, pull }: PullChange): Repository & { pull_number: number } {
  return { ...repository, pull_number: pull.number };
}
