import type { Attribute, Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { tuple, written } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import type { Origin, Value } from "../../value/value.ts";
import { DOUBTS } from "../doubts.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { withinLimits } from "../expressions/failure.ts";
import { Failures, surest } from "../expressions/failures.ts";
import { type Element, loopElements } from "../expressions/loop.ts";
import { bind, markedLike, type Scope } from "../expressions/scope.ts";
import type { EvaluatedArgument, EvaluatedBody, EvaluationFailure, NestedBlock, ResourceInstance } from "../model.ts";
import { nestedType } from "./module.ts";
import { limited, record, unknownElement } from "./repetition.ts";

/** What Terraform reads itself, and never hands to the provider. */
const META = new Set(["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"]);

const OPEN_LISTS = new Set(["values", "set", "set_list", "set_sensitive"]);
const STEPS_PER_BLOCK = 100;

/** `failure` is in the `for_each` of a `dynamic` block, at any depth. */
export function evaluateResourceBody(block: Block, scope: Scope): EvaluatedBody & Pick<ResourceInstance, "failure"> {
  const attributes = block.body.attributes.filter(({ name }) => !META.has(name));
  const blocks = block.body.blocks.filter(({ type }) => !META.has(type));
  const loopFailures: EvaluationFailure[] = [];
  const contents = evaluateContents({ attributes, blocks }, scope, loopFailures);
  return { block, ...contents, failure: surest(loopFailures) };
}

/** Its own, and those of its arguments at any depth. */
export function failuresOf(body: EvaluatedBody & Pick<ResourceInstance, "failure">): EvaluationFailure[] {
  const inArguments = [...body.arguments.values()].map(({ failure }) => failure);
  return [...[body.failure, ...inArguments].filter((each) => each !== undefined), ...body.blocks.flatMap(failuresOf)];
}

function evaluateContents(
  { attributes, blocks }: Omit<Block["body"], "span">,
  scope: Scope,
  loopFailures: EvaluationFailure[],
): Omit<EvaluatedBody, "block"> {
  return {
    arguments: new Map(attributes.map((attribute) => [attribute.name, evaluateArgument(attribute, scope)])),
    blocks: blocks.flatMap((block) =>
      block.type === "dynamic"
        ? expandDynamic(block, scope, loopFailures)
        : [{ type: block.type, block, ...evaluateContents(block.body, scope, loopFailures) }],
    ),
  };
}

function evaluateArgument(attribute: Attribute, outer: Scope): EvaluatedArgument {
  const scope = { ...outer, failures: new Failures() };
  const value = withinLimits(attribute.value.span, scope, () => {
    const result = evaluate(attribute.value, scope);
    return scope.run.budget.admit(OPEN_LISTS.has(attribute.name) ? withKnownElements(result) : result);
  });
  const failure = scope.failures.of(value, outer.failures);
  return failure ? { attribute, value, failure } : { attribute, value };
}

function expandDynamic(dynamic: Block, outer: Scope, loopFailures: EvaluationFailure[]): NestedBlock[] {
  const type = nestedType(dynamic);
  const forEach = attributeOf(dynamic.body, "for_each");
  const content = dynamic.body.blocks.find((block) => block.type === "content");
  if (!forEach || !content) return [];
  const iterator = attributeOf(dynamic.body, "iterator");
  const name = iterator?.kind === "variable" ? iterator.name : type;
  const scope = { ...outer, failures: new Failures() };
  let known: readonly Element[] | undefined;
  const collection = withinLimits(forEach.span, scope, () => {
    const value = scope.run.budget.admit(evaluate(forEach, scope));
    const elements = loopElements(value, forEach.span);
    // Nested `dynamic` blocks multiply, so their turns are paid for where a limit can still stop them.
    scope.run.budget.spend((elements?.length ?? 0) * STEPS_PER_BLOCK);
    known = elements?.slice(0, limited(elements.length, forEach, scope));
    return value;
  });
  const failure = scope.failures.of(collection);
  if (failure) loopFailures.push(failure);
  const doubt = scope.doubt ?? scope.failures.guess ?? (known ? undefined : DOUBTS.emptyLoop);
  scope.failures.adopt(outer.failures);
  return (known ?? [unknownElement(collection, `${scope.identity}:${type}`)]).map((element, index) => {
    const turn = { ...scope, doubt, identity: `${scope.identity}:${type}[${scalarText(element.key) ?? index}]` };
    const inner = bind(turn, name, record({ ...element }, written(forEach.span)));
    return {
      type,
      block: content,
      ...evaluateContents(content.body, inner, loopFailures),
      dynamic: { block: dynamic, element: element.value, isStandIn: !known },
    };
  });
}

/**
 * `concat(known, unknown)` and `compact([known, unknown])` are unknown as a whole, since their length is. But to a
 * release, one unknown values document or entry means the same as any number of them, so the known ones can stay.
 */
function withKnownElements(list: Value): Value {
  if (list.kind !== "unknown") return list;
  let origin: Origin = list.origin;
  while (origin.step === "passed" && origin.from) origin = origin.from;
  if (origin.step !== "call" || (origin.name !== "concat" && origin.name !== "compact")) return list;
  const items = origin.arguments.map(withKnownElements).flatMap((part) => ("items" in part ? part.items : [part]));
  const kept = origin.name === "compact" ? items.filter((item) => !isBlank(item)) : items;
  return kept.every((item) => item.kind === "unknown") ? list : markedLike(tuple(kept, list.origin), list);
}

function isBlank(value: Value): boolean {
  return value.kind === "null" || (value.kind === "string" && value.value === "");
}
