import { LIMITS, LimitError } from "../../limits.ts";
import { bool, nullValue, number, object, string, tuple } from "../../value/build.ts";
import { joinTexts, sliceText } from "../../value/text.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Entry, Origin, StringValue, Value, YamlSource } from "../../value/value.ts";
import { encodedAt } from "../../yaml/locate.ts";
import { yamlOrigin } from "../../yaml/scalar-value.ts";
import { parseNumber } from "../types/number.ts";
import type { Call } from "./builtin.ts";
import { leafText } from "./json-encode.ts";
import { stringOf } from "./text.ts";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g;

/** JSON is YAML, so a node gets the same kind of origin. What `jsonencode` wrote comes back with the origin it had. */
export function decodeJson(call: Call, document: StringValue): Value | undefined {
  try {
    JSON.parse(document.value);
  } catch {
    if (hasMarker(document.value)) return undefined;
    const cause = document.value.startsWith("\uFEFF") ? "starts with a byte order mark" : "is not valid JSON";
    throw call.error(`was given text that ${cause}`);
  }
  call.site.charge(document.value.length);
  return call.handOn(new JsonReader(call, document).read(0));
}

/** Reads text that is known to be valid, so commas and colons need no attention. */
class JsonReader {
  readonly #call: Call;
  readonly #document: StringValue;
  readonly #tokens: IterableIterator<RegExpExecArray>;
  #token = "";
  #start = 0;

  constructor(call: Call, document: StringValue) {
    this.#call = call;
    this.#document = document;
    this.#tokens = document.value.matchAll(TOKEN);
    this.#advance();
  }

  /** Reads the node that starts at the current token, and stops at its last. */
  read(depth: number): Value {
    if (depth > LIMITS.yamlDepth) throw new LimitError(`JSON is nested deeper than the limit of ${LIMITS.yamlDepth}`);
    const start = this.#start;
    if (this.#token === "[") {
      const items: Value[] = [];
      while (this.#advance() !== "]") items.push(this.read(depth + 1));
      return tuple(items, this.#origin(start, "flow"));
    }
    if (this.#token !== "{") return this.#scalar();
    const entries: Entry[] = [];
    while (this.#advance() !== "}") {
      const key = stringOf(this.#call, this.#scalar());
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
    const encoded = encodedAt(this.#document, this.#start);
    const original = encoded?.key ?? encoded?.value;
    // The text may have been changed since it was encoded.
    if (!original || leafText(original) !== this.#token) return this.#literal();
    return original.kind === "null" ? nullValue(original.origin) : original;
  }

  #literal(): Value {
    const token = this.#token;
    const origin = this.#origin(this.#start, token.startsWith('"') ? "quoted" : "plain");
    if (token.includes("\\")) return string(JSON.parse(token), origin);
    if (token.startsWith('"')) return joinTexts([sliceText(this.#document, this.#start + 1, this.#end - 1)], origin);
    const digits = parseNumber(token);
    if (digits) return number(digits, origin);
    return token === "null" ? nullValue(origin) : bool(token === "true", origin);
  }

  #origin(start: number, style: YamlSource["style"]): Origin {
    return yamlOrigin({ document: this.#document, start, end: this.#end, style });
  }
}
