/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key, in their order. */
export function distinctBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** Each item under its key and its count among those of that key, so that two lists can be paired. */
export function numberedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item> {
  const counts = new Map<string, number>();
  return new Map(
    items.map((item) => {
      const key = keyOf(item);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return [`${key} ${counts.get(key)}`, item];
    }),
  );
}

export function halves<Item>(items: readonly Item[]): [readonly Item[], readonly Item[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

/** By code units, whatever the locale. `localeCompare` would also load ICU's tables, which a short check feels. */
export function compareTexts(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function sortedEntries<Item>(entries: Iterable<[string, Item]>): [string, Item][] {
  return [...entries].sort(([a], [b]) => compareTexts(a, b));
}
