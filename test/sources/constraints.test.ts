import { expect, test } from "vitest";
import { chooseChartVersion } from "../../src/sources/charts/constraint.ts";
import { chooseModuleVersion } from "../../src/sources/modules/constraint.ts";
import { repository } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";
import { helm, scratch } from "../support/sources/setup.ts";

const VERSIONS = "0.0.3 0.0.4 0.2.1 0.3.0 1.0.0 1.0.5 v1.1.0 1.2.0-rc.1 1.2.0 1.2.3+b7 1.10.0 2.0.0 2.1.0-beta.2".split(
  " ",
);

test("a chart's version is the one that helm itself picks", async () => {
  const constraints = [
    ...["", "*", "1", "1.0", "1.x", "1.1.0", "v1.0.0", "1.2.3", "=1.0", "1.2.0-rc.1", "3", "latest", "1.0.0,", "1..2"],
    ...["~1", "~1.0", "~> 1.0", "~1.0.0", "~0.0.0", "~1.2.0-0", "^0", "^0.0", "^0.0.3", "^0.2.0", "^1.0.0", "^*"],
    ...[">1.2 <2", ">1, <3", "<=1.2", "<=1", "<1.2", "<=*", "=<1.0.0", ">0.0.0-0", ">=1.0.0-0, <1.2.0", "> 2"],
    ...["!=2.0.0", "!=2.x", "1.x !=1.10", "1.0 - 1.2", "^0.2 || ~1.0", ">=1.0.0<2.0.0"],
  ];
  const server = await serve(repository({ app: VERSIONS }));
  const home = scratch();
  for (const constraint of constraints) {
    const helms = await helm(home, "pull", "app", "--repo", server.url, `--version=${constraint}`).then(
      () => /app-(.*)\.tgz/.exec(server.requests.at(-1)?.url ?? "")?.[1],
      () => undefined,
    );
    const ours = await (async () => chooseChartVersion(VERSIONS, constraint))().catch(() => undefined);
    expect.soft(ours, constraint).toBe(helms);
  }
});

test.each([
  ["", "2.0.0"],
  ["1.0", "1.0.0"],
  ["= 1.1.0", "v1.1.0"],
  ["~> 1", "2.0.0"],
  ["~> 1.0", "1.10.0"],
  ["~> 1.0.0", "1.0.5"],
  [">= 1.0, < 1.10, != 1.2.3", "1.2.0"],
  ["<= 1.2", "1.2.0"],
  ["2.1.0-beta.2", "2.1.0-beta.2"],
  [">= 2.1.0-beta.1", undefined],
  ["> 2", undefined],
])("a module's version for %j is %s", (constraint, expected) => {
  expect(chooseModuleVersion(VERSIONS, constraint)).toBe(expected);
});

test("Helm's syntax is no constraint for a module", () => {
  expect(() => chooseModuleVersion(VERSIONS, "^1.0")).toThrow('"^1.0" is not a version constraint');
});
