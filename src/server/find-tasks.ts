import type { ProbotOctokit } from "probot";
import { statusOf, unlessMissing } from "../github/api/requests.ts";
import { CHECK_NAME, targetOfCheckRun } from "../github/check/check-run.ts";
import type { Repository } from "../github/context.ts";
import { type Task, taskFor } from "./queue/job.ts";

/** Older pull requests are left alone, so that a first start does not comment on everything that is open. */
const RECENT_MS = 3 * 24 * 3600_000;
const JUST_NOW_MS = 3600_000;
const LAST_HEADS = 4;
/** A merge queue's branch ends in the commit that the group is built on. */
const QUEUE_BRANCH = /^refs\/heads\/gh-readonly-queue\/.+\/pr-\d+-(?<baseSha>[0-9a-f]{40})$/;

/** Everything that may still need its check. It asks one thing at a time, so as to leave room for reviews. */
export async function* tasksOfInstallation(octokit: ProbotOctokit): AsyncGenerator<Task> {
  for (const listed of await octokit.paginate("GET /installation/repositories", { per_page: 100 })) {
    // Open pull requests count as open issues.
    if (listed.archived || listed.disabled || listed.open_issues_count === 0) continue;
    try {
      yield* tasksOfRepository(octokit, { owner: listed.owner.login, repo: listed.name });
    } catch (error) {
      // Deleted, emptied or blocked since it was listed.
      if (![404, 409, 451].includes(statusOf(error) ?? 0)) throw error;
    }
  }
}

async function* tasksOfRepository(octokit: ProbotOctokit, repository: Repository): AsyncGenerator<Task> {
  const query = { ...repository, state: "open", sort: "updated", direction: "desc", per_page: 100 } as const;
  for await (const { data: pulls } of octokit.paginate.iterator("GET /repos/{owner}/{repo}/pulls", query)) {
    if (pulls.length === 0) return;
    const recent = pulls.filter((pull) => Date.now() - Date.parse(pull.updated_at) < RECENT_MS);
    for (const { number, head, updated_at } of recent) {
      const push = { sha: head.sha, at: Date.parse(updated_at) };
      const seenHeads = Date.now() - push.at < JUST_NOW_MS ? await lastHeads(octokit, repository, push.sha) : [];
      yield { kind: "pull", target: { ...repository, number, seenHeads }, push };
    }
    if (recent.length < pulls.length) break;
  }

  const { data: branches } = await octokit.rest.git.listMatchingRefs({ ...repository, ref: "heads/gh-readonly-queue" });
  for (const { ref, object } of branches) {
    const baseSha = QUEUE_BRANCH.exec(ref)?.groups?.baseSha;
    if (baseSha) yield taskFor({ ...repository, headSha: object.sha, baseSha });
  }
}

/** A process that was killed may have left a check run open, and the push that followed is not known. */
async function lastHeads(octokit: ProbotOctokit, repository: Repository, sha: string): Promise<string[]> {
  const listed = await unlessMissing(octokit.rest.repos.listCommits({ ...repository, sha, per_page: LAST_HEADS }));
  return listed?.data.map((commit) => commit.sha) ?? [];
}

/** What the App has checked on a commit, to be checked again. */
export async function* tasksOfCommit(
  octokit: ProbotOctokit,
  { headSha, ...repository }: Repository & { headSha: string },
  appId: number,
): AsyncGenerator<Task> {
  const query = { ...repository, ref: headSha, check_name: CHECK_NAME, app_id: appId, filter: "all" } as const;
  for (const run of await octokit.paginate("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", query)) {
    const target = run.app?.id === appId && targetOfCheckRun(run.external_id ?? "", repository, headSha);
    if (target) yield taskFor(target);
  }
}
