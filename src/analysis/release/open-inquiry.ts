import type { Chart } from "../../helm/chart.ts";
import { computeValues } from "../../helm/values.ts";
import type { Value } from "../../value/value.ts";
import { type Context, sceneOf, type Target } from "../context.ts";
import type { Draft } from "../draft.ts";
import type { Gap } from "../outcome.ts";
import { type Release, readRelease } from "./arguments.ts";
import { findChart } from "./find-chart.ts";
import { gapOf } from "./gaps.ts";
import { Inquiry } from "./inquiry.ts";
import { Laboratory } from "./laboratory.ts";
import { settleStandIns } from "./settle-stand-ins.ts";

export async function openInquiry(
  release: Release,
  chart: Chart,
  draft: Draft,
  target: Target,
  context: Context,
): Promise<Inquiry | undefined> {
  const laboratory = new Laboratory(release, chart, target.resource.rootFolder, context);
  const first = await laboratory.trial(draft);
  return first && new Inquiry(laboratory, await settleStandIns(first, laboratory), sceneOf(target, first.values));
}

/** The release as it is written, rendered once. Undefined if its chart or its values cannot be had. */
export async function renderedAsWritten(
  target: Target,
  context: Context,
  change?: (values: Value) => Draft["patches"],
): Promise<Inquiry | Gap> {
  const release = readRelease(target);
  const { found: chart, gap } = await findChart(target, context);
  const read = computeValues(release.input, release.majors[0]);
  if (gap) return gap;
  const inquiry =
    read.ok &&
    (await openInquiry(
      release,
      chart,
      { input: release.input, patches: change?.(read.values) ?? [] },
      target,
      context,
    ));
  if (!inquiry) return { code: "fault-hides-the-rest", reason: "The provider cannot read its values." };
  return (!inquiry.trial.objects && gapOf(inquiry)) || inquiry;
}
