import type { Chart } from "../../helm/chart.ts";
import { helmInput } from "../../helm/input.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { computeValues } from "../../helm/values.ts";
import { plainText } from "../../report/phrase.ts";
import { providerSyntax } from "../../rules/provider-syntax.ts";
import { silentSuspects, valueSuspects } from "../../rules/registry.ts";
import type { Scene } from "../../rules/rule.ts";
import { object, written } from "../../value/build.ts";
import { holdsSensitive, toJson } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { type Context, knownText, type Target } from "../context.ts";
import type { Draft } from "../draft.ts";
import { evaluationFaults, mendInput, type Reader } from "../input-faults.ts";
import type { Fault, Gap, Outcome } from "../outcome.ts";
import { digestOf } from "../renders.ts";
import { RELEASE_ARGUMENTS, type Release, readRelease } from "./arguments.ts";
import { blameObstacles, isWhollyUnknown } from "./blame.ts";
import { findChart, findChartFiles, openChart } from "./find-chart.ts";
import { Inquiry } from "./inquiry.ts";
import { Laboratory } from "./laboratory.ts";
import { obstacleRow } from "./obstacle.ts";
import { settleStandIns } from "./settle-stand-ins.ts";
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
  const early: Fault[] = [...syntax.map((suspect): Fault => ({ suspect, effect: "fails" })), ...evaluation.faults];
  const earlyGap = evaluation.failure ? failedGap(evaluation.failure) : unseenGap(release);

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
  const isWhole = !input.isIncomplete && !evaluation.failure;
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

export function sceneOf({ files, resource }: Target, root: Value | undefined): Scene {
  return { files, resource, root: root ?? object([], written(resource.block.header)) };
}

export function failedGap(message: string): Gap {
  return { code: "evaluation-failed", reason: `Terraform may stop while it evaluates the arguments: ${message}` };
}

function readerFor({ majors }: Release): Reader {
  return (input) => {
    const computed = computeValues(input, majors[0]);
    return computed.ok ? undefined : computed.failure;
  };
}

async function openInquiry(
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

/** With some values left out, whatever the chart then does may be due to that. */
async function findFaults(inquiry: Inquiry, isIncomplete: boolean): Promise<void> {
  if (isIncomplete) return;
  await blameObstacles(inquiry);
  if (!inquiry.trial.objects) return;
  await findSilentFaults(inquiry);
  await findUnreadKeys(inquiry);
}

function gapOf({ trial, laboratory, holdsSecrets }: Inquiry): Gap | undefined {
  const obstacle = trial.obstacles.find(({ kind }) => kind === "render") ?? trial.obstacles.find(({ fails }) => fails);
  if (!obstacle) {
    const { unusableSchema } = laboratory;
    return unusableSchema
      ? { code: "schema-unknown", reason: `The chart's values.schema.json was not checked: ${unusableSchema}.` }
      : undefined;
  }
  const isLimit = obstacle.kind === "render" && obstacle.failure.kind === "limit";
  if (isLimit) return { code: "limit", reason: obstacle.failure.message };
  const { label, text } = obstacleRow(obstacle, !holdsSecrets);
  const verdict = laboratory.isExhausted
    ? "The limit on experiments came before its cause was found."
    : "No value of this release explains that.";
  return {
    code: obstacle.kind === "render" ? "render-failed" : "unexplained-problem",
    reason: `${label} ${plainText(text)}. ${verdict}`,
  };
}

function unseenGap({ input, hasUnknownEntries, isPostRendered }: Release): Gap | undefined {
  if (isPostRendered)
    return {
      code: "post-renderer",
      reason: "Its post-renderer is never run, so the objects were checked as the chart renders them.",
    };
  const hasUnknownText = input.documents.some(isWhollyUnknown);
  const isAllUnknown =
    (hasUnknownText || hasUnknownEntries) && input.entries.length === 0 && input.documents.every(isWhollyUnknown);
  return isAllUnknown
    ? {
        code: "values-unknown",
        reason: "Its values are known only at apply, so the chart was rendered with its defaults.",
      }
    : undefined;
}

/** All that a verdict depends on. Equal values can have different suspects, as `1.10` and `1.1` do, so those count too. */
function verdictContent(release: Release, files: ChartFiles, scene: Scene, { config }: Context): unknown {
  const { documents, entries } = release.input;
  const texts = [
    documents.map(toJson),
    entries.map(({ argument, name, value, type }) => [argument, name.value, toJson(value), type?.value]),
  ];
  const suspects = [...valueSuspects(scene), ...silentSuspects(scene, undefined)].map(({ rule, path, wrote }) => [
    rule,
    path,
    wrote,
  ]);
  return [{ ...release, input: texts }, files.digest, helmInput(scene.root), suspects, config.kubernetes];
}

async function isKnownClean(content: unknown, { resource }: Target, { verdicts, crds }: Context): Promise<boolean> {
  const kinds = await verdicts.read(content);
  if (!kinds) return false;
  for (const [apiVersion, kind, digest] of kinds) {
    if (digestOf((await crds.inFiles(apiVersion, kind, resource.rootFolder)) ?? null) !== digest) return false;
  }
  verdicts.hits += 1;
  return true;
}
