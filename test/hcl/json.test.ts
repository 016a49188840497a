import { expect, it } from "vitest";
import { parseFile } from "../../src/hcl/parse.ts";
import { constantText } from "../../src/hcl/walk.ts";

const text = String.raw`{
  "//": "a comment",
  "variable": { "v": { "type": "list(string)", "default": "#{x}" } },
  "resource": [{ "helm_release": { "r": {
    "name": "a\n#{upper(\"b\")}",
    "set": { "name": "n", "value": 1.5 },
    "dynamic": { "set_list": { "for_each": [], "content": { "name": "n" } } }
  } } }]
}`.replaceAll("#", "$");
const slice = ({ span }) => text.slice(span.start, span.end);
const [variable, resource] = parseFile("main.tf.json", text).node.blocks;

it("finds blocks and their labels", () => {
  expect(resource.labels).toEqual(["helm_release", "r"]);
  expect(resource.body.blocks[0]).toMatchObject({ labels: ["set_list"], body: { blocks: [{ type: "content" }] } });
  expect(resource.body.attributes[1].value).toMatchObject({ kind: "tuple", items: [{ kind: "object" }] });
});

it("reads strings as templates, with spans that step over escapes", () => {
  const { parts } = resource.body.attributes[0].value;
  expect(parts.map(slice)).toEqual(["a", "\\n", '${upper(\\"b\\")}']);
  expect(constantText(parts[2].expression.arguments[0])).toBe("b");
});

it("reads a type as an expression, and defaults and var files as text", () => {
  expect(variable.body.attributes[0].value).toMatchObject({ kind: "call", name: "list" });
  expect(constantText(variable.body.attributes[1].value)).toBe("${x}");
  expect(constantText(parseFile("a.tfvars.json", '{"resource": "${x}"}').node.attributes[0].value)).toBe("${x}");
});

it.each(['{"a": 1,}', '{"a": 01}', "{a: 1}", '{"a": "\\x"}', "{} x", "1", '{"locals": {"a": "${"}}', "[".repeat(9999)])(
  "refuses bad JSON, case %#",
  (source) => expect(parseFile("main.tf.json", source).error.message).toMatch(/^(Expected|This|The code)/),
);
