import type { Block, Expression } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { LIMITS } from "../../limits.ts";
import { number, object, string, written } from "../../value/build.ts";
import { ANY, BOOL, NUMBER, STRING } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { Origin, Value } from "../../value/value.ts";
import { DOUBTS } from "../doubts.ts";
import type { EvaluationError } from "../error.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { failureIn, withinLimits } from "../expressions/failure.ts";
import { Failures, surest } from "../expressions/failures.ts";
import { type Element, loopElements } from "../expressions/loop.ts";
import { operand, truthOf } from "../expressions/operand.ts";
import { bind, markedLike, type Scope } from "../expressions/scope.ts";
import type { EvaluationFailure, ResourceInstance } from "../model.ts";
import { lifecycleArgument } from "./lifecycle.ts";
import { refusedCount, refusedEnabled, refusedForEach } from "./repetition-checks.ts";

export type Enabled = ResourceInstance["enabled"];

const ABSENCE = { on: undefined, off: DOUBTS.off, unknown: DOUBTS.maybeOff };

/** The instances of a block. There is always one: if `enabled` is not "on", they are those it may have. */
export interface Repetition {
  readonly by?: "count" | "for_each";
  /** It has OpenTofu's `enabled`: its one instance has no key, and is null while it is off. */
  readonly isOptional?: boolean;
  readonly enabled: Enabled;
  readonly instances: readonly Instance[];
  readonly failure?: EvaluationFailure;
  /** Why Terraform may find other instances. */
  readonly guess?: string;
}

export interface Instance {
  /** Absent with no `count` or `for_each`, and for the stand-in of a `for_each`. */
  readonly key?: string | number;
  /** The value that a key of `for_each` comes from. */
  readonly source?: Value;
  /** What the key adds to an address. */
  readonly suffix: string;
  /** Binds `count` or `each`. */
  readonly scope: Scope;
}

export function repetitionOf(block: Block, scope: Scope): Repetition {
  const count = attributeOf(block.body, "count");
  const forEach = attributeOf(block.body, "for_each");
  if (count) return byCount(count, scope);
  if (forEach) return byForEach(forEach, scope);
  const enabled = lifecycleArgument(block, "enabled");
  return enabled ? byEnabled(enabled, scope) : { enabled: "on", instances: [{ suffix: "", scope }] };
}

/** The instances that a plan has. What `each.value` is stays unknown. */
export function repetitionWith(keys: readonly (string | number)[], block: Block, scope: Scope): Repetition {
  const origin = written((repetitionExpression(block) ?? block).span);
  const instances = keys.slice(0, LIMITS.instancesPerBlock).map((key): Instance => {
    if (typeof key === "number")
      return instance(key, bind(scope, "count", record({ index: number(key, origin) }, origin)));
    const each = { key: string(key, origin), value: unknown(`${scope.identity}[${key}]:each.value`, origin) };
    return { ...instance(key, bind(scope, "each", record(each, origin))), source: each.key };
  });
  return { by: attributeOf(block.body, "count") ? "count" : "for_each", enabled: "on", instances };
}

/** The expression that decides which instances a block has. */
export function repetitionExpression(block: Block): Expression | undefined {
  return attributeOf(block.body, "count") ?? attributeOf(block.body, "for_each") ?? lifecycleArgument(block, "enabled");
}

/** An object that Terraform provides, such as `each` or the iterator of a `dynamic` block. */
export function record(fields: Readonly<Record<string, Value>>, origin: Origin): Value {
  return object(
    Object.entries(fields).map(([name, value]) => ({ key: string(name, origin), value })),
    origin,
  );
}

/** Stands for any element of a collection that is unknown or empty. */
export function unknownElement(collection: Value, identity: string): Element {
  const type = collection.kind === "unknown" ? collection.type : collection;
  const element = ("element" in type && type.element) || ANY;
  const value = markedLike(unknown(`${identity}.value`, collection.origin, element), collection);
  const key = unknown(`${identity}.key`, collection.origin, type.kind === "map" ? STRING : ANY);
  return { key: type.kind === "set" ? value : key, value };
}

/** Cuts a count down to the limit, with a notice. */
export function limited(count: number, { span }: Expression, scope: Scope): number {
  if (count > LIMITS.instancesPerBlock) {
    scope.run.files.notice("limit", span, `A block has more than the limit of ${LIMITS.instancesPerBlock} instances`);
    scope.failures.guess ??= DOUBTS.limit;
  }
  return Math.min(count, LIMITS.instancesPerBlock);
}

function byCount(expression: Expression, scope: Scope): Repetition {
  const { span } = expression;
  const value = withinLimits(span, scope, () => operand(evaluate(expression, scope), NUMBER, span));
  const isCount = value.kind === "number" && value.value.isInteger() && value.value.gte(0);
  const count = isCount ? limited(value.value.toNumber(), expression, scope) : undefined;
  const instances = Array.from({ length: count || 1 }, (_, key) =>
    instance(key, bind(scope, "count", record({ index: number(key, written(span)) }, written(span)))),
  );
  return judged({ by: "count", enabled: enabledBy(count), instances }, value, refusedCount(value, span), scope);
}

function byEnabled(expression: Expression, scope: Scope): Repetition {
  const { span } = expression;
  const value = withinLimits(span, scope, () => operand(evaluate(expression, scope), BOOL, span));
  const truth = truthOf(value, span, scope);
  const enabled = enabledBy(truth === undefined ? undefined : Number(truth));
  const repetition = { isOptional: true, enabled, instances: [{ suffix: "", scope }] };
  return judged(repetition, value, refusedEnabled(value, span), scope);
}

function byForEach(expression: Expression, scope: Scope): Repetition {
  const { span } = expression;
  const collect = (source: Expression, within: Scope) =>
    withinLimits(span, within, () => scope.run.budget.admit(evaluate(source, within)));
  const collection = collect(expression, scope);
  const each = (element: Element) => bind(scope, "each", record({ ...element }, written(span)));
  const own = keyedElements(collection);
  // With `var.enabled ? local.releases : {}`, the branch that is not taken tells what "on" would be.
  const branches = expression.kind === "conditional" && !own?.length ? [expression.whenTrue, expression.whenFalse] : [];
  const elements =
    [own, ...branches.map((branch) => keyedElements(collect(branch, { ...scope, failures: new Failures() })))].find(
      (found) => found?.length,
    ) ?? [];
  const instances = elements
    .slice(0, limited(elements.length, expression, scope))
    .flatMap((element) =>
      element.key.kind === "string" ? [{ ...instance(element.key.value, each(element)), source: element.key }] : [],
    );
  const standIn = { suffix: "", scope: each(unknownElement(collection, `${scope.identity}:each`)) };
  const repetition: Repetition = {
    by: "for_each",
    enabled: enabledBy(own?.length),
    instances: instances.length > 0 ? instances : [standIn],
  };
  return judged(repetition, collection, refusedForEach(collection, span), scope);
}

/** Adds the failure of the `count` or `for_each`, and a doubt to each instance that Terraform may not have. */
function judged(repetition: Repetition, value: Value, refusal: EvaluationError | undefined, scope: Scope): Repetition {
  const { guess } = scope.failures;
  const failure = surest([scope.failures.of(value), refusal && failureIn(scope, refusal)]);
  const doubt = scope.doubt ?? ABSENCE[repetition.enabled] ?? guess;
  const instances = doubt
    ? repetition.instances.map((each) => ({ ...each, scope: { ...each.scope, doubt } }))
    : repetition.instances;
  return { ...repetition, instances, failure, guess };
}

/** Undefined if the keys are unknown or of a kind that Terraform refuses. A sensitive key must not reach an address. */
function keyedElements(collection: Value): readonly Element[] | undefined {
  if (!("entries" in collection || "items" in collection)) return undefined;
  if (collection.sensitive) return undefined;
  const elements = loopElements(collection, collection.origin.span);
  return elements?.every(({ key }) => key.kind === "string" && !key.sensitive) ? elements : undefined;
}

/** As Terraform spells a key in an address: in HCL's quotes, with an escape for all that is not printable. */
export function keySuffix(key: string | number): string {
  if (typeof key === "number") return `[${key}]`;
  const escaped = key.replace(/["\\]|[$%](?=\{)|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    if ("$%".includes(character)) return character.repeat(2);
    if ('"\\\n\r\t'.includes(character)) return JSON.stringify(character).slice(1, -1);
    const digits = (character.codePointAt(0) ?? 0).toString(16);
    return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
  });
  return `["${escaped}"]`;
}

function instance(key: string | number, scope: Scope): Instance {
  const suffix = keySuffix(key);
  return { key, suffix, scope: { ...scope, identity: scope.identity + suffix } };
}

function enabledBy(count: number | undefined): Enabled {
  if (count === undefined) return "unknown";
  return count === 0 ? "off" : "on";
}
