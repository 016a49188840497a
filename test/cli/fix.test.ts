import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { checkJson, FAULTY, project, release, setBlock } from "./run.ts";

const SAVED_AS = {
  plain: (text: string) => text,
  windows: (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  unterminated: (text: string) => text.trimEnd(),
};

it.each(Object.entries(SAVED_AS))("mends a %s file and changes nothing else", async (_name, save) => {
  const root = project({ "infra/main.tf": save(FAULTY) });
  expect(await checkJson(root, "--fix")).toMatchObject({
    status: 0,
    findings: [],
    fixed: [{ rule: "set-type-coercion" }],
  });
  const mended = FAULTY.replace('"true"\n', '"true"\n    type  = "string"\n');
  expect(readFileSync(join(root, "infra/main.tf"), "utf8")).toBe(save(mended));
});

it("does no more the second time than the first", async () => {
  const faultySet = fc.constantFrom(
    setBlock("podAnnotations.scrape", '"true"'),
    setBlock("podAnnotations.port", "8080"),
    setBlock("podAnnotations.example.com/team", '"web"'),
    setBlock("podAnnotations.ranges", '"10.0.0.0/8,172.16.0.0/12"'),
    setBlock("podAnnotations.config", "jsonencode({ a = 1, b = 2 })"),
  );
  const valuesLine = fc.constantFrom("replicas: 2", "tag: 1.10", "podAnnotations:\n  managed: yes", "replcas: 3");
  const sample = fc.record({
    sets: fc.uniqueArray(faultySet, { minLength: 1, maxLength: 4 }),
    lines: fc.uniqueArray(valuesLine, { minLength: 1, maxLength: 3 }),
    save: fc.constantFrom(...Object.values(SAVED_AS)),
  });
  const property = fc.asyncProperty(sample, async ({ sets, lines, save }) => {
    const files = {
      "infra/main.tf": save(release(`\n  values = [file("values.yaml")]\n${sets.join("")}`)),
      "infra/values.yaml": save(`${lines.join("\n")}\n`),
    };
    const root = project(files);
    const texts = () => Object.keys(files).map((file) => readFileSync(join(root, file), "utf8"));
    const first = await checkJson(root, "--fix");
    const once = texts();
    expect(once).not.toEqual(Object.values(files));
    expect(await checkJson(root, "--fix")).toMatchObject({ status: first.status, findings: first.findings, fixed: [] });
    expect(texts()).toEqual(once);
  });
  await fc.assert(property, { seed: 6, numRuns: 8, endOnFailure: true });
});
