import { type Alias, isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { LIMITS, LimitError } from "../limits.ts";
import { nullValue, object, tuple } from "../value/build.ts";
import { ANY } from "../value/type.ts";
import { isMarker, markerFor } from "../value/unknown.ts";
import type { Entry, Origin, StringValue, Value } from "../value/value.ts";
import { YamlError } from "./error.ts";
import { encodedAt } from "./locate.ts";
import type { Dialect } from "./scalar.ts";
import { scalarKey, scalarValue, yamlOrigin } from "./scalar-value.ts";
import type { UnknownLine } from "./unknown-lines.ts";

/** Turns one parsed document into a value: aliases followed, `<<` merged, and each node with its origin. */
export class ValueBuilder {
  readonly #document: StringValue;
  readonly #dialect: Dialect;
  readonly #unplaced: Set<UnknownLine>;
  /** An anchor is there from its start, with no value until its node is complete. */
  readonly #anchors = new Map<string, { node: ParsedNode; value?: Value; size: number; height: number }>();
  #size = 0;
  #depth = 0;
  #deepest = 0;

  constructor(document: StringValue, dialect: Dialect, unknownLines: readonly UnknownLine[]) {
    this.#document = document;
    this.#dialect = dialect;
    this.#unplaced = new Set(unknownLines);
  }

  /** Whether a line of unknowns was neither text in a scalar nor the value of a key. */
  get skippedLines(): boolean {
    return this.#unplaced.size > 0;
  }

  /** `encoded` is the Terraform value that this node is the encoding of, if any. */
  build(node: ParsedNode, encoded?: Value): Value {
    if (isAlias(node)) return this.#follow(node);
    const anchor = { node, size: 0, height: 0 };
    if (node.anchor) this.#anchors.set(node.anchor, anchor);
    const [size, deepest] = [this.#size, this.#deepest];
    this.#deepest = this.#depth;
    this.#depth += 1;
    const value = isScalar(node) ? this.#scalar(node) : this.#collection(node, encoded);
    this.#depth -= 1;
    this.#size += 1;
    if (node.anchor) Object.assign(anchor, { value, size: this.#size - size, height: this.#deepest - this.#depth });
    this.#deepest = Math.max(this.#deepest, deepest);
    return value;
  }

  #follow({ source, range }: Alias.Parsed): Value {
    const anchor = this.#anchors.get(source);
    if (!anchor?.value) {
      throw new YamlError("an unquoted value that starts with `*` is read as an alias, and has no anchor", range[0]);
    }
    this.#size += anchor.size;
    this.#deepest = Math.max(this.#deepest, this.#depth + anchor.height);
    if (this.#size > LIMITS.yamlNodes || this.#deepest > LIMITS.yamlDepth) {
      throw new LimitError(`The YAML's aliases expand past ${LIMITS.yamlNodes} values or ${LIMITS.yamlDepth} levels.`);
    }
    return anchor.value;
  }

  #scalar(node: Scalar.Parsed): Value {
    const [start, end] = node.range;
    if (start === end) return this.#unknownAfter(start) ?? scalarValue(node, this.#document, this.#dialect);
    if (node.type !== "PLAIN") {
      for (const line of this.#unplaced) if (line.start >= start && line.end <= end) this.#unplaced.delete(line);
    }
    return scalarValue(node, this.#document, this.#dialect);
  }

  /** A key with no value, above a line of unknowns, may get its value from that line. */
  #unknownAfter(offset: number): Value | undefined {
    const text = this.#document.value;
    const line = [...this.#unplaced].find(({ start }) => start >= offset);
    if (!line || /^[ \t]*[^#\s]/m.test(text.slice(offset, line.start))) return undefined;
    const words = text.slice(line.start, line.end);
    const keyColumn = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset).search(/[^- ]|- *$/);
    if (keyColumn !== -1 && line.column > keyColumn) this.#unplaced.delete(line);
    const origin = yamlOrigin({ document: this.#document, start: line.start, end: line.end, style: "plain" });
    return { kind: "unknown", type: ANY, marker: isMarker(words) ? words : markerFor(words), origin };
  }

  #collection(node: Exclude<ParsedNode, Alias | Scalar>, encoded: Value | undefined): Value {
    if (this.#dialect === "yamldecode" && node.tag && node.tag !== `tag:yaml.org,2002:${isSeq(node) ? "seq" : "map"}`) {
      throw new YamlError("a list or map has a `!` tag that does not fit it", node.range[0]);
    }
    const original = node.items.length === 0 ? encodedAt(this.#document, node.range[0])?.value : encoded;
    if (isSeq(node)) {
      const list = original && "items" in original ? original : undefined;
      const items = node.items.map((item, index) => this.build(item, list?.items[index]));
      return tuple(items, list?.origin ?? this.#originOf(node));
    }
    return object(this.#entries(node), original && "entries" in original ? original.origin : this.#originOf(node));
  }

  /** In order, so that the last of two equal keys wins, and `<<` overrides what stands before it. */
  #entries(map: YAMLMap.Parsed): Entry[] {
    return map.items.flatMap(({ key, value }) => {
      if (value && isScalar(key) && key.type === "PLAIN" && key.source === "<<") return this.#merged(value);
      const name = this.#key(key);
      const piece = encodedAt(this.#document, key.range[0]);
      return { key: name, value: value ? this.build(value, piece?.key && piece.value) : nullValue(name.origin) };
    });
  }

  #key(node: ParsedNode): StringValue {
    if (node.anchor || isAlias(node)) this.build(node);
    const target = isAlias(node) ? this.#anchors.get(node.source)?.node : node;
    if (target && isScalar(target)) return scalarKey(target, this.#document, this.#dialect);
    const message = isMap(target) ? "a map stands as a key, as when `{{` is not quoted" : "a list stands as a key";
    throw new YamlError(message, node.range[0]);
  }

  #merged(node: ParsedNode): Entry[] {
    const value = this.build(node);
    const sources = isSeq(node) && "items" in value ? value.items.toReversed() : [value];
    return sources.flatMap((source) => {
      if ("entries" in source) return [...source.entries.values()];
      if (source.kind !== "unknown") throw new YamlError("`<<` takes a map or a list of maps", node.range[0]);
      this.#unplaced.add({ start: -1, end: -1, column: 0 });
      return [];
    });
  }

  #originOf({ range, flow }: Exclude<ParsedNode, Alias | Scalar>): Origin {
    const [start] = range;
    const end = start + this.#document.value.slice(start, range[1]).trimEnd().length;
    return yamlOrigin({ document: this.#document, start, end, style: flow ? "flow" : "block" });
  }
}
