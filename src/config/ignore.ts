import type { Lines } from "../report/report.ts";

const DIRECTIVE = /(?:#|\/\/)[ \t]*helmproof:ignore[ \t]+([\w-]+(?:,[ \t]*[\w-]+)*)/g;
const COMMENT_LINE = /^\s*(?:#|\/\/)/;

/** Whether `# helmproof:ignore RULE reason` ends one of the lines, or is among the comment lines just above them. */
export function isIgnored(text: string, { line, endLine }: Pick<Lines, "line" | "endLine">, rule: string): boolean {
  if (!text.includes("helmproof:ignore")) return false;
  const lines = text.split("\n");
  let first = line - 1;
  while (COMMENT_LINE.test(lines[first - 1] ?? "")) first -= 1;
  return lines.slice(first, endLine).some((candidate) => rulesNamedIn(candidate).includes(rule));
}

function rulesNamedIn(line: string): string[] {
  return [...line.matchAll(DIRECTIVE)].flatMap(([, names = ""]) => names.split(/,\s*/));
}
