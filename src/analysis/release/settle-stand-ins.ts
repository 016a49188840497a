import type { Laboratory, Trial } from "./laboratory.ts";
import { closenessTo, dependsOnValues } from "./lineup.ts";
import { choosing, unknownsOf } from "./stand-ins.ts";

const MOST_ATTEMPTS = 8;

/** If the chart does not render, tries other stand-ins for the unknowns, so that none of them is taken for a fault. */
export async function settleStandIns(first: Trial, laboratory: Laboratory): Promise<Trial> {
  const unknowns = unknownsOf(first.values);
  let [trial, attempts] = [first, 0];
  search: while (!trial.objects && unknowns.length > 0) {
    const failure = trial.obstacles.find(({ kind }) => kind === "render");
    if (failure?.kind !== "render" || !dependsOnValues(failure.failure)) break;
    const closeness = closenessTo(failure, laboratory.chart);
    const named = unknowns
      .filter((node) => closeness(node) > 0 && !trial.standIns.has(String(node.path)))
      .sort((a, b) => closeness(b) - closeness(a));
    for (const nodes of [...named.slice(0, 2).map((node) => [node]), unknowns]) {
      for (const choice of [1, 2]) {
        if (attempts++ >= MOST_ATTEMPTS) break search;
        const next = await laboratory.trial(trial.draft, choosing(trial.standIns, nodes, choice));
        if (next?.objects) return next;
        if (!next || nodes === unknowns || next.obstacles.some(({ key }) => key === failure.key)) continue;
        trial = next;
        continue search;
      }
    }
    break;
  }
  return trial;
}
