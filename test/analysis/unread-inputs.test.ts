import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { CONFIG_FILE, decodeConfig, loadConfig } from "../../src/config/load.ts";
import { LIMITS } from "../../src/limits.ts";
import { conclusionOf } from "../../src/output/verdict.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { checker, gapsOf, placesOf } from "../support/analysis.ts";
import { kubectlBlock, widgetAt } from "../support/cluster.ts";
import { CONFIG_MAP, chartFiles } from "../support/releases.ts";
import { WIDGET_CRD, WIDGET_DEFINITION } from "../support/widgets.ts";

const check = checker();
const latin1 = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const release = (body: string) => `resource "helm_release" "web" {\n  name = "web"\n  ${body}\n}\n`;
const ROOT = { ...chartFiles("chart"), "main.tf": release('chart = "./chart"\n  values = [file("values.yaml")]') };

test("file() of Latin-1 text is an error at the call", async () => {
  const report = await check({ ...ROOT, "values.yaml": latin1("# café\n") });
  expect(placesOf(report)).toEqual(["main.tf:4 error evaluation-error"]);
  expect(report.findings[0].message).toContain("values.yaml is not valid UTF-8");
});

test("a change to what an unread Terraform file may name is not green", async () => {
  const base = { ...ROOT, "main.tf": latin1(`# café\n${ROOT["main.tf"]}`), "values.yaml": "" };
  const report = await check({ ...base, "values.yaml": "annotations: { a: true }" }, { base });
  expect([conclusionOf(report, DEFAULT_CONFIG), gapsOf(report)]).toEqual([
    "neutral",
    [expect.stringContaining("main.tf is not valid UTF-8")],
  ]);
});

describe("a template with Latin-1 in a comment, which Helm takes,", () => {
  const withTemplate = (text: string) => ({
    ...ROOT,
    "values.yaml": "",
    "chart/templates/object.yaml": latin1(`{{/* café */}}\n${text}`),
  });

  test("is checked", async () => {
    expect(conclusionOf(await check(withTemplate(CONFIG_MAP)), DEFAULT_CONFIG)).toBe("success");
  });

  test("keeps its error", async () => {
    const report = await check(withTemplate(`${CONFIG_MAP}data: { a: true }\n`));
    expect(placesOf(report)).toEqual([expect.stringMatching(/^main.tf:\d error /)]);
  });
});

test("settings that are not UTF-8 give the defaults, and say why", async () => {
  const bytes = utf16("advisory: true");
  const message = expect.stringMatching(/not valid UTF-8.*default settings apply/);
  const expected = { config: DEFAULT_CONFIG, notices: [{ kind: "config", file: CONFIG_FILE, line: 1, message }] };
  expect(await loadConfig(memoryWorkspace({ [CONFIG_FILE]: bytes }))).toEqual(expected);
  expect(await decodeConfig(bytes, CONFIG_FILE)).toEqual(expected);
});

describe("a YAML file that cannot be read", () => {
  const USER = kubectlBlock("w", widgetAt("v1"));

  test.each([
    ["not valid UTF-8", utf16(WIDGET_CRD)],
    ["larger than the limit", WIDGET_CRD + "#".repeat(LIMITS.fileBytes)],
    ["nested more than", `${WIDGET_CRD}<<: {}\ndeep: ${"[".repeat(300)}${"]".repeat(300)}`],
  ])("as it is %s is reported once a CRD is missed", async (cause, content) => {
    const { notices } = await check({ "main.tf": USER, "crds.yaml": content });
    expect(notices).toMatchObject([{ file: "crds.yaml", message: expect.stringContaining(cause) }]);
  });

  test("keeps a release with a custom resource from being green", async () => {
    const template = "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: w }\nspec: { size: 1 }\n";
    const base = { ...ROOT, ...chartFiles("chart", template), "values.yaml": "" };
    const files = { ...base, "crds.yaml": utf16(WIDGET_CRD) };
    expect(gapsOf(await check(files))).toEqual([expect.stringContaining("crds.yaml is not valid UTF-8")]);
  });

  test("is of no concern if the CRD is found elsewhere", async () => {
    const files = { "main.tf": USER + kubectlBlock("crd", WIDGET_DEFINITION), "crds.yaml": utf16(WIDGET_CRD) };
    expect(gapsOf(await check(files))).toEqual([]);
  });
});

test("an update is not checked in full if the base passes a limit", async () => {
  const base = { ...ROOT, "values.yaml": `a: ${"[".repeat(300)}${"]".repeat(300)}` };
  const { resources } = await check({ ...ROOT, "values.yaml": "" }, { base });
  expect(resources).toMatchObject([{ checked: "partial", reason: expect.stringContaining("base passes a limit") }]);
});

test.each(["version", "repository"])("a chart whose %s is unknown is not rendered", async (name) => {
  const given = { version: '"1.0.0"', repository: '"https://charts.example.com"', [name]: "var.open" };
  const body = `chart = "web"\n  version = ${given.version}\n  repository = ${given.repository}`;
  expect(gapsOf(await check({ "main.tf": `variable "open" {}\n${release(body)}` }))).toEqual(["chart-unknown"]);
});
