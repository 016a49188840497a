import { hclLiteral } from "../../edits/hcl-text.ts";
import { code, listed, type Phrase, say } from "../../report/phrase.ts";
import type { Assumption, Input } from "../../terraform/inputs/model.ts";
import { NOWHERE } from "../../value/build.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath } from "../../value/path.ts";
import { fromJson } from "../../value/tree.ts";
import type { Json } from "../../value/value.ts";
import { withoutKeys } from "../change/addresses.ts";

const MOST_NAMED = 3;

/** Such as "`var.domain` and `var.tls.issuer`". */
export function inputsInWords(inputs: readonly Input[]): Phrase {
  return firstFew(inputs.map((input) => inModule([code(nameOf(input))], input)));
}

/** Completes "With ...", as in "`var.mode = "token"` and a value for `var.domain`". */
export function assumptionsInWords(assumptions: readonly Assumption[]): Phrase {
  return firstFew(assumptions.map((each) => inModule(assumptionInWords(each), each.input)));
}

function assumptionInWords({ input, is }: Assumption): Phrase {
  if (typeof is === "string") return say`another value for ${code(nameOf(input))}`;
  // Only the item that the code names is new. The others come from an input, and may be secrets.
  const added = Array.isArray(is.value) ? is.value.at(-1) : undefined;
  if (added !== undefined) return say`${excerpt(literalOf(added))} in ${code(nameOf(input))}`;
  return excerpt(`${nameOf(input)} = ${literalOf(is.value)}`);
}

function literalOf(json: Json): string {
  return hclLiteral(fromJson(json, NOWHERE));
}

function nameOf({ variable, path }: Input): string {
  return formatPath(["var", variable, ...path]);
}

/** The key of a module's instance may be a secret. */
function inModule(words: Phrase, { module }: Input): Phrase {
  return module === "" ? words : say`${words} in ${code(withoutKeys(module).slice(0, -1))}`;
}

function firstFew(items: readonly Phrase[]): Phrase {
  return listed(items.length > MOST_NAMED ? [...items.slice(0, MOST_NAMED), say`others`] : items, ", ", " and ");
}
