import { counted } from "../report/phrase.ts";
import type { FieldChange, ObjectChange, ResourceChange } from "../report/report.ts";
import { lineDiff } from "./line-diff.ts";
import { printable, printableLines } from "./printable.ts";

/** What a change does to one resource's objects, as text for a `diff` block. It has no final newline. */
export function changesAsDiff({ objects, folded, reason }: ResourceChange): string {
  const notes = [reason && `Not compared: ${reason}`, foldedNote(folded)].flatMap((note) => (note ? `# ${note}` : []));
  return [...objects.flatMap(objectLines), ...notes].map(printable).join("\n");
}

/** Such as "1 object added, 3 changed". */
export function changeCount(changes: readonly ResourceChange[]): string {
  const objects = changes.flatMap((change) => change.objects);
  const parts = (["added", "changed", "removed"] as const)
    .map((verb) => ({ verb, count: objects.filter(({ change }) => change === verb).length }))
    .filter(({ count }) => count > 0)
    .map(({ verb, count }, index) => `${index === 0 ? counted(count, "object") : count} ${verb}`);
  return parts.join(", ") || "No object changes";
}

function objectLines({ change, kind, name, namespace, fields }: ObjectChange): string[] {
  const title = `${kind} ${namespace === null ? name : `${namespace}/${name}`}`;
  if (change === "changed") return [`@@ ${title} @@`, ...fields.flatMap(fieldLines)];
  return [change === "added" ? `+ ${title} (added)` : `- ${title} (removed)`];
}

function fieldLines({ path, before, after }: FieldChange): string[] {
  const [old, now] = [sideLines(path, before), sideLines(path, after)];
  if (old.length < 2 || now.length < 2 || before === after) {
    return [...old.map((line) => `- ${line}`), ...now.map((line) => `+ ${line}`)];
  }
  const rows = lineDiff(old.slice(1), now.slice(1), 2);
  return [`  ${path}:`, ...rows.map((row) => `${row[0]} ${row.slice(1)}`)];
}

function sideLines(path: string, text: string | null): string[] {
  if (text === null) return [];
  const lines = printableLines(text.trimEnd());
  const isBlockCollection = /^(- |[^"'{[].*:( |$))/.test(lines[0] ?? "");
  if (lines.length === 1 && !isBlockCollection) return [`${path}: ${lines[0]}`];
  return [`${path}:`, ...lines.map((line) => `  ${line}`)];
}

function foldedNote({ versionLabels, checksums, random }: ResourceChange["folded"]): string | undefined {
  const counts = { "version label": versionLabels, checksum: checksums, "random value": random };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return parts.length > 0 ? `Folded away: ${parts.join(", ")}` : undefined;
}
