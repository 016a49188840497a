import { posix } from "node:path";
import type { Expression } from "../hcl/syntax.ts";
import { valueAt } from "../value/tree.ts";
import type { SetEntry, Value } from "../value/value.ts";
import { contains, type Span, sameSpan } from "../workspace/span.ts";
import { fieldName, fieldOf, type Holder, isField, isHolder } from "./hcl-edits.ts";
import { isInLoop, placeOf, type Stop, stepsOf, yamlStep } from "./journey.ts";
import type { SourceFiles } from "./source-files.ts";

/** A block or object with a `name` and a `value`. */
export interface EntrySyntax extends Stop {
  readonly holder: Holder;
  readonly name: Expression;
}

/** How the code that holds an entry spells what a comment names. */
export interface EntryTerms {
  /** The field that decides how the value is typed, with its two settings and one that changes nothing. */
  readonly type: Readonly<Record<"field" | "string" | "auto" | "unset", string>>;
  readonly asString: string;
  /** Where a value keeps its type, and how one is given there. */
  readonly values: string;
  readonly inValues: string;
  readonly reader: string;
}

const OF_PROVIDER: EntryTerms = {
  type: { field: "type", string: '"string"', auto: '"auto"', unset: "null" },
  asString: 'type = "string"',
  values: "values",
  inValues: "values = [yamlencode(...)]",
  reader: "the provider",
};

export function termsOf({ argument, item }: SetEntry): EntryTerms {
  if (argument !== "parameters") return OF_PROVIDER;
  const helm = item?.parent?.parent?.value;
  const values = helm && valueAt(helm, ["values"]) && !valueAt(helm, ["valuesObject"]) ? "values" : "valuesObject";
  return {
    type: { field: "forceString", string: "true", auto: "false", unset: "false" },
    asString: item && yamlStep(item.value) ? "forceString: true" : "forceString = true",
    values,
    inValues: values,
    reader: "Helm",
  };
}

export function entryOf(value: Value): SetEntry | undefined {
  return value.origin.step === "set" ? value.origin.entry : undefined;
}

/** What the author gave: a `set` entry's value as it was before Helm parsed it, or else the value itself. */
export function givenValue(value: Value): Value {
  return entryOf(value)?.value ?? value;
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
  if (entry.item && yamlStep(entry.item.value)) return placeOf(entry[field]);
  const place = (syntax: EntrySyntax | undefined) => (field === "name" ? syntax?.name : syntax?.expression)?.span;
  const own = place(authoredSyntax(files, entry)) ?? callersElement(files, entry) ?? place(ownSyntax(files, entry));
  return own ?? authoredStop(files, entry)?.expression.span ?? entry.span;
}

/** The element of a module's loop, if a caller of the module wrote it. */
export function callersElement(files: SourceFiles, entry: SetEntry): Span | undefined {
  const element = authoredStop(files, entry)?.expression.span;
  const isElsewhere = element && posix.dirname(element.file) !== posix.dirname(entry.span.file);
  return isElsewhere && !element.file.endsWith(".tfvars") ? element : undefined;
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
