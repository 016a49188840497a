import { groupBy } from "../collections.ts";
import { sentenceOf } from "../errors.ts";
import type { Chart } from "../helm/chart.ts";
import { ChartError } from "../helm/chart-tree.ts";
import type { RenderFailure, ValuesFailure, ValuesInput } from "../helm/model.ts";
import type { ObjectType } from "../kubernetes/names.ts";
import type { ProblemCode } from "../kubernetes/problem.ts";
import { LimitError } from "../limits.ts";
import { oncePer } from "../memo.ts";
import { type Phrase, plainText } from "../report/phrase.ts";
import type { JourneyRow, ReasonCode, ResourceType } from "../report/report.ts";
import type { ChartRefusal } from "../sources/sources.ts";
import type { Break } from "../terraform/helm-syntax/breaks.ts";
import type { EvaluationFailure } from "../terraform/model.ts";
import type { Shape } from "../value/shape.ts";
import type { TreeNode } from "../value/tree.ts";
import type { Json, JsonObject, Path, StringValue, Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";
import type { Patch } from "./patch.ts";
import type { Arrival } from "./stages/definitions.ts";
import type { Loss, Route } from "./stages/losses.ts";
import type { Owner } from "./stages/owners.ts";
import type { UnservedObject } from "./stages/unserved.ts";
import type { Context, Target } from "./target.ts";

/** One kind of resource. Each has a folder here and a line in registry.ts. What they share is in stages/. */
export interface ResourceKind {
  readonly type: ResourceType;
  /** Costs nothing until the subject is asked. `base` is the same resource before the change. */
  open(target: Target, context: Context, base?: Subject): Subject;
}

/** One resource instance, ready for experiments. */
export interface Subject {
  readonly target: Target;
  readonly base?: Subject;
  readonly traits: Traits;
  /** That of its simulations, if it takes none to tell. */
  readonly identity?: string;
  /** Does what `apply` does, with these patches laid over what was written. */
  simulate(patches: readonly Patch[]): Promise<Simulation>;
  /** Why a real apply may get past a failure, as a clause. Undefined if the failure is proven. */
  doubt(failure: Failure, simulation: Simulation, knownCause?: Path): Promise<Phrase | undefined>;
  /** The values or the manifest as written, if they can be read. */
  read(): Value | undefined;
  /** The places in them that the resource itself declares secret. */
  readonly secretPaths?: readonly Path[];
  /** Absent if the apply makes nothing in the cluster. */
  readonly owner?: Owner;
  /** What a manifest says that it is. */
  objectType?(): ObjectType | undefined;
  chart?(): Promise<Chart | undefined>;
  /** The paths at which Helm looks for the chart before it asks a repository. */
  readonly chartPlaces?: readonly string[];
  /** That of its chart's files, which are not opened for it. */
  chartDigest?(): Promise<string | undefined>;
  /** The digest of a chart that lies in the repository. Absent if the resource names none. */
  readonly localChart?: () => Promise<string | undefined>;
  /** Stands for all that the verdict depends on. Undefined if the verdict may not be remembered. */
  digest?(): Promise<string | undefined>;
  /** A simulation has met a limit, such as one on time, so another run may show more. */
  readonly wasCutShort?: boolean;
  /** The sequels of a manifest. With none given, those of the one that is written. */
  sequels?(manifest?: Value): readonly Sequel[];
}

/** What a controller renders once the apply has stored a manifest, as Argo CD does for a source of an Application. */
export interface Sequel {
  /** Pairs it with the same one in the base. */
  readonly name: string;
  readonly subject: Subject;
  /** The places in the manifest that its values are made from. */
  readonly reads: readonly Path[];
}

/** What a rule may know of the way that values take. */
export interface Traits {
  /** They go through a chart's templates. */
  readonly isRendered: boolean;
  /** Who makes the objects after the apply, and so meets their failures. */
  readonly syncedBy?: string;
  /** The provider leaves nulls out, and gives each scalar the type of its field. */
  readonly convertsScalars: boolean;
  /** The provider asks the cluster for the object's schema at plan. */
  readonly needsKindAtPlan?: boolean;
}

export interface Simulation {
  readonly failures: readonly Failure[];
  /** The texts and entries that the values are read from. */
  readonly input: ValuesInput;
  /** The values or the manifest, with their unknowns. Absent if they cannot be read. */
  readonly values?: Value;
  /** A failure has cost a part of the values. */
  readonly isIncomplete?: boolean;
  readonly chart?: Chart;
  /** What is deployed. Absent if the apply does not get that far, or that cannot be told. */
  readonly objects?: readonly KubeObject[];
  /** The objects of a second, independent run, which shows what is random. */
  readonly again?: () => Promise<readonly KubeObject[] | undefined>;
  readonly unchecked?: Unchecked;
  /** Names the resource by what it deploys, which stays when its code moves. */
  readonly identity: string;
  /** Completes "Checked by ...", such as "rendering metrics-server 3.13.1". */
  readonly method: string;
  readonly outsideKinds?: readonly OutsideKind[];
}

/** A custom kind whose verdict rests on more than the resource itself, and the digest of the definition that was found. */
export type OutsideKind = readonly [apiVersion: string, kind: string, digest: string, isCatalogued: boolean];

export interface KubeObject extends ObjectType {
  /** The chart's template that made it. Empty for a manifest. */
  readonly template: string;
  readonly text: string;
  readonly name: string;
  /** As it is written in the object. */
  readonly namespace?: string;
  readonly body: JsonObject;
  /** The events on which Helm makes it, if it is a hook. */
  readonly hooks?: readonly string[];
}

/** The name of a manifest that gives none, or one that is wholly unknown. */
export const UNKNOWN_NAME = "(known after apply)";

/** Why a resource was not checked in full. */
export interface Unchecked {
  readonly code: ReasonCode;
  readonly reason: string;
}

/** The reason where a failure has a doubt and no known cause. */
export function notProven(what: string, doubt: Phrase): string {
  return `${what.replace(/\.$/, "")}. That is not proven, as ${plainText(doubt)}.`;
}

/** One resource that cannot be checked does not stop the others. A bug's message could hold a value, so it is not passed on. */
export function uncheckedAfter(error: unknown): Unchecked {
  if (error instanceof LimitError) return { code: "limit", reason: sentenceOf(error) };
  if (error instanceof ChartError) return { code: "chart-unavailable", reason: error.message };
  if (process.env.HELMPROOF_DEBUG) throw error;
  return { code: "internal-error", reason: "helmproof failed on this resource. HELMPROOF_DEBUG=1 shows why." };
}

/** What `apply` does, in its order. `plan` is the provider's check of the arguments, and of the chart that they name. */
export const STAGES = ["evaluate", "plan", "read", "schema", "render", "admit", "update"] as const;

export type Stage = (typeof STAGES)[number];

/** Something that stops the apply, or that is silently not deployed. */
export type Failure = FailureDetail & {
  readonly stage: Stage;
  /** Equal for one failure in two simulations. It leaves out the names and indexes that a patch may move. */
  readonly key: string;
  /** Equal for the failures that one missing thing brings about, as a volume does at each of its mounts. */
  readonly sharedCause?: string;
  /** The apply passes all the same. */
  readonly isSilent?: boolean;
  /** What shows once this is gone was there before. */
  readonly hidesMore?: boolean;
  /** It lies in the data of a Secret that a chart made, so the value behind it is secret too. */
  readonly isInSecret?: boolean;
  /** Who refuses, and why. */
  readonly refusal?: JourneyRow;
  /** Terraform's own account, in the `evaluate` stage. */
  readonly evaluation?: EvaluationFailure;
  /** A doubt that no experiment can lift, which leaves it a warning. */
  readonly doubt?: Phrase;
  /** It is silent, and no cause is looked for. It only refutes a patch that brings it about. */
  readonly isUnsettled?: boolean;
  /** How much speaks for a value being behind it. It only orders the experiments, and proves nothing. */
  readonly closeness?: (node: TreeNode) => number;
  /** The line that it comes from, if that is in a chart of the repository. `old` is the base's chart. */
  readonly source?: (old: Chart | undefined) => Span | undefined;
  /** Whether the template code that decides it may read a value. */
  readonly mayRead?: (path: Path) => boolean;
  /** The value that the chart asks for where it stops. */
  readonly reads?: () => Path;
};

type FailureDetail =
  | { readonly kind: "evaluation"; readonly evaluation: EvaluationFailure; readonly missing?: MissingPath }
  /** An argument or a block of the resource. */
  | { readonly kind: "argument"; readonly problem: ArgumentProblem; readonly span: Span }
  /** A text or a `set` entry that cannot be read. `isPast` tells whether a later simulation reads further. */
  | {
      readonly kind: "unreadable";
      readonly unreadable: ValuesFailure;
      readonly input: ValuesInput;
      readonly isPast: (after: Simulation) => boolean;
    }
  /** At a path of the values or the manifest themselves. */
  | { readonly kind: "value"; readonly path: Path; readonly expected: Expected }
  /** Helm's own. `name` tells it from others whatever its line, and holds no value. */
  | { readonly kind: "template"; readonly render: RenderFailure; readonly name: Path }
  /** At a path of an object that a chart made. */
  | { readonly kind: "field"; readonly path: Path; readonly expected: Expected; readonly object: KubeObject }
  /** Another resource makes this too: a release, a namespace, or the `object`. `span` is the other's line. */
  | {
      readonly kind: "conflict";
      readonly held: Pick<KubeObject, "kind" | "name">;
      /** The other may be what this one was in the base. */
      readonly with: "rival" | "replaced-release" | "old-address";
      readonly object?: KubeObject;
      readonly span?: Span;
    }
  /** The object's kind, or one field of it, needs a CRD that the same change brings too late. */
  | {
      readonly kind: "late-kind";
      readonly object: KubeObject;
      readonly field?: Path;
      readonly installer: string;
      readonly when: Arrival["when"] | "plan";
    }
  /** A field that differs from the base's, and that an update cannot change. Or a key that a patch cannot repeat. */
  | { readonly kind: "immutable"; readonly path: Path; readonly object: KubeObject; readonly isRepeat?: boolean }
  /** Objects of the base that hold data, and that the apply deletes. */
  | { readonly kind: "loss"; readonly losses: readonly Loss[]; readonly route: Route };

/** What the provider refuses in the `plan` stage. `needs` completes "It needs ...", and quotes no value. */
export type ArgumentProblem =
  | { readonly code: "argument-for-blocks" | "values-not-a-list" | "no-revision" }
  | { readonly code: "other-major"; readonly broken: Break }
  | { readonly code: "unsupported"; readonly name: string; readonly nearName?: string }
  | { readonly code: "refused"; readonly name: string; readonly needs: string; readonly value?: Value }
  | { readonly code: "empty"; readonly name: string; readonly value: Value }
  | { readonly code: "empty-document" | "lost-document"; readonly value: StringValue }
  | { readonly code: "other-version"; readonly value: Value; readonly found?: string }
  | {
      readonly code: "no-chart";
      readonly value: Value;
      readonly refusal: Exclude<ChartRefusal, { kind: "no-dependency" }>;
      readonly missing?: MissingPath;
    }
  | { readonly code: "unfetched"; readonly names: readonly string[] }
  | { readonly code: "lint"; readonly lacksUnknowns: boolean }
  | { readonly code: "forced-update"; readonly kind: string; readonly objectName: string; readonly path: Path }
  /** `kept` is a value that the change takes away. Without `isAsked`, Helm reuses values because it gets none. */
  | { readonly code: "reused-values"; readonly kept?: Path; readonly isAsked: boolean }
  | { readonly code: "chart-not-deployed"; readonly needsArgument: boolean }
  | { readonly code: "prevented-replacement" | "random-render" | "annotation-too-large" | "record-too-large" };

/** A file or folder that the repository lacks, and the signs that this is a slip. */
export interface MissingPath {
  readonly path: string;
  /** The same path exists, if it starts in the module's folder. */
  readonly isInModule: boolean;
  readonly nearName?: string;
  readonly wasInBase: boolean;
}

/** What would fit where a value was refused. */
export interface Expected {
  readonly code: ProblemCode;
  readonly unserved?: UnservedObject;
  readonly shapes: readonly Shape[];
  readonly allowed?: readonly Json[];
  readonly stored?: Json;
}

/** A closeness from which a value is the refused field's own, or is named where a template stops. */
export const CLOSE = 4;

/** A refusal is often the whole answer, so more of it is quoted than of a value. */
export const LONGEST_REFUSAL = 400;

/** The resource, and what it was before the change. */
export function sidesOf(subject: Subject): Subject[] {
  return subject.base ? [subject, subject.base] : [subject];
}

export function countOf({ failures }: Pick<Simulation, "failures">, { key }: Pick<Failure, "key">): number {
  return byKey(failures).get(key)?.length ?? 0;
}

const byKey = oncePer((failures: readonly Failure[]) => groupBy(failures, ({ key }) => key));
