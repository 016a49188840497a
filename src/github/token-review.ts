import type { Config } from "../config/config.ts";
import type { Conclusion } from "../output/verdict.ts";
import type { Report } from "../report/report.ts";
import type { SourceSettings } from "../sources/settings.ts";
import { SILENT_LOG } from "./api/connection.ts";
import { isRateLimit, statusOf } from "./api/requests.ts";
import { type TokenAccess, tokenClient } from "./api/token-client.ts";
import { materialOf, resultOf, takesComments, toAnnotate } from "./check/result.ts";
import type { Material } from "./comments/comments.ts";
import { carryOut, prepareTurn, type Turn } from "./comments/conversation.ts";
import { listThreads } from "./comments/history.ts";
import { readMarker } from "./comments/marker.ts";
import { Superseded } from "./comments/post-review.ts";
import type { Analyse, GitHub, Logger, Session, Target } from "./context.ts";
import { paragraphs } from "./markdown.ts";
import { type Change, type PullChange, readTarget } from "./read/change.ts";
import { examine } from "./read/examine.ts";
import type { AnalysisJob, LoadBlobs } from "./read/job.ts";

/** The change decides which logins the analysis may use. */
export type AnalyseChange = (job: AnalysisJob, loadBlobs: LoadBlobs, change: Change) => Promise<Report>;

interface Options extends TokenAccess {
  /** Read everything, and write nothing. */
  readonly dryRun: boolean;
  readonly analyse: AnalyseChange;
  readonly advisory?: boolean;
  readonly log?: Logger;
  readonly docsUrl?: string | undefined;
}

export interface TokenReview {
  readonly headSha: string;
  readonly conclusion: Conclusion;
  readonly config: Config;
  /** Absent if there is no Terraform near the change. */
  readonly report?: Report;
  /** The report without the findings that have a comment on their own lines. */
  readonly uncommented: Report;
  /** What the App's check run would say, as Markdown. */
  readonly summary: string;
  /** The comments that were posted, or would be, without their hidden markers. */
  readonly comments: readonly { path: string; line: number; body: string }[];
  readonly posted: boolean;
  /** The token may not write, as on a pull request from a fork. */
  readonly refused: boolean;
  /** The pull request changed meanwhile, so nothing was posted. */
  readonly superseded: boolean;
}

/** The App's review without an App. There is no check run, since only Apps can create one. */
export async function reviewWithToken(options: Target & Options): Promise<TokenReview> {
  const { advisory, docsUrl, log = SILENT_LOG } = options;
  const octokit = await tokenClient(options);
  const change = await readOrExplain(octokit, options);
  const analyse: Analyse = (job, loadBlobs) => options.analyse(job, loadBlobs, change);
  const session: Session = { octokit, analyse, advisory, docsUrl, log };
  const examination = await examine(change, session);
  const material = materialOf(change, examination, session);
  const { turn, ending } = takesComments(change, examination)
    ? await converse(change, material, session, options.dryRun)
    : { turn: undefined, ending: undefined };

  const { conclusion, title, summary, text } = resultOf(examination, turn, material);
  const { report, config } = examination;
  return {
    headSha: change.headSha,
    conclusion,
    config,
    ...(examination.status === "reviewed" && { report }),
    uncommented: { ...report, findings: toAnnotate(examination, turn) },
    summary: paragraphs(`## helmproof: ${title}`, summary, text),
    comments: (turn?.plan.comments ?? []).map(({ file, line, body }) => {
      return { path: file, line, body: readMarker(body)?.text ?? body };
    }),
    posted: ending === "posted",
    refused: ending === "refused",
    superseded: ending === "superseded",
  };
}

async function converse(
  change: PullChange,
  material: Material,
  session: Session,
  dryRun: boolean,
): Promise<{ turn?: Turn; ending?: "posted" | "refused" | "superseded" }> {
  const prepared = await prepareTurn(change, await ownLogin(session.octokit, change), material, session);
  if (dryRun) return { turn: prepared };
  try {
    const turn = await carryOut(prepared, change, material, session);
    return turn.plan.comments.length + turn.plan.unplaced.length > 0 ? { turn, ending: "posted" } : { turn };
  } catch (error) {
    if (error instanceof Superseded) return { ending: "superseded" };
    if (isForbidden(error)) return { ending: "refused" };
    throw error;
  }
}

async function readOrExplain(octokit: GitHub, target: Target): Promise<Change> {
  try {
    return await readTarget(octokit, target);
  } catch (cause) {
    if (statusOf(cause) === 401) throw new Error("GitHub does not accept the token.", { cause });
    if (!isForbidden(cause)) throw cause;
    const name = `${target.owner}/${target.repo}${"number" in target ? `#${target.number}` : ""}`;
    throw new Error(`${name} does not exist, or the token may not read it.`, { cause });
  }
}

/** GitHub answers 404 where a 403 would give away that something exists. */
function isForbidden(error: unknown): boolean {
  return (statusOf(error) === 403 && !isRateLimit(error)) || statusOf(error) === 404;
}

/** A workflow's or an App's token belongs to no user. Its earlier comments tell who it is. */
async function ownLogin(octokit: GitHub, change: PullChange): Promise<string> {
  try {
    return (await octokit.request("GET /user")).data.login;
  } catch (error) {
    if (!isForbidden(error)) throw error;
    const threads = change.pull.mayHaveComments ? await listThreads(octokit, change) : [];
    const own = threads.flatMap(({ comments }) => comments.nodes).find(({ viewerDidAuthor }) => viewerDidAuthor);
    return `${own?.author?.login ?? "github-actions"}[bot]`;
  }
}

/**
 * How a review with a token gets charts and modules. The change's author chooses the addresses, and this machine may
 * stand inside a private network. Its logins serve the change, as in `check`, unless grants say which do. But anyone
 * can send a public repository a change from a fork, and read the review, so that needs a grant.
 */
export function sourcesFor({ repository, isPrivate, pull }: Change, settings: SourceSettings): SourceSettings {
  const isOpenToAnyone = !isPrivate && pull?.isFromFork;
  const grantsAll = !settings.credentials?.grants?.length && !isOpenToAnyone;
  return {
    ...settings,
    publicOnly: true,
    owner: repository.owner,
    credentials: { ...settings.credentials, grantsAll },
  };
}
