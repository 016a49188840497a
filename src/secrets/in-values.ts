import { oncePer } from "../memo.ts";
import { object, string } from "../value/build.ts";
import { scalarText } from "../value/text.ts";
import { valueAt } from "../value/tree.ts";
import { replaceMarkers } from "../value/unknown.ts";
import type { Origin, Piece, StringValue, Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";
import { givesItsValue, type SourceSecrets } from "./in-source.ts";
import { secretsInText } from "./in-text.ts";
import { sensitiveMarker } from "./markers.ts";
import { couldBeSecret, type Secrecy, secrecyBelow } from "./names.ts";
import { merged, type Range, replaced, within } from "./ranges.ts";

/** What some values give away, and what they do not. */
export class FoundSecrets {
  readonly secrets = new Set<string>();
  /** Where the secrets are spelt out. */
  readonly spans: Span[] = [];
  readonly keys = new Set<string>();
  readonly otherTexts = new Set<string>();
}

/** A scalar or a key, with the secret parts of its text. */
interface Leaf {
  readonly value: Value;
  readonly text: string;
  /** Secret by its place or its shape, and so is all that it was made from. */
  readonly placed: readonly Range[];
  /** Also what was made from a secret, and what is marked as sensitive, as all that has touched one is. */
  readonly all: readonly Range[];
}

/** Finds secrets in values: by their marks, by their place, and by following each value back to where it was written. */
export class ValueSecrets {
  readonly #source: SourceSecrets;

  constructor(source: SourceSecrets) {
    this.#source = source;
  }

  holds(value: Value, secrecy: Secrecy = "none"): boolean {
    let isFound = false;
    this.#map(value, secrecy, (leaf) => {
      isFound ||= leaf.all.length > 0;
      return leaf.value;
    });
    return isFound;
  }

  /** A copy with a marker in the place of each secret, so that a chart can show none, in any encoding. */
  masked(value: Value): Value {
    return this.#map(value, "none", ({ value: leaf, text, all }) =>
      all.length > 0 ? string(replaced(text, all, sensitiveMarker), leaf.origin) : leaf,
    );
  }

  collect(value: Value, secrecy: Secrecy, found: FoundSecrets): void {
    const seen = { none: new Set<Value>(), all: new Set<Value>() };
    const follow = (sources: readonly Value[], isWhole: boolean): void => {
      const inner = isWhole ? "all" : "none";
      for (const source of sources.filter((each) => !seen[inner].has(each))) {
        seen[inner].add(source);
        this.#map(source, inner, add);
      }
    };
    const add = ({ value: scalar, text, placed, all }: Leaf, isKey: boolean): Value => {
      const own = [...placed];
      if (all.length === 0) (isKey ? found.keys : found.otherTexts).add(text);
      else if (scalar.kind === "string") {
        for (const [piece, place] of piecesOf(scalar)) {
          const parts = within(all, place, place.start);
          if (parts.length === 0) continue;
          const covered = within(placed, place).reduce((sum, { start, end }) => sum + end - start, 0);
          // What a .tf file itself says beside a secret is code, and may be shown.
          if (piece.kind === "written" && (covered > 0 || !/\.(tf|tofu)$/.test(piece.span.file)))
            found.spans.push(...within(all, place, piece.span.start).map((part) => ({ ...piece.span, ...part })));
          // An encoded value has its quotes around it.
          follow(sourcesOf(piece), covered > 0 && covered >= piece.length - 2);
          if (piece.kind === "computed" || !sourcesOf(piece).some(this.#holdsOne)) own.push(...parts);
        }
      } else {
        const first = firstStep(scalar.origin);
        if (placed.length > 0 && (first.step === "written" || first.step === "yaml")) found.spans.push(first.span);
        if (first.step === "yaml") found.secrets.add(first.document.value.slice(first.start, first.end));
        follow(madeFrom(first), placed.length > 0);
        own.push(...all);
      }
      for (const { start, end } of merged(own))
        for (const part of replaceMarkers(text.slice(start, end), () => "\0").split("\0")) found.secrets.add(part);
      return scalar;
    };
    this.#map(value, secrecy, add);
  }

  #map(value: Value, outer: Secrecy, change: (leaf: Leaf, isKey: boolean) => Value): Value {
    // The maps and lists that a `set` entry makes share the origin of its value, and hold other values too.
    const isMadeBySet = value.origin.step === "set" && ("items" in value || "entries" in value);
    const secrecy = outer === "none" && !isMadeBySet ? this.#secrecyOnTheWay(value.origin) : outer;
    const beside = (key: string | number): string | undefined => {
      const other = valueAt(value, [key]);
      return other && (scalarText(other) ?? "");
    };
    if ("items" in value) {
      const items = value.items.map((item, index) => this.#map(item, secrecyBelow(secrecy, index, beside), change));
      return { ...value, items };
    }
    if ("entries" in value) {
      const entries = [...value.entries.values()].map(({ key, value: inner }) => {
        // The keys of a map that is secret as a whole are its structure, which a chart needs.
        const isStructure = key.sensitive ? value.sensitive : secrecy !== "none";
        const name = isStructure ? key : change(this.#leafOfKey(key), true);
        const changed = this.#map(inner, secrecyBelow(secrecy, key.value, beside), change);
        return { key: name.kind === "string" ? name : key, value: changed };
      });
      return { ...value, entries: object(entries, value.origin).entries };
    }
    return value.kind === "string" || value.kind === "number" ? change(this.#leafOf(value, secrecy), false) : value;
  }

  #leafOf(value: Value, secrecy: Secrecy): Leaf {
    const leaf = this.#anywhere(value);
    const whole = secrecy !== "none" && couldBeSecret(leaf.text) ? knownParts(leaf.text) : undefined;
    return whole ? { ...leaf, placed: whole, all: whole } : leaf;
  }

  /** A key that a `set` entry makes is cut from its name, or at a comma from its value. */
  #leafOfKey(key: StringValue): Leaf {
    if (key.origin.step !== "set") return this.#anywhere(key);
    const { name, value } = key.origin.entry;
    const isInName = name.value.replaceAll("\\", "").includes(key.value);
    const all = key.sensitive || this.#holdsOne(isInName ? name : value) ? knownParts(key.value) : [];
    return { value: string(key.value, key.origin), text: key.value, placed: [], all };
  }

  readonly #anywhere = oncePer((value: Value): Leaf => {
    const text = scalarText(value) ?? "";
    const placed = value.kind === "string" ? secretsInText(text) : [];
    return {
      value,
      text,
      placed,
      all: merged([...placed, ...this.#inherited(value, text), ...markedParts(value, text)]),
    };
  });

  /** The parts of a scalar's text that are made from a secret. */
  #inherited(value: Value, text: string): Range[] {
    if (!couldBeSecret(text) || value.kind === "unknown") return [];
    if (this.#secrecyOnTheWay(value.origin) !== "none") return knownParts(text);
    if (value.kind !== "string") return this.#isMadeFromOne(value.origin) ? knownParts(text) : [];
    const parts = merged(
      [...piecesOf(value)].flatMap(([piece, place]) => {
        if (piece.kind === "written") return within(this.#source.in(piece.span.file), piece.span, place.start);
        if (piece.kind === "computed") return this.#isMadeFromOne(piece.origin) ? [place] : [];
        if (piece.kind === "encoded") return this.#holdsOne(piece.key ?? piece.value) ? [place] : [];
        const window = { start: piece.offset, end: piece.offset + piece.length };
        return within(this.#anywhere(piece.value).all, window, place.start);
      }),
    ).map(({ start, end }) => ({ start, end: Math.min(end, text.length) }));
    // A function such as `upper` keeps the pieces of a secret, and not the name that gave it away.
    const isRemade = parts.length === 0 && firstStep(value.origin).step === "call" && this.#isMadeFromOne(value.origin);
    return isRemade ? knownParts(text) : parts;
  }

  readonly #holdsOne = oncePer((value: Value): boolean => this.holds(value));

  readonly #isMadeFromOne = oncePer((origin: Origin): boolean => {
    if (this.#secrecyOnTheWay(origin) !== "none") return true;
    const first = firstStep(origin);
    if (first.step === "written") return within(this.#source.in(first.span.file), first.span).length > 0;
    if (first.step === "yaml") return within(this.#anywhere(first.document).all, first).length > 0;
    return madeFrom(first).some(this.#holdsOne);
  });

  readonly #secrecyOnTheWay: (origin: Origin) => Secrecy = oncePer((origin: Origin): Secrecy => {
    for (let step: Origin | undefined = origin; step; step = step.from) {
      if (step.step === "call" && step.name === "sensitive") return "all";
      if (step.step === "yaml") return this.#secrecyOnTheWay(step.document.origin) === "none" ? "none" : "all";
      const isNamed = step.step === "passed" || (step.step === "written" && this.#source.isVariable(step.span));
      const secrecy = isNamed ? this.#source.secrecyOfReference(step.span) : "none";
      if (secrecy !== "none") return secrecy;
    }
    return "none";
  });
}

function markedParts(value: Value, text: string): Range[] {
  if (!value.sensitive) return [];
  const parts = value.kind === "string" ? [...piecesOf(value)].filter(([piece]) => piece.sensitive) : [];
  return parts.length > 0 ? parts.map(([, place]) => place) : knownParts(text);
}

/** What is known only at apply gives nothing away. */
function knownParts(text: string): Range[] {
  return replaceMarkers(text, () => "") === "" ? [] : [{ start: 0, end: text.length }];
}

function* piecesOf({ pieces }: StringValue): Generator<readonly [Piece, Range]> {
  let start = 0;
  for (const piece of pieces) {
    yield [piece, { start, end: start + piece.length }];
    start += piece.length;
  }
}

function firstStep(origin: Origin): Origin {
  let first = origin;
  while (first.from && first.step !== "set") first = first.from;
  return first;
}

function sourcesOf(piece: Piece): readonly Value[] {
  if (piece.kind === "computed") return madeFrom(firstStep(piece.origin));
  return piece.kind === "written" || (piece.kind === "encoded" && piece.key) ? [] : [piece.value];
}

/** The values whose text a step has turned into another. */
function madeFrom(origin: Origin): readonly Value[] {
  if (origin.step === "set") return [origin.entry.value];
  if (origin.step === "converted") return [origin.was];
  if (origin.step !== "call" || /^(yaml|json)encode$/.test(origin.name)) return [];
  return origin.arguments.filter((_, index) => givesItsValue(origin.name, index));
}
