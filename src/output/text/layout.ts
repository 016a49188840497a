import type { ResourceResult } from "../../report/report.ts";
import { printable } from "../printable.ts";
import type { Colors, View } from "../view.ts";
import { inEnvironments } from "../words.ts";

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

export function placeName({ file, line }: { readonly file: string; readonly line: number }, view: View): string {
  return printable(`${view.display(file)}:${line}`);
}

/** An address alone is not enough: several root modules and environments can each have it. */
export function instanceName(
  { address, root, environments }: Pick<ResourceResult, "address" | "root" | "environments">,
  view: View,
): string {
  const folder = view.display(root);
  return printable(`${address}${folder === "." ? "" : ` in ${folder}`}${inEnvironments(environments)}`);
}
