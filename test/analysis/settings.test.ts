import { expect, test } from "vitest";
import { checker, placesOf } from "../support/analysis.ts";
import { filesOf, releaseOf, releaseWith, valuesFile } from "../support/examples.ts";

const check = checker();

const ENTRY = 'set = [{ name = "podLabels.canary", value = "true" }]';
const FAULTY = filesOf(releaseWith(ENTRY));
const IGNORE = "# helmproof:ignore set-type-coercion a webhook mends it";

test.each([
  ["at the end of the line", filesOf(releaseWith(`${ENTRY} ${IGNORE}`))],
  ["above the line", { "main.tf": FAULTY["main.tf"].replace("\n\n", `\n  ${IGNORE}\n`) }],
  ["above the resource", { "main.tf": `${IGNORE}\n${FAULTY["main.tf"]}` }],
  [
    "in YAML",
    filesOf(valuesFile`
      podLabels:
        canary: true # helmproof:ignore yaml-scalar-type a webhook mends it
    `),
  ],
])("a comment %s silences a finding, which is counted", async (_, files) => {
  expect(await check(files)).toMatchObject({ findings: [], ignoredFindings: 1 });
});

test("a comment that names another rule silences nothing", async () => {
  const report = await check(filesOf(releaseWith(`${ENTRY} # helmproof:ignore unread-key a leftover`)));
  expect(report).toMatchObject({ findings: [{ rule: "set-type-coercion" }], ignoredFindings: 0 });
});

test.each([
  ["warning", ["warning"]],
  ["note", ["note"]],
  ["off", []],
])("a rule can be set to %s", async (setting, severities) => {
  const { findings } = await check(FAULTY, { config: { rules: { "set-type-coercion": setting } } });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test("a setting makes no error of what is not proven", async () => {
  const files = filesOf(releaseWith('set = [{ name = "replicacount", value = 2 }]'));
  const { findings } = await check(files, { config: { rules: { "unread-key": "error" } } });
  expect(findings).toMatchObject([{ severity: "warning" }]);
});

test.each([
  ["skip", { config: { skip: ["examples/**"] } }],
  ["paths", { paths: ["live"] }],
])("%s leaves a folder out", async (_, options) => {
  const main = FAULTY["main.tf"].replace("./app", "../app");
  const report = await check({ "examples/main.tf": main, "live/main.tf": main }, options);
  expect([placesOf(report), report.resources.length]).toEqual([["live/main.tf:5 error set-type-coercion"], 1]);
});

test("an unknown field is no finding on a Kubernetes that is newer than the table", async () => {
  const files = filesOf(releaseWith("values = [yamlencode({ securityContext = { hardened = true } })]"));
  const findingsOn = async (version) =>
    (await check(files, { config: { kubernetes: { version, apiVersions: [] } } })).findings;
  expect(await findingsOn("1.34")).toMatchObject([{ rule: "unknown-field" }]);
  expect(await findingsOn("1.99")).toEqual([]);
});

test("a syntax error is a notice with its line, and other folders are still checked", async () => {
  const live = FAULTY["main.tf"].replace("./app", "../app");
  const report = await check({ "live/main.tf": live, "broken/main.tf": `${live}x = = 1\n` });
  expect(report.notices).toMatchObject([{ kind: "syntax", file: "broken/main.tf", line: 7 }]);
  expect(placesOf(report)).toEqual(["live/main.tf:5 error set-type-coercion"]);
});

test.each([[["live/dev"]], [["live"]], [["live/dev/terragrunt.hcl"]]])(
  "%j checks a unit whose module lies elsewhere",
  async (paths) => {
    const files = {
      "module/main.tf": filesOf(
        releaseWith("values = [yamlencode({ podAnnotations = { scrape = true } })]", releaseOf("../app")),
      )["main.tf"],
      "live/dev/terragrunt.hcl": 'terraform {\n  source = "../..//module"\n}\n',
    };
    expect(placesOf(await check(files, { paths }))).toEqual(["module/main.tf:5 error wrong-type"]);
  },
);

test("a .gitmodules that is not UTF-8 hides no fault", async () => {
  const report = await check({ ...FAULTY, ".gitmodules": Buffer.from("# caf\xe9\n", "latin1") });
  expect(report.findings).toMatchObject([{ severity: "error" }]);
});
