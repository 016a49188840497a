import { isLiteral } from "../edits/journey.ts";
import { authoredSyntax } from "../edits/set-entry.ts";
import { respell, wrapExpression } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutEntry, changeEntry, retext } from "./support/entries.ts";
import { ANY_CHANGE } from "./support/harm.ts";

export const setNull: Rule = {
  inEntry(entry, context) {
    const { value, argument } = entry;
    if (value.kind !== "null" || argument === "set_list") return [];
    const expression = authoredSyntax(context.files, entry)?.expression;
    // A variable that is merely unset is common, and most charts take the empty string as unset too.
    const isDeliberate = expression !== undefined && isLiteral(expression);
    const meant = retext(value, "null");
    const remedy = say`Write the string ${code('"null"')}, which is how Helm removes a key.`;
    return [
      {
        ...aboutEntry(entry, context),
        rule: "set-null",
        cause: say`the provider does not pass Terraform's ${code("null")} on to Helm`,
        arrives: say`${code('""')} under provider 3; provider 2 refuses it`,
        patches: changeEntry(entry, { value: meant }),
        fixes: () =>
          isDeliberate
            ? respell(context.files, { path: [], value }, meant, remedy)
            : wrapExpression(context.files, value, "coalesce(", ', "null")', remedy),
        advice: remedy,
        harm: isDeliberate ? ANY_CHANGE : undefined,
        likely: isDeliberate,
      },
    ];
  },
};
