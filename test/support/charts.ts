import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "helmproof-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const chartYaml = (name, more = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

/** Writes a chart called `app`, which lasts until the test ends. */
export function writeChart(files) {
  const path = join(temporaryFolder(), "app");
  for (const [file, content] of Object.entries({ "Chart.yaml": chartYaml("app"), ...files })) {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), content);
  }
  return { path, digest: createHash("sha256").update(JSON.stringify(files)).digest("hex") };
}

/** A template that prints one expression as JSON, in the object's `seen` field. */
export const probe = (expression) =>
  `apiVersion: v1\nkind: Probe\nmetadata:\n  name: probe\nseen: {{ ${expression} | toJson }}\n`;
