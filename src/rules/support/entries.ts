import { authoredSyntax, entryPlace } from "../../edits/set-entry.ts";
import { parseSetName } from "../../helm/set-parser.ts";
import type { Phrase } from "../../report/phrase.ts";
import { string, withSensitivity } from "../../value/build.ts";
import type { Path, SetEntry, StringValue, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import type { Patch, RuleContext } from "../rule.ts";
import { show } from "./describe.ts";

export function entryPath(entry: SetEntry): Path {
  return parseSetName(entry.name.value) ?? [];
}

/** The fields that most hypotheses of one entry's value share. */
export function aboutEntry(
  entry: SetEntry,
  { files }: RuleContext,
): { span: Span; path: Path; subject: Value; wrote: Phrase } {
  const subject =
    entry.argument === "set" || entry.argument === "set_list" ? entry.value : withSensitivity(entry.value, true);
  return { span: entryPlace(files, entry, "value"), path: entryPath(entry), subject, wrote: show(subject) };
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
