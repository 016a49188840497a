import { authoredSyntax, entryPlace, termsOf } from "../../edits/set-entry.ts";
import type { ValuesFailure } from "../../helm/model.ts";
import { parseSetName } from "../../helm/set/parser.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import type { RuleName } from "../../report/rule-names.ts";
import type { Patch } from "../../resources/patch.ts";
import { string, withSensitivity } from "../../value/build.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Path, SetEntry, StringValue, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import type { Hypothesis, RuleContext } from "../rule.ts";
import { show } from "./describe.ts";

export function entryPath(entry: SetEntry): Path {
  return parseSetName(entry.name.value) ?? [];
}

export function isSecretEntry({ argument }: SetEntry): boolean {
  return argument === "set_sensitive" || argument === "set_wo";
}

/** The fields that most hypotheses of one entry's value share. */
export function aboutEntry(
  entry: SetEntry,
  { files }: RuleContext,
): { span: Span; path: Path; subject: Value; wrote: Phrase } {
  const subject = isSecretEntry(entry) ? withSensitivity(entry.value, true) : entry.value;
  return { span: entryPlace(files, entry, "value"), path: entryPath(entry), subject, wrote: show(subject) };
}

/** The last hypothesis for an entry that the provider cannot read. A stand-in in it may be the cause, so it needs none. */
export function refusedEntry(failure: ValuesFailure, rule: RuleName, context: RuleContext): Hypothesis[] {
  if (!("entry" in failure) || !isKnown(failure.entry.name) || !isKnown(failure.entry.value)) return [];
  return [
    {
      ...aboutEntry(failure.entry, context),
      rule,
      cause: say`${termsOf(failure.entry).reader} cannot read this entry (${failure.message})`,
      patches: [{ kind: "leave-out", part: failure.entry }],
      advice: say`Check the entry's name, value and type.`,
    },
  ];
}

/** Other text with the same journey, so that a second fault of the entry is still traced to its line. */
export function retext(value: Value, text: string): StringValue {
  return withSensitivity(string(text, value.origin), value.sensitive === true);
}

export function changeEntry(entry: SetEntry, changes: Partial<SetEntry>): Patch[] {
  return [{ kind: "entry", entry, replacement: { ...entry, ...changes } }];
}

export function intoValues(entry: SetEntry, path: Path, value: Value): Patch[] {
  return [
    { kind: "entry", entry, replacement: undefined },
    { kind: "last-document", path, value },
  ];
}

/** The author's expression for the entry's value. */
export function valueSource(entry: SetEntry, { files }: RuleContext): string | undefined {
  const span = authoredSyntax(files, entry)?.expression.span;
  return span && files.slice(span);
}
