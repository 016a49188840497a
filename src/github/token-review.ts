import type { Config } from "../config/config.ts";
import type { Conclusion } from "../output/verdict.ts";
import type { Report } from "../report/report.ts";
import { type PullChange, readPull } from "./change.ts";
import type { Analyse, GitHub, Logger, Repository, Session } from "./context.ts";
import { carryOut, prepareTurn, type Turn } from "./conversation.ts";
import { examine } from "./examine.ts";
import { listThreads } from "./history.ts";
import { paragraphs } from "./markdown.ts";
import { readMarker } from "./marker.ts";
import { Superseded } from "./post-review.ts";
import { isRateLimit, statusOf } from "./requests.ts";
import { resultOf, settingOf, takesComments } from "./result.ts";
import { tokenClient } from "./token-client.ts";

export interface TokenReviewOptions extends Repository {
  readonly number: number;
  readonly token: string;
  readonly apiUrl?: string | undefined;
  /** Read everything, and write nothing. */
  readonly dryRun: boolean;
  readonly analyse: Analyse;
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

const SILENT: Logger = { info: () => {}, warn: () => {} };

/** The App's review without an App. There is no check run, since only Apps can create one. */
export async function reviewWithToken(options: TokenReviewOptions): Promise<TokenReview> {
  const { token, apiUrl, analyse, advisory, docsUrl, log = SILENT } = options;
  const session: Session = { octokit: tokenClient(token, apiUrl), analyse, advisory, docsUrl, log };
  const change = await readPullOrExplain(session.octokit, options);
  const examination = await examine(change, session);
  const setting = settingOf(change, examination, session);

  let turn: Turn | undefined;
  let ending: "posted" | "refused" | "superseded" | undefined;
  if (takesComments(change, examination)) {
    turn = await prepareTurn(change, await ownLogin(session.octokit, change), setting, session);
    try {
      if (!options.dryRun) turn = await carryOut(turn, change, setting, session);
      if (!options.dryRun && turn.plan.comments.length + turn.plan.unplaced.length > 0) ending = "posted";
    } catch (error) {
      if (!(error instanceof Superseded || isForbidden(error))) throw error;
      ending = error instanceof Superseded ? "superseded" : "refused";
    }
  }

  const isUntold = ending === "refused" || ending === "superseded";
  const { conclusion, title, summary, text } = resultOf(examination, isUntold ? undefined : turn, setting);
  return {
    headSha: change.headSha,
    conclusion,
    config: examination.config,
    ...(examination.status === "reviewed" && { report: examination.report }),
    summary: paragraphs(`## helmproof: ${title}`, summary, text),
    comments: (turn?.plan.comments ?? []).map(({ file, line, body }) => ({
      path: file,
      line,
      body: readMarker(body)?.text ?? body,
    })),
    posted: ending === "posted",
    refused: ending === "refused",
    superseded: ending === "superseded",
  };
}

async function readPullOrExplain(octokit: GitHub, { owner, repo, number }: TokenReviewOptions): Promise<PullChange> {
  try {
    return await readPull(octokit, { owner, repo, number });
  } catch (cause) {
    if (statusOf(cause) === 401) throw new Error("GitHub does not accept the token.", { cause });
    if (!isForbidden(cause)) throw cause;
    throw new Error(`There is no pull request ${owner}/${repo}#${number} that the token may read.`, { cause });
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
