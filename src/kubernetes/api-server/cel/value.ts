import type { CelList, CelMap, CelValue } from "@bufbuild/cel";
import type { Path } from "../../../value/value.ts";
import { Stop } from "./outcome.ts";

/** Numbers, texts, bytes, durations, timestamps and types are the library's own. */
export type Scalar = Exclude<CelValue, CelList | CelMap>;

export type Operand = Scalar | List | Dict | Optional | Opaque;

/** An item or a field. Reading it throws a Stop if it is unknown, and leaves those beside it readable. */
export interface Slot {
  readonly read: () => Operand;
  /** Where the object has it. */
  readonly path?: Path;
  /** Nothing of it is known, so it may be null or left out. */
  readonly isUnknown?: boolean;
}

export class List {
  constructor(
    readonly slots: readonly Slot[],
    /** The keys of a map list, or none for a set. Such a list has no order. */
    readonly uniqueBy?: readonly string[],
  ) {}

  static of(items: readonly Operand[]): List {
    return new List(items.map(slotOf));
  }

  /** An unknown item may stand for any number of them. */
  get isOpen(): boolean {
    this.#isOpen ??= this.slots.some(({ isUnknown }) => isUnknown);
    return this.#isOpen;
  }
  #isOpen: boolean | undefined;

  get size(): number {
    if (this.isOpen) throw Stop.UNKNOWN;
    return this.slots.length;
  }

  items(): Operand[] {
    return this.slots.map(({ read }) => read());
  }
}

export type Key = string | bigint | boolean;

interface DictOrigin {
  readonly path: Path;
  readonly hasUnknownKey: boolean;
  /** Present for an object, as against a map. */
  readonly declares?: (name: string) => boolean;
}

export class Dict {
  /** It may have keys that are not known. */
  readonly isOpen: boolean;

  constructor(
    readonly slots: ReadonlyMap<Key, Slot>,
    readonly origin?: DictOrigin,
  ) {
    this.isOpen = origin?.hasUnknownKey === true || [...slots.values()].some(({ isUnknown }) => isUnknown);
  }

  get size(): number {
    if (this.isOpen) throw Stop.UNKNOWN;
    return this.slots.size;
  }

  find(key: Key): Slot | undefined {
    const slot = this.slots.get(key);
    if (slot ? slot.isUnknown : this.origin?.hasUnknownKey) throw Stop.UNKNOWN;
    return slot;
  }
}

export class Optional {
  constructor(readonly value?: Operand) {}
}

/** A value of one of Kubernetes' own types, such as a quantity. */
export abstract class Opaque {
  /** Equal for equal values of one type. */
  abstract readonly identity: string;
}

export function slotOf(value: Operand): Slot {
  return { read: () => value };
}

export function isScalar(value: Operand): value is Scalar {
  return !(value instanceof List || value instanceof Dict || value instanceof Optional || value instanceof Opaque);
}

export function asKey(value: Operand): Key {
  if (typeof value === "string" || typeof value === "bigint" || typeof value === "boolean") return value;
  throw Stop.gap("it has a key of an unusual type");
}

export function truthOf(value: Operand): boolean {
  if (typeof value === "boolean") return value;
  throw Stop.gap("it has a condition that is no boolean");
}
