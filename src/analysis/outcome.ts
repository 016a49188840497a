import { LimitError } from "../limits.ts";
import type { Phrase } from "../report/phrase.ts";
import { plainText } from "../report/phrase.ts";
import type { JourneyRow, ReasonCode } from "../report/report.ts";
import type { Hypothesis } from "../rules/rule.ts";
import { replaceMarkers } from "../value/unknown.ts";
import type { Value } from "../value/value.ts";

/** A suspect that was found guilty. */
export interface Fault {
  readonly suspect: Hypothesis;
  /** `unproven`: it is nearly always wrong, but there was no chart to show it. */
  readonly effect: "fails" | "silent" | "unproven" | "note";
  /** Why an apply could pass after all, which makes a warning of an error. */
  readonly caveat?: Phrase;
  /** What the chart or Kubernetes needs, or what is deployed. */
  readonly row?: JourneyRow;
}

export interface Gap {
  readonly code: ReasonCode;
  readonly reason: string;
}

/** One resource that cannot be checked does not stop the others. A bug's message could hold a value, so it is not passed on. */
export function gapAfter(error: unknown): Gap {
  if (error instanceof LimitError) return { code: "limit", reason: error.message.replace(/\.?$/, ".") };
  if (process.env.HELMPROOF_DEBUG) throw error;
  return { code: "internal-error", reason: "helmproof failed on this resource. HELMPROOF_DEBUG=1 shows why." };
}

/** What checking one resource instance gave. */
export interface Outcome {
  readonly faults: readonly Fault[];
  /** Why it was not checked in full. */
  readonly gap?: Gap;
  /** Names the resource by what it deploys, which stays when its code moves. */
  readonly identity: string;
  /** Completes "Checked by ...", such as "rendering metrics-server 3.13.1". */
  readonly method: string;
  /** The values or the manifest with every fault mended. A right fix leaves them as they are. */
  readonly mended?: () => Value;
}

/** Names a fault within its resource, without its position. */
export function faultKey({ suspect: { rule, path, wrote } }: Fault): string {
  return JSON.stringify([rule, path.length > 0 ? path.map(unmarked) : plainText(wrote)]);
}

export interface Leniency {
  /** A null counts as absent, as it does in a manifest. */
  readonly dropNulls?: boolean;
  /** The kinds that count as their text, as `3` does as `"3"`. */
  readonly asText?: readonly ("number" | "bool")[];
}

/** Equal for equal values, whatever their origins, key order and unknowns' markers. */
export function canonical(value: Value, leniency: Leniency = {}): string {
  const isKept = (inner: Value): boolean => !leniency.dropNulls || inner.kind !== "null";
  if ("items" in value) return `[${value.items.filter(isKept).map((item) => canonical(item, leniency))}]`;
  if ("entries" in value) {
    const kept = [...value.entries].filter(([, entry]) => isKept(entry.value));
    return `{${kept.map(([name, entry]) => `${JSON.stringify(unmarked(name))}:${canonical(entry.value, leniency)}`).sort()}}`;
  }
  if (value.kind === "null") return "null";
  if (value.kind === "unknown") return '"?"';
  return value.kind === "string" || leniency.asText?.includes(value.kind)
    ? JSON.stringify(unmarked(value.value.toString()))
    : value.value.toString();
}

function unmarked(step: string | number): string {
  return replaceMarkers(String(step), () => "?");
}
