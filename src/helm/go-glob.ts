type Accepts = (character: string) => boolean;

/** What stands between two stars. It is `undefined` from where the pattern is malformed. */
type Run = Accepts[] | undefined;

const MEMBER = String.raw`(\\.|[^-\]\\])`;
const RANGES = new RegExp(`${MEMBER}(?:-${MEMBER})?`, "gsu");
const TOKENS = new RegExp(String.raw`\\.|\[(?:\^|(?!\^))(?:${RANGES.source})+\]|.`, "gsu");

/**
 * Go's `filepath.Match`, which has no braces and no `[!a]`, and whose stars match a leading dot. The answer is
 * undefined for a malformed pattern, but only if the name matches as far as the fault.
 */
export function goGlob(pattern: string): (name: string) => boolean | undefined {
  const runs = runsOf(pattern);
  // Most names are told apart by this alone.
  const literals = /[?[\\]/.test(pattern) ? [] : pattern.split("*");
  return (name) => {
    if (!literals.every((literal) => name.includes(literal))) return false;
    const characters = [...name];
    let at = 0;
    for (const [index, run] of runs.entries()) {
      if (!run) return undefined;
      const fits = (): boolean =>
        (index < runs.length - 1 || at + run.length === characters.length) &&
        run.every((accepts, offset) => accepts(characters[at + offset] ?? ""));
      for (; at + run.length <= characters.length && !fits(); at++) {
        if (index === 0 || characters[at] === "/") return false;
      }
      at += run.length;
      if (at > characters.length) return false;
    }
    return true;
  };
}

function runsOf(pattern: string): Run[] {
  const runs: Accepts[][] = [[]];
  for (const [token] of pattern.matchAll(TOKENS)) {
    if (token === "[" || token === "\\") return [...runs.slice(0, -1), undefined];
    if (token === "*") runs.push([]);
    else runs.at(-1)?.push(acceptor(token));
  }
  return runs;
}

function acceptor(token: string): Accepts {
  if (token === "?") return (character) => character !== "/";
  if (!token.startsWith("[")) return (character) => codeOf(character) === codeOf(token);
  const isNegated = token.startsWith("[^");
  const members = token.slice(isNegated ? 2 : 1, -1).matchAll(RANGES);
  const ranges = Array.from(members, ([, low = "", high = low]) => ({ low: codeOf(low), high: codeOf(high) }));
  return (character) =>
    isNegated !== ranges.some(({ low, high }) => low <= codeOf(character) && codeOf(character) <= high);
}

/** Of one character, which may have a backslash before it. */
function codeOf(text: string): number {
  return text.codePointAt(text.length > 1 && text.startsWith("\\") ? 1 : 0) ?? -1;
}
