import { yamlStep } from "../edits/journey.ts";
import { retype } from "../edits/value-edits.ts";
import { interpolationsIn, quoteScalar, spanOfRange, textIn } from "../edits/yaml-scalar-edits.ts";
import { say } from "../report/phrase.ts";
import type { Expected } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import type { TreeNode } from "../value/tree.ts";
import type { OriginOf, Value } from "../value/value.ts";
import type { Rule } from "./rule.ts";
import { about, noun, show, showText, showTyped } from "./support/describe.ts";
import { ANY_CHANGE, inTextField } from "./support/harm.ts";
import { asNeeded, holdsStrings, textLike, wants } from "./support/meaning.ts";

export const yamlScalarType: Rule = {
  inValue(node, { files, traits }) {
    const { key, path } = node;
    const yaml = key && yamlStep(key);
    const text = yaml?.style === "plain" ? textIn(yaml) : undefined;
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
        span: spanOfRange(yaml),
        path,
        subject: key,
        cause: say`YAML reads the unquoted key ${showText(text, key)} as ${show(key)}`,
        wrote: showText(text, key),
        patches: [{ kind: "move", from: path, to: [...path.slice(0, -1), text] }],
        fixes: () => quoteScalar(files, yaml),
        advice: say`Put the key in quotes.`,
        harm: traits.isRendered ? ANY_CHANGE : inTextField(node, { mayTakeMore: false }),
      },
    ];
  },

  forMismatch(node, expected, context) {
    const { value } = node;
    const yaml = yamlStep(value);
    const meant = yaml && meaning(node, yaml, expected);
    if (!meant) return [];
    const wrote = showText(textIn(yaml), value);
    const isQuoted = meant.kind !== "string";
    return [
      {
        ...about(node, context),
        span: spanOfRange(yaml),
        rule: "yaml-scalar-type",
        cause: isQuoted
          ? say`the quotes make ${wrote} a string`
          : say`YAML reads ${textIn(yaml) === "" ? "an empty value" : say`the unquoted ${wrote}`} as ${value.kind === "string" ? "a time" : noun(value)}`,
        wrote,
        arrives: showTyped(value),
        patches: replaceWith(node.path, meant),
        fixes: () => retype(context.files, node, meant),
        advice: isQuoted ? say`Write the value without quotes.` : say`Put the value in quotes.`,
      },
    ];
  },
};

function meaning({ value, path }: TreeNode, yaml: OriginOf<"yaml">, expected: Expected): Value | undefined {
  const text = textIn(yaml);
  if (yaml.style === "quoted") return asNeeded(value, expected);
  if (!wants(expected, "string") || value.kind === "unknown" || text.includes("\n")) return undefined;
  // A null that is spelt out was meant as one.
  if (value.kind === "null") return interpolationsIn(yaml).length > 0 ? textLike(value, text) : undefined;
  if ("entries" in value || "items" in value) {
    // Several plain items are a list by intent, unless they are JSON in a field that is known to hold text.
    const isJsonText = /^\[\s*["\d]/.test(text) && (holdsStrings(path.at(-2)) || path.at(-1) === "value");
    const isList = "items" in value && value.items.length > 1 && !/.[[{]/.test(text) && !isJsonText;
    const isWritten = (yaml.style === "flow" && !isList) || interpolationsIn(yaml).length > 0;
    return isWritten && text.length > 2 ? textLike(value, text) : undefined;
  }
  return value.kind !== "string" || (yaml.style === "plain" && text !== value.value)
    ? textLike(value, text)
    : undefined;
}
