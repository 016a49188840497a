import type { Scalar } from "yaml";
import { bool, nullValue, number, string, withSensitivity } from "../value/build.ts";
import { sliceText } from "../value/text.ts";
import { ANY, STRING } from "../value/type.ts";
import { isMarker } from "../value/unknown.ts";
import type { Origin, StringValue, Value, YamlSource } from "../value/value.ts";
import { YamlError } from "./error.ts";
import { encodedAt, locate } from "./locate.ts";
import { type Dialect, goNumberKey, type Resolved, resolvePlain, resolveTagged } from "./scalar.ts";
import { blockText, textOfScalar } from "./scalar-text.ts";

export function yamlOrigin(source: YamlSource): Origin {
  return { step: "yaml", ...source, span: locate(source.document, source.start, source.end).span };
}

export function scalarValue(node: Scalar.Parsed, document: StringValue, dialect: Dialect): Value {
  const source = sourceOf(node, document);
  const resolved = resolve(node, source, dialect);
  const encoded = encodedPiece(source);
  const original = encoded?.key ?? encoded?.value;
  if (original && readsBackAs(original, resolved)) {
    return marked(resolved.kind === "number" ? build(resolved, source, original.origin, dialect) : original, source);
  }
  const origin = yamlOrigin(source);
  return marked(build(resolved, source, original ? { ...origin, from: original.origin } : origin, dialect), source);
}

export function scalarKey(node: Scalar.Parsed, document: StringValue, dialect: Dialect): StringValue {
  const source = sourceOf(node, document);
  const resolved = resolve(node, source, dialect);
  if (resolved.kind === "null") throw new YamlError("a key is empty or null", source.start);
  const name = keyText(resolved, document, dialect);
  const encoded = encodedPiece(source);
  const original = encoded?.key ?? encoded?.value;
  const isOriginal = original?.kind === "string" && original.value === name;
  return marked(isOriginal ? original : stringAt(name, source, yamlOrigin(source)), source);
}

function sourceOf({ type, range }: Scalar.Parsed, document: StringValue): YamlSource {
  let [start, end] = range;
  const style = type === "PLAIN" ? "plain" : type?.startsWith("QUOTE") ? "quoted" : "block-scalar";
  // The library puts an absent value after the blanks that follow its colon, and ends a block after its line break.
  while (end > 0 && /\s/.test(document.value.charAt(end - 1))) end -= 1;
  start = Math.min(start, end);
  return { document, start, end, style };
}

function resolve(node: Scalar.Parsed, { document, start, style }: YamlSource, dialect: Dialect): Resolved {
  const text = textOfScalar(node, document.value);
  if (!node.tag) return style === "plain" ? resolvePlain(text, dialect) : { kind: "string", value: text };
  const resolved = resolveTagged(text, node.tag, dialect);
  if (!resolved) throw new YamlError("a value starts with a `!` tag that does not fit it", start);
  return resolved;
}

function keyText(resolved: Exclude<Resolved, { kind: "null" }>, { origin }: StringValue, dialect: Dialect): string {
  if (resolved.kind !== "number") return String(resolved.value);
  return dialect === "yamldecode" ? number(resolved.digits, origin).value.toString() : goNumberKey(resolved);
}

function build(resolved: Resolved, source: YamlSource, origin: Origin, dialect: Dialect): Value {
  if (resolved.kind === "null") return nullValue(origin);
  if (resolved.kind === "bool") return bool(resolved.value, origin);
  if (resolved.kind === "string") {
    if (!isMarker(resolved.value)) return stringAt(resolved.value, source, origin);
    return { kind: "unknown", type: source.style === "plain" ? ANY : STRING, marker: resolved.value, origin };
  }
  const float = Number(resolved.digits);
  if (Number.isNaN(float) || (dialect !== "yamldecode" && !Number.isFinite(float))) {
    throw new YamlError("an unquoted value is read as infinity or NaN, which JSON cannot hold", source.start);
  }
  return number(dialect === "yamldecode" ? resolved.digits : float, origin);
}

function stringAt(text: string, source: YamlSource, origin: Origin): StringValue {
  const { document, start, end, style } = source;
  const quote = style === "quoted" ? 1 : 0;
  const verbatim = style === "block-scalar" ? blockText(text, source) : sliceText(document, start + quote, end - quote);
  return verbatim?.value === text ? { kind: "string", ...verbatim, origin } : string(text, origin);
}

/** The piece that the whole scalar was encoded as. `indent` may have cut it into several. */
function encodedPiece({ document, start, end }: YamlSource) {
  const first = start < end ? encodedAt(document, start) : undefined;
  const last = first && encodedAt(document, end - 1);
  return first?.value === last?.value && first?.key === last?.key ? first : undefined;
}

/** False where the encoded text was changed afterwards, as by taking its quotes away. */
function readsBackAs(original: Value, resolved: Resolved): boolean {
  if (resolved.kind !== "string") return original.kind === resolved.kind;
  if (original.kind === "unknown") return original.marker === resolved.value;
  return original.kind === "string" && original.value === resolved.value;
}

function marked<V extends Value>(value: V, { document, start, end }: YamlSource): V {
  const sensitive = sliceText(document, start, end).pieces.some((piece) => piece.sensitive);
  return sensitive ? withSensitivity(value, true) : value;
}
