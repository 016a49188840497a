import type { Block } from "../../hcl/syntax.ts";
import { unlessPastLimit } from "../../limits.ts";
import { oncePer } from "../../memo.ts";
import { Budget } from "../expressions/budget.ts";
import type { ModuleInstance } from "../modules/instance.ts";
import { type Chain, placesAlong, wayKey } from "../modules/instances.ts";
import type { Module } from "../modules/module.ts";
import { failingConditions } from "../modules/uses.ts";
import { type Assumption, assumptionsKey } from "./model.ts";
import { Common, Premises, type Terms } from "./premises.ts";

/** Makes a root module anew, with other premises. */
export type Instantiate = (premises: Premises, budget: Budget) => ModuleInstance;

interface Verdict {
  readonly isAllowed: boolean;
  /** If not, these may be what else the conditions ask for. */
  readonly forks: readonly Assumption[];
}

/** Evaluates parts of one root module with other inputs. All share one budget of steps, and give no notice. */
export class Trials {
  readonly #budget = new Budget();
  readonly #common = new Common();
  readonly #verdicts = new Map<string, Verdict | undefined>();

  constructor(readonly instantiate: Instantiate) {}

  /** Undefined past a limit. */
  run<Result>(terms: Terms, read: (root: ModuleInstance, premises: Premises) => Result): Result | undefined {
    if (this.#budget.isSpent) return undefined;
    const premises = new Premises(terms, this.#common);
    const root = this.instantiate(premises, this.#budget);
    this.#budget.startResource();
    const result = root.deployment.run.files.quietly(() => unlessPastLimit(() => read(root, premises)));
    return this.#budget.isSpent ? undefined : result;
  }

  /**
   * Whether the validations and preconditions of the modules on a block's way take these inputs, once the blanks
   * beside them are filled in.
   */
  allows(chain: Chain, assumptions: readonly Assumption[]): Verdict | undefined {
    const key = wayKey(chain) + assumptionsKey(assumptions);
    const verdict =
      this.#verdicts.get(key) ??
      this.run({ assumptions, watchesAll: true, opens: "unassumed" }, (root, premises) => {
        const modules = new Set(placesAlong(root, chain).map(({ module }) => module));
        // The loop of a set also visits what is added to it.
        for (const { caller } of modules) if (caller) modules.add(caller.module);
        const isAllowed = ![...modules].some(refusesInputs);
        return { isAllowed, forks: isAllowed ? [] : premises.journal.whole.forks };
      });
    this.#verdicts.set(key, verdict);
    return verdict;
  }
}

function refusesInputs(module: ModuleInstance): boolean {
  return guardedBlocks(module.node.module).some((block) => {
    const { enabled, instances } = module.repetition(block);
    return (
      enabled === "on" && instances.some(({ scope }) => failingConditions(block.body, { module, scope }).length > 0)
    );
  });
}

const guardedBlocks = oncePer(({ blocks }: Module) => [...blocks.values()].filter(hasCondition));

function hasCondition({ body }: Block): boolean {
  return body.blocks.some(
    (block) =>
      block.type === "validation" ||
      block.type === "precondition" ||
      (block.type === "lifecycle" && hasCondition(block)),
  );
}
