import type { Colors } from "../view.ts";

/** Groups of lines, with an empty line between them. Empty groups are left out. */
export function paragraphs(groups: readonly (readonly string[])[]): string[] {
  return groups.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

export function asText(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

export function paintDiffLine(line: string, { red, green, cyan, dim }: Colors): string {
  const paints: Record<string, (text: string) => string> = { "-": red, "+": green, "@": cyan, "#": dim };
  return paints[line.charAt(0)]?.(line) ?? line;
}
