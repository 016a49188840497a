/** Computes on the first call, and keeps the result. */
export function once<T>(compute: () => T): () => T {
  let kept: { readonly result: T } | undefined;
  return () => {
    kept ??= { result: compute() };
    return kept.result;
  };
}
