import { Memo } from "../../memo.ts";
import { spanKey } from "../../workspace/span.ts";
import type { ResourceInstance } from "../model.ts";
import { type Chain, instancesAlong, wayKey } from "../modules/instances.ts";
import { type Evaluated, evaluateInstance, withBlanksExcused } from "../modules/resources.ts";
import { type Assumption, assumptionsKey, type Input, type OpenDefault } from "./model.ts";
import type { Terms } from "./premises.ts";
import { type Instantiate, Trials } from "./trials.ts";

/** What a resource's block gives with other inputs. */
export interface Alternative {
  /** All of its instances that are not off. */
  readonly instances: readonly ResourceInstance[];
  /** The other values, of root variables that nothing sets, with which it would take another branch. */
  readonly forks: readonly Assumption[];
  readonly openDefaults: readonly OpenDefault[];
}

type Outcome = Omit<Alternative, "instances"> & { readonly instances: readonly Evaluated[] };

/** Evaluates the resources of a root again, on demand. Each answer is undefined once the steps for that are spent. */
export class Alternatives {
  // Apart, so that many branches cannot leave a finding untested.
  readonly #forOpening: Trials;
  readonly #forBranches: Trials;
  readonly #outcomes = new Memo<Outcome | undefined>();

  constructor(
    instantiate: Instantiate,
    /** Whether the evaluation has met any, which spares most roots all trials. */
    readonly has: { readonly openDefaults: boolean; readonly forks: boolean },
  ) {
    this.#forOpening = new Trials(instantiate);
    this.#forBranches = new Trials(instantiate);
  }

  mayHaveOpenDefaults(resource: ResourceInstance): boolean {
    return resource.switch !== "none" && (this.has.openDefaults || assumptionsOf(resource).length > 0);
  }

  /** With an unknown in the place of each open default that it reads, or only of those given. */
  opened(resource: ResourceInstance, only?: readonly Input[]): Alternative | undefined {
    return this.#evaluate(resource, only ?? "all");
  }

  inBranch(resource: ResourceInstance, branch: readonly Assumption[]): Alternative | undefined {
    return this.#evaluate({ ...resource, branch });
  }

  /** Whether whoever applies the code could give the inputs of a branch. */
  allows(resource: ResourceInstance): boolean {
    return this.#forBranches.allows(resource, assumptionsOf(resource))?.isAllowed ?? false;
  }

  #evaluate(resource: ResourceInstance, opens?: Terms["opens"]): Alternative | undefined {
    const isOff = resource.enabled === "off";
    const terms = { assumptions: assumptionsOf(resource), opens, switchesOn: isOff };
    const key = JSON.stringify([
      wayKey(resource),
      spanKey(resource.block.header),
      isOff,
      assumptionsKey(terms.assumptions),
      opens,
    ]);
    const outcome = this.#outcomes.get(key, () =>
      outcomeOf(resource, terms, opens ? this.#forOpening : this.#forBranches),
    );
    const asResource = (each: Evaluated): ResourceInstance => ({
      ...resource,
      ...each,
      enabled: isOff ? "off" : each.enabled,
    });
    return outcome && { ...outcome, instances: outcome.instances.map(asResource) };
  }
}

/** The instances of one block share their trials. */
function outcomeOf(chain: Chain, terms: Terms, trials: Trials): Outcome | undefined {
  const outcome = trials.run(terms, (root, premises) => {
    const instances = instancesAlong(root, chain).map(evaluateInstance);
    const { forks, openDefaults } = premises.journal.whole;
    return { instances: premises.isRefused ? [] : instances, forks, openDefaults };
  });
  if (!outcome || terms.opens || !terms.assumptions?.length) return outcome;
  return { ...outcome, instances: withBlanksExcused(outcome.instances, chain, terms, trials) };
}

/** All that is assumed of the inputs with which a resource was evaluated. */
export function assumptionsOf(resource: ResourceInstance): Assumption[] {
  return [...(typeof resource.switch === "object" ? resource.switch : []), ...(resource.branch ?? [])];
}
