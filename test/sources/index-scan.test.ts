import fc from "fast-check";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { indexEntries } from "../../src/sources/charts/index-scan.ts";

const versions = async (index: string, chart: string) =>
  (await indexEntries(Buffer.from(index), chart)).map(({ version }) => version);

test("finds what parsing the whole index would, in any layout", async () => {
  const name = fc.constantFrom("app", "app-crds", "ap", "123", "true", "entries", "é");
  const description = fc.constantFrom("plain", "app:\n  app:\n- version: 9", "entries:\n\n  app:", "é ".repeat(90));
  const entry = fc.record({ description, version: fc.constantFrom("1.10", "2.0.0"), urls: fc.constant(["a.tgz"]) });
  const layout = fc.record({
    indent: fc.constantFrom(2, 4),
    noArrayIndent: fc.boolean(),
    flowLevel: fc.constantFrom(-1, 0, 2),
  });
  const saving = fc.constantFrom(
    (text: string) => text,
    (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n").trimEnd()}`,
  );
  const index = fc.dictionary(name, fc.array(entry, { maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(index, name, layout, saving, async (entries, chart, options, save) => {
      const text = save(dump({ entries, generated: "today" }, options));
      expect(await versions(text, chart)).toEqual((entries[chart] ?? []).map(({ version }) => version));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("does not parse the other charts", async () => {
  const index = "entries:\n  a:\n  - {{{\n  app:\n  - version: 1.10\n    urls: [x]\n  z:\n  - ]]\n";
  expect(await versions(index, "app")).toEqual(["1.10"]);
  expect(await versions(index, "absent")).toEqual([]);
});

test("reads JSON, and a page that is no index is named as such", async () => {
  const index = JSON.stringify({ entries: { app: [{ version: "1.0.0", urls: ["x"] }] } });
  expect(await versions(index, "app")).toEqual(["1.0.0"]);
  expect(await versions(index, "__proto__")).toEqual([]);
  await expect(versions("<html></html>", "app")).rejects.toThrow("index.yaml lists no charts");
});
