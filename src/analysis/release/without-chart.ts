import { computeValues } from "../../helm/values.ts";
import { LIMITS } from "../../limits.ts";
import {
  hypothesesForMismatch,
  hypothesesInInput,
  hypothesesInValues,
  hypothesesOfSilentTypes,
} from "../../rules/registry.ts";
import type { Hypothesis, RuleContext } from "../../rules/rule.ts";
import { holdsStrings } from "../../rules/support/meaning.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import { walk } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { type Draft, patched, withMends } from "../draft.ts";
import { type Fault, faultKey } from "../outcome.ts";

/** With no chart to render, only what is nearly always wrong, and harmless to mend, is worth a warning. */
export function likelyFaults(
  start: Draft,
  major: ProviderMajor,
  scene: RuleContext,
): { faults: Fault[]; mended?: Value } {
  const faults: Fault[] = [];
  for (let draft = start; ; ) {
    const computed = computeValues(draft.input, major);
    if (!computed.ok) return { faults };
    const current = { ...scene, root: patched(computed.values, draft.patches) };
    const fault = likelySuspects(draft, current)
      .map((suspect): Fault => ({ suspect, effect: "unproven" }))
      .find((next) => !faults.some((earlier) => faultKey(earlier) === faultKey(next)));
    if (!fault || faults.length >= LIMITS.experimentsPerRelease) return { faults, mended: current.root };
    faults.push(fault);
    draft = withMends(draft, fault.suspect.patches);
  }
}

function likelySuspects({ input }: Draft, scene: RuleContext): Hypothesis[] {
  const changed = [
    ...hypothesesInInput(input, scene),
    ...hypothesesInValues(scene),
    ...hypothesesOfSilentTypes(scene, undefined),
  ];
  const notStrings = [...walk(scene.root)]
    .filter(
      ({ path, value, key }) => key && holdsStrings(path.at(-2)) && (value.kind === "bool" || value.kind === "number"),
    )
    // A switch such as `podLabels.enabled` or `metadataLabels.create` is the chart's own, and no label.
    .filter(({ path }) => !/^(enabled?|create)$/.test(String(path.at(-1))))
    .flatMap((node) => hypothesesForMismatch(node, { code: "wrong-type", shapes: ["string"] }, scene).slice(0, 1));
  return [...changed.filter(({ likely }) => likely), ...notStrings];
}
