import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Case } from "../../scripts/cases/cases.ts";
import { score } from "../../scripts/cases/score.ts";
import { release, setBlock } from "../cli/run.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const annotated = (value: string) => release(setBlock("podAnnotations.scrape", value));
const failingAt = (line: number) => ({ kind: "fails", faults: [{ file: "infra/main.tf", lines: [line, line] }] });
const YAML = release("  values = [\"podAnnotations: { scrape: 'true' }\"]\n");

test.each([
  ["a fix that is written otherwise", failingAt(7), YAML, []],
  ["a fix that deploys something else", failingAt(7), annotated('"yes"'), ["repaired"]],
  ["a fault at another line", failingAt(2), YAML, ["found", "proven", "noise", "repaired"]],
  ["an error on a case that applies", { ...failingAt(7), kind: "silent" }, YAML, ["noise"]],
  [
    "a fix that is not checked in full",
    failingAt(7),
    YAML.replace("../chart", "oci://charts.invalid/web"),
    ["unchecked", "repaired"],
  ],
])("the accuracy command scores %s", async (_, labels, fixed, shortfalls) => {
  const folder = scratchFolder({
    "case.json": JSON.stringify(labels),
    "input/infra/main.tf": annotated('"true"'),
    "fixed/infra/main.tf": fixed,
  });
  cpSync("test/fixtures/cli/chart", join(folder, "input/chart"), { recursive: true });
  const env = { ...process.env, HELMPROOF_CACHE: scratchFolder(), HELMPROOF_OFFLINE: "true" };
  const marks = await score(new Case(folder), { scratch: scratchFolder(), env, hasCharts: true });
  expect(marks.filter(({ shortfall }) => shortfall).map(({ measure }) => measure)).toEqual(shortfalls);
});
