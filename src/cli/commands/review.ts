import { githubAddress } from "../../github/api/connection.ts";
import { reviewWithToken, sourcesFor, type TokenReview } from "../../github/token-review.ts";
import { ensureHelm } from "../../helm/binary.ts";
import { printableLines } from "../../output/printable.ts";
import { asText, paragraphs } from "../../output/text/layout.ts";
import { counted } from "../../report/phrase.ts";
import { Analysts } from "../../server/analysis/analysts.ts";
import { type ExitCode, exitCodeOf } from "../exit-code.ts";
import { type SourceOptions, sourceSettings } from "../options.ts";
import { tell } from "../terminal.ts";

interface ReviewOptions extends SourceOptions {
  readonly dryRun?: boolean;
}

export async function review(name: string, { dryRun = false, ...options }: ReviewOptions): Promise<ExitCode> {
  const [, owner, repo, number] = /^([\w.-]+)\/([\w.-]+)#([1-9]\d*)$/.exec(name) ?? [];
  if (!owner || !repo) throw new Error(`"${name}" is not a pull request; write it as OWNER/REPO#NUMBER.`);
  const token = process.env.GITHUB_TOKEN || process.env.GH_TOKEN;
  if (!token) throw new Error("Set GITHUB_TOKEN to a token that may read the repository and write pull requests.");

  const sources = sourceSettings(options);
  const analysts = new Analysts(await ensureHelm({ ...sources, announce: tell }));
  try {
    const result = await reviewWithToken({
      ...{ owner, repo, number: Number(number), token, dryRun },
      apiUrl: process.env.GITHUB_API_URL || githubAddress().apiUrl,
      proxy: sources.proxy,
      analyse: (job, loadBlobs, change) => analysts.analyse(job, loadBlobs, { sources: sourcesFor(change, sources) }),
    });
    process.stdout.write(reviewText(result));
    tell(outcomeOf(result, dryRun));
    return exitCodeOf(result.report, result.conclusion === "failure");
  } finally {
    await analysts.close();
  }
}

function reviewText({ comments, summary }: TokenReview): string {
  const texts = [...comments.map(({ path, line, body }) => `## ${path}:${line}\n\n${body}`), summary];
  return asText(paragraphs(texts.map(printableLines)));
}

function outcomeOf({ comments, posted, refused, superseded }: TokenReview, dryRun: boolean): string {
  if (dryRun) return "This was a dry run, so nothing was posted.";
  if (refused) return "The token may not write to the pull request, so nothing was posted.";
  if (superseded) return "The pull request changed meanwhile, so nothing was posted; run the review again.";
  return posted ? `Posted a review with ${counted(comments.length, "comment")}.` : "There was nothing new to post.";
}
