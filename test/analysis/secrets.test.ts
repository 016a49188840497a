import { expect, test } from "vitest";
import { plainText } from "../../src/report/phrase.ts";
import { checker } from "../support/analysis.ts";
import { filesOf, manifestOf, release, releaseOf, releaseWith, valuesFile, withTemplate } from "../support/examples.ts";

// canaries.test.ts shows that no secret gets out. These show that the rest does.

const check = checker();

const SECRET = "Zq7xKw9vRt";
const inputs = (text = SECRET) => ({
  "variables.tf": 'variable "secret" {\n  sensitive = true\n}\n',
  "terraform.tfvars": `secret = "${text}"\n`,
});
const hidden = releaseWith('set_sensitive = [{ name = "accountId", value = var.secret }]');
const encoded = (values) => releaseWith(`values = [yamlencode(${values})]`);
const rowsOf = ({ findings }) => findings.flatMap(({ journey }) => journey.map(({ text }) => plainText(text)));
const fieldsOf = ({ changes }) => changes.flatMap(({ objects }) => objects.flatMap(({ fields }) => fields));

test("a chart's message is kept around the secret that it repeats", async () => {
  const template =
    '{{ with .Values.accountId }}{{ fail (printf "the id %s needs 12 digits, not %d" . (len .)) }}{{ end }}';
  const report = await check({ ...filesOf(withTemplate(template, hidden)), ...inputs() });
  expect(rowsOf(report)).toContain("in `app/templates/extra.yaml`: `the id (sensitive) needs 12 digits, not 10`");
});

test("so is one in the reason for a partial check", async () => {
  const template =
    '{{ if not (lookup "v1" "Secret" "a" "b") }}{{ fail (print "no login for " .Values.accountId) }}{{ end }}';
  const { resources } = await check({ ...filesOf(withTemplate(template, hidden)), ...inputs() });
  expect(resources[0].reason).toContain("`no login for (sensitive)`. That is not proven");
});

test.each(["a", "a[]"])("a secret after %s in the key of an instance is no word of the block's name", async (start) => {
  const template = '{{ with .Values.accountId }}{{ fail (print "no login for " (upper .)) }}{{ end }}';
  const example = release`
    for_each      = { "${start} ${SECRET}" = 1 }
    set_sensitive = [{ name = "accountId", value = var.secret }]
  `;
  const report = await check({ ...filesOf(withTemplate(template, example)), ...inputs() });
  expect(rowsOf(report)).toContain("in `app/templates/extra.yaml`: `no login for (sensitive)`");
});

test.each([
  ["evaluation-failed", encoded("{ replicaCount = tonumber(var.secret) }")],
  ["evaluation-failed", encoded("{ config = { a = 1 }[var.secret] }")],
  ["chart-unavailable", releaseWith('repository = "https://ci:${var.secret}@example.com"', releaseOf("private"))],
])("a secret is in no reason of the kind %s", async (reasonCode, example) => {
  const report = await check({ ...filesOf(example), ...inputs() }, { base: {}, withChanges: true });
  expect(report.resources).toMatchObject([{ reasonCode }]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});

test("a weak password does not garble the keys and words that it resembles", async () => {
  const values = '{ auth = { password = "my-password-value" }, podAnnotations = { "password-rotation" = true } }';
  const { findings } = await check(filesOf(encoded(values)));
  expect(findings[0].message).toContain("annotations.password-rotation");
  expect(findings[0].message).not.toContain("sensitive");
});

test("a map is quoted with only its password hidden", async () => {
  const report = await check(filesOf(encoded(`{ args = { user = "ann", password = "${SECRET}" } }`)));
  expect(rowsOf(report)[0]).toBe('`{ password = "(sensitive)", user = "ann" }`');
});

test("a value that a chart puts into a Secret is one", async () => {
  const template = `apiVersion: v1
kind: Secret
metadata: { name: login }
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: {{ .Values.login | default "{}" | b64enc }}
`;
  const report = await check(filesOf(withTemplate(template, encoded(`{ login = "${SECRET}" }`))));
  expect(report.findings).toMatchObject([{ rule: "server-refuses", sensitiveSource: true }]);
  expect(JSON.stringify(report)).not.toContain(SECRET);
});

test.each([
  ["a variable that only another resource uses", 'variable "pin" {\n  sensitive = true\n}\n', true],
  [
    "one that another resource takes for a password",
    'variable "pin" {}\nresource "aws_db_instance" "a" {\n  password = var.pin\n}\n',
    true,
  ],
  ["one that is no secret", 'variable "pin" {}\n', false],
])("a line is withheld for %s: %#", async (_, declaration, sensitiveSource) => {
  const report = await check({
    ...filesOf(encoded("{ podAnnotations = var.annotations }")),
    "variables.tf": `${declaration}variable "annotations" {}\n`,
    "terraform.tfvars.json": '{"pin":"abc","annotations":{"scrape":true}}',
  });
  expect(report.findings).toMatchObject([{ file: "terraform.tfvars.json", sensitiveSource }]);
});

test("a line that only refers to a secret is shown, and so is one below a secret", async () => {
  const example = release`
      values = [yamlencode({
        auth           = { password = "${SECRET}" }
        podAnnotations = { scrape = true, id = "id-\${var.secret}" }
      })]
    `;
  const { findings } = await check({ ...filesOf(example), ...inputs("another") });
  expect(findings).toMatchObject([{ line: 7, sensitiveSource: false, secretLines: [{ line: 6 }] }]);
});

test("a password in YAML that cannot be read is withheld", async () => {
  const report = await check(
    filesOf(valuesFile`
      auth:
        password: ${SECRET}: x
    `),
  );
  expect(report.findings).toMatchObject([{ rule: "yaml-syntax", sensitiveSource: true }]);
  expect(JSON.stringify(report.findings.map(({ message, remedy }) => [message, remedy]))).not.toContain(SECRET);
});

test("an instance's key is hidden if it is a secret", async () => {
  const files = {
    ...filesOf(releaseWith('for_each = toset(concat(["web"], var.tokens))')),
    "variables.tf": `variable "tokens" {\n  default = ["${SECRET}"]\n}\n`,
  };
  const { resources } = await check(files);
  expect(resources.map(({ address }) => address)).toEqual([
    'helm_release.app["(sensitive)"]',
    'helm_release.app["web"]',
  ]);
});

test("the diff says that a secret has changed, and shows what lies around it", async () => {
  const at = (host, secret) => ({
    ...filesOf(encoded(`{ settings = { url = "db://app:\${var.secret}@${host}/app", login = var.secret } }`)),
    ...inputs(secret),
    "variables.tf": 'variable "secret" {}\n',
  });
  const report = await check(at("new", SECRET), { base: at("old", "Jm4pYb2nHd"), withChanges: true });
  expect(fieldsOf(report)).toEqual([
    { path: "data.login", before: "(sensitive)", after: "(sensitive)" },
    { path: "data.url", before: "db://app:(sensitive)@old/app", after: "db://app:(sensitive)@new/app" },
  ]);
});

test("the diff hides a password among the defaults of the repository's chart, wherever the chart puts it", async () => {
  const at = (password) => ({
    ...filesOf(releaseWith("wait = true", releaseOf("./own"))),
    "own/Chart.yaml": "apiVersion: v2\nname: own\nversion: 1.0.0\n",
    "own/values.yaml": `db:\n  password: ${password}\n`,
    "own/templates/a.yaml":
      "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: b }\ndata:\n  a: ann/{{ .Values.db.password }}",
  });
  const report = await check(at(SECRET), { base: at("Jm4pYb2nHd"), withChanges: true });
  expect(fieldsOf(report)).toEqual([{ path: "data.a", before: "ann/(sensitive)", after: "ann/(sensitive)" }]);
});

test("the diff of a manifest hides the usual places, and not the names of Secrets", async () => {
  const at = (text) =>
    filesOf(manifestOf("v1", "ConfigMap")`
      data = { "app.ini" = "user = ${text}\npassword = ${text}-1\n", existingSecret = "${text}", apiToken = "${text}-2" }
    `);
  const report = await check(at("new"), { base: at("old"), withChanges: true });
  expect(fieldsOf(report).map(({ after }) => after)).toEqual([
    "user = new\npassword = (sensitive)\n",
    "new",
    "(sensitive)",
  ]);
});

test("neither a fingerprint nor a fix's id can be used to test guesses at a secret", async () => {
  const keys = async (secret) => {
    const values = `{ podAnnotations = { (var.secret) = true }, auth = { password = "${secret}" } }`;
    const [{ fingerprint, sites, fix }] = (await check({ ...filesOf(encoded(values)), ...inputs(secret) })).findings;
    return [fingerprint, sites, fix.id];
  };
  expect(await keys(SECRET)).toEqual(await keys("Jm4pYb2nHd"));
});

test.each(["set", "set_sensitive"])("the diff shows a secret that moves to another name in %s", async (argument) => {
  const at = (name) => ({
    ...filesOf(
      releaseWith(
        `${argument} = [{ name = "settings.${name}", value = var.secret }, { name = "settings.b", value = "" }]`,
      ),
    ),
    ...inputs(),
  });
  const report = await check(at("account"), { base: at("login"), withChanges: true });
  expect(fieldsOf(report)).toEqual([
    { path: "data.login", before: "(sensitive)", after: null },
    { path: "data.account", before: null, after: "(sensitive)" },
  ]);
});

test("a chart gets the structure of a values text that is secret as a whole", async () => {
  const at = (text) => ({
    ...filesOf(releaseWith("values = [var.secret_values]")),
    "variables.tf": `variable "secret_values" {\n  default = "settings: { name: ${text} }"\n}\n`,
  });
  const report = await check(at(SECRET), { base: at("Jm4pYb2nHd"), withChanges: true });
  expect(fieldsOf(report)).toEqual([{ path: "data.name", before: "(sensitive)", after: "(sensitive)" }]);
});

const configMap = (text) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a, namespace: a }\ndata:\n  code: ${text}\n`;
const kubectl = (...lines) => `resource "kubectl_manifest" "a" {\n  ${lines.join("\n  ")}\n}\n`;
const sensitivePin = 'variable "pin" {\n  sensitive = true\n}\n';
const annotated = filesOf(encoded("{ podAnnotations = var.annotations }"))["main.tf"];

test.each([
  [
    "a manifest that is the key of its instance",
    {
      "main.tf": kubectl('for_each = toset([file("a.yaml")])', "yaml_body = each.value"),
      "a.yaml": configMap(btoa(SECRET)).replace("ConfigMap", "Secret"),
    },
  ],
  [
    "a key from a flag",
    {
      ...filesOf(releaseWith("for_each = toset(var.tokens)")),
      "a.tf": 'variable "tokens" {\n  type = list(string)\n}\n',
    },
    { variables: { tokens: `["${SECRET}"]` } },
  ],
  [
    "a field that sensitive_fields names",
    {
      "main.tf": kubectl('sensitive_fields = ["data.code"]', 'yaml_body = file("a.yaml")'),
      "a.yaml": configMap(SECRET),
    },
    { base: { "main.tf": kubectl('yaml_body = file("a.yaml")'), "a.yaml": configMap("old") } },
  ],
  [
    "the value that a variable had before it was marked",
    { ...filesOf(releaseWith("wait = true")), "a.tf": sensitivePin },
    {
      base: {
        ...filesOf(encoded("{ settings = { a = var.pin } }")),
        "a.tf": `variable "pin" {\n  default = "${SECRET}"\n}\n`,
      },
    },
  ],
  [
    "a value that the change takes out of the code",
    { ...filesOf(hidden), "a.tf": 'variable "secret" {}\n' },
    { base: filesOf(encoded(`{ accountId = "${SECRET}" }`)) },
  ],
  ...["secrets.auto.tfvars", "secrets.yaml"].map((file) => [
    `what ${file} holds`,
    {
      ...filesOf(releaseWith('values = [yamlencode({ accountId = var.code }), try(file("secrets.yaml"), "")]')),
      "a.tf": 'variable "code" {\n  default = "a"\n}\n',
      [file]: file.endsWith("yaml") ? `settings:\n  code: ${SECRET}\n` : `code = "${SECRET}"\n`,
    },
    { base: filesOf(releaseWith("wait = true")) },
  ]),
  ["a secret that lacks its quotes", { ...filesOf(hidden), ...inputs(), "terraform.tfvars": `secret = ${SECRET}\n` }],
  ["a secret that reads as a template", { ...filesOf(hidden), ...inputs(`a\${${SECRET}}`) }],
  [
    "a password in a template file that reads as a variable",
    { ...filesOf(releaseWith('values = [templatefile("a.tftpl", {})]')), "a.tftpl": `password: "a\${${SECRET}}"\n` },
  ],
])("nothing is told of %s", async (_, files, options) => {
  const report = await check(files, { base: {}, withChanges: true, ...options });
  expect(report.resources).not.toEqual([]);
  const atValues = report.findings.filter(({ rule }) => rule !== "reused-values");
  for (const finding of atValues) expect(finding.sensitiveSource).toBe(true);
  const told = JSON.stringify({ ...report, findings: report.findings.map((each) => ({ ...each, fix: null })) });
  expect(told).not.toMatch(new RegExp(`${SECRET}|${btoa(SECRET).slice(0, 8)}`));
});

test.each([
  [
    "another release",
    {
      "main.tf": `${annotated}variable "annotations" {}\nvariable "more" {}\n`,
      "other.tf": filesOf(
        releaseWith(
          "set_sensitive = [for name, value in var.more : { name = name, value = value }]",
          releaseOf("./app", "other"),
        ),
      )["main.tf"],
      "terraform.tfvars.json": '{"more":{"pin":"abc"},"annotations":{"scrape":true}}',
    },
  ],
  [
    "an input of a Terragrunt unit that no release uses",
    {
      "main.tf": `${annotated}variable "annotations" {\n  type = any\n}\n${sensitivePin}`,
      "terragrunt.hcl":
        'locals {\n  env = yamldecode(file("env.yaml"))\n}\ninputs = { pin = local.env.pin, annotations = local.env.annotations }\n',
      "env.yaml": "{ pin: abc, annotations: { scrape: true } }\n",
    },
  ],
])("a line is withheld for the secret of %s", async (_, files) => {
  expect((await check(files)).findings).toMatchObject([{ sensitiveSource: true }]);
});

test("a password that has helmproof's own words in it leaves them alone", async () => {
  const values = '{ auth = { password = "apply-in-terraform-cloud" }, podAnnotations = { a = true } }';
  expect((await check(filesOf(encoded(values)))).findings[0].message).toMatch(/^`terraform apply` will fail/);
});
