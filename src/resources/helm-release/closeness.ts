import { isDeepStrictEqual } from "node:util";
import type { Chart } from "../../helm/chart.ts";
import type { RenderFailure } from "../../helm/model.ts";
import { oncePer } from "../../memo.ts";
import { isJsonObject, jsonAt, keysOf } from "../../value/path.ts";
import { shapeOf, shapeOfJson } from "../../value/shape.ts";
import { scalarText } from "../../value/text.ts";
import { descend, type TreeNode, toJson } from "../../value/tree.ts";
import type { Json, JsonObject, Path, Value } from "../../value/value.ts";
import { resolvePlain } from "../../yaml/scalar.ts";
import { CLOSE, type Failure } from "../model.ts";

type Closeness = NonNullable<Failure["closeness"]>;

export function closenessToField(body: JsonObject, path: Path): Closeness {
  const [found, parent] = [jsonAt(body, path), jsonAt(body, path.slice(0, -1))];
  const neighbours = isJsonObject(parent) ? Object.values(parent) : [];
  const equalsParent = oncePer((value: Value) => isDeepStrictEqual(toJson(value), parent));
  const isTheParent = ({ value }: TreeNode): boolean => equalsParent(value);
  return (node) => {
    const isSame = found !== undefined && arrivesAs(node, found);
    const sameParent = isSame && node.parent && isTheParent(node.parent);
    const namesIt = neighbours.includes(String(node.path.at(-1)));
    return (
      2 * sharedEnding(node.path, path) +
      (isSame ? CLOSE : isPartOf(node, found) ? 2 : 0) +
      (sameParent || namesIt ? 2 : 0) +
      (isSame && lastIndex(node.path) === lastIndex(path) ? 0.25 : 0)
    );
  };
}

function lastIndex(path: Path): number {
  return path.findLast((step) => typeof step === "number") ?? Number.NaN;
}

function arrivesAs({ value }: TreeNode, found: Json): boolean {
  const text = scalarText(value);
  if (found === null) return value.kind === "null" || text === "";
  if (typeof found === "object") return isDeepStrictEqual(toJson(value), found);
  if (text === undefined) return false;
  const read = resolvePlain(text, "helm");
  return (
    text === String(found) ||
    (read.kind === "number"
      ? Number(read.digits) === Number(found)
      : read.kind === "bool" && String(read.value) === String(found))
  );
}

function isPartOf(node: TreeNode, found: Json | undefined): boolean {
  const whole = typeof found === "string" ? found : JSON.stringify(found);
  const leaf = [...descend(node)]
    .slice(0, 4)
    .map(({ value }) => scalarText(value))
    .find((text) => text && text.length > 1);
  const exponent = node.value.kind === "number" && whole?.includes("e+") && node.value.value.gte(1e6);
  // YAML may have split the text at its punctuation.
  const [haystack, needle] = [whole, leaf].map((text) => text?.replace(/\W+/g, ""));
  return exponent || Boolean(needle && haystack?.includes(needle));
}

/** How many keys, from the last, are alike, as `podAnnotations` and `annotations` are. */
function sharedEnding(own: Path, theirs: Path): number {
  const [left, right] = [own, theirs].map((path) =>
    keysOf(path)
      .map((step) => step.toLowerCase())
      .reverse(),
  );
  const differs = left?.findIndex((step, index) => right?.[index] === undefined || !step.endsWith(right[index])) ?? 0;
  return differs === -1 ? (left?.length ?? 0) : differs;
}

export function closenessToTemplate(
  { template, line, expression = "", message }: RenderFailure,
  chart: Chart,
): Closeness {
  const source = chart.templates().get(template ?? "") ?? "";
  const nearby =
    line === undefined
      ? ""
      : source
          .split("\n")
          .slice(Math.max(line - 6, 0), line)
          .join("\n");
  const subcharts = new Set(chart.subcharts.map(({ alias }) => alias));
  return ({ path, value }) => {
    const keys = keysOf(path);
    const own = subcharts.has(keys[0] ?? "") && keys.length > 1 ? keys.slice(1) : keys;
    const names = (text: string, count: number): boolean => holdsWord(text, own.slice(-count).join("."));
    if (names(`${expression} ${message}`, own.length)) return 8;
    if (names(expression, 1)) return 6;
    const parentIsNamed = own.length > 1 && source.includes(`.${own.at(-2)}`);
    // A loop or a helper gets the value under another name, and then only Go's name for its type points to it.
    const isUnusual = shapeOfJson(jsonAt(chart.defaults, path)) !== shapeOf(value);
    if (isUnusual && holdsWord(message, goTypeOf(value))) return parentIsNamed || names(nearby, 1) ? 5 : CLOSE;
    if (names(nearby, 1)) return CLOSE;
    return names(source, own.length) ? 2 : parentIsNamed ? 1 : 0;
  };
}

/** Not for a string, which is also what most messages say that they expected. */
function goTypeOf(value: Value): string {
  if (value.kind === "number") return value.int64 ? "int64" : "float64";
  return value.kind === "bool" ? "bool" : "";
}

function holdsWord(text: string, word: string): boolean {
  for (let at = word ? text.indexOf(word) : -1; at !== -1; at = text.indexOf(word, at + 1)) {
    if (!/\w/.test(`${text[at - 1] ?? ""}${text[at + word.length] ?? ""}`)) return true;
  }
  return false;
}
