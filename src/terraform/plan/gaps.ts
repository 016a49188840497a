import { wordsOf } from "../../secrets/gate.ts";
import { NOWHERE, object, string, withSensitivity } from "../../value/build.ts";
import { canonical } from "../../value/canonical.ts";
import { isEmpty } from "../../value/shape.ts";
import { joinTexts, scalarText, sliceText, type Text } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import { hasMarker, isKnown, replaceMarkers } from "../../value/unknown.ts";
import type { Origin, StringValue, Value } from "../../value/value.ts";
import { markedLike } from "../expressions/scope.ts";
import { namesFetchedFolder } from "../files.ts";
import { documentIn } from "./marked-yaml.ts";

/** A part of a text that stands for an unknown. An encoder has put quotes around it, which the real value may lack. */
interface Hole {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/**
 * What a plan has where helmproof's own value of one resource is unknown. Each answer is kept under the unknown's
 * marker, and not under its place, so it still holds once a fix has moved or edited what lies around it.
 */
export class Gaps {
  /** The messages of the failures that Terraform has not met. */
  readonly failures = new Set<string>();
  /** For what stands for any number of items or blocks: the answers for each. */
  readonly repeats = new Map<string, Gaps[]>();
  readonly #wholes = new Map<string, Value>();
  /** A hole that is met several times may be indented otherwise each time. */
  readonly #holes = new Map<string, StringValue[]>();

  /** False if the two differ where both are known. `isYaml`: a provider may have written the text anew. */
  learn(own: Value, planned: Value, isYaml = false): boolean {
    if (planned.kind === "unknown" || (isEmpty(own) && isEmpty(planned))) return true;
    if (own.kind === "unknown") return this.#learnWhole(own, planned);
    if (own.kind === "string" && namesFetchedFolder(own.value)) return this.#learnWhole(own, planned);
    if (own.kind === "string" && hasMarker(own.value)) {
      if (planned.kind === "string" && this.#learnHoles(own, planned)) return true;
      return hasWordsOf(own, planned) && this.#learnWhole(own, planned);
    }
    if ("items" in own) {
      const others = "items" in planned ? planned.items : [];
      if (own.items.length === others.length)
        return own.items.every((item, index) => this.learn(item, others[index] ?? item, isYaml));
      return this.#learnSpread(own.items, others, isYaml) || (!isKnown(own) && this.#learnWhole(own, planned));
    }
    if (!("entries" in own)) return isSameScalar(own, planned, isYaml);
    if ([...own.entries.keys()].some(hasMarker)) return this.#learnWhole(own, planned);
    if (!("entries" in planned)) return false;
    return [...new Set([...own.entries.keys(), ...planned.entries.keys()])].every((name) => {
      const [ours, theirs] = [valueAt(own, [name]), valueAt(planned, [name])];
      return ours && theirs ? this.learn(ours, theirs) : isAbsent(ours ?? theirs);
    });
  }

  /** A value with the answers in the place of its unknowns. Each answer enters the code where its unknown did. */
  filled(value: Value): Value {
    if (isKnown(value)) return value;
    const whole = this.#wholes.get(keyOf(value));
    if (whole) return markedLike(placedAt(whole, value.origin), value);
    if (value.kind === "string") return this.#filledText(value);
    if ("items" in value) {
      const items = value.items.flatMap((item) => {
        const turns = isKnown(item) ? undefined : this.repeats.get(keyOf(item));
        return (turns ?? [this]).map((gaps) => gaps.filled(item));
      });
      return { ...value, items };
    }
    if (!("entries" in value)) return value;
    const entries = Array.from(value.entries.values(), ({ key, value: part }) => ({ key, value: this.filled(part) }));
    return { ...value, entries: object(entries, value.origin).entries };
  }

  #learnWhole(own: Value, planned: Value): true {
    this.#wholes.set(keyOf(own), planned);
    return true;
  }

  /** One unknown item stands for all that the known ones before and after it leave. */
  #learnSpread(own: readonly Value[], planned: readonly Value[], isYaml: boolean): boolean {
    const at = own.findIndex(({ kind }) => kind === "unknown");
    const [open, count] = [own[at], planned.length - own.length + 1];
    if (!open || count < 0 || own.findLastIndex(({ kind }) => kind === "unknown") !== at) return false;
    const turns = planned.slice(at, at + count).map((item) => {
      const gaps = new Gaps();
      gaps.learn(open, item);
      return gaps;
    });
    this.repeats.set(keyOf(open), turns);
    const others = planned.toSpliced(at, count);
    return own.toSpliced(at, 1).every((item, index) => this.learn(item, others[index] ?? item, isYaml));
  }

  /** What lies between the known parts of the text. */
  #learnHoles(own: StringValue, planned: StringValue): boolean {
    const holes = holesIn(own);
    const answers: StringValue[] = [];
    let at = holes[0]?.start ?? 0;
    if (!planned.value.startsWith(own.value.slice(0, at))) return false;
    for (const [index, { end }] of holes.entries()) {
      const next = holes[index + 1];
      const known = own.value.slice(end, next?.start);
      const found = next ? planned.value.indexOf(known, at) : planned.value.length - known.length;
      if (found < at || !planned.value.startsWith(known, found)) return false;
      answers.push(joinTexts([sliceText(planned, at, found)], planned.origin));
      at = found + known.length;
    }
    for (const [index, { text }] of holes.entries())
      this.#holes.set(text, [...(this.#holes.get(text) ?? []), ...answers.slice(index, index + 1)]);
    return true;
  }

  #filledText(own: StringValue): Value {
    const parts: Text[] = [];
    const met = new Map<string, number>();
    let done = 0;
    for (const { text, start, end } of holesIn(own)) {
      const [answers = [], turn = 0] = [this.#holes.get(text), met.get(text)];
      const answer = answers[turn] ?? answers.at(-1);
      met.set(text, turn + 1);
      if (!answer) continue;
      parts.push(sliceText(own, done, start), textFor(sliceText(own, start, end), answer, own.origin));
      done = end;
    }
    return joinTexts([...parts, sliceText(own, done)], own.origin);
  }
}

function keyOf(value: Value): string {
  if ("items" in value) return `[${value.items.map(keyOf)}]`;
  if (!("entries" in value)) return JSON.stringify(scalarText(value) ?? null);
  return `{${Array.from(value.entries, ([name, entry]) => `${JSON.stringify(name)}:${keyOf(entry.value)}`)}}`;
}

/** An encoder may order, escape and fold a text otherwise once it is known, but it loses no word. */
function hasWordsOf(own: StringValue, planned: Value): boolean {
  const text = scalarText(planned)?.toLowerCase() ?? "";
  return wordsOf(replaceMarkers(own.value, () => " ")).every((word) => text.includes(word));
}

function holesIn(text: StringValue): Hole[] {
  const holes: Hole[] = [];
  let from = 0;
  replaceMarkers(text.value, (marker) => {
    const at = text.value.indexOf(marker, from);
    const { pieces } = sliceText(text, at, at + marker.length);
    const quoted = text.value.startsWith(`"${marker}"`, at - 1) && pieces.some(({ kind }) => kind === "encoded");
    const start = quoted ? at - (text.value[at - 2] === " " ? 2 : 1) : at;
    from = at + marker.length + Number(quoted);
    holes.push({ text: text.value.slice(start, from), start, end: from });
    return marker;
  });
  return holes;
}

/** An answer that an interpolation puts in leads back to that, so that a fix can quote it. */
function textFor({ pieces }: Text, answer: StringValue, origin: Origin): Text {
  const source = pieces.find((piece) => "value" in piece && piece.length > 0 && !isKnown(piece.value));
  const sensitive = answer.sensitive || pieces.some((piece) => piece.sensitive);
  const value = withSensitivity(
    string(answer.value, source && "value" in source ? source.value.origin : origin),
    sensitive,
  );
  if (source?.kind !== "inserted") return value;
  return { value: value.value, pieces: [{ ...source, value, sensitive, offset: 0, length: value.value.length }] };
}

function placedAt(value: Value, origin: Origin): Value {
  if (value.kind === "string")
    return {
      ...value,
      origin,
      pieces: value.pieces.map(({ length, sensitive }) => ({ kind: "computed", length, sensitive, origin })),
    };
  if ("items" in value) return { ...value, origin, items: value.items.map((item) => placedAt(item, origin)) };
  if (!("entries" in value)) return { ...value, origin };
  const entries = Array.from(value.entries, ([name, entry]) => ({
    key: string(name, origin),
    value: placedAt(entry.value, origin),
  }));
  return { ...value, origin, entries: object(entries, origin).entries };
}

/** A provider stores what is left out as null, or as an empty text. */
function isAbsent(value: Value | undefined): boolean {
  return !value || value.kind === "unknown" || isEmpty(value);
}

/** Terraform converts an argument to its type, and git may convert the line endings of a file. */
function isSameScalar(own: Value, planned: Value, isYaml: boolean): boolean {
  const [ours, theirs] = [own, planned].map((value) => scalarText(value)?.replaceAll("\r\n", "\n").normalize());
  if (ours === undefined || theirs === undefined) return false;
  if (ours === theirs) return true;
  // Terraform rounds a fraction after other digits than helmproof does.
  if (own.kind === "number" && !own.value.isInteger()) return Number(ours) === Number(theirs);
  const meaning = isYaml ? meaningOf(ours) : undefined;
  return meaning !== undefined && meaning === meaningOf(theirs);
}

function meaningOf(yaml: string): string | undefined {
  const document = documentIn(string(yaml, NOWHERE));
  return document && canonical(document);
}
