import type { Path } from "../../value/value.ts";

/** A run of the line, with its backslashes taken out. */
export interface Word {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** One `name=value` of a line. An unescaped comma starts the next. */
export interface Assignment {
  readonly steps: readonly (Word | number)[];
  /** Absent where the line ends after a dot or an index, which Helm lets pass. */
  readonly value?: Word | Word[];
  /** The line ended where Helm looked for more. Helm 3 then forgets list items that the assignment would have made. */
  readonly cutShort: boolean;
}

export class SetSyntaxError extends Error {
  override readonly name = "SetSyntaxError";
  /** The text that Helm stopped at. It may be a secret. */
  readonly word: Word;

  constructor(message: string, word: Word) {
    super(message);
    this.word = word;
  }
}

/** Cuts the line `name=value` as Helm's `strvals` does. Helm 2 and 3 differ only in how they store the result. */
export function* parseSetLine(line: string): Generator<Assignment> {
  const reader = new Reader(line);
  while (!reader.isAtEnd) yield readAssignment(reader);
}

/** The path that a name reaches, or undefined if it is not just one name. */
export function parseSetName(name: string): Path | undefined {
  try {
    const [first] = parseSetLine(`${name}=x`);
    if (!first?.value || Array.isArray(first.value) || first.value.start !== name.length + 1) return undefined;
    const path = first.steps.map((step) => (typeof step === "number" ? step : step.text));
    return path.includes("") ? undefined : path;
  } catch (error) {
    if (error instanceof SetSyntaxError) return undefined;
    throw error;
  }
}

function readAssignment(reader: Reader): Assignment {
  const steps: (Word | number)[] = [];
  let stop: string | undefined = ".";
  while (stop !== "=") {
    const afterIndex: boolean = stop === "[";
    if (afterIndex) steps.push(readIndex(reader));
    const word = reader.until(afterIndex ? "=[." : "=[.,");
    stop = word.stop;
    if (afterIndex && word.text) throw new SetSyntaxError("text follows a list index without a dot", word);
    if (!stop && !word.text) return { steps, cutShort: true };
    if (!stop || stop === ",") throw new SetSyntaxError("Helm reads a part of it as a key that has no value", word);
    if (!afterIndex) steps.push(word);
  }
  const cutShort = reader.isAtEnd && typeof steps.at(-1) !== "number";
  return { steps, value: reader.take("{") ? readList(reader) : reader.until(","), cutShort };
}

function readIndex(reader: Reader): number {
  const word = reader.until("]");
  if (!word.stop) throw new SetSyntaxError("a `[` in a name is not closed", word);
  if (!/^[-+]?\d+$/.test(word.text)) throw new SetSyntaxError("a list index is not a whole number", word);
  if (Number(word.text) < 0) throw new SetSyntaxError("a list index is negative", word);
  return Math.abs(Number(word.text));
}

function readList(reader: Reader): Word[] {
  const items: Word[] = [];
  for (;;) {
    const word = reader.until(",}");
    if (!word.stop) throw new SetSyntaxError("a leading `{` starts a list, and no `}` closes it", word);
    items.push(word);
    if (word.stop === "}") break;
  }
  reader.take(",");
  return items;
}

class Reader {
  readonly #line: string;
  #at = 0;

  constructor(line: string) {
    this.#line = line;
  }

  get isAtEnd(): boolean {
    return this.#at >= this.#line.length;
  }

  take(character: string): boolean {
    const isNext = this.#line[this.#at] === character;
    if (isNext) this.#at += 1;
    return isNext;
  }

  /** Reads up to one of the stops that is not escaped, and past it. */
  until(stops: string): Word & { readonly stop: string | undefined } {
    const start = this.#at;
    while (!this.isAtEnd && !stops.includes(this.#line.charAt(this.#at))) {
      this.#at += this.#line[this.#at] === "\\" ? 2 : 1;
    }
    const end = Math.min(this.#at, this.#line.length);
    this.#at = end + 1;
    return { text: this.#line.slice(start, end).replace(/\\(.?)/gs, "$1"), start, end, stop: this.#line[end] };
  }
}
