import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { newEngine, readFolder, requestFor } from "../support/analysis.ts";
import {
  filesOf,
  manifestOf,
  release,
  releaseOf,
  releaseWith,
  strictRelease,
  valuesFile,
  valuesTemplate,
} from "../support/examples.ts";

const cacheFolder = mkdtempSync(join(tmpdir(), "helmproof-cache-"));
const engine = newEngine(cacheFolder);
afterAll(async () => {
  await engine.close();
  rmSync(cacheFolder, { recursive: true, force: true });
});

const [FIRST, SECOND, DIGITS] = ["Zq7xKw9vRt", "Jm4pYb2nHd", "739146285103"];

/** Each piece as it is, and in base64 at each of the three alignments. */
const TRACES = [FIRST, SECOND, DIGITS].flatMap((secret) => [
  secret.slice(1, 7),
  ...[0, 1, 2].map((start) => btoa(secret.slice(start, start + 6))),
]);

function tracesIn(content) {
  const text = JSON.stringify(content).toLowerCase();
  return TRACES.flatMap((trace) => {
    const at = text.indexOf(trace.toLowerCase());
    return at === -1 ? [] : text.slice(Math.max(at - 80, 0), at + 40);
  });
}

const hidden = (name, value = "var.secret") => releaseWith(`set_sensitive = [{ name = "${name}", value = ${value} }]`);
const encoded = (values, block) => releaseWith(`values = [yamlencode(${values})]`, block);
const template = valuesTemplate("secret = var.secret");

const FAULTS = {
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
};

function filesWith(secret, example) {
  const variable = 'variable "secret" {\n  sensitive = true\n}\n';
  return { ...filesOf(example), "variables.tf": variable, "terraform.tfvars": `secret = "${secret}"\n` };
}

test.each(Object.entries(FAULTS))("no trace of the secret behind %s", async (_, [secret, example]) => {
  const files = filesWith(secret, example);
  const request = requestFor(files, { base: {}, withChanges: true });
  const { findings, ...rest } = await engine.analyse(request);
  expect(findings).not.toEqual([]);

  expect(tracesIn([rest, findings.map((finding) => ({ ...finding, fix: null }))])).toEqual([]);
  for (const { file, line, endLine, fix, sensitiveSource } of findings) {
    const source = files[file].split("\n").slice(line - 1, endLine);
    if (!sensitiveSource) expect(tracesIn([source, fix])).toEqual([]);
    // A fix shows no more than the lines that it replaces.
    for (const { before, after } of fix?.edits ?? [])
      if (tracesIn(before).length === 0) expect(tracesIn(after)).toEqual([]);
  }
  expect(tracesIn(await engine.inspect(requestFor(files), findings[0].resource))).toEqual([]);
  expect(tracesIn(readFolder(cacheFolder))).toEqual([]);
});

test.each([
  [
    "fault-hides-the-rest",
    { "main.tf": hidden("accountId"), "app/templates/check.yaml": "{{ fail (b64enc .Values.accountId) }}" },
  ],
  [
    "render-failed",
    {
      "main.tf": hidden("accountId"),
      "app/templates/check.yaml": '{{ if not (lookup "v1" "Secret" "a" "b") }}{{ fail .Values.accountId }}{{ end }}',
    },
  ],
  ["evaluation-failed", encoded("{ replicaCount = tonumber(var.secret) }")],
  ["evaluation-failed", encoded("{ config = { a = 1 }[var.secret] }")],
  ["chart-unavailable", releaseWith('repository = "https://ci:${var.secret}@example.com"', releaseOf("private"))],
])("no trace of a secret in a refusal, with the reason %s", async (reasonCode, example) => {
  const report = await engine.analyse(requestFor(filesWith(FIRST, example), { base: {}, withChanges: true }));
  expect(report.resources).toMatchObject([{ reasonCode }]);
  expect(tracesIn(report)).toEqual([]);
});

test("no trace of a secret that a change replaces", async () => {
  const [base, files] = [FIRST, SECOND].map((secret) => filesWith(secret, hidden("settings.key")));
  const report = await engine.analyse(requestFor(files, { base, withChanges: true }));
  expect(report.resources).toMatchObject([{ checked: "full" }]);
  expect(tracesIn([report, readFolder(cacheFolder)])).toEqual([]);
});

test("no trace of an unmarked value that a chart puts into a Secret", async () => {
  const files = {
    ...filesOf(encoded(`{ login = "${FIRST}" }`)),
    "app/templates/login.yaml": `apiVersion: v1
kind: Secret
metadata: { name: login }
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: {{ .Values.login | default "{}" | b64enc }}
`,
  };
  const report = await engine.analyse(requestFor(files));
  expect(report.findings).toMatchObject([{ rule: "server-refuses", sensitiveSource: true }]);
  expect(tracesIn(report)).toEqual([]);
});

test("the same text is quoted when it is not sensitive", async () => {
  const files = filesOf(releaseWith(`set = [{ name = "podLabels.key", value = "${DIGITS}" }]`));
  expect(tracesIn(await engine.analyse(requestFor(files)))).not.toEqual([]);
});
