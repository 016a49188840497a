import type { Conclusion } from "../../output/verdict.ts";
import { NO_RETRY, writeOnce } from "../api/requests.ts";
import { shortKey } from "../comments/marker.ts";
import type { Repository, ReviewContext, Target } from "../context.ts";
import type { Change } from "../read/change.ts";
import type { Annotation } from "./annotations.ts";

export const CHECK_NAME = "helmproof";
const ANNOTATIONS_PER_REQUEST = 50;
const DRAFT = "/draft";

export interface CheckResult {
  readonly conclusion: Conclusion | "cancelled";
  readonly title: string;
  readonly summary: string;
  readonly text?: string | undefined;
  readonly annotations?: readonly Annotation[];
  /** Comments were held back, so the head needs another review once the draft is ready. */
  readonly heldForDraft?: boolean;
}

export const SUPERSEDED: CheckResult = {
  conclusion: "cancelled",
  title: "Superseded",
  summary: "The pull request changed before this review ended.",
};

interface Run {
  readonly id: number | bigint;
  readonly status: string;
  readonly conclusion?: string | null;
  readonly external_id?: string | null;
  readonly output?: { readonly annotations_count?: number };
}

/** For a re-run. GitHub's event names no pull request if that comes from a fork, so `external_id` does. */
export function targetOfCheckRun(externalId: string, repository: Repository, headSha: string): Target | undefined {
  const { owner, repo } = repository;
  const [, number, baseSha] = /^(?:pull\/(\d+)\/|merge-group\/([0-9a-f]+)$)/.exec(externalId) ?? [];
  if (number) return { owner, repo, number: Number(number), rerun: true };
  return baseSha ? { owner, repo, headSha, baseSha, rerun: true } : undefined;
}

/** Our check on one head. It takes over a run that an earlier attempt left open, so that a head ends with one. */
export class CheckRun {
  readonly #change: Change;
  readonly #context: ReviewContext;
  /** Newest first. */
  readonly #earlier: readonly Run[];
  #open: Run | undefined;

  private constructor(change: Change, context: ReviewContext, earlier: readonly Run[]) {
    this.#change = change;
    this.#context = context;
    this.#earlier = earlier;
    this.#open = earlier.find(({ status }) => status !== "completed");
  }

  static async find(change: Change, context: ReviewContext): Promise<CheckRun> {
    return new CheckRun(change, context, await listRuns(change, context));
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** Whether the head has its result, against the same base branch. */
  get isDone(): boolean {
    const [latest] = this.#earlier;
    if (!latest || this.isOpen || latest.conclusion === "cancelled") return false;
    const id = externalId(this.#change);
    return latest.external_id === id || (latest.external_id === id + DRAFT && this.#change.pull?.isDraft === true);
  }

  async start(): Promise<Run> {
    this.#open ??= await this.#create({ status: "in_progress", external_id: externalId(this.#change) });
    return this.#open;
  }

  async complete({ conclusion, heldForDraft, annotations = [], ...output }: CheckResult): Promise<void> {
    const external_id = externalId(this.#change) + (heldForDraft ? DRAFT : "");
    const ending = { status: "completed", conclusion, external_id } as const;
    if (!this.#open && annotations.length <= ANNOTATIONS_PER_REQUEST) {
      await this.#create({ ...ending, output: { ...output, annotations: [...annotations] } });
      return;
    }
    const run = await this.start();
    // Updates append annotations, so those of an earlier attempt are not sent again.
    let sent = run.output?.annotations_count ?? 0;
    do {
      const batch = annotations.slice(sent, sent + ANNOTATIONS_PER_REQUEST);
      sent += batch.length;
      const isLast = sent >= annotations.length;
      await this.#update(run, { ...(isLast && ending), output: { ...output, annotations: batch } }, (now) =>
        isLast ? now.status === "completed" : now.output?.annotations_count === sent,
      );
    } while (sent < annotations.length);
    this.#open = undefined;
  }

  #create(fields: Fields): Promise<Run> {
    const { repository, headSha } = this.#change;
    const parameters = { ...repository, ...NO_RETRY, name: CHECK_NAME, head_sha: headSha, ...fields };
    const isNew = (run: Run): boolean => !this.#earlier.some(({ id }) => id === run.id);
    return writeOnce<Run>(
      async () => (await this.#context.octokit.request("POST /repos/{owner}/{repo}/check-runs", parameters)).data,
      async () => (await listRuns(this.#change, this.#context)).find(isNew),
    );
  }

  async #update({ id }: Run, fields: Fields, hasLanded: (run: Run) => boolean): Promise<void> {
    const parameters = { ...this.#change.repository, ...NO_RETRY, check_run_id: id, ...fields };
    await writeOnce<unknown>(
      () => this.#context.octokit.request("PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}", parameters),
      async () => (await listRuns(this.#change, this.#context)).find((run) => run.id === id && hasLanded(run)),
    );
  }
}

interface Fields {
  readonly status?: "in_progress" | "completed";
  readonly conclusion?: CheckResult["conclusion"];
  readonly external_id?: string;
  readonly output?: { title: string; summary: string; text?: string | undefined; annotations: Annotation[] };
}

function externalId({ pull, baseSha }: Change): string {
  return pull ? `pull/${pull.number}/${shortKey(pull.baseRef)}` : `merge-group/${baseSha}`;
}

/** Two pull requests can share a head, and each has a run of its own. */
async function listRuns({ repository, headSha, pull }: Change, { octokit, app }: ReviewContext): Promise<Run[]> {
  const { data } = await octokit.request("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", {
    ...repository,
    ref: headSha,
    check_name: CHECK_NAME,
    app_id: app.id,
    filter: "all",
    per_page: 100,
  });
  const prefix = pull ? `pull/${pull.number}/` : "merge-group/";
  return data.check_runs
    .filter((run) => run.app?.id === app.id && run.external_id?.startsWith(prefix))
    .sort((a, b) => Number(b.id) - Number(a.id));
}
