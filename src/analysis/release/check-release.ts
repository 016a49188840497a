import { computeValues } from "../../helm/values.ts";
import { ignoredWriteOnly, providerSyntax } from "../../rules/provider-syntax.ts";
import { holdsSensitive } from "../../value/tree.ts";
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

export async function checkRelease(target: Target, context: Context): Promise<Outcome> {
  const release = readRelease(target);
  const identity = `${knownText(target.resource.arguments.get("chart")?.value)?.split("/").at(-1)} ${release.name}`;
  const { found: files, gap: unfound } = await findChartFiles(target, context);
  const read = computeValues(release.input, release.majors[0]);
  const scene = sceneOf(target, read.ok ? read.values : undefined);
  const syntax = target.resource.block.span.file.endsWith(".json") ? [] : providerSyntax(scene);
  const evaluation = evaluationFaults(RELEASE_ARGUMENTS, scene);
  const ignored = ignoredWriteOnly(scene).map((suspect): Fault => ({ suspect, effect: "silent" }));
  const early = [...syntax.map((suspect): Fault => ({ suspect, effect: "fails" })), ...ignored, ...evaluation.faults];
  const earlyGap = evaluation.gap ?? unseenGap(release);

  // A digest of a short secret could be searched for, so such a release is never remembered.
  const content =
    files && read.ok && !holdsSensitive(read.values) ? verdictContent(release, files, scene, context) : undefined;
  if (content && early.length === 0 && (await isKnownClean(content, target, context))) {
    return { identity, faults: [], gap: earlyGap, method: "rendering the chart", mended: scene.root };
  }

  const { found: chart, gap: chartGap } = files ? await openChart(files) : { found: undefined, gap: unfound };
  const input = mendInput(
    { input: release.input, patches: [] },
    readerFor(release),
    read.ok || !chart ? scene : { ...scene, defaults: chart.defaults },
  );
  const isWhole = !input.isIncomplete && !evaluation.gap && ignored.length === 0;
  const hidden: Gap | undefined = input.isIncomplete
    ? {
        code: "fault-hides-the-rest",
        reason: "Some of its values cannot be read, so the rest was checked without them.",
      }
    : undefined;
  if (!chart) {
    const likely = likelyFaults(input.draft, release.majors[0], scene);
    const faults = [...early, ...input.faults, ...likely.faults];
    return {
      identity,
      faults,
      gap: chartGap,
      method: "computing the values as the provider does",
      mended: isWhole ? likely.mended : undefined,
    };
  }

  const inquiry = await openInquiry(release, chart, input.draft, target, context);
  if (inquiry) await findFaults(inquiry, input.isIncomplete);
  const faults = [...early, ...input.faults, ...(inquiry?.faults ?? [])];
  const renderGap = hidden ?? (inquiry && gapOf(inquiry));
  if (content && inquiry && faults.length === 0 && !renderGap)
    await context.verdicts.write(content, inquiry.laboratory.schemas.outsideKinds);
  const method = inquiry?.trial.objects
    ? `rendering ${chart.name} ${chart.version}`
    : "computing the values as the provider does";
  return { identity, faults, gap: renderGap ?? earlyGap, method, mended: isWhole ? inquiry?.trial.values : undefined };
}

function readerFor({ majors }: Release): Reader {
  return (input) => {
    const computed = computeValues(input, majors[0]);
    return computed.ok ? undefined : computed.failure;
  };
}

/** With some values left out, whatever the chart then does may be due to that. */
async function findFaults(inquiry: Inquiry, isIncomplete: boolean): Promise<void> {
  if (isIncomplete) return;
  await blameObstacles(inquiry);
  if (!inquiry.trial.objects) return;
  await findSilentFaults(inquiry);
  await findUnreadKeys(inquiry);
}
