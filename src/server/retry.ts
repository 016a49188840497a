import type { Logger } from "pino";
import { statusOf } from "../github/api/requests.ts";
import { pauseMark } from "./client/rate-limit.ts";
import type { Metrics } from "./metrics.ts";
import { type Job, logFields } from "./queue/job.ts";
import type { Marks } from "./queue/marks.ts";
import type { Attempt, Handler, Retry } from "./queue/queue.ts";

/** A refusal is final, but for the brief 404 after a push. An outage is waited out for about two minutes. */
const FAILURES_BEFORE_GIVING_UP = { refused: 3, other: 8 };
/** While GitHub is down, even giving up fails. Past this many failures the job is left to the next catch-up. */
const FAILURES_BEFORE_DROPPING = 20;
const DEATHS_BEFORE_GIVING_UP = 3;
const LONGEST_DELAY_MS = 60_000;

export interface Work {
  run(job: Job, attempt: Attempt, log: Logger): Promise<void>;
  /** Tells the pull request, so that a required check does not block it. */
  giveUp(job: Job, attempt: Attempt, log: Logger, reason: string): Promise<void>;
}

/** A handler that never throws: every error becomes a later attempt, or a completed check that says why not. */
export function withRetries(work: Work, marks: Marks, metrics: Metrics, serverLog: Logger): Handler {
  const attemptOnce = async (job: Job, attempt: Attempt, log: Logger): Promise<void> => {
    const giveUp = async (reason: string): Promise<void> => {
      await work.giveUp(job, attempt, log, reason);
      log.error({ reason }, "gave up");
      metrics.abandoned.inc();
    };
    if (attempt.deaths >= DEATHS_BEFORE_GIVING_UP) return giveUp("The server stopped each time it tried.");
    try {
      await work.run(job, attempt, log);
    } catch (err) {
      if (attempt.signal.aborted || job.failures + 1 < FAILURES_BEFORE_GIVING_UP[kindOf(err)]) throw err;
      log.warn({ err }, "the last attempt failed");
      const status = statusOf(err);
      await giveUp(status ? `Calls to GitHub kept failing (status ${status}).` : "The server met an error.");
    }
  };

  const later = (job: Job, delayMs: number, cause: string, log: Logger, err?: unknown): Retry => {
    log[err ? "warn" : "info"]({ err, cause, delayMs }, "will try again");
    metrics.retries.inc({ cause });
    return { job, delayMs };
  };

  return async (job, attempt) => {
    const log = serverLog.child(logFields(job));
    const pause = (): Promise<number> => marks.remaining(pauseMark(job.installation));
    const wait = await pause();
    if (wait > 0) return later(job, wait, "rate-limit", log);
    try {
      await attemptOnce(job, attempt, log);
      return undefined;
    } catch (err) {
      if (attempt.signal.aborted) return later(job, await pause(), attempt.signal.reason, log);
      const failures = job.failures + 1;
      const most = kindOf(err) === "refused" ? FAILURES_BEFORE_GIVING_UP.refused : FAILURES_BEFORE_DROPPING;
      if (failures < most) return later({ ...job, failures }, backoff(failures), "error", log, err);
      log.error({ err }, "dropped a job whose check could not be completed");
      metrics.abandoned.inc();
      return undefined;
    }
  };
}

function kindOf(error: unknown): "refused" | "other" {
  const status = statusOf(error) ?? 500;
  return status >= 400 && status < 500 ? "refused" : "other";
}

/** The random part keeps jobs that failed together from coming back together. */
function backoff(failures: number): number {
  return Math.round(Math.min(1000 * 2 ** (failures - 1), LONGEST_DELAY_MS) * (1 + Math.random() / 4));
}
