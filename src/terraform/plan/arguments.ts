import { attributeOf } from "../../hcl/walk.ts";
import { isEmpty } from "../../value/shape.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import type { EvaluatedBody, EvaluationFailure, NestedBlock, ResourceInstance } from "../model.ts";
import { failuresOf } from "../modules/body.ts";
import { lifecycleOf } from "../modules/lifecycle.ts";
import { record } from "../modules/repetition.ts";
import { Gaps } from "./gaps.ts";
import { NOWHERE } from "./instances.ts";

/** A plan has these as they were written. A provider may fill in or rewrite the others, and paths differ by machine. */
const AS_WRITTEN = /^(name|values|set(_list|_sensitive)?|manifest|yaml_body)$/;
const IS_YAML = /^(values|yaml_body)$/;
const EXACT_VERSION = /^v?(\d+\.\d+\.\d+)$/;

export interface Comparison {
  readonly gaps: Gaps;
  /** An argument or a block to which the code gives another value than the plan has. */
  readonly difference?: Span;
}

/** Holds helmproof's evaluation of a resource against Terraform's. `planned` has the attributes of the instance. */
export function compared(resource: ResourceInstance, planned: Value): Comparison {
  const gaps = new Gaps();
  for (const { message } of failuresOf(resource)) gaps.failures.add(message);
  // For what is ignored, the plan has the state's value. A write-only argument is null in it.
  const { ignored } = lifecycleOf(resource.block);
  const counts = (name: string) => name !== "set_wo" && !ignored.some(([first = name]) => first === name);
  const differences: Span[] = [];
  for (const [name, { value, attribute }] of resource.arguments) {
    const other = counts(name) ? valueAt(planned, [name]) : undefined;
    if (!other || gaps.learn(value, other, IS_YAML.test(name))) continue;
    if (AS_WRITTEN.test(name) || isOtherPlace(name, value, other)) differences.push(attribute.span);
  }
  for (const type of new Set(resource.blocks.map((block) => block.type))) {
    const blocks = resource.blocks.filter((block) => block.type === type);
    const others = counts(type) ? valueAt(planned, [type]) : undefined;
    const odd = others && "items" in others ? oddBlock(blocks, others.items, gaps) : undefined;
    if (odd && AS_WRITTEN.test(type)) differences.push(odd.block.header);
  }
  const lacking = ["set", "set_list", "set_sensitive"].some((type) => {
    const isGiven = attributeOf(resource.block.body, type) || resource.blocks.some((block) => block.type === type);
    const others = valueAt(planned, [type]);
    return !isGiven && counts(type) && others && "items" in others && others.items.some(isEntry);
  });
  return { gaps, difference: differences[0] ?? (lacking ? resource.block.header : undefined) };
}

function isOtherPlace(name: string, own: Value, planned: Value): boolean {
  if (name === "namespace") return !isEmpty(own);
  const [ours, theirs] = [own, planned].map((value) => EXACT_VERSION.exec(scalarText(value) ?? "")?.[1]);
  return name === "version" && ours !== undefined && theirs !== undefined && ours !== theirs;
}

/** Provider 2 may plan an empty entry beside those that change. */
function isEntry(block: Value): boolean {
  const name = valueAt(block, ["name"]);
  return !name || !isEmpty(name);
}

/** A plan has the blocks of a set in another order, and each only once. Returns one that has no counterpart. */
function oddBlock(blocks: readonly NestedBlock[], planned: readonly Value[], gaps: Gaps): NestedBlock | undefined {
  const entries = planned.filter(isEntry);
  const left = new Set(entries);
  const fitting = (block: NestedBlock, others: Iterable<Value>) =>
    [...others].filter((other) => new Gaps().learn(asObject(block), partsFor(block, other)));
  const byName = (block: NestedBlock) => Number(!isKnown(block.arguments.get("name")?.value ?? asObject(block)));
  for (const block of blocks.filter((each) => !repeatKeyOf(each)).sort((a, b) => byName(a) - byName(b))) {
    const [other = fitting(block, entries)[0]] = fitting(block, left);
    if (!other) return block;
    gaps.learn(asObject(block), partsFor(block, other));
    left.delete(other);
  }
  for (const block of blocks) {
    const key = repeatKeyOf(block);
    if (!key) continue;
    const turns = fitting(block, left).map((other) => {
      const turn = new Gaps();
      turn.learn(asObject(block), partsFor(block, other));
      left.delete(other);
      return turn;
    });
    gaps.repeats.set(key, turns);
  }
  return [...left].some(isKnown) ? blocks[0] : undefined;
}

function asObject({ arguments: given }: EvaluatedBody): Value {
  return record(Object.fromEntries(Array.from(given, ([name, { value }]) => [name, value])), NOWHERE);
}

/** The blocks inside a block are left as they are. */
function partsFor({ blocks }: EvaluatedBody, planned: Value): Value {
  if (!("entries" in planned)) return planned;
  return {
    ...planned,
    entries: new Map([...planned.entries].filter(([name]) => !blocks.some(({ type }) => type === name))),
  };
}

/** Present for the one block that stands for all those of an unknown `for_each`. */
function repeatKeyOf({ dynamic }: NestedBlock): string | undefined {
  return dynamic?.isStandIn ? scalarText(dynamic.element) : undefined;
}

/** A resource with what the plan has in the place of its unknowns. */
export function withGapsFilled(resource: ResourceInstance, gaps: Gaps): ResourceInstance {
  const body = filledBody(resource, gaps, gaps);
  return { ...body, failure: unlessRefuted(resource.failure, !body.blocks.some(repeatKeyOf), gaps) };
}

function filledBody<Body extends EvaluatedBody>(body: Body, gaps: Gaps, whole: Gaps): Body {
  const given = Array.from(body.arguments, ([name, argument]) => {
    const value = gaps.filled(argument.value);
    return [name, { ...argument, value, failure: unlessRefuted(argument.failure, isKnown(value), whole) }] as const;
  });
  const blocks = body.blocks.flatMap((block) => {
    const turns = gaps.repeats.get(repeatKeyOf(block) ?? "");
    if (!turns || !block.dynamic) return filledBody(block, gaps, whole);
    const dynamic = { ...block.dynamic, isStandIn: false };
    return turns.map((turn) => ({ ...filledBody(block, turn, whole), dynamic }));
  });
  return { ...body, arguments: new Map(given), blocks };
}

/** Terraform has evaluated the same code, and has not stopped. */
function unlessRefuted(
  failure: EvaluationFailure | undefined,
  isFilled: boolean,
  { failures }: Gaps,
): EvaluationFailure | undefined {
  if (!failure || !failures.has(failure.message)) return failure;
  return isFilled ? undefined : { ...failure, doubt: failure.doubt ?? DOUBTS.planned };
}
