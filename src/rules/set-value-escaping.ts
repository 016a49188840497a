import { type Candidate, offer } from "../edits/candidate.ts";
import { findStep, stopsOf } from "../edits/journey.ts";
import { termsOf } from "../edits/set-entry.ts";
import { setType } from "../edits/set-type-edits.ts";
import { changedText, editWrittenText, insertionsBefore, type TextChange } from "../edits/string-edits.ts";
import { respell, wrapExpression } from "../edits/value-edits.ts";
import { lostDollars } from "../helm/set/escape.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { scalarText } from "../value/text.ts";
import { mapLeaves, valueAt } from "../value/tree.ts";
import type { SetEntry, StringValue, Value } from "../value/value.ts";
import { contains } from "../workspace/span.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { showTyped } from "./support/describe.ts";
import { aboutEntry, changeEntry, entryPath, isSecretEntry, refusedEntry, retext } from "./support/entries.ts";
import { ANY_CHANGE, substitutes } from "./support/harm.ts";
import { textLike } from "./support/meaning.ts";

const SET_LIST = /^\{(?![{"\s]).*\}$/s;

export const setValueEscaping: Rule = {
  inEntry(entry, context) {
    const { value } = entry;
    if (entry.type?.value === "literal") return [];
    if (entry.argument === "set_list") return itemsWithCommas(entry, context);
    if (value.kind !== "string") return joinedUnknowns(entry, context);
    if (SET_LIST.test(value.value))
      return [...paddedItems(entry, value, context), ...splitFlags(entry, value, context)];
    return [
      ...expanded(entry, value, context),
      ...unescaped(entry, value, context),
      ...ownQuotes(entry, value, context),
      ...joinedUnknowns(entry, context),
    ];
  },

  forUnreadable: (failure, _, context) =>
    failure.kind === "set-syntax" ? refusedEntry(failure, "set-value-escaping", context) : [],
};

function hypothesis(
  entry: SetEntry,
  context: RuleContext,
  cause: Phrase,
  rest: Pick<Hypothesis, "patches" | "fixes" | "advice" | "harm" | "likely" | "failsUnless">,
): Hypothesis[] {
  const arrived = entryPath(entry).length > 0 ? valueAt(context.root, entryPath(entry)) : undefined;
  return [
    {
      ...aboutEntry(entry, context),
      rule: "set-value-escaping",
      cause,
      arrives: arrived && showTyped(arrived),
      ...rest,
    },
  ];
}

function expanded(entry: SetEntry, value: StringValue, context: RuleContext): Hypothesis[] {
  const changes = insertionsBefore(entry.argument === "parameters" ? lostDollars(value.value) : [], "$");
  if (changes.length === 0) return [];
  const remedy = say`Write ${code("$$")} for each dollar sign.`;
  const doubled = () => wrapExpression(context.files, value, "replace(", ', "$", "$$")', remedy);
  return hypothesis(entry, context, say`Argo CD reads ${code("$")} in a parameter as a variable, and drops it`, {
    patches: changeEntry(entry, { value: retext(value, changedText(value.value, changes)) }),
    fixes: () => typedOrWrapped(offer(remedy, editWrittenText(value, changes)), doubled(), value, context),
    advice: remedy,
    harm: ANY_CHANGE,
    likely: true,
  });
}

function unescaped(entry: SetEntry, value: StringValue, context: RuleContext): Hypothesis[] {
  const text = value.value;
  // Argo CD escapes the commas of a parameter itself, once it does not open with a brace.
  const isParameter = entry.argument === "parameters";
  const tokens = [...text.matchAll(isParameter ? /\\[\s\S]?|^\{/g : /\\[\s\S]?|,(?!$)|^\{/g)];
  // Authors escape dots in values as they do in names, and mean a plain dot. In a pattern or a secret they do not.
  const isVerbatim =
    /\\[\w"]/.test(text.replace(/\\\\/g, "")) || /[$^*+|(]/.test(text) || value.sensitive || isSecretEntry(entry);
  const lost = tokens.filter(({ 0: token }) => !token.startsWith("\\") || (isVerbatim && !/^\\[,\\{}]$/.test(token)));
  if (lost.length === 0) return [];
  const changes = insertionsBefore(
    lost.map(({ index }) => index),
    "\\",
  );
  const has = (character: string): boolean => lost.some(({ 0: token }) => token.startsWith(character));
  const cause = has("{")
    ? say`Helm reads a ${code(entry.argument)} value that opens with a brace as a list`
    : has(",")
      ? say`Helm ends a ${code(entry.argument)} value at a comma`
      : say`Helm takes a backslash in a ${code(entry.argument)} value as an escape, and drops it`;
  return hypothesis(entry, context, cause, {
    patches: changeEntry(entry, { value: retext(value, changedText(text, changes)) }),
    fixes: () => escapingFixes(value, changes, has, context),
    advice: say`Put a backslash before each ${isParameter ? "" : "comma, "}backslash and opening brace, or move the value to ${code(termsOf(entry).values)}.`,
    harm: ANY_CHANGE,
    likely: true,
  });
}

/** A list that is known only at apply gets its commas then, whatever its items are. */
function joinedUnknowns(entry: SetEntry, context: RuleContext): Hypothesis[] {
  const { value, argument } = entry;
  const text = scalarText(value) ?? "";
  const parts =
    value.kind === "string" ? value.pieces.flatMap((each) => ("offset" in each ? each.value : [])) : [value];
  const hasCommas = (part: Value): boolean => {
    const call = part.kind === "unknown" ? findStep(part, "call") : undefined;
    const [separator] = call?.name === "join" ? call.arguments : [];
    return separator?.kind === "string" && /(?<!\\),/.test(separator.value);
  };
  const isChanged = (findStep(value, "call")?.name ?? "join") !== "join";
  if (argument === "parameters" || /[{,]/.test(text) || isChanged || !parts.some(hasCommas)) return [];
  return hypothesis(
    entry,
    context,
    say`Helm ends a ${code(argument)} value at the first comma that ${code("join")} puts in`,
    {
      patches: changeEntry(entry, { value: textLike(value, text) }),
      advice: say`For one text, join with ${code('"\\\\,"')}. For a list, use ${code("set_list")}.`,
      harm: {},
      likely: true,
      failsUnless: say`the list may have only one item`,
    },
  );
}

function escapingFixes(
  value: StringValue,
  changes: TextChange[],
  has: (character: string) => boolean,
  context: RuleContext,
): Candidate[] {
  const { files } = context;
  const typed = offer(say`Escape it with a backslash.`, editWrittenText(value, changes));
  const replacements = [...(has("\\") ? [', "\\\\", "\\\\\\\\")'] : []), ...(has(",") ? [', ",", "\\\\,")'] : [])];
  const [opening, closing] = ["replace(".repeat(replacements.length), replacements.join("")];
  const remedy = say`Escape the value on its way to Helm.`;
  const wrapped = has("{")
    ? wrapExpression(files, value, `"\\\\\${${opening}`, `${closing}}"`, remedy)
    : wrapExpression(files, value, opening, closing, remedy);
  return typedOrWrapped(typed, wrapped, value, context);
}

/** Text that is typed in the entry is mended there. Data from elsewhere is left as it is, and escaped on its way. */
function typedOrWrapped(
  typed: Candidate[],
  wrapped: Candidate[],
  value: StringValue,
  { files }: RuleContext,
): Candidate[] {
  const stops = stopsOf(files, value).filter(({ parents }) =>
    parents.every((node) => node.kind !== "block" || node.type !== "variable"),
  );
  const isOwn = typed[0]?.edits.every(
    ({ span }) => !span.file.endsWith(".tfvars") && stops.some(({ expression }) => contains(expression.span, span)),
  );
  return isOwn ? [...typed, ...wrapped] : [...wrapped, ...typed];
}

function itemsWithCommas(entry: SetEntry, context: RuleContext): Hypothesis[] {
  const { value } = entry;
  const commas = /(?<!\\),/g;
  if (!("items" in value) || !value.items.some((item) => scalarText(item)?.match(commas))) return [];
  const escaped = mapLeaves(value, (item) => retext(item, (scalarText(item) ?? "").replace(commas, "\\,")));
  const remedy = say`Escape the commas of each item.`;
  return hypothesis(entry, context, say`Helm splits an item of ${code("set_list")} at its commas`, {
    patches: changeEntry(entry, { value: escaped }),
    fixes: () => wrapExpression(context.files, value, "[for item in ", ' : replace(item, ",", "\\\\,")]', remedy),
    advice: remedy,
    // One item that holds a whole joined list relies on the split.
    harm: value.items.length > 1 || /[=\s]/.test(scalarText(value.items[0] ?? value) ?? "") ? ANY_CHANGE : undefined,
  });
}

function paddedItems(entry: SetEntry, value: StringValue, context: RuleContext): Hypothesis[] {
  const extras = [...value.value.matchAll(/(?<=(?<!\\)[{,])\s*"|"\s*(?=[,}])|(?<=(?<!\\),)\s+/g)];
  const changes = extras.map(({ index, 0: extra }) => ({ start: index, end: index + extra.length, text: "" }));
  const cause = say`Helm keeps spaces and quotes as part of a list's items`;
  return editedInPlace(
    entry,
    value,
    changes,
    { cause, advice: say`Write the items with nothing but a comma between them.` },
    context,
  );
}

/** In a list of flags, a bare word behind `--flag=a` is the rest of that flag's value. */
function splitFlags(entry: SetEntry, value: StringValue, context: RuleContext): Hypothesis[] {
  const flags = [...value.value.matchAll(/[{,]--?[\w.-]+=[^,}]*((?:,[^-,}\s][^,}]*)+)/g)];
  const commas = flags.flatMap(({ 0: whole, 1: rest = "", index }) =>
    [...rest.matchAll(/,/g)].map((comma) => index + whole.length - rest.length + comma.index),
  );
  const changes = insertionsBefore(
    commas.filter((at) => value.value[at - 1] !== "\\"),
    "\\",
  );
  const cause = say`Helm splits a flag of this list at its comma`;
  return editedInPlace(
    entry,
    value,
    changes,
    { cause, advice: say`Escape the commas inside a flag with a backslash.` },
    context,
  );
}

/** Changes that are made where the value is typed. */
function editedInPlace(
  entry: SetEntry,
  value: StringValue,
  changes: readonly TextChange[],
  { cause, advice }: Pick<Hypothesis, "cause" | "advice">,
  context: RuleContext,
): Hypothesis[] {
  if (changes.length === 0) return [];
  return hypothesis(entry, context, cause, {
    patches: changeEntry(entry, { value: retext(value, changedText(value.value, changes)) }),
    fixes: () => offer(advice, editWrittenText(value, changes)),
    advice,
    harm: ANY_CHANGE,
  });
}

/** Quotes of its own keep a value a string, and most charts then deploy them. */
function ownQuotes(entry: SetEntry, value: StringValue, context: RuleContext): Hypothesis[] {
  const inner = /^(["'])([\w./:-]+)\1$/.exec(value.value)?.[2];
  if (inner === undefined) return [];
  const remedy = say`Take the inner quotes out, and add ${code(termsOf(entry).asString)}.`;
  const { shownBy } = substitutes(value.value, inner, { inQuotes: false });
  return hypothesis(entry, context, say`the quotes inside this value are deployed with it`, {
    patches: changeEntry(entry, { value: retext(value, inner), type: retext(entry.name, "string") }),
    fixes: () =>
      respell(context.files, { path: [], value }, retext(value, inner), remedy).flatMap((unquoted) => [
        unquoted,
        ...setType(context.files, entry, "string").map((typed) => ({
          ...typed,
          remedy,
          edits: [...unquoted.edits, ...typed.edits],
        })),
      ]),
    advice: remedy,
    harm: { shownBy: (differences) => shownBy(differences.filter(({ patched }) => patched === inner)) },
  });
}
