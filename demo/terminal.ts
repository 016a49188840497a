import { stripVTControlCharacters } from "node:util";
import { type MarkedToken, marked, type Token } from "marked";
import colors from "picocolors";
import { printableLines } from "../src/output/printable.ts";
import type { CheckRun } from "../stand-in/records.ts";
import type { ReviewView } from "./view.ts";

export function step(text: string): void {
  console.log(`\n${colors.bold(colors.blue(`▸ ${text}`))}`);
}

export function printReview({ bodies, comments, check }: ReviewView): void {
  for (const body of bodies) console.log(`\n${asText(body)}`);
  for (const { path, firstLine, markdown } of comments) {
    const rows = asText(markdown).split("\n");
    console.log(`\n┌ ${colors.underline(printableLines(`${path}:${firstLine}`).join(" "))}`);
    console.log(`${rows.map((row) => `│ ${row}`.trimEnd()).join("\n")}\n└`);
  }
  console.log(`\n${checkLine(check)}\n\n${asText(check.summary ?? "")}`);
}

function checkLine({ conclusion, title }: CheckRun): string {
  if (conclusion === "success") return colors.green(`✓ The check passes: ${title}`);
  return conclusion === "failure"
    ? colors.red(`✗ The check fails: ${title}`)
    : colors.yellow(`- The check is neutral: ${title}`);
}

function asText(markdown: string): string {
  const blocks = marked.lexer(printableLines(markdown).join("\n")).filter(({ type }) => type !== "space");
  return blocks.map(textOf).join("\n\n");
}

function textOf(any: Token): string {
  const token = any as MarkedToken;
  const inner = (tokens: readonly Token[]): string => tokens.map(textOf).join("");
  switch (token.type) {
    case "heading":
    case "strong":
      return colors.bold(inner(token.tokens));
    case "paragraph":
    case "link":
      return inner(token.tokens);
    case "codespan":
      return colors.cyan(token.text);
    case "code":
      return [
        ...(token.lang === "suggestion" ? ["Suggested change:"] : []),
        ...token.text.split("\n").map(diffRow),
      ].join("\n");
    case "table":
      return columns(token.rows.map((row) => row.map(({ tokens }) => inner(tokens))));
    default:
      return "text" in token ? token.text : token.raw.trim();
  }
}

function diffRow(row: string): string {
  return row.startsWith("+") ? colors.green(row) : row.startsWith("-") ? colors.red(row) : row;
}

function columns(rows: readonly (readonly string[])[]): string {
  const width = (cell = ""): number => stripVTControlCharacters(cell).length;
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat(Math.max(...rows.map((row) => width(row[column]))) - width(cell));
  return rows.map((row) => `  ${row.map(padded).join("   ")}`.trimEnd()).join("\n");
}
