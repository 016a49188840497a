import { ChartKeys } from "../../helm/chart-keys.ts";
import type { Difference } from "../../rules/rule.ts";
import { garbles } from "../../rules/support/harm.ts";
import { replaceWith } from "../../rules/support/meaning.ts";
import { lostKey, misplacedKey, nearbyKeys, needlessParent, strayKeys } from "../../rules/unread-key.ts";
import { descend, nodeAt, type TreeNode } from "../../value/tree.ts";
import type { Fault } from "../outcome.ts";
import type { Inquiry } from "./inquiry.ts";
import { differenceRow } from "./silent-faults.ts";

const MOST_TARGETS = 4;

/** A key is accused if the render is the same without it, and exactly one nearby key would change the render. */
export async function findUnreadKeys(inquiry: Inquiry): Promise<void> {
  const keys = new ChartKeys(inquiry.laboratory.chart);
  for (const { path } of strayKeys({ path: [], value: inquiry.trial.values }, keys)) {
    const { scene } = inquiry;
    const node = nodeAt(scene.root, path);
    if (!node) continue;
    const nearby = nearbyKeys(node, keys, scene).map((target) => misplacedKey(node, target, scene));
    const suspects = nearby.length > 0 ? nearby : needlessParent(node, keys, scene);
    if (suspects.length === 0 || suspects.length > MOST_TARGETS || (await effectOf(node, inquiry))?.length !== 0)
      continue;
    const effective = [];
    for (const suspect of suspects) {
      const after = await inquiry.attempt(suspect);
      if (!after) return;
      const differences = inquiry.isNoWorse(after) ? await inquiry.laboratory.differences(inquiry.trial, after) : [];
      if (differences[0] && !garbles(differences))
        effective.push({ suspect, after, row: differenceRow(differences[0], inquiry.holdsSecrets) });
    }
    const [first, second] = effective;
    if (first && second) inquiry.faults.push({ suspect: { ...first.suspect, fixes: undefined }, effect: "note" });
    else if (first) inquiry.convict({ suspect: first.suspect, effect: "silent", row: first.row }, first.after);
  }
}

/** The keys that had an effect with the base's chart, and have none with this one. */
export async function findLostKeys(head: Inquiry, base: Inquiry): Promise<Fault[]> {
  // A template can name a key only to say that it was removed, so the new chart's defaults alone count.
  const keys = new ChartKeys({ ...head.laboratory.chart, templates: () => new Map() });
  const oldKeys = new ChartKeys(base.laboratory.chart);
  const faults: Fault[] = [];
  for (const stray of strayKeys({ path: [], value: head.trial.values }, keys)) {
    const old = nodeAt(base.trial.values, stray.path);
    if (!old || !oldKeys.has(stray.path) || (await effectOf(stray, head))?.length !== 0) continue;
    const [effect] = (await effectOf(old, base)) ?? [];
    if (!effect) continue;
    const leaves = [...descend(stray)].filter(({ value }) => !("entries" in value));
    const suspect = lostKey(
      leaves.length === 1 ? (leaves[0] ?? stray) : stray,
      base.laboratory.chart.version,
      head.scene,
    );
    faults.push({ suspect, effect: "silent", row: { ...differenceRow(effect, true), label: "It used to give" } });
  }
  return faults;
}

/** What changes without the key. Undefined if that could not be rendered. */
async function effectOf({ path }: TreeNode, inquiry: Inquiry): Promise<Difference[] | undefined> {
  const without = await inquiry.attempt({ patches: replaceWith(path, undefined) });
  return without?.objects && inquiry.laboratory.differences(inquiry.trial, without);
}
