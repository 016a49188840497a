import { distance } from "fastest-levenshtein";

/** The known name that a mistyped one most likely means, if any is within two edits. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const edits = (other: string): number => distance(name.toLowerCase(), other.toLowerCase());
  return known.filter((other) => edits(other) <= 2).sort((a, b) => edits(a) - edits(b))[0];
}
