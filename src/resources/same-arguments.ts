import { digestOf } from "../digest.ts";
import type { EvaluatedBody } from "../terraform/model.ts";
import { canonical } from "../value/canonical.ts";
import { walk } from "../value/tree.ts";
import type { Value } from "../value/value.ts";

/** The arguments and blocks that make a release's values, or a manifest. The verifier simulates these. */
const CONTENT = /^(values|set|set_list|set_sensitive|set_wo|manifest|computed_fields|yaml_body)$/;

/** For these, provider 2 takes an empty text as none, and provider 3 takes only a null. */
const EMPTY_IS_NONE = /^(description|keyring|version)$/;

/** Whether any other argument that both have, such as `version` or `namespace`, is another to the provider. */
export function differInSettings(before: EvaluatedBody, after: EvaluatedBody): boolean {
  const now = new Map(settingsOf(after));
  return settingsOf(before).some(([name, text]) => (now.get(name) ?? text) !== text);
}

function settingsOf({ arguments: given, blocks }: EvaluatedBody, prefix = ""): [name: string, text: string][] {
  const own = [...given].flatMap(([name, { value }]): [string, string][] =>
    CONTENT.test(prefix + name) ? [] : [[prefix + name, settingText(prefix + name, value)]],
  );
  const nested = blocks.filter(({ type }) => !CONTENT.test(prefix + type));
  return [...own, ...nested.flatMap((block, index) => settingsOf(block, `${prefix}${block.type}.${index}.`))];
}

function settingText(name: string, value: Value): string {
  const text = canonical(value, { asText: ["number", "bool"] });
  return text === '""' && EMPTY_IS_NONE.test(name) ? "null" : text;
}

/** Equal for two blocks that give the same, however they spell it. */
export function argumentsOf(body: EvaluatedBody): string {
  return digestOf(bodyOf(body));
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
