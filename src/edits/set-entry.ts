import { posix } from "node:path";
import type { Expression } from "../hcl/syntax.ts";
import type { SetEntry, Value } from "../value/value.ts";
import { contains, type Span, sameSpan } from "../workspace/span.ts";
import { fieldName, fieldOf, type Holder, isField, isHolder } from "./hcl-edits.ts";
import { isInLoop, type Stop, stepsOf } from "./journey.ts";
import type { SourceFiles } from "./source-files.ts";

/** A block or object with a `name` and a `value`. */
export interface EntrySyntax extends Stop {
  readonly holder: Holder;
  readonly name: Expression;
}

export function entryOf(value: Value): SetEntry | undefined {
  return value.origin.step === "set" ? value.origin.entry : undefined;
}

/** The entry that the provider reads. In a loop, it stands for many. */
export function ownSyntax(files: SourceFiles, entry: SetEntry): EntrySyntax | undefined {
  const holder = files.around(entry.span).find((node) => isHolder(node) && sameSpan(node.span, entry.span));
  const value = isHolder(holder) ? fieldOf(holder, "value") : undefined;
  return value && asEntry(files.expressionAt(value.value.span));
}

/** The entry as its author wrote it: the provider's own, or the object that a loop or a module made it from. */
export function authoredSyntax(files: SourceFiles, entry: SetEntry): EntrySyntax | undefined {
  const own = ownSyntax(files, entry);
  return own && !isInLoop(own) ? own : asEntry(authoredStop(files, entry));
}

/** Where a comment about the entry belongs: on its field, or where the caller of a module wrote the loop's element. */
export function entryPlace(files: SourceFiles, entry: SetEntry, field: "name" | "value"): Span {
  const place = (syntax: EntrySyntax | undefined) => (field === "name" ? syntax?.name : syntax?.expression)?.span;
  const element = authoredStop(files, entry)?.expression.span;
  const isElsewhere = element && posix.dirname(element.file) !== posix.dirname(entry.span.file);
  const callers = isElsewhere && !element.file.endsWith(".tfvars") ? element : undefined;
  return place(authoredSyntax(files, entry)) ?? callers ?? place(ownSyntax(files, entry)) ?? element ?? entry.span;
}

function authoredStop(files: SourceFiles, entry: SetEntry): Stop | undefined {
  return stepsOf(entry.value)
    .filter(({ step, span }) => step !== "converted" && !contains(entry.span, span))
    .flatMap(({ span }) => files.expressionAt(span) ?? [])
    .find((stop) => !isInLoop(stop));
}

function asEntry(stop: Stop | undefined): EntrySyntax | undefined {
  const [field, holder] = stop?.parents ?? [];
  if (!stop || !isField(field) || fieldName(field) !== "value" || !isHolder(holder)) return undefined;
  const name = fieldOf(holder, "name");
  return name && { ...stop, holder, name: name.value };
}
