import { yamlStep } from "../edits/journey.ts";
import { retype } from "../edits/value-edits.ts";
import { interpolationsIn, spanOf, textOf } from "../edits/yaml-scalar-edits.ts";
import { say } from "../report/phrase.ts";
import type { OriginOf, Value } from "../value/value.ts";
import { about, noun, showText, showTyped } from "./describe.ts";
import { asNeeded, replaceWith, textLike, wants } from "./meaning.ts";
import type { Need, Rule } from "./rule.ts";

export const yamlScalarType: Rule = {
  forNeed(node, need, scene) {
    const { value } = node;
    const yaml = yamlStep(value);
    const meant = yaml && meaning(value, yaml, need);
    if (!meant) return [];
    const wrote = showText(textOf(yaml), value);
    const isQuoted = meant.kind !== "string";
    return [
      {
        ...about(node, scene),
        span: spanOf(yaml),
        rule: "yaml-scalar-type",
        cause: isQuoted
          ? say`the quotes make ${wrote} a string`
          : say`YAML reads ${textOf(yaml) === "" ? "an empty value" : say`the unquoted ${wrote}`} as ${value.kind === "string" ? "a time" : noun(value)}`,
        wrote,
        arrives: showTyped(value),
        mends: replaceWith(node.path, meant),
        fixes: () => retype(scene.files, node, meant),
        advice: isQuoted ? say`Write the value without quotes.` : say`Put the value in quotes.`,
      },
    ];
  },
};

function meaning(value: Value, yaml: OriginOf<"yaml">, need: Need): Value | undefined {
  const text = textOf(yaml);
  if (yaml.style === "quoted") return asNeeded(value, need);
  if (!wants(need, "string") || value.kind === "unknown" || text.includes("\n")) return undefined;
  // A null that is spelt out was meant as one.
  if (value.kind === "null") return interpolationsIn(yaml).length > 0 ? textLike(value, text) : undefined;
  if ("entries" in value || "items" in value) {
    const isWritten = yaml.style === "flow" || interpolationsIn(yaml).length > 0;
    return isWritten && text.length > 2 ? textLike(value, text) : undefined;
  }
  return value.kind !== "string" || (yaml.style === "plain" && text !== value.value)
    ? textLike(value, text)
    : undefined;
}
