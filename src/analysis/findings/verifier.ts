import { replaceWith } from "../../rules/support/meaning.ts";
import { overlay } from "../../workspace/edit.ts";
import { inputsOf } from "../change/inputs.ts";
import type { Target } from "../context.ts";
import { canonical, faultKey, type Leniency, type Outcome } from "../outcome.ts";
import { renderedAsWritten } from "../release/open-inquiry.ts";
import type { Deployment, Revision } from "../revision.ts";
import type { Hit } from "./case.ts";

/** Tells whether edited files are a right fix, by running the whole analysis on them again. */
export class Verifier {
  readonly #head: Revision;
  readonly #deployments: readonly Deployment[];
  /** The targets as they were checked, where that differs from their deployment's own. */
  readonly #checkedAs: ReadonlyMap<Target["resource"], Target>;

  constructor(head: Revision, deployments: readonly Deployment[], checked: readonly Target[]) {
    this.#head = head;
    this.#deployments = deployments;
    this.#checkedAs = new Map(checked.map((target) => [target.resource, target]));
  }

  /** The hits are gone, no fault is new, and every instance that shares an edited file deploys what was meant. */
  async holds(texts: ReadonlyMap<string, string>, hits: readonly Hit[]): Promise<boolean> {
    const fixed = this.#head.withFiles(overlay(this.#head.workspace, texts));
    const sharing = this.#deployments.filter(({ reads }) => [...texts.keys()].some((file) => reads.has(file)));
    const reached = new Set(sharing.flatMap(({ targets }) => targets.map(({ resource }) => resource)));
    if (!hits.every(({ target }) => reached.has(target.resource))) return false;
    for (const before of sharing) {
      const after = await fixed.deployment(before.root, before.environment);
      if (after.notices.length > before.notices.length || after.targets.length !== before.targets.length) return false;
      for (const [index, { resource }] of before.targets.entries()) {
        const old = this.#checkedAs.get(resource) ?? before.targets[index];
        const next = after.targets[index];
        if (!old || next?.resource.address !== resource.address) return false;
        const own = hits.filter(({ target }) => target.resource === resource);
        if (own.length === 0 && inputsOf(next.resource) === inputsOf(resource)) continue;
        if (!(await this.#isMended(old, { ...next, charts: old.charts, previous: old.previous }, own, fixed)))
          return false;
      }
    }
    return true;
  }

  async #isMended(old: Target, next: Target, hits: readonly Hit[], fixed: Revision): Promise<boolean> {
    const [before, after] = await Promise.all([this.#head.check(old), fixed.check(next)]);
    const targeted = new Set(hits.map(({ fault }) => faultKey(fault)));
    const left = new Set(before.faults.map(faultKey).filter((key) => !targeted.has(key)));
    if (after.faults.some((fault) => targeted.has(faultKey(fault)))) return false;
    // Where a fault hid the rest, what shows now was there before, and there is nothing to compare the values with.
    if (!before.mended) {
      // Terraform names one refused interpolation at a time.
      const others = after.faults.filter(({ suspect }) => suspect.rule !== "template-interpolation");
      return (
        after.mended !== undefined || (others.length < before.faults.length && after.gap?.code === before.gap?.code)
      );
    }
    if (!after.mended || (after.gap && !before.gap) || !after.faults.every((fault) => left.has(faultKey(fault))))
      return false;
    return deploysTheSame(before, after, old) || this.#rendersTheSame(old, before, after, mayRetype(hits));
  }

  /** Whether only scalars of these kinds changed their type, and no object changed with them. */
  async #rendersTheSame(target: Target, before: Outcome, after: Outcome, asText: Leniency["asText"]): Promise<boolean> {
    const [was, is] = [before, after].map(({ mended }) => mended && canonical(mended(), { asText }));
    if (target.resource.type !== "helm_release" || was !== is) return false;
    const [left, right] = await Promise.all(
      [before, after].map(({ mended }) =>
        renderedAsWritten(target, this.#head.context, () => replaceWith([], mended?.())),
      ),
    );
    if (!left || !right || !("trial" in left) || !("trial" in right)) return false;
    return (await left.laboratory.differences(left.trial, right.trial)).length === 0;
  }
}

/**
 * Undoing a conversion gives the values beside the faulty one their own types back. Quoting a line turns a number into
 * text in the other instances that share it. No other value may change, even if today's chart would not notice.
 */
function mayRetype(hits: readonly Hit[]): Leniency["asText"] {
  if (hits.length === 0) return ["number"];
  return hits.every(({ fault }) => fault.suspect.rule === "terraform-coercion") ? ["number", "bool"] : [];
}

/** The kubernetes provider leaves nulls out and converts scalars itself, and its refusals were checked for already. */
function deploysTheSame(before: Outcome, after: Outcome, { resource }: Target): boolean {
  const leniency: Leniency =
    resource.type === "kubernetes_manifest" ? { dropNulls: true, asText: ["number", "bool"] } : {};
  return (
    before.mended !== undefined &&
    after.mended !== undefined &&
    canonical(before.mended(), leniency) === canonical(after.mended(), leniency)
  );
}
