import { joinTexts, type Text } from "../../value/text.ts";
import type { Entry, StringValue, Value } from "../../value/value.ts";
import type { Call } from "./builtin.ts";

/** A document that an encoder is writing. Each scalar and key remembers the value that it stands for. */
export class EncodedText {
  readonly #call: Call;
  readonly #texts: Text[] = [];
  /** How many characters the current line has. */
  column = 0;

  constructor(call: Call) {
    this.#call = call;
  }

  punctuation(text: string): void {
    this.#add(this.#call.computed(text));
  }

  /** A scalar, an unknown or an empty collection. */
  leaf(text: string, value: Value): void {
    this.#add({ value: text, pieces: [{ kind: "encoded", length: text.length, value, sensitive: value.sensitive }] });
  }

  key(text: string, { key, value }: Entry): void {
    this.#add({
      value: text,
      pieces: [{ kind: "encoded", length: text.length, value, key, sensitive: key.sensitive }],
    });
  }

  finish(): StringValue {
    return joinTexts(this.#texts, this.#call.origin);
  }

  #add(text: Text): void {
    const { value } = text;
    if (value === "") return;
    this.#call.site.charge(value.length);
    this.#texts.push(text);
    const lineStart = value.lastIndexOf("\n") + 1;
    this.column = (lineStart === 0 ? this.column : 0) + [...value.slice(lineStart)].length;
  }
}
