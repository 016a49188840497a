/** A part of a text. The end is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

/** In order, and joined where they touch. */
export function merged(ranges: readonly Range[]): Range[] {
  const all: Range[] = [];
  for (const { start, end } of ranges.filter((each) => each.start < each.end).sort((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && start <= last.end) all[all.length - 1] = { start: last.start, end: Math.max(end, last.end) };
    else all.push({ start, end });
  }
  return all;
}

/** The parts of merged ranges that lie in a window, moved so that the window starts at `to`. */
export function within(ranges: readonly Range[], window: Range, to = 0): Range[] {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.end ?? 0) <= window.start) low = middle + 1;
    else high = middle;
  }
  const found: Range[] = [];
  const moved = (at: number): number => Math.min(Math.max(at, window.start), window.end) - window.start + to;
  for (let range = ranges[low]; range && overlaps(range, window); range = ranges[++low])
    found.push({ start: moved(range.start), end: moved(range.end) });
  return found;
}

export function replaced(text: string, ranges: readonly Range[], replacement: (part: string) => string): string {
  let [result, done] = ["", 0];
  for (const { start, end } of merged(ranges)) {
    result += text.slice(done, start) + replacement(text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}
