import { NOWHERE } from "../../value/build.ts";
import { isEmpty } from "../../value/shape.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt, withValueAt } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Path, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import type { EvaluatedBody, EvaluationFailure, NestedBlock, ResourceInstance } from "../model.ts";
import { failuresOf } from "../modules/body.ts";
import { lifecycleOf } from "../modules/lifecycle.ts";
import { record } from "../modules/repetition.ts";
import type { PlanFile, PlannedInstance } from "./file.ts";
import { Gaps } from "./gaps.ts";
import { attributesOf, resourceFrom, YAML_ARGUMENTS } from "./instances.ts";

/** A plan has these as they were written. A provider may fill in or rewrite the others, and paths differ by machine. */
const AS_WRITTEN = /^(name|values|set(_list|_sensitive)?|manifest|yaml_body)$/;
/** It is null in a plan and in a state. */
const WRITE_ONLY = "set_wo";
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
  const differences: Span[] = [];
  for (const [name, { value, attribute }] of resource.arguments) {
    const other = name === WRITE_ONLY ? undefined : valueAt(planned, [name]);
    if (!other || gaps.learn(value, other, YAML_ARGUMENTS.includes(name))) continue;
    if (AS_WRITTEN.test(name) || isOtherPlace(resource, name, value, other)) differences.push(attribute.span);
  }
  for (const type of new Set(resource.blocks.map((block) => block.type))) {
    const blocks = resource.blocks.filter((block) => block.type === type);
    const others = valueAt(planned, [type]);
    const odd = others && "items" in others ? oddBlock(blocks, others.items, gaps) : undefined;
    if (odd && AS_WRITTEN.test(type)) differences.push(odd.block.header);
  }
  const lacking = ["set", "set_list", "set_sensitive"].some((type) => {
    const isGiven = resource.arguments.has(type) || resource.blocks.some((block) => block.type === type);
    const others = valueAt(planned, [type]);
    return !isGiven && others && "items" in others && others.items.some(isEntry);
  });
  return { gaps, difference: differences[0] ?? (lacking ? resource.block.header : undefined) };
}

function isOtherPlace(resource: ResourceInstance, name: string, own: Value, planned: Value): boolean {
  if (name === "namespace") return !isEmpty(own);
  // Provider 2 plans the version that it finds in a chart's folder, whatever the code asks for.
  if (name !== "version" || !fetchesChart(resource)) return false;
  const [ours, theirs] = [own, planned].map((value) => EXACT_VERSION.exec(scalarText(value) ?? "")?.[1]);
  return ours !== undefined && theirs !== undefined && ours !== theirs;
}

export function fetchesChart({ arguments: given }: ResourceInstance): boolean {
  const [repository, chart] = [given.get("repository")?.value, given.get("chart")?.value];
  return (
    (repository !== undefined && !isEmpty(repository)) || (chart?.kind === "string" && chart.value.startsWith("oci://"))
  );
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

/** What Terraform hands the provider: in an update, the state's value wherever `ignore_changes` holds the code's back. */
export function withChangesIgnored(
  resource: ResourceInstance,
  planned: PlannedInstance,
  file: PlanFile,
): ResourceInstance {
  const { block, rootFolder, type } = resource;
  const { ignored } = lifecycleOf(block);
  const { action, after, address } = planned;
  if (ignored.length === 0 || !after || (action !== "update" && action !== "nothing")) return resource;
  const held = resourceFrom(planned, type, attributesOf(file, after, address, resource), {
    span: block.header,
    rootFolder,
  });
  const stepsBelow = (name: string): Path[] =>
    ignored.flatMap(([first = name, ...rest]) => (first === name && name !== WRITE_ONLY ? [rest] : []));
  const given = new Map(resource.arguments);
  for (const name of new Set([...given.keys(), ...held.arguments.keys()])) {
    for (const path of stepsBelow(name)) {
      const [own, other] = [given.get(name), held.arguments.get(name)];
      const [ours, theirs] = [own, other].map((argument) => argument && valueAt(argument.value, path));
      // What is the same keeps its line.
      if (ours && theirs && isKnown(ours) && new Gaps().learn(ours, theirs)) continue;
      if (own && path.length > 0) given.set(name, { ...own, value: withValueAt(own.value, path, theirs) });
      else if (other) given.set(name, other);
      else given.delete(name);
    }
  }
  const isHeld = (nested: NestedBlock) => stepsBelow(nested.type).length > 0;
  const blocks = [...resource.blocks.filter((nested) => !isHeld(nested)), ...held.blocks.filter(isHeld)];
  return { ...resource, arguments: given, blocks };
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
