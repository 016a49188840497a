import type { Candidate } from "../edits/candidate.ts";
import { hclLiteral } from "../edits/hcl-text.ts";
import { findStep, isLiteral } from "../edits/journey.ts";
import { moveToValues } from "../edits/move-to-values.ts";
import { moveParameter } from "../edits/parameter-edits.ts";
import { authoredSyntax, termsOf } from "../edits/set-entry.ts";
import { wrapExpression } from "../edits/value-edits.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { tuple } from "../value/build.ts";
import { shapeOf } from "../value/shape.ts";
import { valueAt } from "../value/tree.ts";
import type { SetEntry, StringValue, Value } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import type { Rule, RuleContext } from "./rule.ts";
import { noun, showTyped } from "./support/describe.ts";
import { aboutEntry, entryPath, intoValues, retext } from "./support/entries.ts";
import { ANY_CHANGE } from "./support/harm.ts";
import { defaultShape, holdsStrings } from "./support/meaning.ts";

export const setCollection: Rule = {
  inEntry(entry, context) {
    const path = entryPath(entry);
    const wanted = defaultShape(context, path);
    const meant = meantCollection(entry, wanted === "list");
    const isText = entry.value.kind === "string" && (wanted === "string" || holdsStrings(path.at(-2)));
    if (!meant || isText || path.length === 0 || entry.type?.value === "literal") return [];
    const arrived = valueAt(context.root, path);
    const isGarbled = entry.value.kind === "string" && entry.value.value.startsWith("{");
    return [
      {
        ...aboutEntry(entry, context),
        rule: "set-collection",
        cause: causeOf(entry, meant, isGarbled),
        arrives: arrived && showTyped(arrived),
        patches: intoValues(entry, path, meant),
        fixes: () => fixes(entry, meant, context),
        advice: say`Give the value to Helm through ${code(termsOf(entry).inValues)}.`,
        harm: isGarbled || wanted === shapeOf(meant) ? ANY_CHANGE : undefined,
        likely: isGarbled,
      },
    ];
  },
};

function causeOf({ argument }: SetEntry, meant: Value, isGarbled: boolean): Phrase {
  if (isGarbled) return say`Helm reads a JSON object in ${code(argument)} as a list`;
  return say`${code(argument)} cannot carry ${noun(meant)} in this form`;
}

function meantCollection({ argument, value }: SetEntry, wantsList: boolean): Value | undefined {
  if (argument === "set_list") {
    const holdsCollections = "items" in value && value.items.some((item) => "items" in item || "entries" in item);
    return holdsCollections || "entries" in value ? value : undefined;
  }
  if ("items" in value || "entries" in value) return value;
  if (value.kind !== "string" || value.value === "{}") return undefined;
  const isJoined =
    /^[^{\\]+,/.test(value.value) || (findStep(value, "call")?.name === "join" && /^[^{\\]+$/.test(value.value));
  return decoded(value) ?? (wantsList && isJoined ? itemsBetweenCommas(value) : undefined);
}

function decoded(text: StringValue): Value | undefined {
  const isEncoded = findStep(text, "call")?.name === "yamlencode" || /^(\{\s*"|\[|- |[\w.-]+:\s.*\n)/.test(text.value);
  const read = isEncoded ? readYaml(text, "helm") : undefined;
  return read?.ok && read.droppedAt === undefined && ("items" in read.value || "entries" in read.value)
    ? read.value
    : undefined;
}

/** In a list of flags, a bare word behind `--flag=a` is the rest of that flag's value. */
function itemsBetweenCommas(text: StringValue): Value {
  return tuple(
    text.value.split(/^--?[\w.-]+=/.test(text.value) ? /,(?=\s*-)/ : ",").map((item) => retext(text, item.trim())),
    text.origin,
  );
}

function fixes(entry: SetEntry, meant: Value, { files }: RuleContext): Candidate[] {
  const expression = authoredSyntax(files, entry)?.expression;
  const braces = wrapExpression(files, entry.value, '"{${', '}}"', say`Put the list in braces.`);
  if (!expression) return [...moveParameter(files, entry, entryPath(entry), meant), ...braces];
  const source = files.slice(expression.span);
  const unwrapped =
    expression.kind === "call" && /^((json|yaml)encode|join)$/.test(expression.name)
      ? expression.arguments.at(-1)
      : undefined;
  const decodings =
    entry.value.kind === "string"
      ? [`jsondecode(${source})`, `yamldecode(${source})`, `split(",", ${source})`]
      : [source];
  const texts = unwrapped ? [files.slice(unwrapped.span)] : isLiteral(expression) ? [hclLiteral(meant)] : decodings;
  return [...texts.flatMap((text) => moveToValues(files, entry, entryPath(entry), text)), ...braces];
}
