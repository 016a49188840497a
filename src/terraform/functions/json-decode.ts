import { LIMITS, LimitError } from "../../limits.ts";
import { bool, nullValue, number, object, string, tuple } from "../../value/build.ts";
import { joinTexts, sliceText } from "../../value/text.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Entry, Origin, StringValue, Value, YamlSource } from "../../value/value.ts";
import { parseNumber } from "../types/number.ts";
import type { Call } from "./builtin.ts";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g;

/** JSON is YAML, so a node gets the same kind of origin. What `jsonencode` wrote comes back with the origin it had. */
export function decodeJson(call: Call, document: StringValue): Value | undefined {
  try {
    JSON.parse(document.value);
  } catch {
    if (hasMarker(document.value)) return undefined;
    throw call.error("was given text that is not valid JSON");
  }
  call.site.charge(document.value.length);
  return call.handOn(new JsonReader(document).read(0));
}

/** Reads text that is known to be valid, so commas and colons need no attention. */
class JsonReader {
  readonly #document: StringValue;
  readonly #tokens: IterableIterator<RegExpExecArray>;
  #token = "";
  #start = 0;

  constructor(document: StringValue) {
    this.#document = document;
    this.#tokens = document.value.matchAll(TOKEN);
    this.#advance();
  }

  /** Reads the node that starts at the current token, and stops at its last. */
  read(depth: number): Value {
    if (depth > LIMITS.jsonDepth) throw new LimitError(`JSON is nested deeper than the limit of ${LIMITS.jsonDepth}`);
    const start = this.#start;
    if (this.#token === "[") {
      const items: Value[] = [];
      while (this.#advance() !== "]") items.push(this.read(depth + 1));
      return tuple(items, this.#origin(start, "flow"));
    }
    if (this.#token !== "{") return this.#scalar();
    const entries: Entry[] = [];
    while (this.#advance() !== "}") {
      const key = this.#encoded()?.key ?? this.#string();
      this.#advance();
      entries.push({ key, value: this.read(depth + 1) });
    }
    return object(entries, this.#origin(start, "flow"));
  }

  get #end(): number {
    return this.#start + this.#token.length;
  }

  #advance(): string {
    const { 0: token, index } = this.#tokens.next().value;
    this.#token = token;
    this.#start = index;
    return token;
  }

  #scalar(): Value {
    const encoded = this.#encoded()?.value;
    if (encoded) return encoded.kind === "null" ? nullValue(encoded.origin) : encoded;
    if (this.#token.startsWith('"')) return this.#string();
    const origin = this.#origin(this.#start, "plain");
    if (this.#token === "null") return nullValue(origin);
    const digits = parseNumber(this.#token);
    return digits ? number(digits, origin) : bool(this.#token === "true", origin);
  }

  #string(): StringValue {
    const origin = this.#origin(this.#start, "quoted");
    if (this.#token.includes("\\")) return string(JSON.parse(this.#token), origin);
    return joinTexts([sliceText(this.#document, this.#start + 1, this.#end - 1)], origin);
  }

  /** What an encoder wrote as the current token, if the text has not been changed since. */
  #encoded(): { value: Value; key?: StringValue } | undefined {
    const [piece, ...others] = sliceText(this.#document, this.#start, this.#end).pieces.filter(
      ({ length }) => length > 0,
    );
    if (piece?.kind !== "encoded" || others.length > 0) return undefined;
    const meant = piece.key ?? piece.value;
    const read: unknown = JSON.parse(this.#token);
    if (meant.kind === "null" || meant.kind === "unknown")
      return read === (meant.kind === "null" ? null : meant.marker) ? piece : undefined;
    if (meant.kind === "number") return parseNumber(this.#token)?.equals(meant.value) ? piece : undefined;
    return "value" in meant && meant.value === read ? piece : undefined;
  }

  #origin(start: number, style: YamlSource["style"]): Origin {
    const document = this.#document;
    const end = this.#end;
    const [first, last] = [start, end - 1].map((at) =>
      sliceText(document, at, at + 1).pieces.find(({ length }) => length > 0),
    );
    const opening = first && "span" in first ? first.span : document.origin.span;
    const closes = last && "span" in last && last.span.file === opening.file && last.span.end > opening.start;
    const span = closes ? { ...opening, end: last.span.end } : opening;
    return {
      step: "yaml",
      document,
      start,
      end,
      style,
      span,
      from: first?.kind === "inserted" ? first.value.origin : undefined,
    };
  }
}
