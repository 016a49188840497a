import type { ProviderMajor } from "../../terraform/model.ts";
import { bool, nullValue, number, string, tuple, withSensitivity } from "../../value/build.ts";
import { scalarText, sliceText } from "../../value/text.ts";
import { holdsSensitive } from "../../value/tree.ts";
import { ANY, STRING } from "../../value/type.ts";
import { hasMarker, isMarker, unknown } from "../../value/unknown.ts";
import type { Origin, SetEntry, StringValue, Value } from "../../value/value.ts";
import { ValuesError } from "../model.ts";
import { parameterText } from "./escape.ts";
import type { Word } from "./parser.ts";

const TYPES = { 2: ["auto", "string"], 3: ["auto", "string", "literal"] };

/** The one string `name=value` that the provider hands to Helm for an entry, and the values that its parts become. */
export class SetLine {
  readonly entry: SetEntry;
  readonly origin: Origin;
  readonly name: string;
  readonly value: string;
  readonly #isSensitive: boolean;

  /** Throws what Terraform or the provider refuses before anything is parsed. */
  constructor(entry: SetEntry, major: ProviderMajor) {
    const type = entry.type?.value ?? "auto";
    if (!TYPES[major].includes(type) && !hasMarker(type)) {
      const message = `provider ${major} takes only these as \`type\`: ${TYPES[major].join(", ")}`;
      throw new ValuesError({ kind: "set-type", entry, message });
    }
    this.entry = entry;
    this.origin = { step: "set", entry, span: entry.span, from: entry.value.origin };
    // Terraform normalises every string.
    this.name = entry.name.value.normalize();
    const value = (entry.argument === "set_list" ? listText(entry, major) : valueText(entry, major)).normalize();
    this.value = entry.argument === "parameters" ? parameterText(value) : value;
    this.#isSensitive = ["set_sensitive", "set_wo"].includes(entry.argument) || holdsSensitive(entry.value);
  }

  get text(): string {
    return `${this.name}=${this.value}`;
  }

  keyOf(word: Word): StringValue {
    const isSensitive = word.end > this.name.length ? this.#isSensitive : false;
    const key = this.#stringOf(word);
    return isSensitive || this.entry.name.sensitive ? withSensitivity(key, true) : key;
  }

  valueOf(words: Word | Word[]): Value {
    if (!Array.isArray(words)) return this.marked(this.#typed(words));
    const { value, argument } = this.entry;
    if (argument === "set_list" && value.kind === "unknown") {
      return this.marked({ ...value, type: { kind: "list", element: ANY }, origin: this.origin });
    }
    const items = words.map((word) => this.#typed(word));
    return this.marked(tuple(items, this.origin));
  }

  marked(value: Value): Value {
    return this.#isSensitive ? withSensitivity(value, true) : value;
  }

  #typed(word: Word): Value {
    const { origin } = this;
    const type = this.entry.type?.value ?? "auto";
    if (isMarker(word.text))
      return { kind: "unknown", type: type === "string" ? STRING : ANY, marker: word.text, origin };
    const typed = type === "string" ? undefined : autoTyped(word.text, origin);
    if (typed && hasMarker(type)) return unknown(type + this.text, origin);
    return typed ?? this.#stringOf(word);
  }

  /** Keeps the pieces of the name or value where the word is a verbatim part of it. */
  #stringOf({ text, start, end }: Word): StringValue {
    const [source, offset] = start > this.name.length ? [this.entry.value, this.name.length + 1] : [this.entry.name, 0];
    const part = source.kind === "string" ? sliceText(source, start - offset, end - offset) : undefined;
    return part?.value === text ? { kind: "string", ...part, origin: this.origin } : string(text, this.origin);
  }
}

/** What Helm makes of a text in `set`, unless it stays a string. */
function autoTyped(text: string, origin: Origin): Value | undefined {
  // With the `u` flag, cases fold as they do in Go.
  if (/^(?:true|false)$/iu.test(text)) return bool(text.length === 4, origin);
  if (/^null$/iu.test(text)) return nullValue(origin);
  if (!/^(?:0|[-+]\d+|[1-9]\d*)$/.test(text)) return undefined;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? { ...number(String(integer), origin), int64: true } : undefined;
}

function valueText(entry: SetEntry, major: ProviderMajor): string {
  if (entry.value.kind !== "null") return textOf(entry.value, entry);
  if (major === 3) return "";
  throw new ValuesError({ kind: "set-null", entry, message: "provider 2 requires a `value` that is not null" });
}

function listText(entry: SetEntry, major: ProviderMajor): string {
  const { value } = entry;
  if (value.kind === "unknown") return `{${value.marker}}`;
  if (value.kind === "null") {
    throw new ValuesError({ kind: "set-null", entry, message: "`set_list` requires a `value` that is not null" });
  }
  if (!("items" in value)) throw new ValuesError({ kind: "set-shape", entry, message: "`set_list` takes a list" });
  const items = value.items.filter((item) => item.kind !== "null");
  if (major === 2 && items.length < value.items.length) {
    throw new ValuesError({ kind: "set-null", entry, message: "provider 2 refuses a null in `set_list`" });
  }
  const texts = items.map((item) => textOf(item, entry));
  return `{${texts.filter((text) => text !== "" || major === 3).join(",")}}`;
}

function textOf(value: Value, entry: SetEntry): string {
  const text = scalarText(value);
  if (text !== undefined) return text;
  const message = `\`${entry.argument}\` carries only strings, and gets a ${"items" in value ? "list" : "map"}`;
  throw new ValuesError({ kind: "set-shape", entry, message });
}
