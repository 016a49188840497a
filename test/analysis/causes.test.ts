import { describe, expect, test } from "vitest";
import { checker, fixesOf, newEngine, placesOf, requestFor } from "../support/analysis.ts";
import { filesOf, manifestOf, prove, proveQuiet, release, releaseWith, text, valuesFile } from "../support/examples.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const check = checker();

describe("one cause is one finding", () => {
  const sink = { type: "object", required: ["url"], properties: { url: { type: "string" } } };
  const schema = JSON.stringify({ properties: { sinks: { type: "object", additionalProperties: sink } } });

  test("a list of named items where the schema wants a map", () =>
    prove(check, {
      "app/values.schema.json": schema,
      ...valuesFile`
        sinks: <- error wrong-shape
      -   - name: archive
      +   archive:
            format: json
            url: http://archive.example.com
      `,
    }));

  test("the same list, where no map would do", () =>
    prove(check, {
      "app/values.schema.json": schema,
      ...valuesFile`
        sinks: <- error wrong-shape
          - name: archive
            format: json
      `,
    }));

  test("a map whose every key is unknown", () =>
    prove(
      check,
      valuesFile`
        resources:
          cpu: 1 <- warning unknown-field
          memory: 1Gi
      `,
    ));
});

describe("a fix passes every stage", () => {
  const misspelt = release`
    values = [yamlencode({ selectorLabel = { tier = "api" } })] <- warning unread-key
  `;

  test("one that would change an immutable field is not offered", async () => {
    const { findings } = await prove(check, misspelt, { base: filesOf(releaseWith("wait = true")) });
    expect(findings).toMatchObject([{ fix: null }]);
  });

  test("the same fix is offered for a first install", async () => {
    expect(fixesOf(await check(filesOf(misspelt), { base: {} }))).toHaveLength(1);
  });
});

describe("cost grows in line with the faults", () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

  test.each([
    ["refused values", (index) => `{ name = "podAnnotations.k${index}", value = "true" },`],
    ["values that are silently changed", (index) => `{ name = "settings.k${index}", value = "a\\\\d${index}" },`],
  ])("%s in one release", async (_, entry) => {
    const engine = newEngine(scratchFolder());
    const files = {
      "main.tf": `resource "helm_release" "app" {\nname = "app"\nchart = "./app"\nset = [\n${lines(30, entry)}\n]\n}\n`,
    };
    const report = await engine.analyse(requestFor(files)).finally(() => engine.close());
    expect([report.findings.length, fixesOf(report).length]).toEqual([30, 30]);
    expect(report.counts.renders).toBeLessThanOrEqual(3 * 30 + 3);
  });

  test("each of many manifests gets its own fix, and a wrong one costs no other", async () => {
    const block = (index) =>
      filesOf(manifestOf("v1", "Service")`
        spec = { ports = [{ port = ${index === 3 ? 70000 : 80} }], publishNotReadyAddresses = false }
      `)["main.tf"].replaceAll('"app"', `"m${index}"`);
    const report = await check({ "main.tf": lines(8, block) });
    expect([report.findings.length, fixesOf(report).length]).toEqual([9, 8]);
  });
});

describe("a server-side apply", () => {
  const pod = (container, more) => text`
    resource "kubectl_manifest" "app" {
      yaml_body = yamlencode({
        apiVersion = "v1", kind = "Pod", metadata = { name = "app" }
        spec = { containers = [{ name = "app", image = "app", ${container} }] }
      })
      ${more}
    }
  `;
  const TWICE = 'env = [{ name = "A", value = "1" }, { name = "A", value = "2" }]';

  test.each([
    ["an unknown field", "tuning = 1", "unknown-field"],
    ["a variable that stands twice", TWICE, "invalid-value"],
  ])("refuses %s", async (_, container, rule) => {
    expect(placesOf(await check(filesOf(pod(container, "server_side_apply = true"))))).toEqual([
      `main.tf:4 error ${rule}`,
    ]);
  });

  test("is not what kubectl_manifest does by default", () => proveQuiet(check, pod(TWICE, "")));
});
