import { crashSummary } from "../github/check/summary.ts";
import { NotChecked } from "../github/read/examine.ts";
import { type AnalyseChange, reviewWithToken, sourcesFor, type TokenReview } from "../github/token-review.ts";
import { ensureHelm } from "../helm/binary.ts";
import { workflowCommands } from "../output/annotations.ts";
import { type Conclusion, couldNotRun } from "../output/verdict.ts";
import { Analysts } from "../server/analysis/analysts.ts";
import { type SourceSettings, sourceSettingsFromEnv } from "../sources/settings.ts";
import { appendTo, isSwitchedOn, targetOfEvent, workflowMessage } from "./runner.ts";

/** The job is the check: it fails where the App's check run would, and where helmproof failed on a resource. */
export async function runAction(env: NodeJS.ProcessEnv): Promise<Conclusion> {
  const { conclusion, summary } = await review(env).catch((error: unknown) => {
    if (!(error instanceof NotChecked)) throw error;
    const { conclusion, message } = error;
    workflowMessage(conclusion === "failure" ? "error" : "warning", `This change was not checked: ${message}`);
    return { conclusion, summary: crashSummary(message) };
  });
  appendTo(env.GITHUB_STEP_SUMMARY, summary);
  appendTo(env.GITHUB_OUTPUT, `conclusion=${conclusion}`);
  return conclusion;
}

async function review(env: NodeJS.ProcessEnv): Promise<TokenReview> {
  const target = targetOfEvent(env);
  if (!env.INPUT_TOKEN) throw new Error('The input "token" is empty.');
  const sources = sourceSettingsFromEnv(env);
  const result = await reviewWithToken({
    ...target,
    token: env.INPUT_TOKEN,
    apiUrl: env.GITHUB_API_URL,
    proxy: sources.proxy,
    advisory: isSwitchedOn(env, "advisory"),
    docsUrl: env.HELMPROOF_DOCS_URL,
    dryRun: false,
    analyse: analyserFor(sources),
  });
  if (result.refused) {
    workflowMessage(
      "notice",
      "The token may not post a review, so the findings are annotations and in the job summary.",
    );
  }
  if (result.superseded) workflowMessage("notice", "The pull request has changed meanwhile, so no review was posted.");
  process.stdout.write(workflowCommands(result.uncommented));
  if (!result.report || !couldNotRun(result.report) || result.config.advisory) return result;
  // A job cannot be neutral, and a pass would hide that.
  workflowMessage("error", "helmproof itself failed on a resource, so this change was not checked in full.");
  return { ...result, conclusion: "failure" };
}

/** A repository with no Terraform needs neither helm nor a thread. */
function analyserFor(sources: SourceSettings): AnalyseChange {
  return async (job, loadBlobs, change) => {
    const analysts = new Analysts(await ensureHelm({ ...sources, announce: console.log }));
    try {
      return await analysts.analyse(job, loadBlobs, { sources: sourcesFor(change, sources) });
    } finally {
      await analysts.close();
    }
  };
}
