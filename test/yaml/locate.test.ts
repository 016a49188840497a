import { describe, expect, test } from "vitest";
import { object, string, tuple, withSensitivity, written } from "../../src/value/build.ts";
import { joinTexts } from "../../src/value/text.ts";
import { nodeAt, valueAt } from "../../src/value/tree.ts";
import { NUMBER } from "../../src/value/type.ts";
import { unknown } from "../../src/value/unknown.ts";
import { locate } from "../../src/yaml/locate.ts";
import { readYaml } from "../../src/yaml/read.ts";
import { renderTemplate } from "../support/templates.ts";
import { fileText, literal, somewhere } from "../support/values.ts";

const read = (document) => readYaml(document, "helm").value;
const locateAt = (document, ...path) => {
  const { start, end } = valueAt(read(document), path).origin;
  return locate(document, start, end);
};
const textAt = (source, { start, end }) => source.slice(start, end);

describe("in a file", () => {
  const source = '\ufeffé: "x"\r\nlist:\r\n  - [1]\r\nblock: |\r\n  text\r\nnone: # note\r\nlast: 1\r\n';
  const root = read(fileText(source));

  test.each([
    ["é", '"x"', "quoted"],
    ["list", "- [1]", "block"],
    ["block", "|\r\n  text", "block-scalar"],
    ["last", "1", "plain"],
  ])("%s and its key lead to their text", (name, text, style) => {
    const { key, value } = nodeAt(root, [name]);
    expect([key, value].map(({ origin }) => textAt(source, origin.span))).toEqual([name, text]);
    expect(value.origin).toMatchObject({ step: "yaml", style });
  });

  test("an absent value lies right after its colon", () => {
    const afterColon = source.indexOf("none:") + 5;
    expect(valueAt(root, ["none"]).origin.span).toMatchObject({ start: afterColon, end: afterColon });
  });

  test("a string keeps the pieces of its text", () => {
    expect(valueAt(root, ["é"]).pieces.map(({ span }) => textAt(source, span))).toEqual(["x"]);
  });
});

describe("in a template", () => {
  test.each([
    ["a: ${x}\n", "1.10", "${x}"],
    ['a: "v${x}"\n', "1", '"v${x}"'],
    ["a: ${x}-${x}\n", "1", "${x}-${x}"],
    ["a: ${x}\n", "", "${x}"],
    ["a: ${x}\n", "pass #word\n", "${x}"],
    ["a: ${x}\n", "[1, 2]", "${x}"],
  ])("%j with %j is exactly the author's %s", (source, x, text) => {
    const { span, exact, syntax, inserted } = locateAt(renderTemplate(source, { x }), "a");
    expect([textAt(source, span), exact, syntax, inserted[0].value.value]).toEqual([text, true, "template", x]);
  });

  test("YAML that an interpolation brings along leads into its own file", () => {
    const inner = "b: 1\nc:\nd: true\n";
    const document = renderTemplate("a: 0\n${more}", { more: fileText(inner, "more.yaml") });
    const { span, exact, syntax, via } = locateAt(document, "d");
    expect([span.file, textAt(inner, span), exact, syntax, via.length]).toEqual([
      "more.yaml",
      "true",
      true,
      "plain",
      1,
    ]);
    expect(locateAt(document, "c").span).toEqual({ file: "more.yaml", start: 7, end: 7 });
  });

  test("YAML that was computed leads to the interpolation, and not exactly", () => {
    const source = "${more}\n";
    const { span, exact } = locateAt(renderTemplate(source, { more: "b: 1\nc: 2" }), "c");
    expect([textAt(source, span), exact]).toEqual(["${more}", false]);
  });

  test("a scalar that takes only the start of an interpolation is not exact", () => {
    expect(locateAt(renderTemplate("a: x${more}\n", { more: "1\nb: 2" }), "a").exact).toBe(false);
  });

  test("only what overlaps a secret is sensitive", () => {
    const secret = withSensitivity(literal("123"), true);
    const root = read(renderTemplate("a: ${secret}\nb: x-${secret}\nc: 1\n${secret}: 2\n", { secret }));
    expect([...root.entries.values()].map(({ key, value }) => [!!key.sensitive, !!value.sensitive])).toEqual([
      [false, true],
      [false, true],
      [false, false],
      [true, false],
    ]);
  });
});

describe("what was encoded", () => {
  const at = (start) => written({ file: "main.tf", start, end: start + 1 });
  const [key, text, later] = [string("list", at(1)), string("true", at(2)), unknown("later", at(3), NUMBER)];
  const empty = object([], at(4));
  const list = tuple([text, later, empty], at(5));
  const encoded = (value, piece) => ({ value, pieces: [{ kind: "encoded", length: value.length, ...piece }] });
  const glue = (value) => string(value, somewhere);
  const encode = (written) =>
    joinTexts(
      [
        ...[glue("{"), encoded('"list"', { key, value: list }), glue(":[")],
        ...[encoded(written, { value: text }), glue(","), encoded(`"${later.marker}"`, { value: later }), glue(",")],
        ...[encoded("{}", { value: empty }), glue("]}")],
      ],
      somewhere,
    );

  test("keeps its origins and its unknowns' types, also inside a template", () => {
    const node = nodeAt(read(renderTemplate("a: ${json}\n", { json: encode('"true"') })), ["a", "list"]);
    expect([node.key, node.value, ...node.value.items].map(({ origin }) => origin)).toEqual([1, 5, 2, 3, 4].map(at));
    expect(node.value.items[1].type).toEqual(NUMBER);
  });

  test("is read anew once its quotes were taken away", () => {
    expect(valueAt(read(encode("true")), ["list", 0])).toMatchObject({
      kind: "bool",
      origin: { step: "yaml", from: at(2) },
    });
  });
});
