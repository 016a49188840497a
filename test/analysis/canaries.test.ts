import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import picocolors from "picocolors";
import { afterAll, expect, test } from "vitest";
import { Engine } from "../../src/analysis/engine.ts";
import { summaryOf } from "../../src/github/check/summary.ts";
import { standaloneMarkdown } from "../../src/github/comments/comments.ts";
import { planReview } from "../../src/github/comments/plan.ts";
import { Diff } from "../../src/github/read/diff.ts";
import { FORMATS } from "../../src/output/formats.ts";
import { changesText } from "../../src/output/text/changes.ts";
import { RULE_NAMES } from "../../src/report/rule-names.ts";
import { gapsOf, readFolder, requestFor } from "../support/analysis.ts";
import { helm, helmEncoded, helmInFile, helmObject, publishedCharts } from "../support/applications.ts";
import {
  filesOf,
  manifestOf,
  release,
  releaseWith,
  strictRelease,
  valuesFile,
  valuesTemplate,
  withTemplate,
} from "../support/examples.ts";
import { db, filesWithChart } from "../support/losses.ts";
import { baseOf, exampleOf, pageOf } from "../support/rule-pages.ts";

// CANARY_RUNS=40 tries nearly every route with every fault.
const numRuns = Number(process.env.CANARY_RUNS ?? 1);

const folder = mkdtempSync(join(tmpdir(), "helmproof-canaries-"));
const [helmBinary, calls, cacheFolder] = ["helm", "calls", "cache"].map((name) => join(folder, name));
writeFileSync(helmBinary, `#!/bin/sh\necho "$@" $(/usr/bin/env) >> "${calls}"\nexec "${process.env.HELM_BIN}" "$@"\n`, {
  mode: 0o755,
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const chartsFolder = publishedCharts();

/** They give way to random canaries. */
const [FIRST, SECOND, DIGITS] = ["Zq7xKw9vRt", "Jm4pYb2nHd", "739146285103"];

const letters = (alphabet, length) =>
  fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: length, maxLength: length }));
const word = fc.tuple(letters("BCDFGHJKQWXZ", 2), letters("bcdfghjkqwxz23456789", 8)).map((parts) => parts.join(""));
const canaries = fc.record({ [FIRST]: word, [SECOND]: word, [DIGITS]: letters("123456789", 12) });

const variable = (name, rest = "") => `variable "${name}" {\n${rest}}\n`;
const marked = variable("pin", "  sensitive = true\n");
const inVarFile = (name, declaration, text) => ({
  "inputs.tf": declaration,
  "terraform.tfvars": `${name} = ${text}\n`,
});

/** From a secret, as an HCL string, to an expression that gives it and the files and options that this needs. */
const ROUTES = {
  "a sensitive variable": (text) => ["var.pin", inVarFile("pin", marked, text)],
  "an ephemeral variable": (text) => ["var.pin", inVarFile("pin", variable("pin", "  ephemeral = true\n"), text)],
  "a JSON var file": (text) => ["var.pin", { "inputs.tf": marked, "terraform.tfvars.json": `{"pin":${text}}` }],
  "a default": (text) => ["var.pin", { "inputs.tf": variable("pin", `  sensitive = true\n  default = ${text}\n`) }],
  "a flag": (text) => ["var.pin", { "inputs.tf": marked }, { variables: { pin: JSON.parse(text) } }],
  "a TF_VAR_ variable": (text) => ["var.pin", { "inputs.tf": marked }, { exported: { pin: JSON.parse(text) } }],
  "a TF_VAR_ variable named like a password": (text) => [
    "var.db.password",
    { "inputs.tf": variable("db", "  type = map(string)\n") },
    { exported: { db: `{ password = ${text} }` } },
  ],
  "a sensitive map": (text) => ["values(var.pin)[0]", inVarFile("pin", marked, `{ a = ${text} }`)],
  "sensitive()": (text) => ["local.pin", { "inputs.tf": `locals {\n  pin = sensitive(${text})\n}\n` }],
  "a sensitive file": (text) => ['sensitive(file("pin.txt"))', { "pin.txt": JSON.parse(text) }],
  "nonsensitive()": (text) => ["nonsensitive(var.pin)", inVarFile("pin", marked, text)],
  "a sensitive output": (text) => [
    "module.vault.pin",
    {
      "inputs.tf": 'module "vault" {\n  source = "./vault"\n}\n',
      "vault/main.tf": `output "pin" {\n  sensitive = true\n  value = ${text}\n}\n`,
    },
  ],
  "a variable named like a password": (text) => [
    "var.db_password",
    inVarFile("db_password", variable("db_password"), text),
  ],
  "a flag named like a token": (text) => [
    "var.apiToken",
    { "inputs.tf": variable("apiToken") },
    { variables: { apiToken: JSON.parse(text) } },
  ],
  "a file in a local named like a token": (text) => [
    "local.token",
    { "inputs.tf": 'locals {\n  token = trimspace(file("pin.txt"))\n}\n', "pin.txt": JSON.parse(text) },
  ],
  "a local named like a key": (text) => ["local.api_key", { "inputs.tf": `locals {\n  api_key = ${text}\n}\n` }],
  "a field named like a secret": (text) => [
    "var.oidc.client_secret",
    inVarFile("oidc", variable("oidc"), `{ id = "a", client_secret = ${text} }`),
  ],
  "a loop over passwords": (text) => [
    "[for each in var.passwords : each][0]",
    inVarFile("passwords", variable("passwords"), `{ ann = ${text} }`),
  ],
  "a password in a YAML file": (text) => [
    'values(yamldecode(file("db.yaml")).db)[0]',
    { "db.yaml": `db:\n  password: ${text}\n` },
  ],
  "a password in base64": (text) => [
    "base64decode(var.password_b64)",
    inVarFile("password_b64", variable("password_b64"), `"${btoa(JSON.parse(text))}"`),
  ],
  "an input that another resource takes for a password": (text) => [
    "var.pin",
    inVarFile("pin", `${variable("pin")}resource "aws_db_instance" "db" {\n  password = var.pin\n}\n`, text),
  ],
};

const route = fc.noBias(fc.constantFrom(...Object.keys(ROUTES)));

const hidden = (name, value = "var.secret") => releaseWith(`set_sensitive = [{ name = "${name}", value = ${value} }]`);
const encoded = (values, block) => releaseWith(`values = [yamlencode(${values})]`, block);
const rendered = (lines) => lines.map((line) => line.replace('resource "helm_release"', 'data "helm_template"'));
const template = valuesTemplate("secret = var.secret");

/** Each has the text of a secret, and a fault on it. `var.secret` stands for the route that the secret takes. */
const FAULTS_ON_A_SECRET = {
  "a comma that stops the parser": [`${FIRST},${SECOND}`, hidden("settings.key")],
  "a comma that starts a new key": [`${FIRST},${SECOND}=x`, hidden("settings.key")],
  "a backslash": [`${FIRST}\\\\${SECOND}`, hidden("settings.key")],
  "a leading brace": [`{${FIRST}}${SECOND}`, hidden("settings.key")],
  "quotes that are deployed": [`'${FIRST}'`, hidden("settings.key")],
  "digits that stop the template": [DIGITS, hidden("auth.password")],
  "digits as a label": [DIGITS, hidden("podLabels.key")],
  "digits that are typed into set_sensitive": ["", hidden("podLabels.key", `"${DIGITS}"`)],
  "a comma that is typed into set_sensitive": ["", hidden("settings.key", `"${FIRST},${SECOND}"`)],
  "a JSON object": [FIRST, hidden("nodeSelector", "jsonencode({ key = var.secret })")],
  "a name that is not escaped": [FIRST, hidden("podAnnotations.example.com/key")],
  "a misspelt key": [FIRST, hidden("auth.pasword")],
  "a gap before an index": [FIRST, hidden("args[1]")],
  "a unit that can be mended": [`${DIGITS}MB`, hidden("resources.limits.memory")],
  "an invalid label": [`${FIRST} ${SECOND}`, hidden("podLabels.key")],
  "a sensitive variable in plain set": [DIGITS, releaseWith('set = [{ name = "podLabels.key", value = var.secret }]')],
  "an invalid key": [`${FIRST}/${SECOND}/x`, encoded('{ podLabels = { (var.secret) = "x" } }')],
  "a pattern of the chart's schema": [FIRST, encoded("{ token = var.secret }", strictRelease)],
  "a string for a list": [FIRST, encoded("{ args = var.secret }")],
  "a string for a list, in base64": [FIRST, encoded("{ args = base64encode(var.secret) }")],
  "a chart that drops the quotes": [`*${FIRST}`, encoded("{ extraEnv = { KEY = var.secret } }")],
  "a text that is no map": [FIRST, releaseWith("values = [var.secret]")],
  "a text that is no YAML": [`a: [${FIRST}\\n${SECOND}: }`, releaseWith("values = [var.secret]")],
  "an alias in a template": [
    `*${FIRST}`,
    template`
      accountId: \${secret}
    `,
  ],
  "a comment in a template": [
    `${FIRST} #${SECOND}`,
    template`
      accountId: \${secret}
    `,
  ],
  "an exponent from a template": [
    DIGITS,
    template`
      accountId: \${secret}
    `,
  ],
  "lines without indent": [
    `${FIRST}\\n${SECOND}`,
    template`
      accountId: |
        \${secret}
    `,
  ],
  "a piece that a function cuts out": [
    `${FIRST} ${SECOND}`,
    hidden("podLabels.key", "substr(upper(var.secret), 0, 18)"),
  ],
  "a text that yamldecode refuses": [`*${FIRST}`, encoded('yamldecode("accountId: ${var.secret}")')],
  "a number that Terraform made a string": [
    DIGITS,
    encoded('tomap({ replicas = tonumber(var.secret), team = "core" })', strictRelease),
  ],
  "a second YAML document": [`replicaCount: 2\\n---\\naccountId: ${FIRST}`, releaseWith("values = [var.secret]")],
  "a name in set": [FIRST, releaseWith('set = [{ name = "podLabels.${var.secret}.io/key", value = "x" }]')],
  "a key below a secret": [
    FIRST,
    release`
      values = [yamlencode({ accountId = var.secret })]
      set    = [{ name = "accountId[0]", value = "x" }]
    `,
  ],
  "a password that only its key's name marks": [
    "",
    valuesFile`
      auth:
        password: ${DIGITS}
    `,
  ],
  "a password that the chart refuses": [
    "",
    {
      ...valuesFile`
        auth:
          password: ${FIRST}
      `,
      "app/templates/check.yaml": '{{ if .Values.auth.password }}{{ fail "use a Secret" }}{{ end }}',
    },
  ],
  "a list with a password that the chart refuses": [
    "",
    {
      "main.tf": encoded(`{ users = [{ name = "a", password = "${FIRST}" }] }`),
      "app/templates/check.yaml": '{{ if .Values.users }}{{ fail "use a Secret" }}{{ end }}',
    },
  ],
  "a quantity that the server rewrites": [
    `${DIGITS}000m`,
    manifestOf("v1", "ResourceQuota")`
      spec = { hard = { cpu = var.secret } }
    `,
  ],
  "a value that is typed into a Secret": [
    "",
    manifestOf("v1", "Secret")`
      data = { key = "${FIRST}-${SECOND}" }
    `,
  ],
  "base64 with a line break in a Secret": [
    "",
    manifestOf("v1", "Secret")`
      data = { key = "${btoa(FIRST)}\n" }
    `,
  ],
  "a value that is typed into stringData": [
    "",
    manifestOf("v1", "Secret")`
      stringData = { key = "${FIRST}" }
    `,
  ],
  "plain text in a Secret's data": [
    `${FIRST}-${SECOND}`,
    manifestOf("v1", "Secret")`
      data = { key = var.secret }
    `,
  ],
  "a Secret's stringData": [
    FIRST,
    manifestOf("v1", "Secret")`
      stringData = { key = var.secret }
    `,
  ],
  ...Object.fromEntries(
    [
      "",
      "| upper",
      "| b64enc",
      "| b64enc | b64enc",
      "| b32enc",
      "| sha256sum",
      "| urlquery",
      "| trunc 9",
      "| toJson",
    ].map((pipe) => [
      `a chart that repeats it, ${pipe || "as it is"}`,
      [
        `${FIRST}+${SECOND}`,
        withTemplate(
          `{{ if .Values.accountId }}{{ fail (print "bad-" (.Values.accountId ${pipe})) }}{{ end }}`,
          encoded("{ accountId = var.secret }"),
        ),
      ],
    ]),
  ),
  "a chart that makes a name of it": [
    FIRST,
    withTemplate(
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: x_{{ .Values.accountId | lower }}",
      encoded("{ accountId = var.secret }"),
    ),
  ],
  "a file that it names": [FIRST, releaseWith("values = [file(var.secret)]")],
  "the release's name": [
    FIRST,
    `resource "helm_release" "app" {\n  name  = var.secret\n  chart = "./app"\n}\n`
      .split("\n")
      .map((line) => `  ${line}`),
  ],
  "a comma in helm_template": [`${FIRST},${SECOND}`, rendered(hidden("settings.key"))],
  "digits that are typed into helm_template": ["", rendered(hidden("auth.password", `"${DIGITS}"`))],
  "a version and an API of helm_template": [
    `1.31.0-${FIRST}`,
    rendered(release`
      kube_version = var.secret
      api_versions = [var.secret]
      values       = ["logLevel: 3"]
    `),
  ],
  "a pattern of show_only": [FIRST, rendered(releaseWith("show_only = [var.secret]"))],
  "digits in an Application's parameter": [
    DIGITS,
    helm`
      parameters:
        - name: podLabels.key
          value: "\${var.secret}"
    `,
  ],
  "a dollar sign in an Application's parameter": [
    `${FIRST}$${SECOND}`,
    helmObject`
      parameters = [{ name = "settings.key", value = var.secret }]
    `,
  ],
  "a password that is typed into an Application's parameter": [
    "",
    helmInFile()`
      parameters:
        - name: auth.password
          value: "${DIGITS}"
    `,
  ],
  "a password with a dollar sign that is typed into a parameter": [
    "",
    helm`
      parameters:
        - { name: auth.password, value: ${FIRST}$${SECOND} }
    `,
  ],
  "an alias in an Application's values": [
    `*${FIRST}`,
    helm`
      values: |
        accountId: \${var.secret}
    `,
  ],
  "a password that is typed into an Application's values": [
    "",
    helmInFile()`
      values: |
        auth:
          password: ${DIGITS}
    `,
  ],
  "a password in an Application's values on one line": [
    "",
    helmInFile()`
      values: "auth:\n  password: ${DIGITS}\n"
    `,
  ],
  "a string for a list in valuesObject": [
    FIRST,
    helmEncoded`
      valuesObject = { args = var.secret, settings = { key = base64encode(var.secret) } }
    `,
  ],
  "an API of an Application": [
    FIRST,
    helmObject`
      apiVersions  = [var.secret]
      valuesObject = { logLevel = 3 }
    `,
  ],
};

function planted(files, secret, routeName, chosen) {
  const fill = (text) =>
    Object.entries(chosen).reduce(
      (all, [name, canary]) => all.replaceAll(name, canary).replaceAll(btoa(name), btoa(canary)),
      text,
    );
  const [expression, more, options] = ROUTES[routeName](`"${fill(secret)}"`);
  const own = Object.entries(files).map(([path, text]) => [path, fill(text).replaceAll("var.secret", expression)]);
  return { files: { ...Object.fromEntries(own), ...more }, options };
}

/** Everything that a person, GitHub, another process or the next run could see. */
async function allThatLeaves(files, options) {
  writeFileSync(calls, "");
  const engine = new Engine({ helmBinary, sources: { cacheFolder, chartsFolder, offline: true, publicOnly: false } });
  const request = requestFor(files, { base: {}, withChanges: true, ...options });
  const report = await engine.analyse(request);
  const views = await Promise.all(
    report.resources.map(({ address }) => engine.inspect(requestFor(files, { ...options, base: undefined }), address)),
  );
  await engine.close();

  const view = {
    root: "/repository",
    workspace: request.workspace,
    display: (path) => path,
    colors: picocolors.createColors(false),
  };
  const formats = await Promise.all(Object.values(FORMATS).map(async (load) => (await load())(report, view)));
  const added = Object.entries(files).map(([filename, text]) => {
    const lines = text.replace(/\n$/, "").split("\n");
    return { filename, patch: [`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)].join("\n") };
  });
  const posted = [added, []].flatMap((entries) => {
    const setting = { report, diff: new Diff(entries), links: {} };
    const { comments } = planReview(report.findings, { openComments: 0, fixes: new Set() }, setting);
    return [
      summaryOf({ status: "reviewed", report, config: request.config, unlistedFiles: 0 }, new Set(), setting),
      ...comments.map(({ body }) => body),
      ...report.findings.map((finding) => standaloneMarkdown(finding, setting)),
    ];
  });
  const stored = existsSync(cacheFolder) ? readFolder(cacheFolder) : {};
  return {
    report,
    text: [
      ...formats,
      changesText(report, view),
      ...posted,
      JSON.stringify([views, stored]),
      readFileSync(calls, "utf8"),
    ].join("\n"),
  };
}

/** Any six characters in a row, in any case, also in base64 once or twice; and a digest. */
function tracesIn(text, chosen) {
  const traces = Object.values(chosen).flatMap((canary) => {
    const length = /^\d+$/.test(canary) ? 7 : 6;
    const pieces = Array.from({ length: canary.length - length + 1 }, (_, at) => canary.slice(at, at + length));
    const encoded = pieces.map((piece) => btoa(piece.slice(0, 6)));
    return [...pieces, ...encoded, ...encoded.map((each) => btoa(each.slice(0, 6)))];
  });
  const whole = createHash("sha256").update(`${chosen[FIRST]}+${chosen[SECOND]}`).digest("hex");
  const lower = text.toLowerCase();
  return [...traces, whole.slice(0, 12)]
    .flatMap((trace) => {
      const at = lower.indexOf(trace.toLowerCase());
      return at === -1 ? [] : text.slice(Math.max(at - 150, 0), at + 40);
    })
    .slice(0, 1);
}

test.each(Object.entries(FAULTS_ON_A_SECRET).map(([name, fault], seed) => [name, fault, seed]))(
  "no trace of the secret behind %s",
  (_, [secret, example], seed) =>
    fc.assert(
      fc.asyncProperty(route, canaries, async (routeName, chosen) => {
        const { files, options } = planted(filesOf(example), secret, routeName, chosen);
        const { report, text } = await allThatLeaves(files, options);
        expect([...report.findings, ...gapsOf(report)]).not.toEqual([]);
        expect(tracesIn(text, chosen)).toEqual([]);
      }),
      { seed, numRuns, endOnFailure: true },
    ),
);

/** The example of a rule's page, with a secret among the values of its release, and one on the finding's last line. */
test.each(RULE_NAMES.map((name, seed) => [name, seed]))("no trace of the secrets beside %s", (rule, seed) =>
  fc.assert(
    fc.asyncProperty(route, canaries, async (routeName, chosen) => {
      const page = pageOf(rule);
      const { files: plain, fixed } = exampleOf(page);
      const base = baseOf(page, fixed) ?? {};
      const [{ file, endLine }] = (await allThatLeaves(plain, { base })).report.findings;
      const commented = plain[file]
        .split("\n")
        .map((line, index) => (index + 1 === endLine && !line.includes("<<") ? `${line} # password=${SECOND}` : line));
      const [header] = /resource "helm_release" "\w+" \{/.exec(plain["main.tf"]) ?? [];
      const entry = '{\n name = "settings.planted"\n value = var.secret\n }';
      const given = /~> 2|"2\./.test(plain["main.tf"]) ? `set_sensitive ${entry}` : `set_sensitive = [${entry}]`;
      const override = header ? { "planted_override.tf": `${header}\n  ${given}\n}\n` } : {};
      const { files, options } = planted(
        { ...plain, [file]: commented.join("\n"), ...override },
        FIRST,
        routeName,
        chosen,
      );

      // Where only a chart is edited, a new argument would make an update of it.
      const unplanned = rule === "chart-not-deployed" && planted({ ...base, ...override }, FIRST, routeName, chosen);
      const { report, text } = await allThatLeaves(files, { ...options, base: unplanned ? unplanned.files : base });
      expect(report.findings.map((finding) => finding.rule)).toContain(rule);
      expect(tracesIn(text, chosen)).toEqual([]);
    }),
    { seed, numRuns, endOnFailure: true },
  ),
);

test.each(Object.keys(ROUTES))("no trace in what a release deploys, of a secret from %s", async (routeName) => {
  const [chosen] = fc.sample(canaries, { seed: routeName.length, numRuns: 1 });
  const values = '{ accountId = var.secret, config = { url = "db://h/${var.secret}" }, args = [upper(var.secret)] }';
  const example = release`
      values        = [yamlencode(${values})]
      set_sensitive = [{ name = "pin", value = "${DIGITS}" }]
    `;
  const { files, options } = planted(filesOf(example), `${FIRST}-${SECOND}`, routeName, chosen);
  const { report, text } = await allThatLeaves(files, { ...options, base: filesOf(releaseWith("wait = true")) });
  expect(report.changes[0].objects).toHaveLength(2);
  expect(tracesIn(text, chosen)).toEqual([]);
});

const RISKY = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "{{ lower .Values.accountId }}" }
rules: [{ apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: ["{{ b64enc .Values.accountId }}"] }]
`;

test.each(Object.keys(ROUTES))("no trace in the brief, of a secret from %s", async (routeName) => {
  const [chosen] = fc.sample(canaries, { seed: routeName.length, numRuns: 1 });
  const volumes = '[{ name = "a", hostPath = { path = "/${var.secret}" } }]';
  const example = withTemplate(
    RISKY,
    encoded(`{ accountId = var.secret, image = { tag = var.secret }, volumes = ${volumes} }`),
  );
  const { files, options } = planted(filesOf(example), FIRST, routeName, chosen);
  const { report, text } = await allThatLeaves(files, { ...options, base: filesOf(releaseWith("wait = true")) });
  expect(report.changes).toMatchObject([{ images: [{}], risks: [{ risk: "privileges" }, { risk: "rbac" }] }]);
  expect(tracesIn(text, chosen)).toEqual([]);
});

test.each(Object.keys(ROUTES))("no trace in the name of a deleted claim, of a secret from %s", async (routeName) => {
  const [chosen] = fc.sample(canaries, { seed: routeName.length, numRuns: 1 });
  const deleted = filesWithChart(db({ values: "fullnameOverride = lower(var.secret)" }));
  const { files: base, options } = planted(deleted, FIRST, routeName, chosen);
  const { report, text } = await allThatLeaves(filesWithChart("locals {}\n"), { ...options, base });
  expect(report).toMatchObject({ findings: [{ rule: "data-loss" }], changes: [{ risks: [{ risk: "data-loss" }] }] });
  expect(tracesIn(text, chosen)).toEqual([]);
});

test("a canary that is no secret is found", async () => {
  const [chosen] = fc.sample(canaries, { seed: 1, numRuns: 1 });
  const files = filesOf(releaseWith(`set = [{ name = "podLabels.key", value = "${chosen[DIGITS]}" }]`));
  expect(tracesIn((await allThatLeaves(files)).text, chosen)).not.toEqual([]);
});
