interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** Computes each key's value once. A promise is shared from the start, so its rejection is remembered too. */
export class Memo<Value, Key = string> {
  readonly #values: Store<Key, Value>;

  /** With a WeakMap, a value is kept as long as its key lives. */
  constructor(values: Store<Key, Value> = new Map()) {
    this.#values = values;
  }

  get(key: Key, compute: () => Value): Value {
    const kept = this.#values.get(key);
    if (kept !== undefined || this.#values.has(key)) return kept as Value;
    const value = compute();
    this.#values.set(key, value);
    return value;
  }
}

/** Computes on the first call, and keeps the result. */
export function once<Value>(compute: () => Value): () => Value {
  let kept: { readonly value: Value } | undefined;
  return () => {
    kept ??= { value: compute() };
    return kept.value;
  };
}

/** Computes once for each object, and keeps the result as long as the object lives. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const memo = new Memo<Value, Key>(new WeakMap());
  return (key) => memo.get(key, () => compute(key));
}
