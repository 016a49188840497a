import { expect, test } from "vitest";
import { SourceSecrets } from "../../src/secrets/in-source.ts";
import { secretsInText } from "../../src/secrets/in-text.ts";
import { secrecyOfName } from "../../src/secrets/names.ts";
import { replaced } from "../../src/secrets/ranges.ts";

/** Each example has its secrets in «guillemets». */
const bare = (example) => example.replace(/[«»]/g, "");
const marked = (text, ranges) => replaced(text, ranges, (secret) => `«${secret}»`);

test.each([
  ...["password", "adminPassword", "DB_PASS", "db_password_prod", "client-secret", "apitoken", "secret_key_base"],
  ...["SECRET_KEY_PROD", "requirepass", "storageAccountKey", "erlangCookie"],
  ...["AWS_SECRET_ACCESS_KEY", "license_key", "sentry_dsn", "slack_webhook_url", "token_b64", "credentials", "secrets"],
])("%s names a secret", (name) => expect(secrecyOfName(name)).not.toBe("none"));

test.each([
  ...["existingSecret", "existingSecretPasswordKey", "imagePullSecret", "imagePullSecrets", "secretName", "key"],
  ...["maxTokens", "passwordEncryption", "nginx.ingress.kubernetes.io/auth-secret"],
  ...["passwordFile", "password_length", "adminPasswordKey", "tokenTTL", "external_secrets", "bypass", "topologyKey"],
])("%s names none", (name) => expect(secrecyOfName(name)).toBe("none"));

test.each([
  "postgres://app:«p@ss/word»@db:5432/app",
  "https://«0123456789abcdef0123»@example.com/a.git",
  "https://example.com/a?token=«abc»&ref=main",
  "Server=db;Password=«abc»;Database=app",
  "postgres://ann@server:«123/abc»@db root:«abc»@tcp(db:3306)/app curl -u ann:«abc»",
  "AccountName=a;AccountKey=«abc»;x=https://a/b?sv=1&sig=«abcdefgh» <password>«abc»</password>",
  "[OUTPUT]\n    HTTP_User   ann\n    HTTP_Passwd «abc»\n",
  '{\n  "kind": "Secret",\n  "data": {\n    "a": «"YWJj",,»',
  "kind: Secret\ndata:\n  a: «YWJj»\n---\nkind: ConfigMap\ndata:\n  a: b",
  "abfss://my-production-container@a.example https://a:4873/@scope/b Bearer authentication.",
  "--db-password «abc» --verbose",
  '{"user":"ann","password":"«a\\"b»"}',
  "{ user: ann, password: «abc», port: 1 }",
  '[{"name":"API_TOKEN","value":"«abc»"}]',
  "Authorization: «Bearer abc»",
  "curl -H 'X: Bearer «0123456789abcdef»'",
  "[db]\nuser = ann\npassword = «abc def»\n",
  "db:\r\n  password: '«abc»'\r\n  host: db\r\n",
  "password: |\n  «first: line»\n  «second»\nhost: db",
  "env:\n  - name: DB_PASSWORD\n    value: «abc»\n  - name: HOST\n    value: db",
  "kind: Secret\nmetadata:\n  name: a\ndata:\n  name: «YWJj»",
  "credentials:\n  ann: «abc»\n  secretName: logins",
  "-----BEGIN RSA PRIVATE KEY-----\n«MIIB\nabc=\n»-----END RSA PRIVATE KEY-----",
  "ssh://git@example.com/a.git oci://example.com:5000/app@sha256:0123",
  'password: ${password}\ntoken: "{{ .Values.token }}"\nsecret: $(SECRET)\nurl: db://a:${b}@c',
  'automountServiceAccountToken: true\npassword: ""\nsecret:\n  secretName: a',
])("in the text %j", (example) => {
  expect(marked(bare(example), secretsInText(bare(example)))).toBe(example);
});

test.each([
  'variable "pin" {\n  sensitive = true\n  description = "A"\n  default = { a = "«x»", b = «1» }\n}',
  'locals {\n  a = "«x»"\n  b = local.a\n  c = "y"\n}\nprovider "p" {\n  token = trimspace(local.b)\n}',
  'locals {\n  token = var.on ? "«x»" : lookup(var.a, "b", "«y»")\n  password = file("a.txt")\n}',
  'locals {\n  a = sensitive(["«x»"])\n  b = "db://u:«x»@h" # password=«y»\n  password = "${var.a}-${var.b}"\n}',
  'resource "helm_release" "a" {\n  set_sensitive {\n    name = "a"\n    value = "«x»"\n  }\n}',
  'resource "helm_release" "a" {\n  set = [{ name = "auth.password", value = "«x»" }, { name = "a", value = "y" }]\n}',
  'resource "kubernetes_secret" "a" {\n  type = "Opaque"\n  data = { a = "«x»" }\n}',
  'locals {\n  args = ["--token", "«x»", "y"]\n  yaml = <<-EOT\n    a: b\n    password: «x»\n  EOT\n}',
  'variable "a" {\n  sensitive = true\n}\nlocals {\n  a = "y"\n}\nresource "r" "r" {\n  a = "y"\n}\nmodule "m" {\n  a = "«x»"\n}',
  'locals {\n  a = { b = "y" }\n}\noutput "a" {\n  sensitive = true\n  value = local.a\n}',
  'locals {\n  a = [{ secretKey = "y", remoteRef = { key = "y" } }, { secretKey = "«x»" }]\n}',
])("in the code %j", (example) => {
  const secrets = new SourceSecrets(() => bare(example), ["main.tf"]);
  expect(marked(bare(example), secrets.in("main.tf"))).toBe(example);
});
