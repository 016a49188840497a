import { code, say } from "../report/phrase.ts";
import type { StringValue, YamlSource } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import type { Span } from "../workspace/span.ts";
import { locate } from "../yaml/locate.ts";
import { type Candidate, offer, wrap } from "./candidate.ts";
import { escapeFor } from "./hcl-text.ts";
import type { SourceFiles } from "./source-files.ts";

/** A range of a YAML text. */
export type YamlRange = Pick<YamlSource, "document" | "start" | "end">;

export function textIn({ document, start, end }: YamlRange): string {
  return document.value.slice(start, end);
}

export function spanOfRange({ document, start, end }: YamlRange): Span {
  return locate(document, start, end).span;
}

export function interpolationsIn({ document, start, end }: YamlRange): ReturnType<typeof locate>["inserted"] {
  return locate(document, start, end).inserted;
}

/** Ways to make YAML read the range as a string, the plainest first. */
export function quoteScalar(files: SourceFiles, range: YamlRange): Candidate[] {
  const { span, syntax, inserted, exact } = locate(range.document, range.start, range.end);
  if (!exact) return [];
  const text = textIn(range);
  const quoteWith = (mark: string): Edit[] => wrap(span, escapeFor(syntax, mark), escapeFor(syntax, mark));
  const quoted = /["\\\n]/.test(text) ? [] : offer(say`Put the value in quotes.`, quoteWith('"'));
  const singleQuoted = /['\n]/.test(text) ? [] : offer(say`Put the value in single quotes.`, quoteWith("'"));
  if (inserted.length === 0) {
    const escaped = [{ span, text: escapeFor(syntax, JSON.stringify(text)) }];
    return [...quoted, ...singleQuoted, ...offer(say`Put the value in quotes.`, escaped)];
  }
  // Quotes would mend today's secret, and break on the next one that holds a quote.
  const encoded = encodeScalar(files, span, inserted);
  return inserted.some(({ value }) => value.sensitive)
    ? [...encoded, ...quoted]
    : [...quoted, ...encoded, ...singleQuoted];
}

/** For a quoted scalar whose interpolation brings a quote or a backslash of its own. */
export function encodeQuotedScalar(files: SourceFiles, range: YamlRange): Candidate[] {
  const { span, inserted, exact } = locate(range.document, range.start, range.end);
  if (!exact) return [];
  const inner = { ...span, start: span.start + 1, end: span.end - 1 };
  const quotes = [
    { ...span, end: inner.start },
    { ...span, start: inner.end },
  ].map((quote) => ({ span: quote, text: "" }));
  return encodeScalar(files, inner, inserted).map((candidate) => ({
    ...candidate,
    edits: [...quotes, ...candidate.edits],
  }));
}

function encodeScalar(files: SourceFiles, span: Span, inserted: readonly { span: Span }[]): Candidate[] {
  const [only] = inserted;
  const whole = only && only.span.start === span.start && only.span.end === span.end;
  const edits = whole ? wrapInterpolation(files, span, "jsonencode(", ")") : wrap(span, '${jsonencode("', '")}');
  return offer(say`Write the value with ${code("jsonencode")}, which quotes any text safely.`, edits);
}

/** Wraps the expression inside a `${...}`. */
export function wrapInterpolation(
  files: SourceFiles,
  span: Span,
  opening: string,
  closing: string,
): Edit[] | undefined {
  const part = files.around(span).find((node) => node.kind === "interpolation");
  return part && wrap(part.expression.span, opening, closing);
}

export function unquoteScalar(range: YamlRange): Edit[] | undefined {
  const quotes = [range.start, range.end - 1].map((at) => locate(range.document, at, at + 1));
  const typed = quotes.every(({ exact, inserted }) => exact && inserted.length === 0);
  return typed ? quotes.map(({ span }) => ({ span, text: "" })) : undefined;
}

/** Puts other text in place of a range that has no interpolation. */
export function replaceRange(range: YamlRange, text: string): Edit[] | undefined {
  const { span, syntax, inserted, exact } = locate(range.document, range.start, range.end);
  const gap = range.start === range.end && range.document.value[range.start - 1] === ":" ? " " : "";
  return exact && inserted.length === 0 ? [{ span, text: escapeFor(syntax, gap + text) }] : undefined;
}

export function wrapRange(range: YamlRange, opening: string, closing: string): Edit[] | undefined {
  const { span, syntax, exact } = locate(range.document, range.start, range.end);
  return exact ? wrap(span, escapeFor(syntax, opening), escapeFor(syntax, closing)) : undefined;
}

export function rangeIn(document: StringValue, start: number, end: number): YamlRange {
  return { document, start, end };
}
