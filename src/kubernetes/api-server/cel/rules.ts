// A CRD's `x-kubernetes-validations`, as k8s.io/apiextensions-apiserver runs them.

import { LimitError } from "../../../limits.ts";
import { once, oncePer } from "../../../memo.ts";
import { formatPath, isJsonObject, keysOf } from "../../../value/path.ts";
import type { Json } from "../../../value/value.ts";
import type { Problem } from "../../problem.ts";
import { type CelRule, schemaBelow } from "../../schema/schema.ts";
import { isWhollyUnknown } from "../shape.ts";
import { distinctReads, type Part, tellingField } from "./blame.ts";
import { changeIn, oldEntries, oldItems } from "./correlation.ts";
import { Evaluation, names, type Scope } from "./evaluate.ts";
import { type Expr, parseRule } from "./library.ts";
import { attempt, type RuleBudget, Stop } from "./outcome.ts";
import { typedSlot } from "./typed.ts";
import { Optional, type Slot, truthOf } from "./value.ts";

export interface RuleRun {
  /** The object as it was sent. */
  readonly written: Json;
  /** An update passes with a value that breaks a rule, as long as it leaves that value alone. */
  readonly ratchets: boolean;
  /** What the old object holds is only nearly known. */
  readonly isOldInexact: boolean;
  readonly budget: RuleBudget;
}

/** A part as the rules of its schema see it. */
interface Subject extends Part {
  readonly self: () => Slot;
  readonly oldSelf: () => Slot | undefined;
  readonly isUnchanged: () => boolean;
}

const LONGEST_MESSAGE = 5 * 1024;
const readsOldSelf = oncePer((expr: Expr) => names("oldSelf", expr));

/** The rules that the object breaks, and those that could not be run. One that reads an unknown is neither. */
export function checkRules(object: Part, run: RuleRun): Problem[] {
  const problems: Problem[] = [];
  const visit = (part: Part, isParentUnchanged: () => boolean): void => {
    const { json, old, schema, path } = part;
    if (json === null || isWhollyUnknown(json)) return;
    const isUnchanged = old === undefined ? isParentUnchanged : once(() => !changeIn(json, old, schema, run.budget));
    // What an update adds counts as a change to its parent.
    for (const child of childrenOf(part)) visit(child, isUnchanged);
    if (!schema.rules) return;
    const self = once(() => typedSlot(json, schema, path, run.budget));
    const oldSelf = once(() => (old === undefined ? undefined : typedSlot(old, schema, path, run.budget)));
    for (const rule of schema.rules) {
      const problem = attempt(() => checkRule(rule, { ...part, self, oldSelf, isUnchanged }, run));
      if (!(problem instanceof Stop)) problems.push(...problem);
      else if (problem.kind === "gap")
        problems.push(notRun("rule-not-run", `the CEL rule at ${formatPath(path) || "the top"}, as ${problem.reason}`));
    }
  };
  try {
    visit(object, () => false);
    // Nothing is sent for an object that stays as it is.
    if (problems.length > 0 && object.old && !changeIn(object.json, object.old, object.schema, run.budget)) return [];
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    problems.push(notRun("rules-past-limit", `every CEL rule, as ${error.message}`));
  }
  return problems;
}

function childrenOf({ json, old, schema, path }: Part): Part[] {
  const { items } = schema;
  if (Array.isArray(json) && items) {
    const oldItem = oldItems(old, schema);
    return json.map((item, index) => ({ json: item, old: oldItem(item), schema: items, path: [...path, index] }));
  }
  if (!isJsonObject(json)) return [];
  const oldEntry = oldEntries(old);
  return Object.entries(json).flatMap(([key, value]) => {
    const inner = schemaBelow(schema, key);
    return inner ? { json: value, old: oldEntry(key), schema: inner, path: [...path, key] } : [];
  });
}

function checkRule(rule: CelRule, subject: Subject, run: RuleRun): Problem[] {
  const { budget } = run;
  budget.spend(1);
  const expr = parseRule(rule.text, budget);
  const isTransition = readsOldSelf(expr);
  if (isTransition && subject.old === undefined && !rule.optionalOldSelf) return [];
  const isUpdate = isTransition && subject.old !== undefined;
  // Without its old value, a rule with `optionalOldSelf` judges a part that may well have been there.
  if (isTransition && run.isOldInexact) return [];

  const evaluation = new Evaluation(budget);
  const result = attempt(() => truthOf(evaluation.of(expr, scopeOf(subject, rule.optionalOldSelf))));
  if (result instanceof Stop && result.kind !== "error") throw result;
  if (result === true || (result === false && !isTransition && run.ratchets && subject.isUnchanged())) return [];

  const reads = distinctReads(evaluation.reads);
  const stated = rule.message?.trim() || rule.text.trim();
  const message =
    result === false ? (computedMessage(rule, subject, budget) ?? stated) : `${result.reason}, in: ${stated}`;
  return [
    {
      code: isUpdate ? "cel-transition" : "cel-rule",
      outcome: "fails",
      path: tellingField(rule, reads, subject, run.written, budget),
      needs: "what a rule of the CRD asks for",
      rule: { id: `${keysOf(subject.path)} ${rule.text}`, at: subject.path, message, reads },
    },
  ];
}

function scopeOf({ self, oldSelf }: Subject, isOptional: boolean): Scope {
  const read = () => {
    const old = oldSelf()?.read();
    if (isOptional) return new Optional(old);
    if (old === undefined) throw Stop.UNKNOWN;
    return old;
  };
  return { name: "self", slot: self(), outer: { name: "oldSelf", slot: { read } } };
}

function computedMessage({ messageExpression }: CelRule, subject: Subject, budget: RuleBudget): string | undefined {
  if (!messageExpression) return undefined;
  const result = attempt(() =>
    new Evaluation(budget).of(parseRule(messageExpression, budget), scopeOf(subject, false)),
  );
  const message = typeof result === "string" ? result.trim() : "";
  return message && message.length <= LONGEST_MESSAGE && !message.includes("\n") ? message : undefined;
}

function notRun(code: Problem["code"], needs: string): Problem {
  return { code, outcome: "silent", path: [], needs };
}
