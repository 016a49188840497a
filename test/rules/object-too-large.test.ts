import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { checker, placesOf } from "../support/analysis.ts";
import { filesOf, proveQuiet, releaseWith } from "../support/examples.ts";

const check = checker();

const configMap = (content, more = "") => ({
  "main.tf": `resource "kubectl_manifest" "app" {\n  yaml_body = file("app.yaml")\n${more}}\n`,
  "app.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: app }\ndata: { a: "${content}" }\n`,
});

const AROUND =
  '{"apiVersion":"v1","data":{"a":""},"kind":"ConfigMap","metadata":{"annotations":{},"name":"app","namespace":"default"}}\n';
const ROOM = 262_144 - "kubectl.kubernetes.io/last-applied-configuration".length - AROUND.length;

test.each([
  ["one byte too many", "x".repeat(ROOM + 1)],
  ["characters that Go escapes", "<".repeat(Math.ceil(ROOM / 6) + 1)],
])("finds %s, and switches to a server-side apply", async (_, content) => {
  const report = await check(configMap(content));
  expect(placesOf(report)).toEqual(["main.tf:1 error object-too-large"]);
  expect(report.findings[0].fix.edits[0].after).toContain("  server_side_apply = true");
});

test("is quiet at the limit", () => proveQuiet(check, configMap("x".repeat(ROOM))));

const noise = (bytes) => createHash("shake256", { outputLength: bytes }).update("seed").digest("base64");
const withFile = (path, content) => ({ ...filesOf(releaseWith("wait = true")), [path]: content });

test("warns of a chart that does not fit Helm's record", async () => {
  const files = { ...withFile("app/files/blob", noise(800_000)), "app/.helmignore": "*.md\n" };
  expect(placesOf(await check(files))).toEqual(["main.tf:1 warning object-too-large"]);
});

test.each([
  ["a file that compresses", withFile("app/files/blob", "word ".repeat(600_000))],
  ["a file that is ignored", { ...withFile("app/files/blob", noise(800_000)), "app/.helmignore": "files/\n" }],
])("is quiet on %s", (_, files) => proveQuiet(check, files));
