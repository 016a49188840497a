import { entryOf } from "../../edits/set-entry.ts";
import { computeValues } from "../../helm/values.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { Hypothesis } from "../../rules/rule.ts";
import { garbles } from "../../rules/support/harm.ts";
import { jsonAt } from "../../value/path.ts";
import { nodeAt, valueAt } from "../../value/tree.ts";
import { isMarker } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { NAMED_NEARBY, SAME_VALUE } from "./closeness.ts";
import type { Inquiry } from "./inquiry.ts";
import type { Trial } from "./laboratory.ts";
import { closenessTo, lineup } from "./lineup.ts";
import { countOf, type Obstacle, obstacleRow } from "./obstacle.ts";
import { renderDifferences } from "./render-differences.ts";
import { choosing, switchesOf } from "./stand-ins.ts";

/** Mends one obstacle after another, until each that is left has no suspect whose mend removes it. */
export async function blameObstacles(inquiry: Inquiry): Promise<void> {
  const unexplained = new Set<string>();
  for (;;) {
    // A misspelt field also makes the right one go missing, so it comes first.
    const open = inquiry.trial.obstacles.filter((obstacle) => !unexplained.has(identityOf(obstacle)));
    const obstacle =
      open.find((each) => each.kind === "object" && each.problem.code === "unknown-field") ??
      open.find(({ fails }) => fails) ??
      open[0];
    if (!obstacle) return;
    if (!(await blame(obstacle, inquiry))) unexplained.add(identityOf(obstacle));
  }
}

function identityOf(obstacle: Obstacle): string {
  return obstacle.kind === "render" ? obstacle.key : `${obstacle.key} ${obstacle.problem.path}`;
}

async function blame(obstacle: Obstacle, inquiry: Inquiry): Promise<boolean> {
  const before = inquiry.trial;
  const suspects = lineup(obstacle, before, inquiry.laboratory.chart, inquiry.scene);
  let further: [Hypothesis, Trial] | undefined;
  for (const suspect of suspects) {
    const after = await inquiry.attempt(suspect);
    if (!after || countOf(after.obstacles, obstacle) >= countOf(before.obstacles, obstacle)) continue;
    if (isGuilty(suspect, obstacle, after, inquiry)) return convict(suspect, obstacle, after, inquiry);
    if (obstacle.kind === "render" && leadsFurther(suspect, obstacle, after, inquiry)) further ??= [suspect, after];
  }
  if (further) return convict(further[0], obstacle, further[1], inquiry);
  return obstacle.fails && blameSeveral(obstacle, suspects, inquiry);
}

/** Two faults can cause one obstacle, such as two broken keys in one template. Then neither mend is enough alone. */
async function blameSeveral(obstacle: Obstacle, suspects: readonly Hypothesis[], inquiry: Inquiry): Promise<boolean> {
  const sure = suspects.filter(({ likely }) => likely);
  const group = sure.filter((suspect) => sure.find(({ subject }) => subject === suspect.subject) === suspect);
  const removes = async (some: readonly Hypothesis[]): Promise<Trial | undefined> => {
    const after = await inquiry.attempt(...some);
    return after?.objects && countOf(after.obstacles, obstacle) < countOf(inquiry.trial.obstacles, obstacle)
      ? after
      : undefined;
  };
  if (group.length < 2 || !(await removes(group))) return false;
  let needed = group;
  for (const suspect of group) {
    const others = needed.filter((other) => other !== suspect);
    if (others.length > 1 && (await removes(others))) needed = others;
  }
  const after = await removes(needed);
  for (const suspect of after ? needed : []) await convict(suspect, obstacle, after ?? inquiry.trial, inquiry);
  return after !== undefined;
}

function isGuilty(suspect: Hypothesis, obstacle: Obstacle, after: Trial, inquiry: Inquiry): boolean {
  const before = inquiry.trial;
  if (!before.objects)
    return obstacle.kind === "schema" || (after.objects !== undefined && !causesNext(suspect, after, inquiry));
  // The schema's verdict needs no render, and the marker that shows it may well break one.
  if (obstacle.kind === "schema" && !suspect.fixes) return true;
  if (!inquiry.isNoWorse(after) || garbles(renderDifferences(before.objects, after.objects ?? []))) return false;
  if (obstacle.kind !== "object") return true;
  // Switching a feature off removes any problem, and proves nothing.
  const { template, kind } = obstacle.object;
  const [was, is] = [before, after].map(({ objects = [] }) =>
    objects.filter((object) => object.template === template && object.kind === kind),
  );
  if ((is?.length ?? 0) < (was?.length ?? 0)) return false;
  return (
    suspect.deploys === undefined ||
    (is ?? []).some(({ body }) => jsonAt(body, obstacle.problem.path) === suspect.deploys)
  );
}

/** Whether a mend lets the chart render only to be refused by Kubernetes itself. */
function causesNext({ patches: mends }: Hypothesis, after: Trial, { laboratory }: Inquiry): boolean {
  const mended = mends.flatMap((mend) => (mend.kind === "value" && nodeAt(after.values, mend.path)) || []);
  return after.obstacles.some(
    (next) => next.fails && mended.some((node) => closenessTo(next, laboratory.chart)(node) > SAME_VALUE),
  );
}

/** The chart stopped at this value, and now stops at something else. */
function leadsFurther(
  { path, likely, fixes }: Hypothesis,
  obstacle: Obstacle,
  after: Trial,
  inquiry: Inquiry,
): boolean {
  const node = nodeAt(inquiry.trial.values, path);
  const next = after.obstacles.find(({ kind }) => kind === "render");
  if (!next || !node || !fixes) return next !== undefined && likely === true;
  const [was = 0, is = 0] = [obstacle, next].map((each) => closenessTo(each, inquiry.laboratory.chart)(node));
  return is < NAMED_NEARBY && (was > NAMED_NEARBY || likely === true);
}

async function convict(suspect: Hypothesis, obstacle: Obstacle, after: Trial, inquiry: Inquiry): Promise<true> {
  const { obstacles } = inquiry.trial;
  const removed = obstacles.filter((other) => countOf(after.obstacles, other) < countOf(obstacles, other));
  const failing = obstacle.fails ? obstacle : removed.find(({ fails }) => fails);
  const row = obstacleRow(failing ?? obstacle, !inquiry.holdsSecrets);
  const caveat = failing && (await caveatOf(suspect, failing, inquiry));
  inquiry.convict({ suspect, effect: failing ? "fails" : "silent", row, caveat }, after);
  return true;
}

async function caveatOf(
  suspect: Hypothesis,
  obstacle: Obstacle,
  { trial, laboratory }: Inquiry,
): Promise<Phrase | undefined> {
  if (obstacle.kind === "object" && laboratory.release.isPostRendered)
    return say`the post-renderer, which is never run here, may mend the object`;
  if (mayBeOverridden(suspect, trial, laboratory.release.hasUnknownEntries))
    return say`values that are known only at apply may override it`;
  const switches = switchesOf(trial.values, laboratory.chart);
  const flipped =
    switches.length > 0 ? await laboratory.trial(trial.draft, choosing(trial.standIns, switches, 1)) : undefined;
  const isAvoidable = flipped?.objects && countOf(flipped.obstacles, obstacle) === 0;
  return isAvoidable ? say`it depends on a switch that is known only at apply` : undefined;
}

function mayBeOverridden({ path }: Hypothesis, { draft, values }: Trial, hasUnknownEntries: boolean): boolean {
  const value = valueAt(values, path);
  if (path.length === 0 || !value || entryOf(value)) return false;
  const { documents } = draft.input;
  const defines = (document: Value): boolean => {
    const alone = computeValues({ documents: [document], entries: [] }, 3);
    return alone.ok && valueAt(alone.values, path) !== undefined;
  };
  return hasUnknownEntries || documents.findLastIndex(isWhollyUnknown) > documents.findLastIndex(defines);
}

export function isWhollyUnknown(document: Value): boolean {
  return document.kind === "unknown" || (document.kind === "string" && isMarker(document.value.trim()));
}
