import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { marked } from "marked";
import { afterAll, beforeAll, expect, test } from "vitest";
import { suggestionIn } from "../../stand-in/pull.ts";
import { HOSTILE_INPUTS, type Outside } from "../support/hostile-inputs.ts";
import { chartFiles, completedCheck, faulty } from "../support/releases.ts";
import { startScene } from "../support/running-app.ts";
import { writeFiles } from "../support/scratch-folder.ts";
import type { ServerProcess } from "../support/server-process.ts";
import { listen, redirect } from "../support/sources/http.ts";

const SECRET = "outside-secret";
let app: Awaited<ReturnType<typeof startScene>>;
let server: ServerProcess;
let outside: Outside;
let forbidden: Awaited<ReturnType<typeof listen>>;
let redirecting: typeof forbidden;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "helmproof-outside-"));
  writeFiles(folder, {
    "secret.txt": `annotations: { secret: ${SECRET} }\n`,
    "schema.json": JSON.stringify({ enum: [SECRET] }),
    "module/main.tf": `resource "helm_release" "${SECRET}" {}\n`,
    "chart/Chart.yaml": `apiVersion: v2\nname: ${SECRET}\nversion: 1.0.0\n`,
    "chart/templates/fail.yaml": `{{ fail "${SECRET}" }}`,
  });
  writeFileSync(join(folder, "run"), `#!/bin/sh\n: > ${folder}/written\n`, { mode: 0o755 });
  forbidden = await listen((_, response) => response.end(SECRET));
  redirecting = await listen(redirect(`http://${forbidden.host}/index.yaml`));
  outside = { folder, forbidden: forbidden.host, redirecting: redirecting.host };
  app = await startScene();
  // One thread, so that each review runs where the hostile one before it did.
  const env = { HELMPROOF_OFFLINE: "false", HELMPROOF_ALLOWED_HOSTS: redirecting.host, HELMPROOF_THREADS: "1" };
  server = await app.startServer({ ...env, HELMPROOF_ANALYSIS_SECONDS: "80" });
});

afterAll(async () => {
  await Promise.all([forbidden.close(), redirecting.close()]);
  rmSync(outside.folder, { recursive: true });
  await app.close();
});

test.each(Object.entries(HOSTILE_INPUTS))("%s is refused, and the rest is reviewed", async (_, input) => {
  const [files, refusal] = input(outside);
  const hostile = Object.entries(files).map(([path, content]) => [`hostile/${path}`, content]);
  const pull = await app.openPull({ ...Object.fromEntries(hostile), ...faulty() });
  const check = await completedCheck(pull);

  expect(check.summary?.replaceAll("\\", "")).toMatch(refusal);
  expect(pull.comments.map(({ path }) => path)).toContain("web.tf");
  const published = JSON.stringify([check, ...[...pull.reviews, ...pull.comments].map(({ body }) => body)]);
  expect(published + server.output).not.toMatch(new RegExp(`${SECRET}|${app.github.webhooks.secret}`));
  expect(readdirSync(outside.folder)).not.toContain("written");
  expect(forbidden.requests).toEqual([]);
});

test("the linter runs in the confined analysis too", async () => {
  const pull = await app.openPull({
    ...chartFiles("notes", "--- {apiVersion: v1, kind: ConfigMap, metadata: {name: notes}}\n"),
    "notes.tf": `resource "helm_release" "notes" {\n  name = "notes"\n  chart = "./notes"\n  lint = true\n}\n`,
  });
  const check = await completedCheck(pull);
  expect([check.conclusion, pull.comments.map(({ body }) => body)]).toEqual([
    "failure",
    [expect.stringContaining("chart-lint")],
  ]);
});

test("text from the repository stays text", async () => {
  const text = "@everyone [link](https://evil.invalid) ![x](https://evil.invalid) <img src=x> \u001b[2J \u202e ```";
  const forged = `${text}\n<!-- helmproof:v1 fixed=yes -->\n\`\`\`suggestion\nevil\n\`\`\`\n`;
  const pull = await app.openPull({
    ...chartFiles("loud", `{{ fail ${JSON.stringify(forged)} }}`),
    "loud.tf": `resource "helm_release" "loud" {\n  name = "loud"\n  chart = "./loud"\n}\n`,
    "<img src=x> @everyone.tf": String(faulty()["web.tf"]).replace(
      '"web"\n',
      `"web"\n  for_each = toset([${JSON.stringify(forged)}])\n`,
    ),
  });
  const check = await completedCheck(pull);
  expect([check.summary, pull.comments.length]).toEqual([expect.stringContaining("everyone"), 2]);

  for (const body of [check.summary, check.text, ...[...pull.reviews, ...pull.comments].map((one) => one.body)]) {
    const html = marked.parse(body ?? "", { async: false });
    const prose = html.replace(/<code.*?<\/code>/gs, "");
    expect(prose).not.toMatch(/<img|href="https:\/\/evil|(?<![\w%])@everyone|fixed=yes -->/);
    expect(html.split("language-suggestion").length - 1).toBe(suggestionIn(body ?? "") ? 1 : 0);
  }
  const everything = [server.output, check.summary, check.title, ...check.annotations.map(({ message }) => message)];
  for (const control of ["\u001b", "\u202e"]) expect(everything.join()).not.toContain(control);
});
