import { jsonAt } from "../value/path.ts";
import type { Shape } from "../value/shape.ts";
import type { Json, JsonObject, Path } from "../value/value.ts";

/** Something in an object that fails the apply, or that is not stored as it was meant. */
export interface Problem {
  readonly code: ProblemCode;
  /** `silent`: the apply passes. */
  readonly outcome: "fails" | "silent";
  /** The field, or for a missing one, where it would be. */
  readonly path: Path;
  /** Completes "Kubernetes needs ...", such as "a string" or "one of Always, Never". It never quotes the value. */
  readonly needs: string;
  /** The shapes that would fit at the path. */
  readonly shapes?: readonly Shape[];
  /** The members of an enum; or, for an unknown field, the fields that its parent has. */
  readonly allowed?: readonly Json[];
  /** What the server or the provider makes of the value, where that differs from it. */
  readonly stored?: Json;
  readonly rule?: BrokenRule;
  /** What the field refers to and the object lacks, such as a volume. Other fields may refer to it too. */
  readonly lacks?: string;
  /** The cluster holds this very object, so nothing is sent until it changes. */
  readonly isUnsent?: boolean;
  /** It is about the namespace of a kind that may have none. */
  readonly needsScope?: boolean;
}

/** One of a CRD's CEL rules. The problem's path is the field that says most about it. */
export interface BrokenRule {
  /** The same wherever in a list the rule fails, and whichever field is to blame. */
  readonly id: string;
  /** The part of the object that it is a rule of. */
  readonly at: Path;
  /** The CRD's own words, which may quote a value. */
  readonly message: string;
  readonly reads: readonly Path[];
}

export type ProblemCode =
  // The API server, whoever sends the object
  | "wrong-type"
  | "invalid-value"
  | "invalid-key"
  | "missing-field"
  | "unknown-field"
  | "null-value"
  | "not-served"
  // A CRD's CEL rules. A transition rule compares with the old object
  | "cel-rule"
  | "cel-transition"
  // No fault of the object: `needs` completes "helmproof could not run ..."
  | "rule-not-run"
  | "rules-past-limit"
  // The kubernetes provider
  | "map-for-object"
  | "list-for-tuple"
  | "typed-collection"
  | "null-vanishes"
  | "null-becomes-object"
  | "emptied-object"
  | "number-text"
  | "rewritten"
  | "zero-dropped"
  | "write-only"
  | "computed-key"
  | "forbidden-field";

export function problemKey({ code, path, rule }: Problem): string {
  return JSON.stringify(rule ? [code, rule.at, rule.id] : [code, path]);
}

/** Whether it only says what could not be checked. */
export function isGap({ code }: Problem): boolean {
  return code === "rule-not-run" || code === "rules-past-limit";
}

/**
 * A null that is stored as `""` is nearly always an empty string that lost its quotes, and arrives as it was meant. So
 * does a reference whose `namespace` is dropped, if that is the object's own.
 */
export function doesHarm({ code, outcome, stored, path }: Problem, object: JsonObject): boolean {
  if (outcome === "fails") return true;
  if (code === "null-value") return stored !== "";
  const isNamespace = code === "unknown-field" && path.at(-1) === "namespace";
  return !isNamespace || jsonAt(object, path) !== jsonAt(object, ["metadata", "namespace"]);
}
