import { diffArrays } from "diff";
import { compareTexts } from "../../collections.ts";
import { printable } from "../../output/printable.ts";
import { type Finding, type Fix, type LineEdit, type Lines, overlap } from "../../report/report.ts";
import { type Diff, lineNumbers } from "../read/diff.ts";

/** Hunks of one fix with at most this many lines between them become one suggestion. */
const JOINABLE_GAP = 4;
/** A finding's comment may be this many lines wider than the finding. */
const SLACK = 6;
const MOST_CHARACTERS = 16_000;

/** Replaces exactly its lines. */
export interface Suggestion extends Lines {
  readonly after: readonly string[];
}

/** Turns a report's fixes into suggestions that GitHub can commit, and that never overlap. */
export class Suggester {
  readonly #diff: Diff;
  /** The lines that each fix needs, and those that its suggestions have taken. */
  readonly #claims: Map<string, readonly Lines[]>;
  /** A comment is mailed, and outlives a force push, so it repeats none of these. */
  readonly #secretLines: readonly Lines[];

  constructor(diff: Diff, findings: readonly Finding[]) {
    this.#diff = diff;
    this.#claims = new Map(findings.flatMap(({ fix }) => (fix ? [[fix.id, fix.edits]] : [])));
    this.#secretLines = findings.flatMap(({ secretLines }) => secretLines);
  }

  /** Empty if any part of the fix cannot be suggested: half a fix is none. */
  suggest(fix: Fix, findings: readonly Finding[]): Suggestion[] {
    if (!fix.edits.every((edit) => this.#diff.shows(edit))) return [];
    const pieces = fix.edits.flatMap((edit) => this.#splitAtDeletions(edit)).sort(byPlace);
    let suggestions = this.#join(pieces, fix);
    for (const finding of findings) suggestions = this.#reach(finding, suggestions, fix);
    suggestions = suggestions.map((one) => this.#avoidLoneBlank(one, suggestions, fix));
    if (!suggestions.every((one) => isPostable(one) && this.#isFree(one, fix))) return [];
    this.#claims.set(fix.id, suggestions);
    // Part 1 is the one that explains the fault.
    const isAway = (one: Suggestion): number => Number(!findings.some((finding) => overlap(one, finding)));
    return suggestions.toSorted((a, b) => isAway(a) - isAway(b));
  }

  #splitAtDeletions(edit: LineEdit): Suggestion[] {
    const { file } = edit;
    const starts = lineNumbers(edit).filter(
      (line) => line === edit.line || this.#diff.row(file, line)?.followsDeletion,
    );
    const replacements = alignedReplacements(edit);
    return starts.flatMap((line, index) => {
      const endLine = (starts[index + 1] ?? edit.endLine + 1) - 1;
      const range = [line - edit.line, endLine - edit.line + 1] as const;
      const [before, after] = [edit.before.slice(...range), replacements.slice(...range).flat()];
      const isSame = before.length === after.length && before.every((text, at) => text === after[at]);
      return isSame ? [] : [{ file, line, endLine, after }];
    });
  }

  #join(pieces: readonly Suggestion[], fix: Fix): Suggestion[] {
    const joined: Suggestion[] = [];
    for (const piece of pieces) {
      const last = joined.at(-1);
      const isNear = last?.file === piece.file && piece.line - last.endLine - 1 <= JOINABLE_GAP;
      const upToPiece = isNear && this.#grow(last, { ...last, endLine: piece.line - 1 });
      const both = upToPiece && { ...upToPiece, endLine: piece.endLine, after: [...upToPiece.after, ...piece.after] };
      if (both && this.#isFree(both, fix)) joined[joined.length - 1] = both;
      else joined.push(piece);
    }
    return joined;
  }

  /** Stretches a suggestion that lies beside a finding to its nearest line, so that both share one comment. */
  #reach(finding: Finding, suggestions: Suggestion[], fix: Fix): Suggestion[] {
    if (suggestions.some((one) => overlap(one, finding))) return suggestions;
    for (const one of suggestions.filter(({ file }) => file === finding.file)) {
      const [line, endLine] = [Math.min(one.line, finding.endLine), Math.max(one.endLine, finding.line)];
      const lines = { file: one.file, line, endLine };
      if (!canHost(lines, finding) || !this.#canGrow(one, lines, suggestions, fix)) continue;
      return suggestions.map((other) => (other === one ? this.#grow(one, lines) : other));
    }
    return suggestions;
  }

  /** GitHub reads a suggestion of one blank line as a deletion. */
  #avoidLoneBlank(one: Suggestion, suggestions: readonly Suggestion[], fix: Fix): Suggestion {
    if (!isLoneBlank(one)) return one;
    const wider = [
      { ...one, line: one.line - 1 },
      { ...one, endLine: one.endLine + 1 },
    ].find((lines) => this.#canGrow(one, lines, suggestions, fix));
    return wider ? this.#grow(one, wider) : one;
  }

  #canGrow(one: Suggestion, lines: Lines, siblings: readonly Suggestion[], fix: Fix): boolean {
    return this.#isFree(lines, fix) && !siblings.some((other) => other !== one && overlap(other, lines));
  }

  #grow(one: Suggestion, { file, line, endLine }: Lines): Suggestion {
    const texts = (first: number, last: number): string[] =>
      lineNumbers({ file, line: first, endLine: last }).map((at) => this.#diff.row(file, at)?.text ?? "");
    const after = [...texts(line, one.line - 1), ...one.after, ...texts(one.endLine + 1, endLine)];
    return { file, line, endLine, after };
  }

  #isFree(lines: Lines, fix: Fix): boolean {
    const others = [...this.#claims].flatMap(([id, claimed]) => (id === fix.id ? [] : claimed));
    return this.#diff.takesSuggestion(lines) && ![...others, ...this.#secretLines].some((each) => overlap(each, lines));
  }
}

/** Whether a comment on these lines still points at the finding. */
export function canHost(lines: Lines, finding: Lines): boolean {
  return overlap(lines, finding) && lines.endLine - lines.line <= finding.endLine - finding.line + SLACK;
}

/** For each old line, the new lines that stand in its place. */
function alignedReplacements({ before, after }: LineEdit): string[][] {
  const replacements = before.map((): string[] => []);
  let next = 0;
  let removed = 0;
  for (const part of diffArrays([...before], [...after])) {
    part.value.forEach((text, index) => {
      if (part.removed) return;
      const at = part.added ? Math.min(next - removed + index, next - 1) : next + index;
      replacements[Math.max(at, 0)]?.push(text);
    });
    removed = part.removed ? part.value.length : 0;
    if (!part.added) next += part.value.length;
  }
  return replacements;
}

/** A suggestion cannot be escaped, so one with a control character is not made at all. */
function isPostable(one: Suggestion): boolean {
  const isPlain = one.after.every((text) => printable(text) === text);
  return isPlain && !isLoneBlank(one) && one.after.join("\n").length <= MOST_CHARACTERS;
}

function isLoneBlank({ after }: Suggestion): boolean {
  return after.length === 1 && after[0]?.trim() === "";
}

function byPlace(a: Lines, b: Lines): number {
  return compareTexts(a.file, b.file) || a.line - b.line;
}
