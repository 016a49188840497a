import type { Candidate } from "../edits/candidate.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import type { Chart } from "../helm/chart.ts";
import type { ValuesFailure, ValuesInput } from "../helm/model.ts";
import type { Phrase } from "../report/phrase.ts";
import type { RuleName } from "../report/rule-names.ts";
import type { Difference } from "../resources/differences.ts";
import type { Expected, Failure, KubeObject, Traits } from "../resources/model.ts";
import type { Patch } from "../resources/patch.ts";
import type { ResourceInstance } from "../terraform/model.ts";
import type { TreeNode } from "../value/tree.ts";
import type { JsonObject, Path, SetEntry, StringValue, Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";

/** A rule only offers hypotheses. diagnose/ decides by experiment which of them holds. */
export interface Rule {
  /** Where what arrives differs from what was written, whatever the chart wants. */
  readonly inEntry?: (entry: SetEntry, context: RuleContext) => Hypothesis[];
  readonly inDocument?: (document: StringValue, context: RuleContext) => Hypothesis[];
  readonly inValue?: (node: TreeNode, context: RuleContext) => Hypothesis[];
  /** What a chart may ignore, once nothing else is wrong. */
  readonly inChartValues?: (chart: Chart, context: RuleContext) => Hypothesis[];
  /** What shows in the objects, although Kubernetes takes it. With no chart to render, there are none. */
  readonly inObjects?: (objects: readonly KubeObject[] | undefined, context: RuleContext) => Hypothesis[];
  /** Why a value is not what the chart or Kubernetes expects. */
  readonly forMismatch?: (node: TreeNode, expected: Expected, context: RuleContext) => Hypothesis[];
  /** Why a text or an entry cannot be read. */
  readonly forUnreadable?: (failure: ValuesFailure, input: ValuesInput, context: RuleContext) => Hypothesis[];
  /** For a failure that names its own line, and so needs no experiment. */
  readonly forFailure?: (failure: Failure, context: RuleContext) => Hypothesis[];
  /** The words for a failure that no hypothesis explains, once bisection has found its cause. */
  readonly forCause?: (failure: Failure, cause: Cause, context: RuleContext) => Hypothesis[];
}

export interface RuleContext {
  readonly files: SourceFiles;
  readonly resource: ResourceInstance;
  readonly traits: Traits;
  /** The release's values, or the manifest. */
  readonly root: Value;
  readonly chart?: Chart;
  /** The chart's defaults. */
  readonly defaults?: JsonObject;
  /** What was deployed before the change. */
  readonly base?: { readonly root: Value; readonly chart?: Chart };
  /** Whether a change adds or edits the value at a path. With no base revision, there is no change. */
  readonly isChanged?: (path: Path) => boolean;
}

export type Cause =
  | { readonly kind: "value"; readonly node: TreeNode }
  /** The base had a value at the path. `near` is what stands where it stood. */
  | { readonly kind: "removed"; readonly path: Path; readonly near: TreeNode }
  /** No value brings the failure about. `near` is where one would go. */
  | { readonly kind: "missing"; readonly near: TreeNode }
  /** The base's chart took these values. */
  | { readonly kind: "upgrade" }
  /** The base's version of Kubernetes took this chart with these values. */
  | { readonly kind: "cluster" }
  /** A line of a chart in the repository. */
  | { readonly kind: "template"; readonly span: Span };

/** A rule's idea of a cause. Most have only their words, a patch and its fixes. */
export interface Hypothesis extends Words, Claim, Guess {
  readonly rule: RuleName;
  /** Where the comment goes. */
  readonly span: Span;
  /** Its place in the values or the manifest, as far as that is known. The finding's fingerprint is made from it. */
  readonly path: Path;
  /** The value whose journey it is about. */
  readonly subject: Value;
}

/** What its comment says. */
interface Words {
  /** A clause that completes "apply will fail: ...". */
  readonly cause: Phrase;
  readonly wrote: Phrase;
  readonly arrives?: Phrase;
  /** What to do by hand, for when no fix holds. */
  readonly advice: Phrase;
  /** Names it beside its rivals, after "This may mean". */
  readonly meaning?: Phrase;
  /** It says which value is refused, and nothing of what is wrong with it. */
  readonly isVague?: boolean;
  /** It quotes a key, and never the value below it. */
  readonly isAboutKey?: boolean;
}

/** What the experiments and the verifier test. */
interface Claim {
  /** What the author meant. The hypothesis holds if this alone removes the failure. */
  readonly patches: readonly Patch[];
  /** The text that must be in the object after the patch, for a patch that could deploy something else. */
  readonly deploys?: string;
  /** How experiments would show that it does harm although the apply passes. */
  readonly harm?: Harm;
  /** The other things that the author may have meant. If one of them holds too, neither is offered. */
  readonly rivals?: readonly Hypothesis[];
  /** Edits that should have the effect of the patches, the best first. */
  readonly fixes?: () => Candidate[];
  /** Its fix also gives the values beside this one their own types back. */
  readonly restoresTypes?: boolean;
}

/** What it is worth where no experiment can decide. */
interface Guess {
  /** Nearly always wrong, and harmless to mend, so worth a warning even with no chart to render. */
  readonly likely?: boolean;
  /** With no chart to render it is only a note, since many charts make it right. */
  readonly isHint?: boolean;
  /** It stops the apply only once an unknown is known, so no simulation shows it. This is why it may not, as a clause. */
  readonly failsUnless?: Phrase;
}

export interface Harm {
  /** Spares the experiment where the rendered text already shows that there is no harm. */
  readonly possible?: (rendered: string) => boolean;
  /** Judges what the patches change in the objects. Without it, the controls are the whole proof. */
  readonly shownBy?: (differences: readonly Difference[]) => boolean;
  /** Other experiments that must come out as they say. */
  readonly controls?: readonly Control[];
  /** `mattered`: the same patches change what the base deploys. `restored`: each field that they change is then the base's. */
  readonly inBase?: "mattered" | "restored";
  /** A release may have many, and none can stop the apply. So they never use up the experiments of the others. */
  readonly isSpare?: boolean;
}

export interface Control {
  readonly patches: readonly Patch[];
  readonly outcome: "accepted" | "refused" | "no-effect";
}
