import type { Job } from "./job.ts";
import type { Marks } from "./marks.ts";

/** Most of a job is waiting for GitHub. The analyses among them also wait for a thread. */
export const JOBS_AT_ONCE = 16;
/** An installation that has been quiet for this long starts at the front again. */
const BURST_MS = 60_000;
/** The highest priority number that BullMQ takes. */
const LAST_PLACE = 2 ** 21 - 1;

export interface Queue {
  readonly marks: Marks;
  add(job: Job): Promise<void>;
  /** Starts to run jobs in this process. */
  work(handler: Handler): void;
  /** Undefined while the queue is out of reach. */
  depth(): Promise<Depth | undefined>;
  /** Lets running jobs finish for that long, then hands them back. */
  close(drainMs: number): Promise<void>;
}

export type Depth = Readonly<Record<"waiting" | "delayed" | "active", number>>;

/** Returns nothing when the job is over. */
export type Handler = (job: Job, attempt: Attempt) => Promise<Retry | undefined>;

export interface Retry {
  readonly job: Job;
  readonly delayMs: number;
}

export interface Attempt {
  /** Aborted with a StopCause. */
  readonly signal: AbortSignal;
  /** How many workers died while they ran this job. */
  readonly deaths: number;
  stop(cause: StopCause): void;
  /** Stops the attempt if the job has passed to another worker, or a newer push has come. */
  confirm(): Promise<void>;
}

type StopCause = "superseded" | "shutdown" | "rate-limit" | "lock-lost";

/** Lower places run first. So one installation's first job passes another's hundredth. */
export async function placeInLine(job: Job, marks: Marks): Promise<number> {
  return Math.min(await marks.count(`burst/${job.installation}`, BURST_MS), LAST_PLACE);
}
