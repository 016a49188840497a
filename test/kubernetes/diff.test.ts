import { describe, expect, test } from "vitest";
import { diffObjects } from "../../src/kubernetes/diff.ts";
import { mapTexts, markersInWords, maskedObject, sensitiveMarker } from "../../src/secrets/markers.ts";
import { isMarker, markerFor } from "../../src/value/unknown.ts";
import { deployment } from "../support/kubernetes.ts";

const NOTHING_FOLDED = { versionLabels: 0, checksums: 0, random: 0 };
const CONTAINER = "spec.template.spec.containers[name=app]";
const object = (kind, rest = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name: "a", ...metadata },
  ...rest,
});
const fieldsOf = (before, after) =>
  mapTexts(
    diffObjects([before], [after], {}).objects.flatMap(({ fields }) => fields),
    markersInWords,
  );
const redactObject = (object) => mapTexts(maskedObject(object), markersInWords);
const base64 = (text) => Buffer.from(text).toString("base64");

test("objects are matched by group, kind, namespace and name", () => {
  const before = [object("A"), object("B", {}, { namespace: "a" }), object("C", { apiVersion: "c.io/v1" })];
  const after = [object("C", { apiVersion: "c.io/v2" }), object("A"), object("B", {}, { namespace: "b" })];
  expect(diffObjects(before, after, {})).toEqual({
    folded: NOTHING_FOLDED,
    objects: [
      { change: "removed", kind: "B", name: "a", namespace: "a", fields: [] },
      {
        change: "changed",
        kind: "C",
        name: "a",
        namespace: null,
        fields: [{ path: "apiVersion", before: "c.io/v1", after: "c.io/v2" }],
      },
      { change: "added", kind: "B", name: "a", namespace: "b", fields: [] },
    ],
  });
});

test("named items are matched by name, and a change of type shows", () => {
  const [a, b] = [
    { name: "A", value: "1" },
    { name: "B", value: "2" },
  ];
  expect(fieldsOf(deployment({ env: [b] }), deployment({ env: [a, { ...b, value: 2 }] }))).toEqual([
    { path: `${CONTAINER}.env[name=B].value`, before: "'2'", after: "2" },
    { path: `${CONTAINER}.env[name=A]`, before: null, after: "name: A\nvalue: '1'" },
  ]);
  expect(fieldsOf(deployment({ env: [a, b] }), deployment({ env: [b, a] }))).toEqual([
    { path: `${CONTAINER}.env (order)`, before: "- A\n- B", after: "- B\n- A" },
  ]);
});

test("an object that starts to name its namespace is still the same one", () => {
  expect(fieldsOf(object("A"), object("A", {}, { namespace: "a" }))).toEqual([
    { path: "metadata.namespace", before: null, after: "a" },
  ]);
});

test("a null is the same as no field", () => {
  expect(fieldsOf(object("A", { spec: null }), object("A"))).toEqual([]);
});

test("long text is cut to its changed lines", () => {
  const text = (word) => Array.from({ length: 40 }, (_, line) => (line % 30 === 1 ? word : line)).join("\n");
  expect(
    fieldsOf(
      object("ConfigMap", { data: { "a.conf": text("old") } }),
      object("ConfigMap", { data: { "a.conf": text("new") } }),
    ),
  ).toEqual([
    {
      path: 'data["a.conf"]',
      before: "0\nold\n2\n3\n...\n29\n30\nold\n32\n33",
      after: "0\nnew\n2\n3\n...\n29\n30\nnew\n32\n33",
    },
  ]);
});

describe("folding", () => {
  test("version labels and checksums are counted, not shown", () => {
    const at = (version) =>
      object("A", {}, { labels: { "helm.sh/chart": version }, annotations: { "checksum/config": version } });
    expect(diffObjects([at("1")], [at("2")], {})).toEqual({
      objects: [],
      folded: { versionLabels: 1, checksums: 1, random: 0 },
    });
  });

  test("a version in a selector is shown", () => {
    const at = (version) => object("Service", { spec: { selector: { version } } });
    expect(fieldsOf(at("a"), at("b"))).toEqual([{ path: "spec.selector.version", before: "a", after: "b" }]);
  });

  test("what differs between two renders of one side is random", () => {
    const at = (password, user) => [object("A", { password, user })];
    expect(diffObjects(at("p", "a"), at("q", "b"), { after: at("r", "b") })).toMatchObject({
      objects: [{ fields: [{ path: "user" }] }],
      folded: { random: 1 },
    });
  });

  test("an object with a random name is still one object", () => {
    const [one, two, three, four] = ["ab", "cd", "ef", "gh"].map((end) => [
      object("Job", {}, { name: `setup-${end}` }),
    ]);
    expect(diffObjects(one, two, { before: three, after: four })).toEqual({
      objects: [],
      folded: { ...NOTHING_FOLDED, random: 1 },
    });
  });
});

describe("what is hidden", () => {
  const secret = sensitiveMarker("var.password");

  test("a sensitive marker is a marker", () => {
    expect(isMarker(secret)).toBe(true);
    expect(secret).not.toBe(sensitiveMarker("var.token"));
  });

  test("of a Secret, only the keys are told", () => {
    const before = object("Secret", { data: { a: "one\ntwo" } });
    const after = object("Secret", { data: { a: "one\nthree" }, stringData: { b: 4 } });
    expect(fieldsOf(before, after)).toEqual([
      { path: "data.a", before: "(sensitive)", after: "(sensitive)" },
      { path: "stringData", before: null, after: "b: (sensitive)" },
    ]);
  });

  test("a Secret inside a List is hidden too", () => {
    const list = (a) => object("List", { items: [object("Secret", { data: { a } })] });
    expect(JSON.stringify([fieldsOf(list("one"), list("two")), redactObject(list("one"))])).not.toMatch(/one|two/);
  });

  test("markers are put in words: in names, keys, text and base64", () => {
    const id = markerFor("aws_iam_role.this.arn");
    const data = {
      [id]: `arn:${id}`,
      url: `db://a:${secret.toUpperCase()}@b`,
      header: `Basic ${base64(`a:${secret}`)}`,
      plain: base64("nothing secret here"),
    };
    expect(redactObject(object("ConfigMap", { data }, { name: id }))).toMatchObject({
      metadata: { name: "(known after apply)" },
      data: {
        "(known after apply)": "arn:(known after apply)",
        url: "db://a:(sensitive)@b",
        header: "Basic (sensitive)",
        plain: data.plain,
      },
    });
    expect(fieldsOf(object("A", { text: "a\nb" }), object("A", { text: `a\n${secret}` }))).toEqual([
      { path: "text", before: "a\nb", after: "a\n(sensitive)" },
    ]);
  });
});
