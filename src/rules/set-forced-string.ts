import { hclLiteral } from "../edits/hcl-text.ts";
import { isLiteral } from "../edits/journey.ts";
import { moveToValues } from "../edits/move-to-values.ts";
import { authoredSyntax, entryOf } from "../edits/set-entry.ts";
import { setType } from "../edits/set-type-edits.ts";
import { respell } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import type { SetEntry, Value } from "../value/value.ts";
import { about, show, showTyped } from "./describe.ts";
import { entryPath, valueSource } from "./entries.ts";
import { asNeeded, replaceWith } from "./meaning.ts";
import type { Rule, Scene } from "./rule.ts";

export const setForcedString: Rule = {
  forNeed(node, need, scene) {
    const entry = entryOf(node.value);
    const meant = node.value.kind === "string" && asNeeded(node.value, need);
    if (!entry || !meant) return [];
    const forced = entry.type?.value === "string";
    const isWhole = meant.kind === "number" && meant.value.isInteger();
    const expression = typedExpression(entry, meant, scene);
    return [
      {
        ...about(node, scene),
        rule: "set-forced-string",
        cause: forced
          ? say`${code('type = "string"')} keeps ${show(node.value)} a string here`
          : say`${code(entry.argument)} leaves ${show(node.value)} a string, since it reads only whole numbers, ${code("true")} and ${code("false")}`,
        arrives: showTyped(node.value),
        mends: replaceWith(node.path, isWhole ? { ...meant, int64: true } : meant),
        fixes: () => [
          ...(forced ? setType(scene.files, entry, "auto") : []),
          ...(meant.kind === "bool"
            ? respell(scene.files, { path: [], value: entry.value }, meant, say`Write ${show(meant)}.`)
            : []),
          ...(expression ? moveToValues(scene.files, entry, entryPath(entry), expression) : []),
        ],
        advice: say`Take ${code("type")} out, or move the value to ${code("values")}.`,
      },
    ];
  },
};

function typedExpression(entry: SetEntry, meant: Value, scene: Scene): string | undefined {
  const authored = authoredSyntax(scene.files, entry)?.expression;
  if (authored && isLiteral(authored)) return hclLiteral(meant);
  const source = valueSource(entry, scene);
  return !source || entry.value.kind === meant.kind
    ? source
    : `${meant.kind === "bool" ? "tobool" : "tonumber"}(${source})`;
}
