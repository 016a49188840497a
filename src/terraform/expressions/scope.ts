import { withSensitivity, written } from "../../value/build.ts";
import type { Type } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { UnknownValue, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import type { Files } from "../files.ts";
import type { Forks } from "../inputs/forks.ts";
import type { Journal } from "../inputs/journal.ts";
import { type Budget, SLOW_STEP } from "./budget.ts";
import { Failures } from "./failures.ts";

/** What all expressions of one evaluation share. */
export interface Run {
  readonly files: Files;
  readonly budget: Budget;
  /** The folder that relative paths start in. */
  readonly folder: string;
  readonly isTerragrunt?: boolean;
  /** It checks a resource that is really off. Whoever switches that on does the same for what it refers to. */
  readonly switchesOn?: boolean;
  /** Is told of each condition, to find the inputs that decide it. */
  readonly forks?: Forks;
  readonly journal?: Journal;
}

/** The name at the start of a traversal, and the keys that follow it, such as `var` and `["tags", "team"]`. */
export interface Reference {
  readonly name: string;
  readonly keys: readonly Value[];
  readonly span: Span;
}

/** A value, and how many keys of the reference it took to name it. */
export interface Resolved {
  readonly value: Value;
  readonly used: number;
}

/** What names mean in a module, or in a Terragrunt file. */
export interface Names {
  resolve(reference: Reference, scope: Scope): Resolved | undefined;
  /** The names that a mistyped one may mean. */
  known?(): Iterable<string>;
  /** Functions beyond Terraform's own. */
  call?(name: string, args: readonly Value[], span: Span, scope: Scope): Value | undefined;
}

interface Binding {
  readonly name: string;
  readonly value: Value;
  readonly outer?: Binding;
}

export interface Scope {
  readonly run: Run;
  readonly names: Names;
  /** `each`, `count`, and the variables of loops and templates, innermost first. */
  readonly bindings?: Binding;
  /** The module instance's address, and the keys of the loops that are running. */
  readonly identity: string;
  /** Inside `try` or `can`, where a failure must be thrown. */
  readonly strict: boolean;
  /** In a turn of a loop. A limit costs the whole loop, since its other turns would pass it too. */
  readonly isInLoop?: boolean;
  readonly failures: Failures;
  /** Why Terraform may never evaluate what is in this scope. */
  readonly doubt?: string;
  /** The folder of the module that the expression is written in. */
  readonly moduleFolder?: string;
  /** A provider reads the files here, and takes bytes that Terraform's own functions refuse. */
  readonly isInProvider?: boolean;
}

export const NO_NAMES: Names = { resolve: () => undefined };

export function newScope(run: Run, names: Names = NO_NAMES, identity = ""): Scope {
  return { run, names, identity, strict: false, failures: new Failures() };
}

export function bind(scope: Scope, name: string | undefined, value: Value): Scope {
  return name === undefined ? scope : { ...scope, bindings: { name, value, outer: scope.bindings } };
}

/** Names an expression by its text with no layout, so that neither moving nor formatting it changes its marker. */
export function identityOf({ file, start, end }: Span, scope: Scope): string {
  const source = scope.run.files.text(file)?.slice(start, end) ?? "";
  scope.run.budget.charge(source.length);
  scope.run.budget.spend(SLOW_STEP);
  return `${scope.identity}:${source.replace(/\s+/g, "")}`;
}

/** The unknown result of the expression at `span`. */
export function unknownAt(span: Span, scope: Scope, type?: Type): UnknownValue {
  return unknown(identityOf(span, scope), written(span), type);
}

/** Marks a result that was chosen or computed from something sensitive. */
export function markedLike<V extends Value>(value: V, ...sources: readonly Value[]): V {
  return sources.some((source) => source.sensitive) && !value.sensitive ? withSensitivity(value, true) : value;
}
