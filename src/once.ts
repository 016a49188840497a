/** Computes on the first call, and keeps the result. */
export function once<T>(compute: () => T): () => T {
  let kept: { readonly result: T } | undefined;
  return () => {
    kept ??= { result: compute() };
    return kept.result;
  };
}

/** Computes once for each object, and keeps the result as long as the object lives. */
export function oncePer<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const kept = new WeakMap<Key, () => T>();
  return (key) => {
    const result = kept.get(key) ?? once(() => compute(key));
    kept.set(key, result);
    return result();
  };
}
