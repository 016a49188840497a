import type { Decimal } from "decimal.js";
import type { Entry, Mapping, StringValue, Value } from "../../value/value.ts";
import { elementsOf } from "../types/type-of.ts";
import type { Call } from "./builtin.ts";
import { EncodedText } from "./encoded-text.ts";
import { leafText } from "./json-encode.ts";
import { hasLineBreak, writeScalar } from "./yaml-scalar.ts";

/** Where encoders that share libyaml's layout differ. */
export interface YamlFlavour {
  mayBePlain(text: string): boolean;
  entries(mapping: Mapping): Entry[];
  number(value: Decimal): string;
}

const LONGEST_SIMPLE_KEY = 128;

/** An unknown is written as its marker in quotes. */
export function encodeYaml(call: Call, root: Value, flavour: YamlFlavour): StringValue {
  return new YamlWriter(call, flavour).document(root);
}

class YamlWriter {
  readonly #out: EncodedText;
  readonly #flavour: YamlFlavour;

  constructor(call: Call, flavour: YamlFlavour) {
    this.#out = new EncodedText(call);
    this.#flavour = flavour;
  }

  document(root: Value): StringValue {
    this.#node(root, isBlock(root) ? 0 : 2);
    this.#startLine(0);
    if (root.kind === "null" || root.kind === "bool" || root.kind === "number") this.#out.punctuation("...\n");
    return this.#out.finish();
  }

  /** Writes a node from the current column on. Its further lines start at `indent`. */
  #node(value: Value, indent: number): void {
    if (!isBlock(value)) this.#out.leaf(this.#leaf(value, indent), value);
    else if ("items" in value) {
      for (const [index, item] of value.items.entries()) {
        if (index > 0) this.#startLine(indent);
        this.#out.punctuation("- ");
        this.#node(item, indent + 2);
      }
    } else if ("entries" in value) {
      for (const [index, entry] of this.#flavour.entries(value).entries()) {
        if (index > 0) this.#startLine(indent);
        this.#entry(entry, indent);
      }
    }
  }

  #entry(entry: Entry, indent: number): void {
    const { key, value } = entry;
    const isSimple = !hasLineBreak(key.value) && Buffer.byteLength(key.value) <= LONGEST_SIMPLE_KEY;
    if (!isSimple) this.#out.punctuation("? ");
    this.#out.key(this.#string(key.value, isSimple ? undefined : indent + 2), entry);
    if (!isSimple) this.#startLine(indent);
    const goesBelow = isSimple && isBlock(value);
    const inner = goesBelow && "items" in value ? indent : indent + 2;
    this.#out.punctuation(goesBelow ? `:\n${" ".repeat(inner)}` : ": ");
    this.#node(value, inner);
  }

  #leaf(value: Value, indent: number): string {
    if (value.kind === "string") return this.#string(value.value, indent);
    return value.kind === "number" ? this.#flavour.number(value.value) : leafText(value);
  }

  #string(text: string, indent: number | undefined): string {
    const oneLine = this.#flavour.mayBePlain(text) ? "plain" : "double";
    return writeScalar(text, text.includes("\n") ? "literal" : oneLine, { column: this.#out.column, indent });
  }

  #startLine(indent: number): void {
    this.#out.punctuation((this.#out.column > 0 ? "\n" : "") + " ".repeat(indent));
  }
}

function isBlock(value: Value): boolean {
  return ("items" in value || "entries" in value) && elementsOf(value).length > 0;
}
