import { groupBy } from "../collections.ts";
import type { TextSyntax } from "../hcl/syntax.ts";
import type { Path, Value } from "../value/value.ts";

/** Text as it must be written to mean itself. */
export function escapeFor(syntax: TextSyntax | undefined, text: string): string {
  if (syntax === "plain") return text;
  const inert = text.replace(/([$%])\{/g, "$1$1{");
  return syntax === "quoted" ? JSON.stringify(inert).slice(1, -1) : inert;
}

export function hclString(text: string): string {
  return `"${escapeFor("quoted", text)}"`;
}

export function hclKey(name: string): string {
  return /^[A-Za-z_][\w-]*$/.test(name) && !/^(for|true|false|null)$/.test(name) ? name : hclString(name);
}

/** A known value as an expression on one line. */
export function hclLiteral(value: Value): string {
  if ("items" in value) return `[${value.items.map(hclLiteral).join(", ")}]`;
  if ("entries" in value) {
    const items = [...value.entries].map(([name, entry]) => `${hclKey(name)} = ${hclLiteral(entry.value)}`);
    return items.length === 0 ? "{}" : `{ ${items.join(", ")} }`;
  }
  if (value.kind === "string") return hclString(value.value);
  return value.kind === "bool" || value.kind === "number" ? value.value.toString() : "null";
}

export interface Assignment {
  readonly path: Path;
  readonly text: string;
}

/** An object that holds each expression at its path: on one line for a single assignment, else a key on each line. */
export function nestedObject(assignments: readonly Assignment[], indentation: string): string {
  const whole = assignments.find(({ path }) => path.length === 0);
  if (whole) return whole.text;
  const items = [...groupBy(assignments, ({ path }) => String(path[0]))].map(([name, group]) => {
    const below = group.map(({ path, text }) => ({ path: path.slice(1), text }));
    return `${hclKey(name)} = ${nestedObject(below, `${indentation}  `)}`;
  });
  if (assignments.length === 1) return `{ ${items.join("")} }`;
  return `{\n${items.map((item) => `${indentation}  ${item}\n`).join("")}${indentation}}`;
}
