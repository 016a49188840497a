import { describe, expect, test } from "vitest";
import { checker, gapsOf, newEngine, placesOf, requestFor, withFixes } from "../support/analysis.ts";
import { block, chartFiles, crdWith, kubectlBlock, manifestBlock, releaseBlock } from "../support/cluster.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const check = checker();

const account = (guard) => `{{- if ${guard} }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Values.account.name }}
{{- end }}
`;
const CHARTS = {
  ...chartFiles("agent", {
    "values.yaml": { account: { create: true, name: "agent" }, rbac: { create: true } },
    "templates/account.yaml": account(".Values.account.create"),
  }),
  ...chartFiles("careful", {
    "values.yaml": { account: { name: "agent" } },
    "templates/account.yaml": account('not (lookup "v1" "ServiceAccount" "default" "agent")'),
  }),
  ...chartFiles("role", {
    "templates/role.yaml": { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "r" } },
  }),
  ...chartFiles("hook", {
    "templates/account.yaml": {
      apiVersion: "v1",
      kind: "ServiceAccount",
      metadata: { name: "agent", annotations: { "helm.sh/hook": "pre-install" } },
    },
  }),
};

const ACCOUNT = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "agent", namespace: "default" } };
const AFTER_A = "depends_on = [helm_release.a]";
const AFTER_OWN = "depends_on = [kubernetes_service_account_v1.own]";
const agent = (label, ...lines) => releaseBlock(label, "agent", ...lines);
const typed = (metadata = [], ...lines) =>
  block('resource "kubernetes_service_account_v1" "own"', "metadata {", 'name = "agent"', ...metadata, "}", ...lines);
const LABEL = 'labels = { "app.kubernetes.io/managed-by" = "Helm" }';
const annotated = (release) =>
  `annotations = { "meta.helm.sh/release-name" = "${release}", "meta.helm.sh/release-namespace" = "default" }`;
const IN_NEW_NAMESPACE = ['namespace = "shop"', "create_namespace = true"];
const NEEDS_NAMESPACE = agent("a", ...IN_NEW_NAMESPACE);
const namespace = (...lines) => block('resource "kubernetes_namespace" "shop"', 'metadata { name = "shop" }', ...lines);
const provider = (name, ...lines) => block(`provider "${name}"`, ...lines);

/** Each block has a file of its own, so that a place tells which one is blamed. */
const filesOf = (blocks) => ({ ...CHARTS, ...Object.fromEntries(blocks.map((text, at) => [`${at}.tf`, text])) });

test.each([
  ["two releases, at the later one", [agent("a"), agent("b")], "1.tf:1 error"],
  ["two releases, at the one that waits", [agent("b", AFTER_A), agent("a")], "0.tf:1 error"],
  ["two instances of one block", [agent("a", "count = 2", 'name = "a${count.index}"')], "0.tf:1 error"],
  [
    "an object of the whole cluster, from two namespaces",
    [releaseBlock("a", "role"), releaseBlock("b", "role", 'namespace = "b"')],
    "1.tf:1 error",
  ],
  [
    "two releases of one name, as one finding",
    [agent("a"), agent("b", 'name = "a"', "replace = true")],
    "1.tf:3 error",
  ],
  [
    "two releases of one name with no chart",
    [agent("a"), releaseBlock("b", "${var.x}", 'name = "a"'), 'variable "x" {}'],
    "1.tf:3 error",
  ],
  ["a release and a typed resource", [agent("a"), typed()], "0.tf:1 error"],
  ["a typed resource that waits for the release", [agent("a"), typed([], AFTER_A)], "1.tf:1 error"],
  ["a release and a manifest", [agent("a"), manifestBlock("own", ACCOUNT, AFTER_A)], "1.tf:2 error"],
  ["two manifests", [manifestBlock("a", ACCOUNT), manifestBlock("b", ACCOUNT)], "1.tf:2 error"],
  [
    "a release that waits for a kubectl_manifest",
    [kubectlBlock("own", ACCOUNT), agent("a", "depends_on = [kubectl_manifest.own]")],
    "1.tf:1 error",
  ],
  ["a release that races a kubectl_manifest", [kubectlBlock("own", ACCOUNT), agent("a")], "1.tf:1 warning"],
  [
    "take_ownership on the one that comes first",
    [agent("a", "take_ownership = true"), agent("b", AFTER_A)],
    "1.tf:1 error",
  ],
  ["an object with only some of Helm's marks", [agent("a", AFTER_OWN), typed([annotated("a")])], "0.tf:1 error"],
  ["an object with another release's marks", [agent("a", AFTER_OWN), typed([LABEL, annotated("b")])], "0.tf:1 error"],
  ["a namespace after the release that makes it", [NEEDS_NAMESPACE, namespace(AFTER_A)], "1.tf:1 error"],
  ["a switch that is not known", [agent("a"), agent("b", "count = var.n"), 'variable "n" {}'], "1.tf:1 warning"],
  [
    "two configurations with one host",
    [
      agent("a"),
      agent("b", "provider = helm.west"),
      provider("helm", "kubernetes = { host = data.x.y.host }"),
      provider("helm", 'alias = "west"', "kubernetes = { host = data.x.y.host }"),
    ],
    "1.tf:1 error",
  ],
  [
    "two providers that find their cluster in different ways",
    [agent("a"), typed(), provider("kubernetes", "host = data.x.y.host")],
    "0.tf:1 warning",
  ],
])("finds %s", async (_, blocks, place) => {
  expect(placesOf(await check(filesOf(blocks)))).toEqual([`${place} two-owners`]);
});

test.each([
  ["two namespaces", [agent("a"), agent("b", 'namespace = "b"')]],
  ["one release name in two namespaces", [agent("a"), agent("b", 'name = "a"', 'namespace = "b"')]],
  ["a typed resource in another namespace", [agent("a"), typed(['namespace = "b"'])]],
  ["another kind", [agent("a"), typed().replace("service_account", "config_map")]],
  ["a resource that only patches", [agent("a"), typed().replace("service_account_v1", "annotations")]],
  ["one that is off", [agent("a"), agent("b", "count = 0"), typed([], "count = 0")]],
  [
    "two switches that are not known",
    [agent("a", "count = var.x ? 1 : 0"), agent("b", "count = var.x ? 0 : 1"), 'variable "x" {}'],
  ],
  ["a hook", [agent("a"), releaseBlock("b", "hook")]],
  ["take_ownership", [agent("a"), agent("b", "take_ownership = true", AFTER_A)]],
  ["upgrade_install", [agent("a"), agent("b", 'name = "a"', "upgrade_install = true", AFTER_A)]],
  ["a kubectl_manifest that patches a release's object", [agent("a"), kubectlBlock("own", ACCOUNT, AFTER_A)]],
  ["two kubectl_manifests", [kubectlBlock("a", ACCOUNT), kubectlBlock("b", ACCOUNT)]],
  ["an object that is marked for Helm to take over", [typed([LABEL, annotated("a")]), agent("a", AFTER_OWN)]],
  ["a namespace that a release makes if need be", [NEEDS_NAMESPACE, namespace()]],
  [
    "two releases that make one namespace if need be",
    [NEEDS_NAMESPACE, releaseBlock("b", "app", ...IN_NEW_NAMESPACE, AFTER_A)],
  ],
  [
    "an import",
    [agent("a"), typed([], AFTER_A), block("import", "to = kubernetes_service_account_v1.own", 'id = "default/agent"')],
  ],
  [
    "an import of an instance with a bracket in its key",
    [
      agent("a"),
      typed([], AFTER_A, 'for_each = { "a[0]b" = 1 }'),
      block(
        "import",
        'for_each = { "a[0]b" = 1 }',
        "to = kubernetes_service_account_v1.own[each.key]",
        'id = "default/agent"',
      ),
    ],
  ],
  [
    "two provider configurations",
    [agent("a"), agent("b", 'name = "a"', "provider = helm.west"), provider("helm", 'alias = "west"')],
  ],
  [
    "two providers with two contexts",
    [
      agent("a"),
      typed(),
      provider("kubernetes", 'config_context = "east"'),
      provider("helm", 'kubernetes = { config_context = "west" }'),
    ],
  ],
])("is quiet on %s", async (_, blocks) => {
  const report = await check(filesOf(blocks));
  expect([placesOf(report), gapsOf(report)]).toEqual([[], []]);
});

test("follows a provider configuration into modules", async () => {
  const call = (name, alias) => block(`module "${name}"`, 'source = "./addon"', `providers = { helm = ${alias} }`);
  const files = (alias) => ({
    ...filesOf([call("a", "helm"), call("b", alias), provider("helm", 'alias = "west"')]),
    "addon/main.tf": agent("a"),
  });
  expect(placesOf(await check(files("helm")))).toEqual(["addon/main.tf:2 error two-owners"]);
  expect(placesOf(await check(files("helm.west")))).toEqual([]);
});

test.each([
  ["its own", [agent("a"), releaseBlock("b", "careful")]],
  ["the other's", [releaseBlock("b", "careful"), agent("a")]],
])("leaves it unproven where %s chart looks the object up first", async (_, blocks) => {
  const { findings, resources } = await check(filesOf(blocks));
  expect(findings).toEqual([]);
  expect(resources.flatMap(({ reason }) => reason ?? [])).toEqual([expect.stringContaining("looks up in the cluster")]);
});

test("blames the value that makes the object", async () => {
  const named = agent("b", 'set = [{ name = "account.name", value = "own" }]');
  const report = await check(filesOf([typed().replace('"agent"', '"own"'), named]));
  expect(placesOf(report)).toEqual(["1.tf:4 error two-owners"]);
  expect(report.findings[0].message).toMatch(/ServiceAccount `own` from `kubernetes_service_account_v1.own`/);
});

test("no part of a rival's key is told", async () => {
  const keyed = typed([], String.raw`for_each = { "a[\"b\"]rest" = 1 }`);
  const report = await check(filesOf([keyed, agent("b", AFTER_OWN)]));
  expect(report.findings[0].message).toContain("from `kubernetes_service_account_v1.own`");
});

test.each([
  ["a key that the chart does not read", 'rbac = { account = { create = false, name = "agent" } }', "unread-key"],
  ["a switch that is a string", 'account = { create = "false" }', "wrong-type"],
])("makes an error of %s, which was meant to leave the object out, and mends it", async (_, values, rule) => {
  const files = filesOf([typed(), agent("a", `values = [yamlencode({ ${values} })]`, AFTER_OWN)]);
  const report = await check(files);
  expect(placesOf(report)).toEqual([`1.tf:4 error ${rule}`]);
  expect(report.findings[0].message).toContain("kubernetes_service_account_v1.own");
  expect(placesOf(await check(withFixes(files, report)))).toEqual([]);
});

test("finds it with verdicts from the cache", async () => {
  const engine = newEngine(scratchFolder({}));
  for (const one of [agent("a"), agent("b")]) await engine.analyse(requestFor(filesOf([one])));
  const report = await engine.analyse(requestFor(filesOf([agent("a"), agent("b")])));
  await engine.close();
  expect([report.counts.cacheHits, placesOf(report)]).toEqual([2, ["1.tf:1 error two-owners"]]);
});

describe("against a base", () => {
  const OFF = 'set = [{ name = "account.create", value = false }]';
  const changed = (before, after) => check(filesOf(after), { base: filesOf(before) });

  test.each([
    ["a new release, wherever it stands", ["", agent("b")], [agent("a"), agent("b")], "0.tf:1"],
    ["a namespace that a release has made", [NEEDS_NAMESPACE], [NEEDS_NAMESPACE, namespace()], "1.tf:1"],
    ["a new typed resource", [agent("a")], [agent("a"), typed()], "1.tf:1"],
    ["a switch", [agent("a", OFF), typed()], [agent("a", OFF.replace("false", "true")), typed()], "0.tf:4"],
    ["a resource that is switched on", [agent("a", "count = 0"), agent("b")], [agent("a"), agent("b")], "0.tf:1"],
    [
      "a release beside a kubectl_manifest",
      [kubectlBlock("k", ACCOUNT)],
      [kubectlBlock("k", ACCOUNT), agent("a")],
      "1.tf:1",
    ],
  ])("blames what the change brings: %s", async (_, before, after, place) => {
    expect(placesOf(await changed(before, after))).toEqual([`${place} error two-owners`]);
  });

  test("is quiet where the base has both, or one takes the other's place", async () => {
    expect(placesOf(await changed([agent("a"), typed()], [agent("a", "wait = false"), typed()]))).toEqual([]);
    expect(placesOf(await changed([agent("a")], [agent("a", OFF), agent("b", AFTER_A)]))).toEqual([]);
  });

  test("renders no neighbour that cannot make the name", async () => {
    const engine = newEngine(scratchFolder({}));
    const others = ["x", "y", "z"].map((name) => releaseBlock(name, "app"));
    const request = requestFor(filesOf([...others, agent("a")]), { base: filesOf(others) });
    expect((await engine.analyse(request)).counts.renders).toBe(1);
    await engine.close();
  });
});

describe("what stays in the cluster", () => {
  const crd = crdWith(["size"]);
  const kept = { ...crd, metadata: { ...crd.metadata, annotations: { "helm.sh/resource-policy": "keep" } } };
  const charts = {
    ...CHARTS,
    ...chartFiles("ships", { "crds/crd.yaml": crd }),
    ...chartFiles("makes", { "templates/crd.yaml": crd }),
    ...chartFiles("keeps", { "templates/crd.yaml": kept }),
  };
  const [ships, makes] = [
    (...lines) => releaseBlock("a", "ships", ...lines),
    (...lines) => releaseBlock("b", "makes", ...lines),
  ];
  const FIRST = "lifecycle { create_before_destroy = true }";

  test.each([
    ["a CRD that a deployed release has from crds/", ships(), ships() + makes(), ["error"]],
    ["one that it no longer asks for", ships(), ships("skip_crds = true") + makes(), ["error"]],
    ["one that a new release creates first", "", ships() + makes(AFTER_A), ["error"]],
    ["one that a new release finds", "", ships("depends_on = [helm_release.b]") + makes(), []],
    ["one that was always skipped", ships("skip_crds = true"), ships("skip_crds = true") + makes(), []],
    [
      "an object that a renamed release keeps",
      releaseBlock("a", "keeps"),
      releaseBlock("a", "keeps", 'name = "b"'),
      ["error"],
    ],
    [
      "one that it takes over",
      releaseBlock("a", "keeps"),
      releaseBlock("a", "keeps", 'name = "b"', "take_ownership = true"),
      [],
    ],
    ["an object of a release that goes first", releaseBlock("a", "role"), releaseBlock("a", "role", 'name = "b"'), []],
    [
      "an object of a release that goes last",
      releaseBlock("a", "role", FIRST),
      releaseBlock("a", "role", 'name = "b"', FIRST),
      ["error"],
    ],
    ["a release at a new address", agent("a"), agent("b", 'name = "a"'), ["warning"]],
    [
      "one with a moved block",
      agent("a"),
      agent("b", 'name = "a"') + block("moved", "from = helm_release.a", "to = helm_release.b"),
      [],
    ],
  ])("%s", async (_, before, after, severities) => {
    const { findings } = await check({ ...charts, "main.tf": after }, { base: { ...charts, "main.tf": before } });
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(
      severities.map((each) => `${each} two-owners`),
    );
  });
});
