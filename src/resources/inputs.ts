import { digestOf } from "../digest.ts";
import { oncePer } from "../once.ts";
import type { EvaluatedBody, ResourceInstance } from "../terraform/model.ts";
import { canonical } from "../value/canonical.ts";
import { walk } from "../value/tree.ts";

/** Equal for two instances whose provider gets the same arguments. */
export const inputsOf = oncePer((resource: ResourceInstance): string =>
  digestOf([
    resource.enabled,
    resource.helmProvider,
    isReplacedOnTrigger(resource),
    resource.failure?.message,
    resource.provider && bodyOf(resource.provider),
    bodyOf(resource),
  ]),
);

export function argumentsOf(body: EvaluatedBody): string {
  return digestOf(bodyOf(body));
}

export function isReplacedOnTrigger({ block }: ResourceInstance): boolean {
  return block.body.blocks.some(({ body }) => body.attributes.some(({ name }) => name === "replace_triggered_by"));
}

function bodyOf({ arguments: given, blocks }: EvaluatedBody): unknown {
  // The kubernetes provider tells a list from a tuple, so the kinds count as well as the content.
  const values = [...given].map(([name, { value, failure }]) => [
    name,
    canonical(value),
    [...walk(value)].map((node) => node.value.kind).sort(),
    failure?.message,
  ]);
  return [values.sort(), blocks.map((block) => [block.type, bodyOf(block)])];
}
