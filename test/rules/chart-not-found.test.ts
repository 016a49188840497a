import { describe, expect, test } from "vitest";
import { checker, gapsOf, newEngine, placesOf, requestFor } from "../support/analysis.ts";
import { chartYaml } from "../support/charts.ts";
import { proveUnproven, testExamples, text } from "../support/examples.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { repository } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";

const check = checker();
const rule = "chart-not-found";

const chart = (path, more = "") => text`
  resource "helm_release" "app" {
    name  = "app"
    chart = ${path}
    ${more}
  }
`;

testExamples(
  {
    rule,
    faults: {
      "a folder with a near name": chart('"./apps" <- error'),
      "a values folder that is named like the chart": {
        "main.tf": chart('"web" <- error', 'repository = "https://charts.example.com"'),
        "web/prod.yaml": "replicaCount: 2\n",
      },
      "a module's chart that is named from the root": {
        "main.tf": 'module "web" {\n  source = "./modules/web"\n}\n',
        "modules/web/chart/Chart.yaml": chartYaml("web"),
        "modules/web/main.tf": text`
          resource "helm_release" "app" {
            name  = "app"
        -   chart = "./chart" <- error
        +   chart = "\${path.module}/chart"
          }
        `,
      },
    },
    quiet: {
      "a chart folder that is named like the chart": chart('"app"', 'repository = "https://charts.example.com"'),
    },
  },
  check,
);

test("a folder that a pipeline may make is only out of reach", () =>
  proveUnproven(check, chart('"./vendor/web"'), "no such path"));

describe("a repository that answers", () => {
  async function analyse(name, version, more = "") {
    const { url } = await serve(repository({ web: ["1.0.0", "1.2.0"] }));
    const main = `resource "helm_release" "app" {\n  name = "app"\n  chart = "${name}"\n  version = "${version}"\n  repository = "${url}"\n${more}}\n`;
    const engine = newEngine(scratchFolder(), { offline: false });
    return engine.analyse(requestFor({ "main.tf": main })).finally(() => engine.close());
  }

  test.each([
    ["web", "1.0.1", 4, "`1.0.0`"],
    ["wep", "1.0.0", 3, "`web`"],
  ])("and lacks %s %s is an error that names the nearest", async (name, version, line, nearest) => {
    const report = await analyse(name, version);
    expect(placesOf(report)).toEqual([`main.tf:${line} error ${rule}`]);
    expect(report.findings[0].message).toContain(nearest);
  });

  test("and has the version is checked in full", async () => {
    const report = await analyse("web", "1.2.0");
    expect([report.findings, gapsOf(report)]).toEqual([[], []]);
  });

  test("may show more to a release with a login", async () => {
    const report = await analyse("web", "1.0.1", '  repository_username = "ci"\n');
    expect([report.findings, gapsOf(report)]).toEqual([[], ["chart-unavailable"]]);
  });
});
