import { LIMITS, LimitError } from "../../limits.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import { nullValue } from "../../value/build.ts";
import type { Entry, Mapping, Sequence, Value } from "../../value/value.ts";
import { ValuesError } from "../model.ts";
import type { SetLine } from "./line.ts";
import type { Assignment, Word } from "./parser.ts";

type DraftMap = Mapping & { readonly entries: Map<string, Entry> };
type DraftList = Sequence & { readonly items: Value[] };

const HELM_3_MAX_DOTS = 30;
const HELM_3_MAX_INDEX = 65_536;

/** One assignment on its way down the tree. */
interface Descent extends Assignment {
  readonly line: SetLine;
}

/** The values while `set` entries are stored in them: by Helm 3's rules in provider 2, and by Helm 2's in provider 3. */
export class SetTree {
  readonly root: DraftMap;
  readonly #major: ProviderMajor;
  /** The collections that this tree made, and so may change. Any other may be shared, as by a YAML alias. */
  readonly #drafts = new Set<Value>();
  #gaps = 0;

  constructor(values: Mapping, major: ProviderMajor) {
    this.root = { ...values, entries: new Map(values.entries) };
    this.#major = major;
  }

  assign(assignment: Assignment, line: SetLine): void {
    const { steps } = assignment;
    const indexes = steps.filter((step) => typeof step === "number");
    // Helm does not count a dot that follows an index.
    const dots = steps.filter((step, at) => typeof step !== "number" && typeof steps[at + 1] === "object").length;
    if (this.#major === 2 && (dots > HELM_3_MAX_DOTS || indexes.some((index) => index > HELM_3_MAX_INDEX))) {
      const message = `provider 2 takes at most ${HELM_3_MAX_DOTS} dots and an index of ${HELM_3_MAX_INDEX} in a name`;
      throw new ValuesError({ kind: "set-syntax", entry: line.entry, message });
    }
    if (steps.length > LIMITS.yamlDepth) throw new LimitError(`A set name has more than ${LIMITS.yamlDepth} parts.`);
    this.#intoMap(this.root, { ...assignment, line }, 0);
  }

  #intoMap(map: DraftMap, descent: Descent, depth: number): void {
    const word = descent.steps[depth];
    if (typeof word !== "object") return;
    const existing = map.entries.get(word.text);
    const value = this.#below(existing?.value, descent, depth);
    if (!value || word.text === "") return;
    const isParent = depth + 1 < descent.steps.length;
    map.entries.set(word.text, { key: (isParent && existing?.key) || descent.line.keyOf(word), value });
  }

  /** What a key holds after the assignment; undefined if it is left alone. */
  #below(existing: Value | undefined, descent: Descent, depth: number): Value | undefined {
    const { steps, value, line, cutShort } = descent;
    const next = steps[depth + 1];
    if (next === undefined && value) return line.valueOf(value);
    if (typeof next === "number") return this.#intoList(this.#list(existing, descent, depth), descent, depth + 1);
    const inner = this.#map(existing, descent, depth);
    this.#intoMap(inner, descent, depth + 1);
    if (inner.entries.size > 0) return inner;
    if (cutShort && this.#major === 2) return undefined;
    throw new ValuesError({ kind: "set-syntax", entry: line.entry, message: "a dot in a name has no key after it" });
  }

  #intoList(list: DraftList, descent: Descent, depth: number): DraftList {
    const { steps, value, line, cutShort } = descent;
    const [index, next] = [Number(steps[depth]), steps[depth + 1]];
    const existing = list.items[index];
    let item: Value | undefined;
    if (typeof next === "number") {
      const inner = this.#list(existing?.kind === "null" ? undefined : existing, descent, depth);
      item = this.#intoList(inner, descent, depth + 1);
    } else if (next) {
      // Unlike a key's value, an item of another shape is replaced.
      const inner = this.#map(existing && "entries" in existing ? existing : undefined, descent, depth);
      this.#intoMap(inner, descent, depth + 1);
      item = inner;
    } else {
      item = value && line.valueOf(value);
    }
    const isThere = existing && (existing.kind !== "null" || typeof next !== "number");
    if (!item || (cutShort && this.#major === 2 && !isThere)) return list;
    this.#fill(list, index, line);
    list.items[index] = item;
    return list;
  }

  #fill(list: DraftList, length: number, line: SetLine): void {
    this.#gaps += Math.max(length - list.items.length, 0);
    if (this.#gaps > LIMITS.setIndexGaps) {
      throw new LimitError(`The indexes in set names skip more than ${LIMITS.setIndexGaps} list items.`);
    }
    const gap = nullValue(line.origin);
    while (list.items.length < length) list.items.push(gap);
  }

  #map(existing: Value | undefined, descent: Descent, depth: number): DraftMap {
    if (existing && "entries" in existing) {
      if (this.#drafts.has(existing)) return existing as DraftMap;
      return this.#draft({ ...existing, entries: new Map(existing.entries) });
    }
    this.#refuse(existing, "a key", descent, depth);
    return this.#draft({ kind: "object", entries: new Map(), origin: descent.line.origin });
  }

  #list(existing: Value | undefined, descent: Descent, depth: number): DraftList {
    if (existing && "items" in existing) {
      if (this.#drafts.has(existing)) return existing as DraftList;
      return this.#draft({ ...existing, items: [...existing.items] });
    }
    this.#refuse(existing, "an index", descent, depth);
    return this.#draft({ kind: "tuple", items: [], origin: descent.line.origin });
  }

  #draft<V extends Value>(value: V): V {
    this.#drafts.add(value);
    return value;
  }

  /** An unknown parent may well have the right shape. */
  #refuse(parent: Value | undefined, step: string, { steps, line }: Descent, depth: number): void {
    if (!parent || parent.kind === "unknown") return;
    const path = steps.slice(0, depth + 1).map((each: Word | number) => (typeof each === "number" ? each : each.text));
    const message = `the name puts ${step} below ${shapeOf(parent)}`;
    throw new ValuesError({ kind: "set-parent", entry: line.entry, path, parent, message });
  }
}

function shapeOf(value: Value): string {
  if ("items" in value) return "a list";
  if ("entries" in value) return "a map";
  return value.kind === "null" ? "null" : `a ${value.kind === "bool" ? "boolean" : value.kind}`;
}
