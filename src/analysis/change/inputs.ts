import type { EvaluatedBody, ResourceInstance } from "../../terraform/model.ts";
import { walk } from "../../value/tree.ts";
import { canonical } from "../outcome.ts";
import { digestOf } from "../renders.ts";

const digests = new WeakMap<ResourceInstance, string>();

/** Equal for two instances whose provider gets the same arguments. */
export function inputsOf(resource: ResourceInstance): string {
  const digest = digests.get(resource) ?? digestOf([resource.enabled, resource.helmProvider, bodyOf(resource)]);
  digests.set(resource, digest);
  return digest;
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
