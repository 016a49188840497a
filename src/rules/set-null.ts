import { isLiteral } from "../edits/journey.ts";
import { authoredSyntax } from "../edits/set-entry.ts";
import { respell, wrapExpression } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import { aboutEntry, changeEntry, retext } from "./entries.ts";
import { ANY_CHANGE } from "./harm.ts";
import type { Rule } from "./rule.ts";

export const setNull: Rule = {
  inEntry(entry, scene) {
    const { value, argument } = entry;
    if (value.kind !== "null" || argument === "set_list") return [];
    const expression = authoredSyntax(scene.files, entry)?.expression;
    // A variable that is merely unset is common, and most charts take the empty string as unset too.
    const isDeliberate = expression !== undefined && isLiteral(expression);
    const meant = retext(value, "null");
    const remedy = say`Write the string ${code('"null"')}, which is how Helm removes a key.`;
    return [
      {
        ...aboutEntry(entry, scene),
        rule: "set-null",
        cause: say`the provider does not pass Terraform's ${code("null")} on to Helm`,
        arrives: say`${code('""')} under provider 3; provider 2 refuses it`,
        mends: changeEntry(entry, { value: meant }),
        fixes: () =>
          isDeliberate
            ? respell(scene.files, { path: [], value }, meant, remedy)
            : wrapExpression(scene.files, value, "coalesce(", ', "null")', remedy),
        advice: remedy,
        harm: isDeliberate ? ANY_CHANGE : undefined,
        likely: isDeliberate,
      },
    ];
  },
};
