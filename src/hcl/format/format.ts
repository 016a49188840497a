import { graphemes } from "../graphemes.ts";
import { nesting, spaced } from "./spacing.ts";
import { isSymbol, type Token, tokenise } from "./tokens.ts";

/** A line as three columns. A heredoc belongs to the line that opens it. */
interface Line {
  readonly lead: readonly Token[];
  /** From the `=` on, unless the value goes on below. */
  readonly assignment: readonly Token[];
  readonly comment: readonly Token[];
}

/** Lays out the blanks as `terraform fmt` does. It changes nothing else, so every line stays where it is. */
export function formatHcl(text: string): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = splitLines(tokenise(text.slice(bom.length))).map(splitColumns);
  const assigned = withColumn(
    indentedLeads(lines),
    lines.map((line) => spaced(line.assignment)),
  );
  return (
    bom +
    withColumn(
      assigned,
      lines.map((line) => spaced(line.comment)),
    ).join("")
  );
}

function splitLines(tokens: readonly Token[]): Token[][] {
  const lines: Token[][] = [[]];
  for (const token of tokens) {
    lines.at(-1)?.push(token);
    if (token.kind === "newline" || (token.kind === "comment" && token.text.endsWith("\n"))) lines.push([]);
  }
  return lines;
}

function splitColumns(tokens: readonly Token[]): Line {
  const codeEnd = tokens.length > 1 && tokens.at(-1)?.kind === "comment" ? tokens.length - 1 : tokens.length;
  const sign = tokens.findIndex((token, index) => index > 0 && isSymbol(token, "="));
  const leadEnd = sign !== -1 && opened(tokens.slice(sign)) === 0 ? sign : codeEnd;
  return { lead: tokens.slice(0, leadEnd), assignment: tokens.slice(leadEnd, codeEnd), comment: tokens.slice(codeEnd) };
}

/** How many more brackets the tokens open than close, up to any heredoc. */
function opened(tokens: readonly Token[]): number {
  const heredoc = tokens.findIndex((token) => token.kind === "open-heredoc");
  return total(heredoc === -1 ? tokens : tokens.slice(0, heredoc));
}

function total(tokens: readonly Token[]): number {
  return tokens.reduce((count, token) => count + nesting(token), 0);
}

/** A line that opens brackets, however many, indents what follows by one level until they are all closed. */
function indentedLeads(lines: readonly Line[]): string[] {
  const levels: number[] = [];
  return lines.map(({ lead, assignment }) => {
    const change = opened(lead) + total(assignment);
    for (let closing = -change; closing > 0 && levels.length > 0; ) {
      const open = levels.pop() ?? 0;
      if (open > closing) levels.push(open - closing);
      closing -= open;
    }
    const isBlank = (lead[0]?.kind ?? "newline") === "newline";
    const indentation = isBlank ? "" : "  ".repeat(levels.length);
    if (change > 0) levels.push(change);
    return indentation + spaced(lead);
  });
}

/** Adds each cell to its line. The cells of neighbouring lines start in one column. */
function withColumn(lines: readonly string[], cells: readonly string[]): string[] {
  const widths = lines.map((line, index) => (cells[index] ? graphemes(line).length : 0));
  let column = 0;
  return lines.map((line, index) => {
    if (!cells[index]) return line;
    if (!cells[index - 1]) {
      column = 0;
      for (let below = index; cells[below]; below += 1) column = Math.max(column, (widths[below] ?? 0) + 1);
    }
    return line + " ".repeat(column - (widths[index] ?? 0)) + cells[index];
  });
}
