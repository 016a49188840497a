import { distance } from "fastest-levenshtein";

function folded(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

/** The names that a key may be a slip for: another case, separator or number, or one or two wrong letters in a long name. */
export function nearNames(name: string, known: readonly string[]): string[] {
  const own = folded(name);
  const allowance = own.length < 5 ? 0 : own.length < 10 ? 1 : 2;
  const slips = (other: string): number => {
    const theirs = folded(other);
    if (theirs === own) return 0;
    const isSwap =
      theirs.length === own.length &&
      [...theirs].sort().join("") === [...own].sort().join("") &&
      distance(own, theirs) === 2;
    if (isSwap || theirs === `${own}s` || own === `${theirs}s`) return Math.min(1, allowance + 0.5) - 0.5;
    // `ipv4` and `ipv6` are two names, not a slip.
    return theirs.replace(/\d/g, "") === own.replace(/\d/g, "") ? Number.POSITIVE_INFINITY : distance(own, theirs);
  };
  return known.filter((other) => other !== name && slips(other) <= allowance).sort((a, b) => slips(a) - slips(b));
}

/** The known name that a mistyped one most likely means, if any is within two edits. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const edits = (other: string): number => distance(name.toLowerCase(), other.toLowerCase());
  return known.filter((other) => edits(other) <= 2).sort((a, b) => edits(a) - edits(b))[0];
}
