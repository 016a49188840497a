import { chartYaml } from "../support/charts.ts";
import { release, releaseWith, testExamples, text } from "../support/examples.ts";

const DEPENDING = chartYaml("app", "dependencies:\n  - { name: cache, version: 1.0.0, repository: file://../cache }\n");
const suite = (main, more) => ({
  "main.tf": main,
  "app/Chart.yaml": DEPENDING,
  "cache/Chart.yaml": chartYaml("cache"),
  ...more,
});

testExamples({
  rule: "chart-dependency",
  faults: {
    "a dependency that nothing fetches": suite(text`
      resource "helm_release" "app" {
        name  = "app"
        chart = "./app" <- warning
    +
    +   dependency_update = true
      }
    `),
    "one whose fetching is switched off": suite(
      release`
      - dependency_update = false
      + dependency_update = true
      `.map((line) => (line.includes("chart =") ? `${line} <- warning` : line)),
    ),
  },
  quiet: {
    "one that is fetched": suite(releaseWith("dependency_update = true")),
    "one that is committed": suite(releaseWith("wait = true"), { "app/charts/cache/Chart.yaml": chartYaml("cache") }),
  },
});
