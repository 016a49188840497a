import { type Phrase, plainText } from "../report/phrase.ts";
import type { JourneyRow } from "../report/report.ts";
import type { Failure, Simulation } from "../resources/model.ts";
import type { Loss } from "../resources/stages/losses.ts";
import type { Hypothesis } from "../rules/rule.ts";
import { unmarked } from "../value/canonical.ts";
import type { Value } from "../value/value.ts";
import type { SequelDiagnosed } from "./sequels.ts";

/** A hypothesis that holds. */
export interface Diagnosis {
  readonly hypothesis: Hypothesis;
  /** `unproven`: it is nearly always wrong, but there was no chart to show it. */
  readonly effect: "fails" | "silent" | "unproven" | "note" | "destroys";
  /** What it destroys. */
  readonly losses?: readonly Loss[];
  /** Why an apply could pass after all, which makes a warning of an error. */
  readonly doubt?: Phrase;
  /** Who refuses and why, or what is deployed. */
  readonly row?: JourneyRow;
  readonly failure?: KeptFailure;
}

/** Only as much as is needed later, so that no render stays in memory. */
export type KeptFailure = Pick<Failure, "kind" | "stage" | "hidesMore" | "isSilent" | "isInSecret" | "sharedCause">;

export function keptOf({ kind, stage, hidesMore, isSilent, isInSecret, sharedCause }: Failure): KeptFailure {
  return { kind, stage, hidesMore, isSilent, isInSecret, sharedCause };
}

/** What the search gave for one resource instance. */
export interface Diagnosed extends Pick<Simulation, "unchecked" | "identity" | "method" | "outsideKinds"> {
  readonly diagnoses: readonly Diagnosis[];
  readonly isRendered?: boolean;
  /** The marks of the names that it holds in the cluster, and that its base did not. */
  readonly newMarks?: readonly string[];
  /** Those of the CRDs that a first install creates from crds/, if they are missing. */
  readonly shippedMarks?: readonly string[];
  /** A text or an entry cannot be read as it is written, whether or not that has a diagnosis. */
  readonly isUnreadable?: boolean;
  /** The values or the manifest with every patch, unless a part is lost. A right fix leaves them as they are. */
  readonly patched?: () => Value | undefined;
  /** Their diagnoses and gaps are among the resource's too. */
  readonly sequels?: readonly SequelDiagnosed[];
  /** No search gave it. It is about a resource that the change takes away. */
  readonly isOfChange?: boolean;
  /** Of a sequel: who meets its failures. */
  readonly syncedBy?: string;
}

/** Names a diagnosis within its resource, without its position. Fingerprints are made from it, so it never changes. */
export function hypothesisKey({ rule, path, wrote }: Hypothesis): string {
  return JSON.stringify([rule, path.length > 0 ? path.map(unmarked) : plainText(wrote)]);
}

/** Tells apart the hypotheses of one rule about one value. */
export function meaningOf(hypothesis: Hypothesis): string {
  return `${hypothesisKey(hypothesis)} ${plainText(hypothesis.advice)}`;
}
