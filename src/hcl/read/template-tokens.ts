import type { Expression, Loop } from "../syntax.ts";

/** Its text is cut in place by strip markers and by a heredoc's indentation. */
export interface TextToken {
  readonly kind: "text";
  start: number;
  end: number;
  text: string;
  /** A strip marker reaches no further than one run of text, which is at most a line of the source. */
  readonly endsRun: boolean;
}

export type Sequence =
  | { readonly kind: "interpolation" | "if"; readonly expression: Expression }
  | { readonly kind: "for"; readonly loop: Loop }
  | { readonly kind: "else" | "endif" | "endfor" };

/** A `${...}` or `%{...}`. */
export type SequenceToken = Sequence & {
  readonly start: number;
  readonly end: number;
  readonly stripsBefore: boolean;
  readonly stripsAfter: boolean;
};

export type TemplateToken = TextToken | SequenceToken;

export function applyStripMarkers(tokens: readonly TemplateToken[]): void {
  tokens.forEach((token, index) => {
    if (token.kind === "text") return;
    if (token.stripsBefore) stripBackwards(tokens, index - 1);
    if (token.stripsAfter) stripForwards(tokens, index + 1);
  });
}

/** What `<<-` does. As in HCL it runs after the strip markers, so a line that one joined on keeps its indentation. */
export function removeIndentation(tokens: readonly TemplateToken[]): void {
  const lineStarts = tokens.filter((_, index) => {
    const previous = tokens[index - 1];
    return !previous || (previous.kind === "text" && previous.text.endsWith("\n"));
  });
  const indented: TextToken[] = [];
  let least = Number.POSITIVE_INFINITY;
  for (const token of lineStarts) {
    if (token.kind !== "text") return;
    const indentation = leadingBlanks(token.text);
    if (indentation === token.text.length && token.text.endsWith("\n")) continue;
    least = Math.min(least, indentation);
    indented.push(token);
  }
  for (const token of indented) cutStart(token, least);
}

function stripForwards(tokens: readonly TemplateToken[], from: number): void {
  for (let index = from, token = tokens[index]; token?.kind === "text"; token = tokens[++index]) {
    cutStart(token, leadingBlanks(token.text));
    if (token.text !== "" || token.endsRun) return;
  }
}

function stripBackwards(tokens: readonly TemplateToken[], from: number): void {
  for (let index = from, token = tokens[index]; token?.kind === "text"; token = tokens[--index]) {
    if (token.endsRun && index !== from) return;
    const kept = token.text.trimEnd();
    token.end -= token.text.length - kept.length;
    token.text = kept;
    if (kept !== "") return;
  }
}

function leadingBlanks(text: string): number {
  return text.length - text.trimStart().length;
}

function cutStart(token: TextToken, length: number): void {
  token.start += length;
  token.text = token.text.slice(length);
}
