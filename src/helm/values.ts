import type { ProviderMajor } from "../terraform/model.ts";
import { NOWHERE, object } from "../value/build.ts";
import type { Mapping, Value } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import { type ComputedValues, ValuesError, type ValuesInput } from "./model.ts";
import { applyLines } from "./set/entries.ts";
import { SetLine } from "./set/line.ts";

interface Document {
  readonly values?: Mapping;
  readonly isUnknown?: boolean;
  readonly droppedAt?: number;
}

/** The values that the provider hands to Helm, before the chart's defaults. Throws a LimitError past a limit. */
export function computeValues(input: ValuesInput, major: ProviderMajor): ComputedValues {
  try {
    return compute(input, major);
  } catch (error) {
    if (error instanceof ValuesError) return { ok: false, failure: error.failure };
    throw error;
  }
}

function compute(input: ValuesInput, major: ProviderMajor): ComputedValues {
  const lines = input.entries.map((entry) => new SetLine(entry, major));
  const documents = input.documents.map((document, index) => readDocument(document, index, major));
  const empty = object([], input.documents[0]?.origin ?? lines[0]?.origin ?? NOWHERE);
  const merged = documents.reduce((below, { values }) => (values ? merge(below, values) : below), empty);
  const apart = lines.filter(({ entry }) => entry.argument === "set_wo" && !entry.joinsOthers);
  const joined = apart.length > 0 ? lines.filter((line) => !apart.includes(line)) : lines;
  const stored = applyLines(merged, joined, ["set", "set_list", "set_sensitive", "set_wo", "parameters"], major);
  const writeOnly = applyLines(object([], stored.origin), apart, ["set_wo"], major);
  return {
    ok: true,
    values: merge(stored, writeOnly),
    unknownDocuments: documents.flatMap(({ isUnknown }, index) => (isUnknown ? [index] : [])),
    dropped: documents.flatMap(({ droppedAt: offset }, document) =>
      offset === undefined ? [] : [{ document, offset }],
    ),
  };
}

function readDocument(text: Value, document: number, major: ProviderMajor): Document {
  if (text.kind === "unknown") return { isUnknown: true };
  if (text.kind === "null") {
    if (major === 3) return {};
    throw new ValuesError({ kind: "null-document", document, message: "provider 2 refuses a null in `values`" });
  }
  if (text.kind !== "string") {
    throw new ValuesError({ kind: "not-a-map", document, message: "each element of `values` must be YAML text" });
  }
  const result = readYaml(text, "helm");
  if (!result.ok)
    throw new ValuesError({ kind: "yaml-syntax", document, offset: result.offset, message: result.message });
  const { value, hasUnknownLines, droppedAt } = result;
  if ("entries" in value) return { values: value, isUnknown: hasUnknownLines, droppedAt };
  if (value.kind === "null") return { isUnknown: hasUnknownLines, droppedAt };
  if (value.kind === "unknown" || (hasUnknownLines && value.kind === "string")) return { isUnknown: true };
  const message = `the text is ${"items" in value ? "a list" : "a single value"} in YAML, and Helm needs a map`;
  throw new ValuesError({ kind: "not-a-map", document, message });
}

/** Maps merge at every depth. Anything else replaces what is below it, null too. */
function merge(below: Mapping, above: Mapping): Mapping {
  const entries = new Map(below.entries);
  for (const [name, { key, value }] of above.entries) {
    const old = entries.get(name)?.value;
    entries.set(name, { key, value: old && "entries" in old && "entries" in value ? merge(old, value) : value });
  }
  return { kind: "object", entries, origin: above.origin };
}
