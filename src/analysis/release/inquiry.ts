import type { Hypothesis, RuleContext } from "../../rules/rule.ts";
import { holdsSensitive, walk } from "../../value/tree.ts";
import { withMends } from "../draft.ts";
import { namesSecret } from "../findings/secrets.ts";
import type { Fault } from "../outcome.ts";
import type { Laboratory, Trial } from "./laboratory.ts";
import { countOf } from "./obstacle.ts";

/** The search for one release's faults: the trial with all mends so far, and what they showed. */
export class Inquiry {
  readonly laboratory: Laboratory;
  readonly faults: Fault[] = [];
  trial: Trial;
  readonly #scene: RuleContext;

  constructor(laboratory: Laboratory, trial: Trial, scene: RuleContext) {
    this.laboratory = laboratory;
    this.trial = trial;
    this.#scene = scene;
  }

  get scene(): RuleContext {
    const { chart } = this.laboratory;
    const { files, resource } = this.#scene;
    return {
      files,
      resource,
      root: this.trial.values,
      // Parsing a large chart's defaults is dear, and a release with few values never asks for them.
      get defaults() {
        return chart.defaults;
      },
    };
  }

  get holdsSecrets(): boolean {
    return holdsSensitive(this.trial.values) || [...walk(this.trial.values)].some(({ path }) => namesSecret(path));
  }

  attempt(...suspects: readonly Pick<Hypothesis, "patches">[]): Promise<Trial | undefined> {
    const mends = suspects.flatMap((suspect) => suspect.patches);
    return this.laboratory.trial(withMends(this.trial.draft, mends), this.trial.standIns);
  }

  /** Whether a trial renders, and runs into nothing that the current one does not. */
  isNoWorse(after: Trial): boolean {
    return (
      after.objects !== undefined &&
      after.obstacles.every((obstacle) => countOf(after.obstacles, obstacle) <= countOf(this.trial.obstacles, obstacle))
    );
  }

  convict(fault: Fault, mended: Trial): void {
    this.faults.push(fault);
    this.trial = mended;
  }
}
