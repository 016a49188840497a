import { describe, expect, test } from "vitest";
import { plainText } from "../../src/report/phrase.ts";
import { checker, placesOf } from "../support/analysis.ts";
import {
  filesOf,
  prove,
  proveQuiet,
  release,
  releaseOf,
  releaseWith,
  strictRelease,
  testExamples,
  valuesFile,
  withTemplate,
} from "../support/examples.ts";

const check = checker();

const configMap = (code) => `{{- if .Values.metrics.enabled }}
apiVersion: v1
kind: ConfigMap
metadata: { name: extra }
data: { text: "${code}" }
{{- end }}
`;

testExamples(
  {
    rule: "unread-key",
    faults: {
      "values wrapped in the chart's name": valuesFile`
    - app: <- warning
    -   replicaCount: 3
    -   logLevel: debug
    + replicaCount: 3
    + logLevel: debug
    `,
      "a parent too many in HCL": release`
    - values = [yamlencode({ controller = { replicaCount = 3 } })] <- warning
    + values = [yamlencode({ replicaCount = 3 })]
    `,
      "a parent too many, beside a map that is set": release`
      set = [
        { name = "service.port", value = 443 },
    -   { name = "controller.service.type", value = "NodePort" }, <- warning
    +   { name = "service.type", value = "NodePort" },
      ]
    `,
      "a misspelt name in set": release`
    - set = [{ name = "image.pullPolcy", value = "Always" }] <- warning
    + set = [{ name = "image.pullPolicy", value = "Always" }]
    `,
      "a key one level too deep": valuesFile`
      image:
        tag: v2
    -   replicaCount: 3 <- warning
    + replicaCount: 3
    `,
      "a key that lost its indentation": valuesFile`
      image:
        tag: v2
    - pullPolicy: Always <- warning
    +   pullPolicy: Always
    `,
      "a subchart's name in place of its alias": strictRelease`
    - values = [yamlencode({ redis = { maxMemory = "1gb" } })] <- warning
    + values = [yamlencode({ cache = { maxMemory = "1gb" } })]
    `,
      "a sibling with the same stem": release`
    - set = [{ name = "replicas", value = 3 }] <- warning
    + set = [{ name = "replicaCount", value = 3 }]
    `,
      "the same words in one key": valuesFile`
    - imagePullPolicy: Always <- warning
    + image:
    +   pullPolicy: Always
    `,
      "a sibling with a word less, with no fix": valuesFile`
      extraArgs: [--verbose] <- warning
    `,
      "a key of one word, which may mean another thing one level up, with no fix": valuesFile`
      service:
        args: [--verbose] <- warning
    `,
      "a text whose move would also make an object, with no fix": valuesFile`
      password: hunter2hunter2 <- warning
    `,
      "a name that repeats its parent's": valuesFile`
      image:
    -   imageTag: v2 <- warning
    +   tag: v2
    `,
      "a block whose other keys would stay unread, with no fix": valuesFile`
      Image: <- warning
        tag: v2
        registry: example.com
    `,
      "a misspelt key whose value then loses its type, with one fix": release`
    - set = [{ name = "podLabel.canary", value = "true" }] <- warning
    + set = [{ name = "podLabels.canary", value = "true", type = "string" }]
    `,
      "a block that lost its indentation": valuesFile`
      service:
        port: 443
    - sourceRanges: <- warning
    -   - 10.0.0.0/8
    +   sourceRanges:
    +     - 10.0.0.0/8
    `,
      "a dotted path as a YAML key": valuesFile`
    - image.tag: v2 <- warning
    + image:
    +   tag: v2
    `,
    },
    quiet: {
      "a key that only a template names": releaseWith('set = [{ name = "workingDir", value = "/srv" }]'),
      "a leftover like no other key": releaseWith('set = [{ name = "legacyMode", value = "off" }]'),
      "a slip beside the right key": releaseWith("values = [yamlencode({ replicacount = 3, replicaCount = 2 })]"),
      "a slip in a feature that is off": releaseWith("values = [yamlencode({ metrics = { ports = 9100 } })]"),
      "a name beside a count of the same thing": releaseWith('set = [{ name = "replicaName", value = 2 }]'),
      "a switch that any part could have": releaseWith("values = [yamlencode({ enabled = true })]"),
      "a name that only starts like another": releaseWith(
        'values = [yamlencode({ serviceAccount = { annotations = { team = "core" } } })]',
      ),
      "a key of a sibling component": releaseWith('values = [yamlencode({ image = { type = "NodePort" } })]'),
      "a key that a feature which is off reads through a scope": withTemplate(
        configMap("{{ with .Values.image }}{{ .logLevel }}{{ end }}"),
        releaseWith('set = [{ name = "image.logLevel", value = "debug" }]'),
      ),
      "a key of a map that a feature which is off prints": withTemplate(
        configMap("{{ toJson .Values.image }}"),
        releaseWith('set = [{ name = "image.logLevel", value = "debug" }]'),
      ),
    },
  },
  check,
);

test.each([
  ["{ port = 8000, metrics = { enabled = true } }", "`metrics.port` or `service.port`"],
  ['{ annotations = { team = "core" } }', "`service.annotations` or `podAnnotations`"],
])("%s has two meanings, so both are named and neither is offered", async (values, meanings) => {
  const { findings } = await check(filesOf(releaseWith(`values = [yamlencode(${values})]`)));
  expect(findings.map(({ severity, remedy, fix }) => [severity, plainText(remedy), fix])).toEqual([
    ["warning", `This may mean ${meanings}. Write the one that you mean.`, null],
  ]);
});

describe("a key like no other", () => {
  const base = filesOf(valuesFile`
    legacy:
      mode: slow
  `);

  test("is a warning where the change adds it", () =>
    prove(
      check,
      valuesFile`
        legacy:
          mode: slow
        turbo: true <- warning
        image:
          mirror: example.com <- warning
      `,
      { rule: "unread-key", base },
    ));

  test("is a warning where the change edits it", () =>
    prove(
      check,
      valuesFile`
        legacy: <- warning
          mode: fast
      `,
      { rule: "unread-key", base },
    ));

  test("is a warning in a new release", async () => {
    expect(placesOf(await check(base, { base: {} }))).toEqual(["values.yaml:1 warning unread-key"]);
  });

  test("is old if its code has only moved", async () => {
    const moved = Object.fromEntries(
      Object.entries(base).map(([path, text]) => [`live/${path}`, text.replace("./app", "../app")]),
    );
    const renamed = Object.fromEntries(Object.keys(base).map((path) => [`live/${path}`, path]));
    const { findings } = await check(moved, { base, renamed });
    expect(findings.filter(({ rule }) => rule === "unread-key")).toEqual([]);
  });

  test.each(
    Object.entries({
      "that was there before": valuesFile`
        legacy:
          mode: slow
        replicaCount: 2
      `,
      "that holds an anchor": valuesFile`
        x-team: &team
          team: core
        podLabels: *team
      `,
      "that another value names": valuesFile`
        region: west
        config:
          url: "{{ .Values.region }}.example.com"
      `,
      "below global": valuesFile`
        global:
          region: west
      `,
      "that only makes Terraform see a change": releaseWith(
        'set = [{ name = "chartHash", value = filesha1("app/values.yaml") }]',
      ),
      "that a feature which is off hands to a helper": withTemplate(
        `{{ define "show" }}{{ toJson . }}{{ end }}${configMap('{{ include "show" .Values.image }}')}`,
        releaseWith('set = [{ name = "image.mirror", value = "example.com" }]'),
      ),
    }),
  )("is quiet on one %s", (_, example) => proveQuiet(check, example, { base }));

  test("is quiet where the same line serves another chart", async () => {
    const uses = 'values = [file("values.yaml")]';
    const files = filesOf({
      "main.tf": [...releaseWith(uses), ...releaseWith(uses, releaseOf("./other", "other"))],
      "values.yaml": "region: west\nzone: a\n",
      "other/Chart.yaml": "apiVersion: v2\nname: other\nversion: 1.0.0\n",
      "other/values.yaml": "region: east\n",
    });
    expect(placesOf(await check(files, { base: {} }))).toEqual(["values.yaml:2 warning unread-key"]);
  });
});

describe("after an upgrade of the chart", () => {
  const chart = (version, defaults, value) => ({
    "web/Chart.yaml": `apiVersion: v2\nname: web\nversion: ${version}\n`,
    "web/values.yaml": defaults,
    "web/templates/settings.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: web }\ndata:\n${value}`,
  });
  const web = releaseOf("./web");
  const old = chart("1.0.0", "logLevel: info\n", "  level: {{ .Values.logLevel }}\n");
  const base = filesOf({ ...old, "main.tf": releaseWith('set = [{ name = "logLevel", value = "debug" }]', web) });

  test("the fix is the new key that deploys what the old one did", () =>
    prove(
      check,
      {
        ...chart(
          "2.0.0",
          "audit: { level: none }\nserver: { logging: { level: info } }\n",
          "  audit: {{ .Values.audit.level }}\n  level: {{ .Values.server.logging.level }}\n",
        ),
        "main.tf": web`
        - set = [{ name = "logLevel", value = "debug" }] <- warning
        + set = [{ name = "server.logging.level", value = "debug" }]
        `,
      },
      { rule: "unread-key", base },
    ));

  test("a new switch for another object does not replace the old one", () => {
    const extra = (guard, name) =>
      `---\n{{ if ${guard} }}{ apiVersion: v1, kind: Secret, metadata: { name: ${name} } }{{ end }}\n`;
    const main = web`
      set = [{ name = "hookPolicy", value = true }] <- warning
    `;
    const was = chart("1.0.0", "hookPolicy: false\n", `  a: b\n${extra(".Values.hookPolicy", "hook")}`);
    const is = chart("2.0.0", "policy: { make: false }\n", `  a: b\n${extra(".Values.policy.make", "server")}`);
    return prove(check, { ...is, "main.tf": main }, { rule: "unread-key", base: filesOf({ ...was, "main.tf": main }) });
  });

  test("a key that nothing replaces has no fix", () =>
    prove(
      check,
      {
        ...chart("2.0.0", "audit: { level: none }\n", "  audit: {{ .Values.audit.level }}\n  level: info\n"),
        "main.tf": web`
          set = [{ name = "logLevel", value = "debug" }] <- warning
        `,
      },
      { rule: "unread-key", base },
    ));
});

describe("a key whose right place ends a failure is its cause", () => {
  const refusedWhile = (condition) =>
    `apiVersion: v1\nkind: Service\nmetadata: { name: extra }\nspec:\n  ports:\n  - port: {{ ternary 0 80 (${condition}) }}\n`;
  const misplaced = (severity) => release`
    - values = [yamlencode({ controller = { replicaCount = 3 } })] <- ${severity}
    + values = [yamlencode({ replicaCount = 3 })]
    `;

  test.each([
    ["an error", "eq (int .Values.replicaCount) 1", "error", /will fail/],
    [
      "a warning if a lookup decides it",
      'and (eq (int .Values.replicaCount) 1) (not (lookup "v1" "Service" "" "extra"))',
      "warning",
      /may fail/,
    ],
  ])("and %s", async (_, condition, severity, words) => {
    const example = withTemplate(refusedWhile(condition), misplaced(severity));
    const { findings } = await prove(check, example, { rule: "unread-key" });
    expect(findings[0].message).toMatch(words);
  });
});
