import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { create } from "tar";
import { describe, expect, test } from "vitest";
import { loadChart } from "../../src/helm/chart.ts";
import { allNodes } from "../../src/helm/chart-node.ts";
import { coalesce } from "../../src/helm/coalesce.ts";
import { Renderer } from "../../src/helm/render/renderer.ts";
import { LIMITS, LimitError } from "../../src/limits.ts";
import { chartYaml, probe, temporaryFolder, writeChart } from "../support/charts.ts";
import { literal } from "../support/values.ts";

function pack({ path, digest }) {
  create({ file: `${path}.tgz`, cwd: dirname(path), gzip: true, sync: true }, ["app"]);
  return { path: `${path}.tgz`, digest };
}

const DEPENDENCIES = `dependencies:
  - { name: db, version: 1.0.0, alias: primary, condition: "primary.enabled,fallback", import-values: [shared] }
  - { name: db, version: 1.0.0, alias: replica, tags: [extra], import-values: [{ child: auth, parent: copied.auth }] }
`;

function umbrella() {
  const db = writeChart({
    "Chart.yaml": chartYaml("db", "dependencies: [{ name: meter, version: 1.0.0, condition: meter.enabled }]"),
    "values.yaml": "port: 1\nauth: { user: a, key: b }\nglobal: { zone: db, own: 1 }\nexports: { shared: { size: 3 } }",
    "templates/service.yaml": "# db\n",
    "charts/meter/Chart.yaml": chartYaml("meter"),
    "charts/meter/values.yaml": "enabled: true\nrate: 5",
  });
  return writeChart({
    "Chart.yaml": chartYaml("app", DEPENDENCIES),
    "values.yaml": "primary: { port: 2, auth: { key: null } }\nglobal: { zone: app }\ncopied: { auth: { user: z } }",
    "templates/probe.yaml": probe(".Values"),
    "charts/db-1.0.0.tgz": readFileSync(pack(db).path),
    "charts/loose/Chart.yaml": chartYaml("loose"),
    "charts/_ignored/Chart.yaml": chartYaml("ignored"),
  });
}

test.each([
  ["folder", umbrella],
  ["archive", () => pack(umbrella())],
])("loads a %s with its subcharts under their aliases", async (_, files) => {
  const chart = await loadChart(files());
  expect(chart).toMatchObject({ name: "app", version: "1.0.0" });
  expect(chart.subcharts.map(({ name, alias }) => `${name} ${alias}`)).toEqual([
    "loose loose",
    "db primary",
    "db replica",
  ]);
  expect(chart.defaults).toMatchObject({ size: 3, primary: { port: 2, meter: { rate: 5 } }, replica: { port: 1 } });
  expect(chart.templates().get("app/charts/replica/templates/service.yaml")).toBe("# db\n");
  expect(await loadChart(chart.files)).toBe(chart);
});

test.each([
  {},
  { primary: { enabled: false } },
  { primary: { enabled: "false" }, fallback: false },
  { tags: { extra: false }, primary: { meter: { enabled: false } } },
  { primary: { port: null, auth: { user: null }, other: null }, size: null },
  { global: { zone: null, own: { deep: 1 }, more: { a: 1 } }, replica: { global: { more: { a: 2, b: 2 } } } },
])("coalesces %j as helm does", async (json) => {
  const [chart, values] = [umbrella(), literal(json)];
  const { objects } = await new Renderer(process.env.HELM_BIN).render({ chart, name: "r", namespace: "n", values });
  expect(coalesce(await loadChart(chart), values)).toEqual(objects[0].body.seen);
});

test("finds a CRD by its group and kind, however the file is written", async () => {
  const crd = (kind) => ({
    kind: "CustomResourceDefinition",
    spec: { group: "example.com", names: { kind }, versions: [{ name: "v1", served: true }] },
  });
  const block =
    "kind: CustomResourceDefinition\nspec:\n  names:\n    kind: Block\n  group: 'example.com'\n  versions:\n  - served: true\n    name: v1\n";
  const chart = await loadChart(
    writeChart({
      "crds/two.yaml": `---\n${block}---\n${JSON.stringify(crd("Flow"))}\n---\nkind: CustomResourceDefinition\nspec: [\n`,
      "charts/sub/Chart.yaml": chartYaml("sub"),
      "charts/sub/crds/deep/windows.yml": block.replace("Block", "Windows").replaceAll("\n", "\r\n"),
    }),
  );
  const kinds = ["Block", "Flow", "Windows"];
  expect(kinds.map((kind) => chart.crd("example.com", kind))).toEqual(kinds.map(crd));
  expect(allNodes(chart.root).flatMap((node) => node.crds().map((each) => each.body()))).toEqual(kinds.map(crd));
  expect(chart.crd("example.org", "Block")).toBeUndefined();
});

describe("refuses", () => {
  const archive = (bytes) => {
    const path = join(temporaryFolder(), "app.tgz");
    writeFileSync(path, bytes);
    return { path, digest: "" };
  };

  test("a folder that is no chart", async () => {
    await expect(loadChart({ path: temporaryFolder(), digest: "" })).rejects.toThrow("has no Chart.yaml");
  });

  test("a broken Chart.yaml", async () => {
    await expect(loadChart(writeChart({ "Chart.yaml": "name: a: b" }))).rejects.toThrow("Chart.yaml is not valid");
  });

  test("a symbolic link, to a file or a folder", async () => {
    const chart = writeChart({});
    symlinkSync(temporaryFolder(), join(chart.path, "outside"));
    await expect(loadChart(chart)).rejects.toThrow("symbolic link");
  });

  test("what is no archive, or is compressed twice", async () => {
    await expect(loadChart(archive("<html>"))).rejects.toThrow("is damaged or of another format");
    await expect(loadChart(archive(gzipSync(gzipSync("x"))))).rejects.toThrow("is compressed twice");
  });

  test("an archive that unpacks past the limit", async () => {
    const bomb = Buffer.concat(Array(LIMITS.chartBytes / 2 ** 20 + 1).fill(gzipSync(Buffer.alloc(2 ** 20))));
    await expect(loadChart(archive(bomb))).rejects.toThrow(LimitError);
  });

  test("aliases that multiply subcharts", async () => {
    const aliases = Array.from({ length: 30 }, (_, index) => ({ name: "sub", alias: `sub${index}` }));
    const metadata = chartYaml("sub", `dependencies: ${JSON.stringify(aliases)}`);
    const files = ["", "charts/sub/", "charts/sub/charts/sub/"].map((folder) => [`${folder}Chart.yaml`, metadata]);
    await expect(loadChart(writeChart(Object.fromEntries(files)))).rejects.toThrow(LimitError);
  });
});

test("a folder is read without what its .helmignore leaves out", async () => {
  const { root } = await loadChart(writeChart({ ".helmignore": "crds/\n", "crds/a.yaml": "" }));
  expect([...root.tree.keys()]).toEqual([".helmignore", "Chart.yaml"]);
});
