import type { Config } from "../config/config.ts";
import type { Conclusion } from "../output/verdict.ts";

/** The review could not end, and trying again would not help. */
export class NotChecked extends Error {
  override readonly name = "NotChecked";
  readonly conclusion: Conclusion;

  constructor(reason: string, conclusion: Conclusion, options: ErrorOptions) {
    super(reason, options);
    this.conclusion = conclusion;
  }
}

/** A change that was not checked at all ends as one that was not checked in full. */
export function conclusionUnchecked({ failOn, advisory }: Pick<Config, "failOn" | "advisory">): Conclusion {
  return failOn.includes("unchecked") && !advisory ? "failure" : "neutral";
}
