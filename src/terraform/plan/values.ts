import { LIMITS, LimitError } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import { isTelling } from "../../secrets/gate.ts";
import { couldBeSecret, type Secrecy, secrecyBelow } from "../../secrets/names.ts";
import { bool, nullValue, number, object, string, tuple, withSensitivity } from "../../value/build.ts";
import { jsonAt, jsonText } from "../../value/path.ts";
import { unknown } from "../../value/unknown.ts";
import type { Json, Origin, Path, Value } from "../../value/value.ts";
import { digitsOf, keysAt } from "./json.ts";

/** A value as a plan records it. The two trees beside it have `true` where it is unknown, and where it is sensitive. */
export interface Recorded {
  readonly json?: Json;
  readonly unknown?: Json;
  readonly sensitive?: Json;
}

export function partOf(whole: Recorded, step: string | number): Recorded {
  const mark = (tree: Json | undefined) => tree === true || jsonAt(tree, [step]);
  return { json: jsonAt(whole.json, [step]), unknown: mark(whole.unknown), sensitive: mark(whole.sensitive) };
}

/** The indexes or the keys of a collection. An unknown attribute is only in the tree that marks it. */
export function stepsIn({ json, unknown: open }: Recorded): (string | number)[] {
  return Array.isArray(json) ? [...json.keys()] : [...new Set([...keysAt(json), ...keysAt(open)])];
}

/** The texts that a plan marks as sensitive somewhere. A provider copies them to attributes that it does not mark. */
export class Secrets {
  readonly #texts = new Set<string>();
  readonly #answers = new Memo<boolean>();

  constructor(values: readonly Recorded[]) {
    const waiting = [...values];
    for (let value = waiting.pop(); value; value = waiting.pop()) {
      if (!value.sensitive) continue;
      const text = jsonText(value.json) ?? (value.json === undefined ? undefined : digitsOf(value.json));
      if (text === undefined) for (const step of stepsIn(value)) waiting.push(partOf(value, step));
      else if (value.sensitive === true && isTelling(text)) this.#texts.add(text);
    }
  }

  areIn(text: string): boolean {
    return isTelling(text) && this.#answers.get(text, () => this.#holdsOne(text));
  }

  #holdsOne(text: string): boolean {
    for (const secret of this.#texts) if (text.includes(secret)) return true;
    return false;
  }
}

export interface Reading {
  /** Where the value enters the code. */
  readonly origin: Origin;
  readonly secrets: Secrets;
  /** Names what is unknown in it. */
  readonly identity: string;
  /** What its place says of it, if names are to count. A secret has often lost its mark, as in the outputs of another state. */
  readonly secrecy?: Secrecy;
  /** JSON does not tell a tuple from a list or a set. With none given, each is a tuple. */
  readonly retype?: (items: Value & { readonly kind: "tuple" }, path: Path) => Value;
}

export function valueIn(recorded: Recorded, reading: Reading, path: Path = []): Value {
  if (path.length > LIMITS.yamlDepth)
    throw new LimitError(`A value of the plan is nested deeper than the limit of ${LIMITS.yamlDepth}`);
  const { json } = recorded;
  const { origin, secrets, identity, secrecy, retype } = reading;
  const marked = (value: Value, text = ""): Value => {
    const isNamed = secrecy !== undefined && secrecy !== "none" && couldBeSecret(text);
    return recorded.sensitive === true || isNamed || secrets.areIn(text) ? withSensitivity(value, true) : value;
  };
  if (json === undefined || recorded.unknown === true) return marked(unknown([identity, ...path].join("."), origin));
  if (json === null) return nullValue(origin);
  if (typeof json === "boolean") return marked(bool(json, origin));
  if (typeof json === "string") return marked(string(json, origin), json);
  const digits = digitsOf(json);
  if (digits !== undefined) return marked(number(digits, origin), digits);

  const part = (step: string | number): Value => {
    const below = secrecy && secrecyBelow(secrecy, step, (key) => jsonText(jsonAt(json, [key])));
    return valueIn(partOf(recorded, step), { ...reading, secrecy: below }, [...path, step]);
  };
  const steps = stepsIn(recorded);
  if (!Array.isArray(json)) {
    const entries = steps.map((name) => ({ key: string(String(name), origin), value: part(name) }));
    return marked(object(entries, origin));
  }
  const items = { ...tuple(steps.map(part), origin), kind: "tuple" as const };
  return marked(retype?.(items, path) ?? items);
}
