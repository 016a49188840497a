import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "./support/scratch-folder.ts";

const ORDER = [
  ...["workspace", "report", "hcl", "value", "yaml", "secrets", "config", "terraform", "helm", "kubernetes"],
  ...[
    "sources",
    "edits",
    "resources",
    "rules",
    "diagnose",
    "fixes",
    "analysis",
    "output",
    "github",
    "server",
    "action",
    "cli",
  ],
];

it("has a place in the order for every folder of src/", () => {
  const folders = readdirSync("src", { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(ORDER).toEqual(expect.arrayContaining(folders.map(({ name }) => name)));
});

it("fails the lint on exactly the imports that point to a later folder, or name one rule or one kind of resource", () => {
  const imports = ORDER.flatMap((from, at) =>
    ORDER.flatMap((to, target) => [
      {
        file: `src/${from}/to-${to}.ts`,
        text: `import "../${to}/${to === "rules" ? "rule" : "a"}.ts";`,
        isWrong: target > at,
      },
      {
        file: `src/${from}/deep/to-${to}.ts`,
        text: `await import("../../${to}/${to === "resources" ? "" : "deep/"}a.ts");`,
        isWrong: target > at,
      },
    ]),
  ).concat(
    { file: "src/limits.ts", text: 'import "./workspace/a.ts";', isWrong: true },
    ...["rules", "diagnose", "fixes", "analysis"].flatMap((from) => [
      { file: `src/${from}/to-a-kind.ts`, text: 'import "../resources/helm-release/a.ts";', isWrong: true },
      { file: `src/${from}/to-a-rule.ts`, text: 'import "../rules/set-null.ts";', isWrong: from !== "rules" },
    ]),
  );
  const settings = { ...JSON.parse(readFileSync("biome.json", "utf8")), vcs: undefined };
  const files = Object.fromEntries(imports.map(({ file, text }) => [file, text]));
  const cwd = scratchFolder({ ...files, "biome.json": JSON.stringify(settings) });

  const flags = ["--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(resolve("node_modules/.bin/biome"), ["lint", ...flags, "src"], {
    cwd,
    encoding: "utf8",
  });
  const refused = [...stdout.matchAll(/^::error title=lint\/style\/noRestrictedImports,file=.*?(src\/[^,]+)/gm)];
  expect(refused.map(([, file]) => file).sort()).toEqual(
    imports.flatMap(({ file, isWrong }) => (isWrong ? file : [])).sort(),
  );
});
