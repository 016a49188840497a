import { crc32 } from "node:zlib";
import { sortedEntries } from "../../collections.ts";
import type { ProviderMajor } from "../../terraform/model.ts";
import { nullValue, string } from "../../value/build.ts";
import { fromJson, mapLeaves, toJson, valueAt } from "../../value/tree.ts";
import { hasMarker, isMarker } from "../../value/unknown.ts";
import type { Mapping, SetArgument, Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import { ValuesError } from "../model.ts";
import type { SetLine } from "./line.ts";
import { parseSetLine, SetSyntaxError } from "./parser.ts";
import { SetTree } from "./tree.ts";

/** The values with the lines of these arguments stored in them, in the provider's order. */
export function applyLines(
  values: Mapping,
  lines: readonly SetLine[],
  order: readonly SetArgument[],
  major: ProviderMajor,
): Mapping {
  const tree = new SetTree(values, major);
  for (const argument of order) {
    const own = lines.filter(({ entry, name }) => entry.argument === argument && !isMarker(name));
    for (const line of inOrder(own, argument, major)) {
      if (line.entry.type?.value === "literal") applyLiteral(tree, line);
      else applyLine(tree, line);
    }
  }
  return tree.root;
}

function inOrder(lines: readonly SetLine[], argument: SetArgument, major: ProviderMajor): readonly SetLine[] {
  if (argument === "parameters") return inFlagOrder(lines);
  return major === 2 && argument !== "set_list" ? inHashOrder(lines) : lines;
}

/** Argo CD keeps the last parameter of each name and flag, and Helm reads `--set-string` after `--set`. */
function inFlagOrder(lines: readonly SetLine[]): SetLine[] {
  return [false, true].flatMap((isForced) => {
    const own = lines.filter(({ entry }) => (entry.type?.value === "string") === isForced);
    return [...new Map(own.map((line) => [line.name, line])).values()];
  });
}

/** Provider 2 keeps blocks in a Terraform set, which lists them by their hash as a decimal string. */
function inHashOrder(lines: readonly SetLine[]): SetLine[] {
  const hashOf = ({ name, value, entry }: SetLine) =>
    crc32(`name:${name};type:${entry.type?.value ?? ""};value:${value};`);
  const byHash = new Map(lines.map((line) => [String(hashOf(line)), line]));
  return sortedEntries(byHash).map(([, line]) => line);
}

function applyLine(tree: SetTree, line: SetLine): void {
  try {
    for (const assignment of parseSetLine(line.text)) tree.assign(assignment, line);
  } catch (error) {
    if (!(error instanceof SetSyntaxError)) throw error;
    // In a name, an unknown may stand for an index or start with a dot.
    if (hasMarker(error.word.text) && error.word.end <= line.name.length) return;
    throw new ValuesError({ kind: "set-syntax", entry: line.entry, message: error.message });
  }
}

/** Provider 3 reads `name: value` as YAML, and keeps what it finds under the whole name. */
function applyLiteral(tree: SetTree, line: SetLine): void {
  const { name, origin, entry } = line;
  const result = readYaml(string(`${name}: ${line.value}`, origin), "helm");
  if (!result.ok || !("entries" in result.value || result.value.kind === "null" || result.value.kind === "unknown")) {
    const message = `\`literal\` reads the entry as YAML, and ${result.ok ? "it is not a map" : result.message}`;
    throw new ValuesError({ kind: "set-syntax", entry, message });
  }
  const found = valueAt(result.value, [name]) ?? nullValue(origin);
  const value = mapLeaves(fromJson(toJson(found), origin), (leaf, path): Value => {
    const read = valueAt(found, path);
    return read?.kind === "unknown" ? { ...read, origin } : leaf;
  });
  tree.root.entries.set(name, {
    key: line.keyOf({ text: name, start: 0, end: name.length }),
    value: line.marked(value),
  });
}
