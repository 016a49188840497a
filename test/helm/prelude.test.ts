import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { create } from "tar";
import { describe, expect, test } from "vitest";
import { loadChart } from "../../src/helm/chart.ts";
import { coalesce } from "../../src/helm/coalesce.ts";
import { Renderer } from "../../src/helm/render/renderer.ts";
import { stagedChart } from "../../src/helm/render/staged-chart.ts";
import { computeValues } from "../../src/helm/values.ts";
import { chartYaml, probe, temporaryFolder, writeChart } from "../support/charts.ts";
import { literal, valuesInput } from "../support/values.ts";

const renderer = new Renderer(process.env.HELM_BIN);
const release = { name: "hidden-name", namespace: "hidden-space" };

function pack({ path, digest }) {
  create({ file: `${path}.tgz`, cwd: dirname(path), gzip: true, sync: true }, ["app"]);
  return { path: `${path}.tgz`, digest };
}

const FORMS = [
  ["a folder", (chart) => chart],
  ["an archive", pack],
];

/** Go prints a float64 of this size with an exponent, and an int64 without. */
const PRINTED = probe('printf "%v %v" .Release .Values');

const umbrella = () =>
  writeChart({
    "Chart.yaml": chartYaml(
      "app",
      "dependencies: [{ name: db, version: 1.0.0, alias: store, import-values: [{ child: auth, parent: copied }] }]",
    ),
    "values.yaml": "global: { kept: 70000001 }",
    "templates/probe.yaml": PRINTED,
    "charts/db/Chart.yaml": chartYaml("db"),
    "charts/db/values.yaml": "auth: { pin: 70000002, other: 70000003 }\nglobal: { pin: 70000004 }",
    "charts/db/templates/probe.yaml": PRINTED,
    "charts/db/charts/meter/Chart.yaml": chartYaml("meter"),
    [`charts/db/charts/meter/templates/${"z/".repeat(60)}probe.yaml`]: PRINTED,
  });

const SET = {
  "hidden-key": "80417263",
  largest: "9223372036854775807",
  least: "-9223372036854775808",
  odd: "9007199254740993",
  "list[2][1].deep[0]": "80417264",
  "mixed[1]": "80417265",
  "global.pin": "80417266",
  "global.list[0].pin": "80417267",
  "store.auth.pin": "80417268",
  "store.global.below": "80417269",
  "store.global.float": "80417270",
  "copied.other": "80417271",
};
const DOCUMENT = "mixed: [80417265, 0, null]\nglobal: { float: 80417270 }";
const set_sensitive = Object.entries(SET).map(([name, value]) => ({ name, value }));
const { values } = computeValues(valuesInput({ values: [DOCUMENT], set_sensitive }), 3);

test.each(FORMS)("shows every template of %s what helm's own flags would", async (_, form) => {
  const chart = form(umbrella());
  const flags = Object.entries(SET).map(([name, value]) => `--set=${name}=${value}`);
  const words = ["template", release.name, chart.path, `--namespace=${release.namespace}`, "--values=-", ...flags];
  const real = execFileSync(process.env.HELM_BIN, words, { input: DOCUMENT, encoding: "utf8" });
  const seen = Array.from(real.matchAll(/^seen: (.*)$/gm), ([, text]) => JSON.parse(text));
  expect(seen).toEqual(Array(3).fill(expect.stringMatching(/hidden-name.*hidden-space.*pin:80417266/)));
  const { objects } = await renderer.render({ chart, ...release, values });
  expect(objects.map(({ body }) => body.seen)).toEqual(seen);
});

test.each(FORMS)("puts no part of a release in helm's arguments or environment, for %s", async (_, form) => {
  const [binary, log] = ["helm", "log"].map((name) => join(temporaryFolder(), name));
  const script = `#!/bin/sh\n{ echo "$@"; export -p; } >> ${log}\nexec ${process.env.HELM_BIN} "$@"\n`;
  writeFileSync(binary, script, { mode: 0o755 });
  const [watched, request] = [new Renderer(binary), { chart: form(umbrella()), ...release, values }];
  expect([(await watched.render(request)).ok, await watched.lint(request)]).toEqual([true, []]);
  expect(readFileSync(log, "utf8")).toMatch(/^template .*^lint /ms);
  expect(readFileSync(log, "utf8")).not.toMatch(/hidden|804172|9223372|9007199/);
});

test.each(FORMS)("stages %s once, and leaves the stored chart as it is", async (_, form) => {
  const files = form(umbrella());
  const listing = () => readdirSync(dirname(files.path), { recursive: true });
  const [before, chart] = [listing(), await loadChart(files)];
  const [first, second] = await Promise.all([stagedChart(chart), stagedChart(chart)]);
  expect([second, listing()]).toEqual([first, before]);
});

describe("beside a .helmignore", () => {
  const render = (rules) => {
    const files = { ".helmignore": rules, "templates/a.yaml": probe(".Release.Name"), "templates/b.tpl": "a: b: c" };
    return renderer.render({ chart: writeChart(files), ...release, values });
  };

  test("what it names is left out", async () => {
    expect((await render("# 0\n*.tpl\n/\n.*\n")).objects).toMatchObject([{ body: { seen: release.name } }]);
  });

  test.each(["templates/*/", "/templates/*/*", "[0-9]*", "helm*"])(
    "%s does not take the prelude away",
    async (rule) => {
      expect((await render(`*.tpl\n${rule}`)).objects).toMatchObject([{ body: { seen: release.name } }]);
    },
  );
});

describe("nulls", () => {
  const recorded = JSON.parse(readFileSync(new URL("../fixtures/golden/values-nulls.json", import.meta.url), "utf8"));

  test.each(Object.keys(recorded.merged))("are merged as Helm %s does", async (helm) => {
    const chart = writeChart({
      ...recorded.chart,
      "templates/probe.yaml": probe(".Values"),
      "charts/db/templates/probe.yaml": probe(".Values"),
    });
    const [given, real] = [literal(recorded.values), recorded.merged[helm].values];
    expect(coalesce(await loadChart(chart), given, helm)).toEqual(real);
    const { objects } = await renderer.render({ chart, ...release, values: given, helm });
    expect(objects.map(({ body }) => body.seen)).toEqual([real.db, real]);
  });

  test("give no render where they would switch a subchart otherwise", async () => {
    const chart = writeChart({
      "Chart.yaml": chartYaml("app", "dependencies: [{ name: db, version: 1.0.0, condition: db.enabled }]"),
      "values.yaml": "db: { enabled: true }",
      "charts/db/Chart.yaml": chartYaml("db"),
      "charts/db/values.yaml": "enabled: false",
    });
    const request = { chart, ...release, values: literal({ db: { enabled: null } }) };
    expect((await renderer.render({ ...request, helm: "3.15" })).failure.kind).toBe("unread");
    expect((await renderer.render({ ...request, helm: "3.20" })).ok).toBe(true);
  });
});
