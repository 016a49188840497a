import type { Attribute, Block, Body, Expression, ObjectItem } from "../syntax.ts";
import { constantText } from "../walk.ts";
import { asBareExpression, withTemplates } from "./json.ts";
import { SyntaxFault } from "./scanner.ts";

/** JSON cannot tell a block from an object. These are the blocks in each kind of body, with their number of labels. */
const BLOCKS = new Map(
  Object.entries({
    file: { resource: 2, data: 2, module: 1, variable: 1, output: 1, locals: 0, terraform: 0 },
    terraform: { required_providers: 0 },
    resource: { dynamic: 1, lifecycle: 0, metadata: 0 },
    module: { lifecycle: 0 },
    data: { lifecycle: 0 },
    dynamic: { content: 0 },
    content: { dynamic: 1 },
  }).map(([parent, blocks]) => [parent, new Map<string, number>(Object.entries(blocks))]),
);

/** The body of a `.tf.json` file, or with `variables`, of a `.tfvars.json` file, whose strings are only text. */
export function jsonBody(json: Expression, kind: string): Body {
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  for (const item of propertiesOf(json)) {
    const name = constantText(item.key) ?? "";
    const labels = BLOCKS.get(kind)?.get(name);
    if (labels !== undefined) for (const block of blocksOf(item, name, labels, [])) blocks.push(block);
    else if (name !== "//") {
      const value = argumentOf(item.value, kind, name);
      attributes.push({ kind: "attribute", span: item.span, name, nameSpan: item.key.span, value });
    }
  }
  return { span: json.span, attributes, blocks };
}

function argumentOf(json: Expression, parent: string, name: string): Expression {
  if (parent === "variable") return name === "type" ? asBareExpression(json) : json;
  if (parent === "output" && name === "type") return asBareExpression(json);
  if (parent === "dynamic" && name === "iterator") return asBareExpression(json);
  // Provider 2's `set` blocks look like provider 3's list, but for one that is written alone.
  if (
    (parent === "resource" || parent === "data") &&
    json.kind === "object" &&
    /^set(_list|_sensitive|_wo)?$/.test(name)
  ) {
    return { kind: "tuple", span: json.span, items: [withTemplates(json)] };
  }
  return parent === "variables" || parent === "file" ? json : withTemplates(json);
}

function blocksOf(item: ObjectItem, type: string, missing: number, labels: readonly string[]): Block[] {
  if (missing > 0) {
    return propertiesOf(item.value).flatMap((inner) =>
      blocksOf(inner, type, missing - 1, [...labels, constantText(inner.key) ?? ""]),
    );
  }
  return objectsOf(item.value).map((json) => {
    const span = json === item.value ? item.span : json.span;
    return { kind: "block", span, type, labels, header: item.key.span, body: jsonBody(json, type) };
  });
}

function objectsOf(json: Expression): readonly Expression[] {
  if (json.kind === "literal" && json.value === null) return [];
  return json.kind === "tuple" ? json.items : [json];
}

function propertiesOf(json: Expression): ObjectItem[] {
  return objectsOf(json).flatMap((object) => {
    if (object.kind !== "object") throw new SyntaxFault("Expected a JSON object.", object.span);
    return object.items;
  });
}
