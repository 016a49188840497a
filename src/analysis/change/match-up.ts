/** Gives equal keys to two things that go together, and undefined where it has no say. */
export interface Likeness<Thing> {
  readonly before: (thing: Thing) => unknown;
  readonly after: (thing: Thing) => unknown;
}

export function bothBy<Thing>(key: (thing: Thing) => unknown): Likeness<Thing> {
  return { before: key, after: key };
}

/** Leads from each thing after a change to the one before it. None is used twice, and an earlier likeness wins. */
export function matchUp<Thing>(
  befores: readonly Thing[],
  afters: readonly Thing[],
  likenesses: readonly Likeness<Thing>[],
): Map<Thing, Thing> {
  const matches = new Map<Thing, Thing>();
  const free = new Set(befores);
  for (const likeness of likenesses) {
    const open = afters.filter((after) => !matches.has(after));
    if (open.length === 0 || free.size === 0) break;
    const byKey = new Map<string, Thing[]>();
    for (const before of free) {
      const key = JSON.stringify(likeness.before(before));
      if (key !== undefined) byKey.set(key, [...(byKey.get(key) ?? []), before]);
    }
    for (const after of open) {
      const before = byKey.get(JSON.stringify(likeness.after(after)))?.shift();
      if (before === undefined) continue;
      matches.set(after, before);
      free.delete(before);
    }
  }
  return matches;
}
