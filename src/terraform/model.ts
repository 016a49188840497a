import type { Attribute, Block, Diagnostic } from "../hcl/syntax.ts";
import type { Notice, ResourceType } from "../report/report.ts";
import type { Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Alternatives } from "./inputs/alternatives.ts";
import type { Assumption } from "./inputs/model.ts";
import type { PlanAnswers } from "./plan/answers.ts";
import type { PriorState } from "./plan/resources.ts";
import type { EmbeddedHelm } from "./provider-table.ts";

/** A folder that Terraform can be run in. */
export interface Root {
  readonly folder: string;
  /** At least one. */
  readonly environments: readonly Environment[];
  /** Why there may be more environments than these. Each evaluation repeats them. */
  readonly notices?: readonly EvaluationNotice[];
}

/** One set of inputs that a root module is applied with. */
export interface Environment {
  /** Empty where the root has only its one, unnamed environment. */
  readonly name: string;
  /** Workspace paths, weakest first, the automatically loaded ones included. */
  readonly varFiles: readonly string[];
  /** `terraform.workspace`, if known. */
  readonly workspace?: string;
  /** The terragrunt.hcl that gives its inputs. */
  readonly terragrunt?: string;
  /** `--var` flags. */
  readonly variables?: Readonly<Record<string, string>>;
  /** The `TF_VAR_` variables that its root module may declare, without that prefix. */
  readonly exported?: Readonly<Record<string, string>>;
  /** The plan that was made in it. */
  readonly plan?: PlanAnswers;
}

export interface EvaluationNotice extends Diagnostic {
  readonly kind: Notice["kind"];
  /** Terraform may run code that was not evaluated, and that may read any file. Not so if a limit costs only a detail. */
  readonly cutsCode: boolean;
}

export interface Evaluation {
  readonly resources: readonly ResourceInstance[];
  readonly namedObjects: readonly NamedObject[];
  /** Present with a plan. */
  readonly prior?: PriorState;
  /** Whether Terraform applies one resource only after another. */
  readonly waitsFor: (later: Placement, earlier: Placement) => boolean;
  readonly notices: readonly EvaluationNotice[];
  /** The repository with the fetched modules mounted. Every span names a file in it. */
  readonly files: Workspace;
  /**
   * The real path of every file that was read or looked for, and of every folder that was listed. After a notice that
   * `cutsCode`, that of every file of the repository too.
   */
  readonly reads: ReadonlySet<string>;
  /** Those that were read as Terraform: its modules, var files and Terragrunt files. */
  readonly parsed: ReadonlySet<string>;
  /** Evaluates a resource with other inputs, which adds to `reads`. */
  readonly alternatives: Alternatives;
  /** Evaluates the calls of the modules that could not be read, which adds to `reads`. */
  readonly unreadCalls: () => readonly UnreadCall[] | undefined;
}

export interface UnreadCall {
  readonly address: string;
  readonly isOn: boolean;
  readonly body: EvaluatedBody;
}

export type ProviderMajor = 2 | 3;

/** Where one instance of a block stands in a root module. */
export interface Placement {
  readonly block: Block;
  /** Such as `module.addon.helm_release.this["internal"]`. */
  readonly address: string;
  /** The keys of `for_each` in the address. */
  readonly keys: readonly Value[];
  /** The module blocks that lead to it, outermost first. */
  readonly calls: readonly Block[];
  /** `off`: its `count` or `for_each`, or a calling module's, gives no instance. It was evaluated as if on. */
  readonly enabled: "on" | "off" | "unknown";
  readonly connection: Connection;
}

/** A resource such as `kubernetes_service_account`. It is not checked, but the name of its object is taken. */
export interface NamedObject extends Placement {
  /** Its name, namespace, labels and annotations. */
  readonly metadata: EvaluatedBody["arguments"];
}

export interface ResourceInstance extends EvaluatedBody, Placement {
  readonly type: ResourceType;
  /** The folder that Terraform runs in. Relative paths in arguments start here. */
  readonly rootFolder: string;
  /** The helm provider's major, if the lock file or the constraints settle it. */
  readonly helmProvider?: ProviderMajor;
  /** The Helm in each of its releases that they allow, newest first. */
  readonly helms?: readonly EmbeddedHelm[];
  /** In its `count` or `for_each`, a calling module's, or the `for_each` of one of its `dynamic` blocks. */
  readonly failure?: EvaluationFailure;
  /**
   * For one that is off: the inputs with which it was evaluated, and which switch it on; or `none` if no inputs do.
   * Absent if that could not be told. Without such inputs, only its own repetition and its callers' count as on.
   */
  readonly switch?: readonly Assumption[] | "none";
  /** The inputs with which it takes a branch that the defaults do not take. */
  readonly branch?: readonly Assumption[];
  /** For a release: the `experiments`, and nothing else, of its provider configuration, if that has any. */
  readonly provider?: EvaluatedBody;
  /** A plan has it, so it passes all that its provider checks then. */
  readonly isPlanned?: boolean;
}

/** The provider configuration through which a resource reaches its cluster. */
export interface Connection {
  /** Its module and alias, such as `module.addon.west`. Empty for the root's default one, whichever the provider. */
  readonly name: string;
  /** What it says of where the cluster is. A text may hold the markers of unknowns. */
  readonly endpoint: Readonly<Partial<Record<"host" | "config_context" | "config_path", string>>>;
}

export interface EvaluatedBody {
  /** For the body of a `dynamic` block, its `content` block. */
  readonly block: Block;
  readonly arguments: ReadonlyMap<string, EvaluatedArgument>;
  /** In source order, with `dynamic` blocks expanded. */
  readonly blocks: readonly NestedBlock[];
}

export interface EvaluatedArgument {
  readonly attribute: Attribute;
  /** Unknown where evaluation failed. It can be known despite a failure, in a part of a local that it does not use. */
  readonly value: Value;
  readonly failure?: EvaluationFailure;
}

export interface NestedBlock extends EvaluatedBody {
  readonly type: string;
  /** The `dynamic` block that made it, and the element of its `for_each`. An unknown `for_each` makes one block. */
  readonly dynamic?: { readonly block: Block; readonly element: Value; readonly isStandIn: boolean };
}

/** Terraform itself would stop here: certainly, if there is no `doubt`. */
export interface EvaluationFailure extends Diagnostic {
  /** Why Terraform might not stop: one of `DOUBTS`, a clause that completes "Not proven, as ...". */
  readonly doubt?: string;
  /** Only helmproof stops here, and a notice says so. */
  readonly isLimit?: boolean;
  /** It comes with a doubt, which is `DOUBTS.missingFile` if the file is all that is in doubt. */
  readonly missingFile?: MissingFile;
  /** The text that `yamldecode` or `manifest_decode` refused, and the offset in it. */
  readonly yaml?: { readonly document: Value; readonly offset: number };
  readonly interpolation?: RefusedInterpolation;
}

interface MissingFile {
  /** The workspace path that was looked for. */
  readonly path: string;
  /** The string that the function was given. */
  readonly argument: Value;
  /** The folder of the module in which the call is written. */
  readonly moduleFolder: string;
}

/** A `${...}` that gives no text. It has no value if it names a variable that its template file was not given. */
export interface RefusedInterpolation {
  readonly span: Span;
  readonly expression: Span;
  readonly value?: Value;
}

/** Gets a registry or git module. `files` is the whole package, and `folder` the module's place in it. */
export type ModuleFetcher = (source: string, version: string | undefined, call?: ModuleCall) => Promise<FetchedModule>;

/** A module block as `terraform init` knows it. */
export interface ModuleCall {
  /** The folder that Terraform runs in. */
  readonly root: string;
  /** The names of the calls that lead to it and its own, with dots between them. */
  readonly key: string;
}

export type FetchedModule = {
  /** The same call may get another answer under other names, as `terraform init` leaves a copy for each. */
  readonly dependsOnCaller?: boolean;
} & (
  | { readonly ok: true; readonly name: string; readonly files: Workspace; readonly folder: string }
  | { readonly ok: false; readonly reason: string }
);
