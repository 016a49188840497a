import { structuredPatch } from "diff";

// Past this many differences the search gets slow, and its result is no easier to read than both texts in full.
const MOST_EDITS = 1000;

/** Lines that start with "-", "+" or a space. Unchanged lines beyond `context` give way to " ...". */
export function lineDiff(before: readonly string[], after: readonly string[], context: number): string[] {
  const asText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");
  const patch = structuredPatch("", "", asText(before), asText(after), "", "", { context, maxEditLength: MOST_EDITS });
  if (!patch) return [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return patch.hunks.flatMap(({ lines }, index) => (index === 0 ? lines : [" ...", ...lines]));
}
