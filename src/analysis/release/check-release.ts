import { isJsonFile } from "../../edits/source-files.ts";
import type { Chart } from "../../helm/chart.ts";
import { computeValues } from "../../helm/values.ts";
import { ignoredWriteOnly, providerSyntax } from "../../rules/provider-syntax.ts";
import type { RuleContext } from "../../rules/rule.ts";
import type { Value } from "../../value/value.ts";
import { type Context, knownText, sceneOf, type Target } from "../context.ts";
import { evaluationFaults, mendInput, type Reader } from "../input-faults.ts";
import type { Fault, Gap, Outcome } from "../outcome.ts";
import { RELEASE_ARGUMENTS, type Release, readRelease } from "./arguments.ts";
import { blameObstacles } from "./blame.ts";
import { findChartFiles, openChart } from "./find-chart.ts";
import { gapOf, unseenGap } from "./gaps.ts";
import type { Inquiry } from "./inquiry.ts";
import { isKnownClean, verdictContent } from "./known-clean.ts";
import { openInquiry } from "./open-inquiry.ts";
import { findSilentFaults } from "./silent-faults.ts";
import { findUnreadKeys } from "./unread-keys.ts";
import { likelyFaults } from "./without-chart.ts";

const WITHOUT_RENDER = "computing the values as the provider does";
const HIDDEN: Gap = {
  code: "fault-hides-the-rest",
  reason: "Some of its values cannot be read, so the rest was checked without them.",
};

type Findings = Omit<Outcome, "identity">;

export async function checkRelease(target: Target, context: Context): Promise<Outcome> {
  const release = readRelease(target);
  const chartName = knownText(target.resource.arguments.get("chart")?.value)?.split("/").at(-1);
  const scene = sceneOf(target, undefined);
  const evaluation = evaluationFaults(RELEASE_ARGUMENTS, scene);
  const refused = isJsonFile(target.resource.block.span.file) ? [] : providerSyntax(scene);
  const ignored = ignoredWriteOnly(scene);
  const found = await checkValues(release, target, context);
  return {
    ...found,
    identity: `${chartName} ${release.name}`,
    faults: [
      ...refused.map((suspect): Fault => ({ suspect, effect: "fails" })),
      ...ignored.map((suspect): Fault => ({ suspect, effect: "silent" })),
      ...evaluation.faults,
      ...found.faults,
    ],
    gap: found.gap ?? evaluation.gap ?? unseenGap(release),
    mended: evaluation.gap || ignored.length > 0 ? undefined : found.mended,
  };
}

async function checkValues(release: Release, target: Target, context: Context): Promise<Findings> {
  const files = await findChartFiles(target, context);
  const content = files.found && verdictContent(release, files.found, target, context);
  if (content && (await isKnownClean(content, target, context))) {
    return { faults: [], method: "rendering the chart", mended: () => writtenScene(release, target).root };
  }
  const { found: chart, gap } = files.gap ? files : await openChart(files.found);
  const scene = writtenScene(release, target, chart);
  const input = mendInput({ input: release.input, patches: [] }, readerFor(release), scene);
  if (!chart) {
    const { faults, mended } = likelyFaults(input.draft, release.majors[0], scene);
    return {
      faults: [...input.faults, ...faults],
      gap,
      method: WITHOUT_RENDER,
      mended: mended && !input.isIncomplete ? () => mended : undefined,
    };
  }
  // With some values left out, whatever the chart then does may be due to that.
  const inquiry = input.isIncomplete ? undefined : await openInquiry(release, chart, input.draft, target, context);
  if (!inquiry) return { faults: input.faults, gap: HIDDEN, method: WITHOUT_RENDER };

  await findFaults(inquiry);
  const { values, objects } = inquiry.trial;
  const found = { faults: [...input.faults, ...inquiry.faults], gap: gapOf(inquiry) };
  if (content && found.faults.length === 0 && !found.gap)
    await context.verdicts.write(content, inquiry.laboratory.schemas.outsideKinds);
  return {
    ...found,
    method: objects ? `rendering ${chart.name} ${chart.version}` : WITHOUT_RENDER,
    mended: constantly(values),
  };
}

/** Made apart, so that it keeps only the values alive, and not a whole inquiry with its renders. */
function constantly(values: Value): () => Value {
  return () => values;
}

/** The chart's defaults are dear to parse, and here they only help to explain values that cannot be computed. */
function writtenScene({ input, majors }: Release, target: Target, chart?: Chart): RuleContext {
  const computed = computeValues(input, majors[0]);
  return computed.ok ? sceneOf(target, computed.values) : { ...sceneOf(target, undefined), defaults: chart?.defaults };
}

function readerFor({ majors }: Release): Reader {
  return (input) => {
    const computed = computeValues(input, majors[0]);
    return computed.ok ? undefined : computed.failure;
  };
}

async function findFaults(inquiry: Inquiry): Promise<void> {
  await blameObstacles(inquiry);
  if (!inquiry.trial.objects) return;
  await findSilentFaults(inquiry);
  await findUnreadKeys(inquiry);
}
