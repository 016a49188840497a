import type { Candidate } from "../edits/candidate.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import type { ValuesFailure, ValuesInput } from "../helm/model.ts";
import type { ProblemCode } from "../kubernetes/problem.ts";
import type { Phrase } from "../report/phrase.ts";
import type { RuleName } from "../report/rule-names.ts";
import type { ResourceInstance } from "../terraform/model.ts";
import type { Shape } from "../value/shape.ts";
import type { TreeNode } from "../value/tree.ts";
import type { Json, JsonObject, Path, SetEntry, StringValue, Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";

/** A rule only names hypotheses. The analysis decides by experiment which of them is guilty. */
export interface Rule {
  /** Where what arrives differs from what was written, whatever the chart wants. */
  readonly inEntry?: (entry: SetEntry, context: RuleContext) => Hypothesis[];
  readonly inDocument?: (document: StringValue, context: RuleContext) => Hypothesis[];
  readonly inValue?: (node: TreeNode, context: RuleContext) => Hypothesis[];
  /** Why a value is not what the chart or Kubernetes needs. */
  readonly forMismatch?: (node: TreeNode, expected: Expected, context: RuleContext) => Hypothesis[];
  /** Why the provider cannot compute the values at all. */
  readonly forUnreadable?: (failure: ValuesFailure, input: ValuesInput, context: RuleContext) => Hypothesis[];
}

export interface RuleContext {
  readonly files: SourceFiles;
  readonly resource: ResourceInstance;
  /** The release's values, or the manifest. */
  readonly root: Value;
  /** The chart's defaults, if there is a chart. */
  readonly defaults?: JsonObject;
}

export interface Expected {
  readonly code: ProblemCode;
  readonly shapes: readonly Shape[];
  readonly allowed?: readonly Json[];
  readonly stored?: Json;
}

export interface Hypothesis {
  readonly rule: RuleName;
  /** Where the comment goes. */
  readonly span: Span;
  /** Its place in the values or the manifest, as far as that is known. */
  readonly path: Path;
  /** The value whose journey it is about. */
  readonly subject: Value;
  /** A clause that completes "apply will fail: ...". */
  readonly cause: Phrase;
  readonly wrote: Phrase;
  readonly arrives?: Phrase;
  /** What the author meant. The hypothesis is guilty if this alone removes the problem. */
  readonly patches: readonly Patch[];
  /** Edits that should have the effect of the patches, the best first. */
  readonly fixes?: () => Candidate[];
  /** What to do by hand, for when no fix holds. */
  readonly advice: Phrase;
  /** The text that must be in the object after the patch, for a patch that could deploy something else. */
  readonly deploys?: string;
  /** How a render would show that it does harm although the apply passes. */
  readonly harm?: Harm;
  /** Nearly always wrong, and harmless to mend, so worth a warning even with no chart to render. */
  readonly likely?: boolean;
}

export type Patch =
  | { readonly kind: "value"; readonly path: Path; readonly value: Value | undefined }
  | { readonly kind: "move"; readonly from: Path; readonly to: Path }
  | { readonly kind: "entry"; readonly entry: SetEntry; readonly replacement: SetEntry | undefined }
  | { readonly kind: "document"; readonly document: Value; readonly replacement: readonly Value[] }
  | { readonly kind: "last-document"; readonly path: Path; readonly value: Value }
  | { readonly kind: "computed-field"; readonly field: string };

export interface Harm {
  /** Spares the experiment where the rendered text already shows that there is no harm. */
  readonly possible?: (rendered: string) => boolean;
  readonly shownBy: (differences: readonly Difference[]) => boolean;
}

/** A field that differs between the render as written and the patched one. */
export interface Difference {
  readonly kind: string;
  readonly name: string;
  readonly path: Path;
  readonly written: Json | undefined;
  readonly patched: Json | undefined;
}
