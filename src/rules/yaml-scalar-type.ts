import { yamlStep } from "../edits/journey.ts";
import { retype } from "../edits/value-edits.ts";
import { interpolationsIn, quoteScalar, spanOf, textOf } from "../edits/yaml-scalar-edits.ts";
import { say } from "../report/phrase.ts";
import type { OriginOf, Value } from "../value/value.ts";
import { about, noun, show, showText, showTyped } from "./describe.ts";
import { ANY_CHANGE } from "./harm.ts";
import { asNeeded, replaceWith, textLike, wants } from "./meaning.ts";
import type { Need, Rule } from "./rule.ts";

export const yamlScalarType: Rule = {
  inValue({ key, path }, { files }) {
    const yaml = key && yamlStep(key);
    const text = yaml?.style === "plain" ? textOf(yaml) : undefined;
    if (
      !key ||
      !yaml ||
      text === undefined ||
      text.toLowerCase() === key.value ||
      !/^(true|false|[\d.e+-]+)$/.test(key.value)
    )
      return [];
    return [
      {
        rule: "yaml-scalar-type",
        span: spanOf(yaml),
        path,
        subject: key,
        cause: say`YAML reads the unquoted key ${showText(text, key)} as ${show(key)}`,
        wrote: showText(text, key),
        mends: [{ kind: "move", from: path, to: [...path.slice(0, -1), text] }],
        fixes: () => quoteScalar(files, yaml),
        advice: say`Put the key in quotes.`,
        harm: ANY_CHANGE,
      },
    ];
  },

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
