import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { callFunction } from "../../../src/terraform/functions/call.ts";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";
import { fromJson, toJson, valueAt, walk } from "../../../src/value/tree.ts";
import { memoryWorkspace } from "../../../src/workspace/memory.ts";

const firstStep = (origin) => (origin.from ? firstStep(origin.from) : origin);
const textAt = (source, { start, end }) => source.slice(start, end);

/** Each piece as its text and its kind. */
function piecesOf({ value, pieces }) {
  let at = 0;
  return pieces
    .filter((piece) => piece.length > 0)
    .map((piece) => {
      at += piece.length;
      return [value.slice(at - piece.length, at), piece.sensitive ? "sensitive" : piece.kind];
    });
}

describe("a value leads back to where it was written", () => {
  test.each([
    ['lookup({ a = 42 }, "a", 0)', []],
    ['lookup({}, "a", 42)', []],
    ["coalesce(null, 42)", []],
    ["element([1, 42], 1)", []],
    ["one([42])", []],
    ["nonsensitive(sensitive(42))", []],
    ["tostring(42)", []],
    ["merge({ a = 1 }, { a = 42 })", ["a"]],
    ["concat([1], [42])", [1]],
    ["flatten([[[42]]])", [0]],
    ["values({ a = 42 })", [0]],
    ['zipmap(["a"], [42])', ["a"]],
    ['distinct([42, "x"])', [0]],
    ["jsondecode(jsonencode({ a = [42] }))", ["a", 0]],
    ["yamldecode(yamlencode({ a = [42] }))", ["a", 0]],
    ['jsondecode("{\\"a\\": ${jsonencode([42])}}")', ["a", 0]],
  ])("%s", (source, path) => {
    const { origin } = valueAt(evaluateStandalone(source), path);
    expect(textAt(source, firstStep(origin).span)).toBe("42");
  });

  test("a result names its call and its arguments", () => {
    const { origin } = evaluateStandalone('sha1("a")');
    expect(origin).toMatchObject({ step: "call", name: "sha1", arguments: [{ value: "a" }] });
  });

  test("a key keeps its place through merge and keys", () => {
    const source = "keys(merge({ name = 1 }))";
    expect(textAt(source, evaluateStandalone(source).items[0].origin.span)).toBe("name");
  });

  test("jsondecode of a file points into the file", () => {
    const json = '{\n\t"a": [true, "text"]\n}';
    const value = evaluateStandalone('jsondecode(file("v.json"))', memoryWorkspace({ "v.json": json }));
    const { span } = valueAt(value, ["a", 1]).origin;
    expect([span.file, textAt(json, span)]).toEqual(["v.json", '"text"']);
  });
});

describe("pieces", () => {
  test.each([
    'join("--", ["ab", "cd"])',
    'format("a%sc%%d", "b")',
    'formatlist("a%s", ["bc"])[0]',
    'replace("a.b.c", ".", "--")',
    'replace("key=value", "/(.*)=(.*)/", "$2 $1")',
    'trimspace("  ab ")',
    'trim("-ab-", "-")',
    'trimprefix(trimsuffix("abcd", "d"), "a")',
    'substr("abcd", 1, 2)',
    'split(",", "ab,cd")[1]',
    'regex("b.", "abcd")',
  ])("%s is made only of text that the author wrote", (source) => {
    const { value, pieces } = evaluateStandalone(source);
    expect(pieces.map((piece) => textAt(source, piece.span)).join("")).toBe(value);
  });

  test("indent adds computed spaces", () => {
    expect(piecesOf(evaluateStandalone('indent(2, "a\\nb")')).slice(-2)).toEqual([
      ["  ", "computed"],
      ["b", "written"],
    ]);
  });

  test.each(["yamlencode", "jsonencode"])("%s gives each key and leaf a piece of its own", (name) => {
    const text = evaluateStandalone(`${name}({ a = [1, "x"], b = {} })`);
    const encoded = piecesOf(text).filter(([, kind]) => kind === "encoded");
    expect(encoded.map(([written]) => written)).toEqual(['"a"', "1", '"x"', '"b"', "{}"]);
    const keys = text.pieces.filter((piece) => piece.key).map((piece) => [piece.key.value, toJson(piece.value)]);
    expect(keys).toEqual([
      ["a", [1, "x"]],
      ["b", {}],
    ]);
  });

  test.each([
    ["yamlencode", "yamldecode"],
    ["jsonencode", "jsondecode"],
  ])("what %s writes is covered by its pieces, and %s reads it back", (encoder, decoder) => {
    const span = { file: "main.tf", start: 0, end: 0 };
    const call = (name, value) => callFunction(name, [value], { span, identity: name, charge() {} });
    const unit = fc.constantFrom(..."a :#-\"'\\\n\t\ré😀", "a long word");
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 3 },
        fc.string({ unit, maxLength: 40 }),
        fc.constantFrom(null, true, 1.5),
        fc.array(tie("json"), { maxLength: 3 }),
        fc.dictionary(fc.string({ unit }), tie("json"), { maxKeys: 3, noNullPrototype: true }),
      ),
    }));
    const property = fc.property(json, (data) => {
      const text = call(encoder, fromJson(data, { step: "written", span }));
      expect(text.pieces.reduce((length, piece) => length + piece.length, 0)).toBe(text.value.length);
      expect(toJson(call(decoder, text))).toEqual(data);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("sensitivity", () => {
  test.each([
    ['join(",", ["a", sensitive("secret")])', "secret"],
    ['format("a=%s", sensitive("secret"))', "secret"],
    ['format("a=%03d", sensitive(7))', "007"],
    ['format("a=%s", sensitive(7))', "7"],
    ['upper("a${sensitive("secret")}")', "SECRET"],
    ['replace("a${sensitive("s.t")}", ".", "-")', "s-t"],
    ['yamlencode({ a = sensitive("secret"), b = 1 })', '"secret"'],
    ['jsonencode({ a = sensitive("secret"), b = 1 })', '"secret"'],
    ['base64encode("a${sensitive("b")}")', "YWI="],
  ])("%s marks just the secret text", (source, secret) => {
    const text = evaluateStandalone(source);
    expect(text.sensitive).toBe(true);
    expect(
      piecesOf(text)
        .flatMap(([part, kind]) => (kind === "sensitive" ? part : []))
        .join(""),
    ).toBe(secret);
  });

  test.each([
    'split(",", sensitive("a,b"))',
    'jsondecode(sensitive("{\\"a\\": [1]}"))',
    'yamldecode(sensitive("a: [1]"))',
    'sort([sensitive("a"), "b"])',
    'lookup({ a = [1] }, sensitive("a"))',
    'tolist(sensitive([1, "a"]))',
    'bcrypt(sensitive("a"))',
  ])("all of %s is sensitive", (source) => {
    expect([...walk(evaluateStandalone(source))].filter(({ value }) => !value.sensitive)).toEqual([]);
  });

  test("a sensitive element leaves its neighbours readable", () => {
    const { entries } = evaluateStandalone("merge({ a = sensitive(1) }, { b = 2 })");
    expect([...entries.values()].map(({ value }) => Boolean(value.sensitive))).toEqual([true, false]);
  });

  test.each([
    'tonumber("hunter2")',
    'regex("(hunter2", "")',
    'jsondecode("hunter2")',
    'yamldecode("a: *hunter2")',
    'lookup({}, "hunter2")',
    'format("%d", "hunter2")',
    'cidrhost("hunter2", 1)',
  ])("the error of %s does not quote the value", (source) => {
    expect(() => evaluateStandalone(source)).toThrow(/^(?!.*hunter2).+\.$/);
  });
});
