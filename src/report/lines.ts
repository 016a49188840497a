import type { Lines } from "./report.ts";

export function overlap(a: Lines, b: Lines): boolean {
  return a.file === b.file && a.line <= b.endLine && b.line <= a.endLine;
}
