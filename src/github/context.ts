import type { Octokit } from "@octokit/rest";
import type { Conclusion } from "../output/verdict.ts";
import type { Report } from "../report/report.ts";
import type { AnalysisJob, LoadBlobs } from "./read/job.ts";

/** The part of an Octokit that a review uses. It is expected to retry failed reads, and to obey rate limits. */
export type GitHub = Pick<Octokit, "request" | "paginate" | "graphql">;

export interface Repository {
  readonly owner: string;
  readonly repo: string;
}

export interface PullTarget extends Repository {
  readonly number: number;
  /** Review again, although the head has its check. */
  readonly rerun?: boolean;
  /** Heads that events have named. A check that a killed worker left open on an earlier one is closed. */
  readonly seenHeads?: readonly string[];
}

export interface MergeGroupTarget extends Repository {
  readonly headSha: string;
  readonly baseSha: string;
  readonly rerun?: boolean;
}

export type Target = PullTarget | MergeGroupTarget;

export interface Logger {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}

/** Throws if the analysis crashes or passes a limit. The error's message is shown, so it holds no secret. */
export type Analyse = (job: AnalysisJob, loadBlobs: LoadBlobs) => Promise<Report>;

/** What reading and analysing a change needs, whoever posts the result. */
export interface Session {
  readonly octokit: GitHub;
  readonly analyse: Analyse;
  readonly log: Logger;
  readonly signal?: AbortSignal;
  /** The operator's switch: report in the check run alone, and never fail it. */
  readonly advisory?: boolean;
  /** Where docs/ is published. Without it, a comment names `helmproof explain`. */
  readonly docsUrl?: string;
}

export interface ReviewContext extends Session {
  /** From `GET /app`. */
  readonly app: { readonly id: number; readonly slug: string };
}

export interface ReviewOutcome {
  /** `superseded`: the head moved meanwhile, so nothing was posted and the new head needs a review. */
  readonly status: "reviewed" | "no-terraform" | "crashed" | "already-reviewed" | "superseded" | "closed";
  readonly headSha: string;
  readonly conclusion?: Conclusion;
  readonly report?: Report;
  /** How many comments were posted. */
  readonly comments?: number;
}
