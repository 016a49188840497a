import { type Candidate, insert, offer } from "../edits/candidate.ts";
import { hclKey, hclLiteral } from "../edits/hcl-text.ts";
import { yamlStep } from "../edits/journey.ts";
import { moveKey } from "../edits/key-edits.ts";
import { entryOf } from "../edits/set-entry.ts";
import { callWith, wrapExpression } from "../edits/value-edits.ts";
import { nestValue, openItem, shiftLines, yamlBlock } from "../edits/yaml-block-edits.ts";
import { textOf, wrapRange } from "../edits/yaml-scalar-edits.ts";
import type { Shape } from "../kubernetes/problem.ts";
import { code, type Phrase, say } from "../report/phrase.ts";
import { evaluateStandalone } from "../terraform/standalone.ts";
import { object, tuple } from "../value/build.ts";
import { isJsonObject, jsonAt } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import { holdsSensitive, type TreeNode } from "../value/tree.ts";
import { isKnown } from "../value/unknown.ts";
import type { Mapping, Sequence, StringValue, Value } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import { defaultShape, holdsStrings, isEmpty, mendedFrom, shapeOf, textLike } from "./meaning.ts";
import type { Scene } from "./rule.ts";
import { lineAt } from "./yaml-lines.ts";

/** The same content in another shape, and the edits that are particular to that change. */
export interface Reshaping {
  readonly value: Value;
  readonly remedy: Phrase;
  readonly fixes?: () => Candidate[];
}

/** What the author may have meant, if the value must have this shape. */
export function reshapings(node: TreeNode, shape: Shape, scene: Scene): Reshaping[] {
  const { value } = node;
  const origin = mendedFrom(value);
  if (shapeOf(value) === shape || value.kind === "unknown") return [];
  if (isEmpty(value)) {
    const empty = shape === "list" ? tuple([], origin) : shape === "map" ? object([], origin) : undefined;
    return empty ? [{ value: empty, remedy: say`Write ${code(shape === "list" ? "[]" : "{}")}.` }] : [];
  }
  if (value.kind === "string" && (shape === "list" || shape === "map")) {
    const decoded = decode(value, shape, scene);
    if (decoded) return [decoded];
  }
  if (shape === "list" && "entries" in value) return [...namesAndValues(node, value), asOnlyItem(node, scene)];
  if (shape === "list") return [...splitAtCommas(value, scene), asOnlyItem(node, scene), ...asNamedItem(node, scene)];
  if (shape === "map") return "items" in value ? mergedItems(value) : nested(node, scene);
  return "items" in value
    ? isFileName(node)
      ? encoded(node, scene)
      : joined(value, scene)
    : "entries" in value
      ? asText(node, value, scene)
      : [];
}

function mapping(like: Value, entries: readonly (readonly [string, Value])[]): Mapping {
  return object(
    entries.map(([name, value]) => ({ key: textLike(like, name), value })),
    mendedFrom(like),
  );
}

function decode(text: StringValue, shape: Shape, { files }: Scene): Reshaping | undefined {
  const read = readYaml(text, "helm");
  if (!read.ok || shapeOf(read.value) !== shape) return undefined;
  const remedy = say`Give the ${shape} itself, not its text.`;
  const call = files.expressionAt(text.origin.span)?.expression;
  const encoded = call?.kind === "call" && /^(json|yaml)encode$/.test(call.name) ? call.arguments[0] : undefined;
  const unwrapped = encoded && [{ span: text.origin.span, text: files.slice(encoded.span) }];
  return {
    value: read.value,
    remedy,
    fixes: () => [...offer(remedy, unwrapped), ...callWith(files, text, "yamldecode")],
  };
}

function asOnlyItem(node: TreeNode, { files, root }: Scene): Reshaping {
  const { value } = node;
  const remedy = say`Make it a list of one item.`;
  const fixes = (): Candidate[] => {
    const yaml = yamlStep(value);
    const block = yamlBlock(files, node);
    if (entryOf(value)) return offer(remedy, moveKey(files, root, node, [...node.path, 0]));
    if (yaml)
      return offer(remedy, yaml.style === "block" ? block && openItem(files, block) : wrapRange(yaml, "[", "]"));
    return wrapExpression(files, value, "[", "]", remedy);
  };
  return { value: tuple([value], mendedFrom(value)), remedy, fixes };
}

function splitAtCommas(value: Value, { files }: Scene): Reshaping[] {
  if (value.kind !== "string" || !/^[^\s=,]+(, ?[^\s=,]+)+$/.test(value.value)) return [];
  const remedy = say`Write a list, with an item for each part.`;
  const yaml = yamlStep(value);
  const fixes = (): Candidate[] =>
    yaml ? offer(remedy, wrapRange(yaml, "[", "]")) : wrapExpression(files, value, 'split(",", ', ")", remedy);
  return [
    {
      value: tuple(
        value.value.split(/, ?/).map((part) => textLike(value, part)),
        mendedFrom(value),
      ),
      remedy,
      fixes,
    },
  ];
}

function asNamedItem({ value, path }: TreeNode, { files }: Scene): Reshaping[] {
  if (value.kind !== "string" || !/secrets$/i.test(String(path.at(-1)))) return [];
  const remedy = say`Write a list of objects with a ${code("name")}.`;
  const yaml = yamlStep(value);
  const fixes = (): Candidate[] =>
    yaml
      ? offer(remedy, wrapRange(yaml, "[{ name: ", " }]"))
      : wrapExpression(files, value, "[{ name = ", " }]", remedy);
  return [{ value: tuple([mapping(value, [["name", value]])], mendedFrom(value)), remedy, fixes }];
}

function namesAndValues({ path }: TreeNode, map: Mapping): Reshaping[] {
  const isEnvironment = /env/i.test(String(path.at(-1))) && !map.entries.has("name");
  const items = [...map.entries].map(([name, { value }]) =>
    mapping(map, [
      ["name", textLike(map, name)],
      ["value", value],
    ]),
  );
  return isEnvironment
    ? [
        {
          value: tuple(items, mendedFrom(map)),
          remedy: say`Write a list of ${code("name")} and ${code("value")} pairs.`,
        },
      ]
    : [];
}

function mergedItems(list: Sequence): Reshaping[] {
  const entries = list.items.map((item): (readonly [string, Value])[] | undefined => {
    if (!("entries" in item)) return undefined;
    const [name, value] = [item.entries.get("name")?.value, item.entries.get("value")?.value];
    if (name?.kind === "string" && value && item.entries.size === 2) return [[name.value, value]];
    return [...item.entries].map(([key, entry]) => [key, entry.value]);
  });
  const merged = entries.every((item) => item !== undefined) ? mapping(list, entries.flat()) : undefined;
  return merged?.entries.size === entries.flat().length
    ? [{ value: merged, remedy: say`Write a map, without the dashes or brackets.` }]
    : [];
}

/** A scalar that stands for the one field of a map that it fits, such as `enabled` or an item's `name`. */
function nested(node: TreeNode, { files, root, defaults }: Scene): Reshaping[] {
  const { value, path } = node;
  const fallback = jsonAt(defaults, path);
  const keys = isJsonObject(fallback) ? Object.keys(fallback) : [];
  const [, repository, tag] = /^(.+):([\w.-]+)$/.exec(scalarText(value) ?? "") ?? [];
  if (repository && tag && keys.includes("repository") && keys.includes("tag")) {
    const image = mapping(value, [
      ["repository", textLike(value, repository)],
      ["tag", textLike(value, tag)],
    ]);
    return [{ value: image, remedy: say`Give the ${code("repository")} and the ${code("tag")} apart.` }];
  }
  const [, label, text] = /^([\w./-]+)[=:] ?([\w.-]+)$/.exec(scalarText(value) ?? "") ?? [];
  if (label && text && holdsStrings(path.at(-1))) {
    return [
      { value: mapping(value, [[label, textLike(value, text)]]), remedy: say`Write a map, with the label as its key.` },
    ];
  }
  const name =
    value.kind === "bool"
      ? keys.find((key) => /^(enabled?|create)$/.test(key))
      : /secrets$/i.test(String(path.at(-2)))
        ? "name"
        : undefined;
  if (!name) return [];
  const remedy = say`Put the value below ${code(name)}.`;
  const fixes = (): Candidate[] => {
    const yaml = yamlStep(value);
    if (entryOf(value)) return offer(remedy, moveKey(files, root, node, [...path, name]));
    if (yaml) return offer(remedy, nestValue(files, node, yaml, name));
    return wrapExpression(files, value, `{ ${hclKey(name)} = `, " }", remedy);
  };
  return [{ value: mapping(value, [[name, value]]), remedy, fixes }];
}

function joined(list: Sequence, { files }: Scene): Reshaping[] {
  const texts = list.items.map(scalarText);
  const remedy = say`Write one string, with commas between the items.`;
  const fixes = () => wrapExpression(files, list, 'join(",", ', ")", remedy);
  return texts.includes(undefined) ? [] : [{ value: textLike(list, texts.join(",")), remedy, fixes }];
}

/** A file's content that was written as structure, where its text is wanted. */
function encoded(node: TreeNode, { files }: Scene): Reshaping[] {
  const { value, path } = node;
  const yaml = yamlStep(value);
  const block = yaml?.style === "block" ? yamlBlock(files, node) : undefined;
  if (block && yaml) {
    const remedy = say`Make it a text, with ${code("|")} after the key.`;
    const column = yaml.start - lineAt(yaml.document, yaml.start).start;
    const text = `${shiftLines(" ".repeat(column) + textOf(yaml), -column)
      .trimEnd()
      .replaceAll("\r", "")}\n`;
    const edit = insert(block.key.file, block.key.end + 1, " |");
    return [{ value: textLike(value, text), remedy, fixes: () => offer(remedy, [edit]) }];
  }
  if (yaml || entryOf(value) || !isKnown(value) || holdsSensitive(value)) return [];
  const name = /json/i.test(String(path.at(-1))) || holdsStrings(path.at(-2)) ? "jsonencode" : "yamlencode";
  const text = scalarText(evaluateStandalone(`${name}(${hclLiteral(value)})`)) ?? "";
  return [
    {
      value: textLike(value, text),
      remedy: say`Encode it with ${code(name)}.`,
      fixes: () => callWith(files, value, name),
    },
  ];
}

function asText(node: TreeNode, map: Mapping, scene: Scene): Reshaping[] {
  if (node.key) return isTextField(node, scene) ? encoded(node, scene) : [];
  const [only, ...others] = map.entries.values();
  if (only && others.length === 0 && only.key.value === "name")
    return [{ value: only.value, remedy: say`Write the name alone.` }];
  const text = only && others.length === 0 ? scalarText(only.value) : undefined;
  const pair = text === undefined ? undefined : textLike(map, `${only?.key.value}: ${text}`);
  return pair ? [{ value: pair, remedy: say`Put the item in quotes.` }] : [];
}

function isFileName({ path }: TreeNode): boolean {
  return /\.(ya?ml|json)$/.test(String(path.at(-1)));
}

/** A map below a label is a key that was split, not a text. */
function isTextField(node: TreeNode, scene: Scene): boolean {
  const parent = String(node.path.at(-2));
  const isAnnotation =
    /annotations$/i.test(parent) && (!yamlStep(node.value) || String(node.path.at(-1)).includes("/"));
  return (
    isFileName(node) ||
    isAnnotation ||
    /^(data|stringData)$/.test(parent) ||
    defaultShape(scene, node.path) === "string"
  );
}
