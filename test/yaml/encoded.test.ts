import { expect, test } from "vitest";
import { evaluateStandalone } from "../../src/terraform/standalone.ts";
import { nodeAt, walk } from "../../src/value/tree.ts";
import { readYaml } from "../../src/yaml/read.ts";

const OBJECT = `{ on = "true", n = 1.50, none = null, lines = "x\\ny\\n", long = "${"word ".repeat(30)}", list = [{ e = [] }, "é"] }`;

test.each([`yamlencode(${OBJECT})`, `jsonencode(${OBJECT})`, `"top:\\n  \${indent(2, yamlencode(${OBJECT}))}"`])(
  "every key and value leads to the HCL that was encoded (%#)",
  (source) => {
    const root = readYaml(evaluateStandalone(source), "helm").value;
    const [, ...nodes] = walk(nodeAt(root, ["top"])?.value ?? root);
    const textOf = ({ origin: { span } }) => source.slice(span.start, span.end);
    expect(nodes.map(({ key, value }) => `${key ? textOf(key) : "-"} ${textOf(value)}`)).toEqual([
      'lines "x\\ny\\n"',
      'list [{ e = [] }, "é"]',
      "- { e = [] }",
      "e []",
      '- "é"',
      `long "${"word ".repeat(30)}"`,
      "n 1.50",
      "none null",
      'on "true"',
    ]);
  },
);
