import { parse as referenceParse } from "@cdktf/hcl2json";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseExpression, parseFile, parseTemplate } from "../../src/hcl/parse.ts";
import { childNodes, constantText, nodesAround } from "../../src/hcl/walk.ts";
import { contains, positionAt } from "../../src/workspace/span.ts";

const isValid = (text) =>
  referenceParse("main.tf", text).then(
    () => true,
    () => false,
  );

/** The expression with brackets around each operation, and around what a splat applies to each item. */
function grouped(text) {
  const show = (node) => {
    if (node.kind === "binary") return `(${show(node.left)} ${node.operator} ${show(node.right)})`;
    if (node.kind === "unary") return `(${node.operator}${show(node.operand)})`;
    if (node.kind === "conditional")
      return `(${show(node.condition)} ? ${show(node.whenTrue)} : ${show(node.whenFalse)})`;
    if (node.kind === "splat") return `${show(node.target)}<${show(node.each)}>`;
    if (node.kind === "index") return `${show(node.target)}[${show(node.key)}]`;
    if (node.kind === "member") return `${show(node.target)}.${node.name}`;
    return node.kind === "splat-item" ? "*" : text.slice(node.span.start, node.span.end);
  };
  return show(parseExpression("e", text).node);
}

const VALID = [
  "",
  "\uFEFFa = 1",
  "a = 1\r\nb {\r\n\tc = <<E\r\nx\r\nE\r\n}\r\n",
  "größe-1 = _x",
  "a = 1e3",
  "a = {\n b = x\n (c) = 2\n}",
  'a = { b: 1, "c" = 2, }',
  "a = [\n1, # one\n2, // two\n/* three */ ]",
  "a = provider::ns::fn(1, b...)",
  'a "b" c { d = 1 }',
  "a {}",
  'a = "${\n1\n}"',
  'a = "$$${b} %%{c} \\u00e9 \\U0001F600"',
  "a = {\n for k, v in b :\n k => v...\n if v\n}",
  "a = [format(1), iffy]",
  "a = b.*.c.0[1]",
  "a = <<-E\n  x\n  E  \n",
  "a = f(<<E\nx\nE\n)",
];

const INVALID = [
  ["a = 1 b = 2", 1, /new line/],
  ["a = { b = 1 c = 2 }", 1, /comma or a new line/],
  ["a = 1\na = 2", 2, /already set/],
  ['\na = "x\ny"', 2, /not closed/],
  ["a = 1 +\n2", 1, /Expected an expression/],
  ["a = 0x1f", 1, /new line/],
  ["a = b.0.1", 1, /second index/],
  ["a = 1.2.3", 1, /valid number/],
  ['a = "\\."', 1, /valid escape/],
  ['a = "\\uD800"', 1, /no character/],
  ["a = <<E\nx\nE", 1, /heredoc is not closed/],
  ["a {\n b = 1\n", 1, /never closed/],
  ["a { b = 1\n}", 1, /one line/],
  ["a { b {} }", 1, /Expected =/],
  ['a "${b}" {}', 1, /label/],
  ["}", 1, /closes nothing/],
  ["a = 1 /* x", 1, /comment/],
  ['a = "%{ if b }"', 1, /endif/],
  ['a = "%{ endfor }"', 1, /closes nothing/],
  ["a = [for b in c : b => b]", 1, /end of for/],
  ["a = { for = 1 }", 1, /name after for/],
  ["a = 'b'", 1, /Expected an expression/],
  ["a = f(b..., c)", 1, /expanded/],
];

describe("the grammar", () => {
  it.each(VALID)("accepts %j, as HashiCorp's parser does", async (text) => {
    expect(parseFile("main.tf", text).error).toBeUndefined();
    expect(await isValid(text)).toBe(true);
  });

  it.each(INVALID)("refuses %j, as HashiCorp's parser does", async (text, line, message) => {
    const { error } = parseFile("main.tf", text);
    expect(error.message).toMatch(message);
    expect(positionAt(text, error.span.start).line).toBe(line);
    expect(await isValid(text)).toBe(false);
  });

  it.each([
    ["a ? b : c ? d : e", "(a ? b : (c ? d : e))"],
    ["a - b - c * d % e", "((a - b) - ((c * d) % e))"],
    ["!a && b || c == d < e", "(((!a) && b) || (c == (d < e)))"],
    ["-a.b[0]", "(-a.b[0])"],
    ["a.*.b[0]", "a<*.b>[0]"],
    ["a[*].b[0]", "a<*.b[0]>"],
    ["a[*].b[*].c", "a<*.b<*.c>>"],
  ])("groups %s", (text, expected) => expect(grouped(text)).toBe(expected));

  it.each(["(", "[", "-", "{a=", '"${', "a+", "a.", "a?b:", "f("])("refuses %s nested past the limit", (opener) => {
    expect(parseExpression("e", opener.repeat(100_000)).error.message).toMatch(/limit of 200 levels/);
  });
});

describe("spans", () => {
  const text = '\uFEFFb "é" {\r\n  a = { k = "x\\n${y}" } # note\r\n}\r\n';
  const slice = ({ span }) => text.slice(span.start, span.end);

  it("cover each node and no blank or comment after it", () => {
    const start = text.indexOf("y");
    const nodes = nodesAround(parseFile("f", text).node, { file: "f", start, end: start + 1 });
    expect(nodes.slice(1).map(slice)).toEqual([
      'a = { k = "x\\n${y}" }',
      '{ k = "x\\n${y}" }',
      'k = "x\\n${y}"',
      '"x\\n${y}"',
      "${y}",
      "y",
    ]);
    expect(slice({ span: nodes[0].header })).toBe('b "é"');
    expect(nodes[4].parts.map(slice)).toEqual(["x", "\\n", "${y}"]);
  });

  it("follow a file's text when it changes but keeps its length", () => {
    const valueIn = (source) => constantText(parseFile("f", source).node.attributes[0].value);
    expect([valueIn('a = "1"'), valueIn('a = "2"')]).toEqual(["1", "2"]);
  });
});

describe("any input", () => {
  const tokens = `a b for in if else endif endfor null 1 . ... * , : ? = == => - ! < ( ) [ ] { } " \${ %{ ~} $\${ $ \\ \\n # /* */ ::`;
  const token = fc.constantFrom(...tokens.split(" "), " ", "\n", "\r\n", "<<E\n", "<<-E\n", "\nE\n", "é");
  const soup = fc.array(token, { maxLength: 12 }).map((parts) => parts.join(""));

  function expectSound(node, text) {
    if (node.kind === "text" && node.span.end - node.span.start === node.text.length) {
      expect(text.slice(node.span.start, node.span.end)).toBe(node.text);
    }
    for (const child of childNodes(node)) {
      expect(contains(node.span, child.span)).toBe(true);
      expectSound(child, text);
    }
  }

  it("ends with a sound tree, or a diagnostic inside the text", () => {
    const property = fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), (text) => {
      const results = [
        parseFile("f", text),
        parseFile("f.tf.json", text),
        parseTemplate("f", text),
        parseExpression("f", text),
      ];
      for (const { node, error } of results) {
        if (node) expectSound(node, text);
        else expect(error.span.end).toBeLessThanOrEqual(text.length);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it("is valid exactly if HashiCorp's parser says so", async () => {
    const brackets = fc.constantFrom(["", ""], ["[", "]"], ["{", "}"], ['"', '"'], ["<<E\n", "\nE"]);
    const property = fc.asyncProperty(brackets, soup, async ([open, close], inner) => {
      const text = `x = ${open}${inner}${close}\n`;
      expect(parseFile("f", text).error === undefined).toBe(await isValid(text));
    });
    await fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});
