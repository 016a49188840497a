import type { Logger } from "pino";
import type { Analyse, ReviewContext, Target } from "../github/context.ts";
import { reportFailure, reviewTarget } from "../github/review.ts";
import type { SourceSettings } from "../sources/settings.ts";
import type { Analysts } from "./analysis/analysts.ts";
import type { Clients } from "./client/clients.ts";
import { tasksOfCommit, tasksOfInstallation } from "./find-tasks.ts";
import type { Metrics } from "./metrics.ts";
import { type Job, newJob } from "./queue/job.ts";
import type { Attempt, Queue } from "./queue/queue.ts";
import type { Work } from "./retry.ts";
import type { Settings } from "./settings.ts";

interface Parts {
  readonly settings: Settings;
  readonly sources: SourceSettings;
  readonly queue: Queue;
  readonly clients: Clients;
  readonly analysts: Analysts;
  readonly metrics: Metrics;
}

/** Does what a job asks for, once. Whether to try again is decided in retry.ts. */
export class JobRunner implements Work {
  constructor(private readonly parts: Parts) {}

  async run(job: Job, attempt: Attempt, log: Logger): Promise<void> {
    const { task } = job;
    if (task.kind === "pull" || task.kind === "merge-group") return this.#review(job, task.target, attempt, log);
    const { clients, queue } = this.parts;
    const octokit = await clients.forAttempt(job.installation, attempt);
    const found =
      task.kind === "commit"
        ? tasksOfCommit(octokit, task.target, (await clients.app()).id)
        : tasksOfInstallation(octokit);
    for await (const next of found) await queue.add(newJob(job.installation, job.delivery, next));
  }

  async giveUp(job: Job, attempt: Attempt, log: Logger, reason: string): Promise<void> {
    if (job.task.kind !== "pull" && job.task.kind !== "merge-group") return;
    await reportFailure(job.task.target, await this.#context(job, attempt, log), reason);
  }

  async #review(job: Job, target: Target, attempt: Attempt, log: Logger): Promise<void> {
    const startedAt = Date.now();
    const outcome = await reviewTarget(target, await this.#context(job, attempt, log));
    const { status, headSha, conclusion, comments } = outcome;
    log.info({ outcome: status, head: headSha, conclusion, comments, ms: Date.now() - startedAt }, "review ended");
    const { metrics, analysts, queue } = this.parts;
    metrics.recordReview(outcome, { queuedAt: job.queuedAt, startedAt });
    metrics.analystMemory.set(analysts.residentBytes);
    if (status === "superseded") await queue.add({ ...job, failures: 0 });
  }

  async #context({ installation }: Job, attempt: Attempt, log: Logger): Promise<ReviewContext> {
    const { clients, analysts, settings, sources } = this.parts;
    const [app, octokit, token] = await Promise.all([
      clients.app(),
      clients.forAttempt(installation, attempt),
      settings.privateModules ? clients.readOnlyToken(installation) : undefined,
    ]);
    const { signal } = attempt;
    const analyse: Analyse = (job, loadBlobs) => {
      const { owner, isPrivate } = job;
      // A public repository's review would show private code to everyone.
      const github = token && isPrivate ? { host: settings.gitHost, owner, token } : undefined;
      const options = { sources: { ...sources, owner, github, publicOnly: true }, signal };
      return analysts.analyse(job, loadBlobs, options).catch((err) => {
        if (!signal.aborted) log.error({ err }, "the analysis failed");
        throw err;
      });
    };
    return { app, octokit, log, signal, analyse, advisory: settings.advisory, docsUrl: settings.docsUrl };
  }
}
