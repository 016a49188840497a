// The provider reads the first YAML document of a body, even an empty one, and never looks at the rest.
import { joinTexts, sliceText } from "../../value/text.ts";
import { replaceMarkers } from "../../value/unknown.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { locate } from "../../yaml/locate.ts";
import { readYaml } from "../../yaml/read.ts";
import type { Failure } from "../model.ts";
import { argumentFailure } from "../stages/arguments.ts";

interface Document {
  /** Where its `---` is, or the `...` that ends the one before. */
  readonly start: number;
  readonly text: string;
}

const SEPARATOR = /^(?=(?:---|\.\.\.)(?:\s|$))/m;
const FILLER = /^(---|\.\.\.|%.*)|(^|\s)#.*/gm;

export function documentFailures(body: Value | undefined): Failure[] {
  if (body?.kind !== "string") return [];
  const [first, second] = documentsIn(body).filter(holdsObject);
  const skipped = first && emptyStartOf(body);
  const failureAt = (code: "empty-document" | "lost-document", start: number, value: StringValue) =>
    argumentFailure({ code, value }, locate(body, start, start + 3).span, { isSilent: code === "lost-document" });
  return [
    ...(skipped ? [failureAt("empty-document", skipped.start, partOf(body, skipped.start, skipped.end))] : []),
    ...(second ? [failureAt("lost-document", second.start, partOf(body, second.start))] : []),
  ];
}

/** The body without the empty documents at its start, which are a failure of their own. */
export function withoutEmptyStart(body: StringValue): StringValue {
  const skipped = emptyStartOf(body);
  return skipped ? partOf(body, skipped.end) : body;
}

function emptyStartOf(body: StringValue): { start: number; end: number } | undefined {
  const documents = documentsIn(body);
  const filled = documents.find(({ text }) => text.replace(FILLER, "").trim() !== "");
  const opened = documents.find(({ text }) => text.startsWith("---"));
  if (!filled || !opened || opened.start >= filled.start) return undefined;
  return readYaml(partOf(body, filled.start), "manifest").ok ? { start: opened.start, end: filled.start } : undefined;
}

/** An unknown may be empty at apply, and `yamlencode` writes `{}` or `null` for nothing. */
function holdsObject({ text }: Document): boolean {
  const known = replaceMarkers(text, () => "").replace(FILLER, "");
  return !["", "{}", "null", "~"].includes(known.trim());
}

function documentsIn({ value }: StringValue): Document[] {
  let end = 0;
  return value.split(SEPARATOR).map((text) => {
    end += text.length;
    return { start: end - text.length, text };
  });
}

function partOf(body: StringValue, start: number, end?: number): StringValue {
  return joinTexts([sliceText(body, start, end)], body.origin);
}
