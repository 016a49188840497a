import type { Attribute, Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { written } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { walk } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { withinLimits } from "../expressions/failure.ts";
import { type Element, loopElements } from "../expressions/loop.ts";
import { bind, type Scope } from "../expressions/scope.ts";
import type { EvaluatedArgument, EvaluatedBody, EvaluationFailure, NestedBlock } from "../model.ts";
import { nestedType } from "./module.ts";
import { withKnownElements } from "./open-list.ts";
import { limited, record, unknownElement } from "./repetition.ts";

/** What Terraform reads itself, and never hands to the provider. */
const META = new Set(["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"]);

const OPEN_LISTS = new Set(["values", "set", "set_list", "set_sensitive"]);
const STEPS_PER_BLOCK = 100;

export function evaluateResourceBody(block: Block, scope: Scope): EvaluatedBody {
  const attributes = block.body.attributes.filter(({ name }) => !META.has(name));
  const blocks = block.body.blocks.filter(({ type }) => !META.has(type));
  return { block, ...evaluateContents({ attributes, blocks }, scope) };
}

function evaluateContents(
  { attributes, blocks }: Omit<Block["body"], "span">,
  scope: Scope,
): Omit<EvaluatedBody, "block"> {
  return {
    arguments: new Map(attributes.map((attribute) => [attribute.name, evaluateArgument(attribute, scope)])),
    blocks: blocks.flatMap((block) =>
      block.type === "dynamic"
        ? expandDynamic(block, scope)
        : [{ type: block.type, block, ...evaluateContents(block.body, scope) }],
    ),
  };
}

function evaluateArgument(attribute: Attribute, outer: Scope): EvaluatedArgument {
  const scope = { ...outer, failures: new Map(outer.failures) };
  const value = withinLimits(attribute.value.span, scope, () => {
    const result = evaluate(attribute.value, scope);
    return scope.run.budget.admit(OPEN_LISTS.has(attribute.name) ? withKnownElements(result) : result);
  });
  const failure = failureOf(value, scope);
  return failure ? { attribute, value, failure } : { attribute, value };
}

/** A failure counts only if it may have cost a part of the value. One whose own marker is in it comes first. */
function failureOf(value: Value, { failures }: Scope): EvaluationFailure | undefined {
  if (failures.size === 0 || isKnown(value)) return undefined;
  const texts = Array.from(walk(value), (node) => scalarText(node.value) ?? "").join(" ");
  const errors = [...failures].map(([marker, error]) => ({ error, direct: texts.includes(marker) }));
  const chosen =
    errors.find(({ error }) => error.yaml ?? error.interpolation) ?? errors.find(({ direct }) => direct) ?? errors[0];
  return (
    chosen && {
      span: chosen.error.span,
      message: chosen.error.message,
      yaml: chosen.error.yaml,
      interpolation: chosen.error.interpolation,
    }
  );
}

function expandDynamic(dynamic: Block, outer: Scope): NestedBlock[] {
  const type = nestedType(dynamic);
  const forEach = attributeOf(dynamic.body, "for_each");
  const content = dynamic.body.blocks.find((block) => block.type === "content");
  if (!forEach || !content) return [];
  const iterator = attributeOf(dynamic.body, "iterator");
  const name = iterator?.kind === "variable" ? iterator.name : type;
  const scope = { ...outer, failures: new Map(outer.failures) };
  let known: readonly Element[] | undefined;
  const collection = withinLimits(forEach.span, scope, () => {
    const value = scope.run.budget.admit(evaluate(forEach, scope));
    const elements = loopElements(value, forEach.span);
    // Nested `dynamic` blocks multiply, so their turns are paid for where a limit can still stop them.
    scope.run.budget.spend((elements?.length ?? 0) * STEPS_PER_BLOCK);
    known = elements?.slice(0, limited(elements.length, forEach, scope));
    return value;
  });
  return (known ?? [unknownElement(collection, `${scope.identity}:${type}`)]).map((element, index) => {
    const turn = { ...scope, identity: `${scope.identity}:${type}[${scalarText(element.key) ?? index}]` };
    const inner = bind(turn, name, record({ ...element }, written(forEach.span)));
    return {
      type,
      block: content,
      ...evaluateContents(content.body, inner),
      dynamic: { block: dynamic, element: element.value },
    };
  });
}
