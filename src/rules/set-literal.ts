import type { Candidate } from "../edits/candidate.ts";
import { moveToValues } from "../edits/move-to-values.ts";
import { setType } from "../edits/set-type-edits.ts";
import { editWrittenText, insertionsBefore } from "../edits/string-edits.ts";
import { callWith } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import { jsonAt } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import { valueAt } from "../value/tree.ts";
import type { SetEntry } from "../value/value.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { aboutEntry, entryPath, intoValues, retext, valueSource } from "./support/entries.ts";
import { ANY_CHANGE } from "./support/harm.ts";

export const setLiteral: Rule = {
  inEntry(entry, context) {
    const isChartKey = jsonAt(context.defaults, [entry.name.value]) !== undefined;
    return entry.type?.value === "literal" && entryPath(entry).length > 1 && !isChartKey
      ? [hypothesis(entry, context)]
      : [];
  },

  forUnreadable(failure, _, context) {
    if (failure.kind !== "set-type" || failure.entry.type?.value !== "literal") return [];
    return [
      {
        ...hypothesis(failure.entry, context),
        cause: say`provider 2 has no ${code('type = "literal"')}`,
        arrives: undefined,
      },
    ];
  },
};

function hypothesis(entry: SetEntry, context: RuleContext): Hypothesis {
  const path = entryPath(entry);
  const meant = valueAt(context.root, [entry.name.value]) ?? retext(entry.value, scalarText(entry.value) ?? "");
  const source = valueSource(entry, context);
  const expressions = source ? [source.replace(/^(?:json|yaml)encode\((.*)\)$/s, "$1"), `yamldecode(${source})`] : [];
  return {
    ...aboutEntry(entry, context),
    rule: "set-literal",
    cause: say`${code('type = "literal"')} does not split the name at its dots`,
    arrives: say`one top-level key, ${excerpt(JSON.stringify(entry.name.value))}`,
    patches: intoValues(entry, path, meant),
    fixes: () => [
      ...asString(entry, context),
      ...expressions.flatMap((text) => moveToValues(context.files, entry, path, text)),
    ],
    advice: say`Give the value to Helm through ${code("values = [yamlencode(...)]")}.`,
    harm: ANY_CHANGE,
    likely: true,
  };
}

function asString(entry: SetEntry, { files }: RuleContext): Candidate[] {
  const { value } = entry;
  const remedy = say`Use ${code('type = "string"')}, and escape the value's commas.`;
  const commas = [...(scalarText(value) ?? "").matchAll(/,/g)].map(({ index }) => index);
  const typed = value.kind === "string" ? editWrittenText(value, insertionsBefore(commas, "\\")) : [];
  const escapings = [
    ...(typed ? [typed] : []),
    ...callWith(files, value, "replace", ', ",", "\\\\,"').map(({ edits }) => edits),
  ];
  const type = setType(files, entry, "string")[0];
  return type ? escapings.map((edits) => ({ ...type, remedy, edits: [...type.edits, ...edits] })) : [];
}
