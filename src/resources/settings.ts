import type { EvaluatedBody } from "../terraform/model.ts";
import { canonical } from "../value/canonical.ts";

/** The arguments and blocks that make a release's values, or a manifest. The verifier simulates these. */
const CONTENT = /^(values|set|set_list|set_sensitive|set_wo|manifest|computed_fields|yaml_body)$/;

/** Whether any other argument that both have, such as `version` or `namespace`, is another to the provider. */
export function differInSettings(before: EvaluatedBody, after: EvaluatedBody): boolean {
  const now = new Map(settingsOf(after));
  return settingsOf(before).some(([name, text]) => (now.get(name) ?? text) !== text);
}

function settingsOf({ arguments: given, blocks }: EvaluatedBody, prefix = ""): [name: string, text: string][] {
  const own = [...given].flatMap(([name, { value }]): [string, string][] =>
    CONTENT.test(prefix + name) ? [] : [[prefix + name, canonical(value, { asText: ["number", "bool"] })]],
  );
  const nested = blocks.filter(({ type }) => !CONTENT.test(prefix + type));
  return [...own, ...nested.flatMap((block, index) => settingsOf(block, `${prefix}${block.type}.${index}.`))];
}
