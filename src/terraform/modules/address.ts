import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { scalarText } from "../../value/text.ts";
import { holdsSensitive } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { withinLimits } from "../expressions/failure.ts";
import type { Scope } from "../expressions/scope.ts";

/** With no version, the newest one is meant. `reason` is a sentence. */
export type ModuleAddress = { readonly source: string; readonly version?: string } | { readonly reason: string };

const ARGUMENTS = ["source", "version"] as const;

export function computesSource({ body }: Block): boolean {
  return ARGUMENTS.some((name) => attributeOf(body, name) && constantText(attributeOf(body, name)) === undefined);
}

/** Where a module call leads, by the locals and variables of its caller, as `terraform init` works it out. */
export function addressOf({ body }: Block, scope: Scope): ModuleAddress {
  const texts: Partial<Record<(typeof ARGUMENTS)[number], string>> = {};
  for (const name of ARGUMENTS) {
    const expression = attributeOf(body, name);
    texts[name] = constantText(expression);
    if (!expression || texts[name] !== undefined) continue;
    const value = withinLimits(expression.span, scope, () => evaluate(expression, scope));
    if (!isKnown(value)) return { reason: `Its ${name} could not be worked out from locals and variables.` };
    // A source is shown in messages and kept in the cache.
    if (holdsSensitive(value)) return { reason: `Its ${name} is sensitive.` };
    texts[name] = scalarText(value);
    if (texts[name] === undefined && value.kind !== "null") return { reason: `Its ${name} is not a string.` };
  }
  const { source, version } = texts;
  return source === undefined ? { reason: "It has no source." } : { source, version };
}
