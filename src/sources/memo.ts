/** Computes each key's value once. A promise is shared from the start, and a rejection is remembered too. */
export class Memo<Value, Key = string> {
  readonly #values = new Map<Key, Value>();

  get(key: Key, compute: () => Value): Value {
    const value = this.#values.get(key) ?? compute();
    this.#values.set(key, value);
    return value;
  }
}
