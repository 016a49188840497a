import { describe, expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { CONFIG_FILE, loadConfig, parseConfig } from "../../src/config/load.ts";
import { LIMITS } from "../../src/limits.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";

const FULL = `skip: [examples]
rules:
  unread-key: off
  hcl-octal: note
failOn: [error, unchecked]
drafts: false
advisory: true
kubernetes:
  version: "1.30"
environments:
  - name: prod
    varFiles: [prod.tfvars]
crds: ["crds/*.yaml"]
crdCatalogue: false
`;

async function mistakesIn(text: string) {
  const { config, notices } = await parseConfig(text, CONFIG_FILE);
  expect(config).toEqual(DEFAULT_CONFIG);
  return notices.map(({ line, message }) => `${line}: ${message.replace(" The default settings apply.", "")}`);
}

describe("parseConfig", () => {
  it.each([
    ["a clean file", FULL],
    ["CRLF, a BOM and no final newline", `\uFEFF${FULL.trimEnd().replaceAll("\n", "\r\n")}`],
    ["CR alone, below a comment", `# settings\n${FULL}`.replaceAll("\n", "\r")],
  ])("reads every option from %s", async (_name, text) => {
    expect(await parseConfig(text, CONFIG_FILE)).toEqual({
      notices: [],
      config: {
        skip: ["examples"],
        rules: { "unread-key": "off", "hcl-octal": "note" },
        failOn: ["error", "unchecked"],
        drafts: false,
        advisory: true,
        kubernetes: { version: "1.30", apiVersions: [] },
        environments: [{ name: "prod", roots: ["**"], varFiles: ["prod.tfvars"] }],
        crds: ["crds/*.yaml"],
        crdCatalogue: false,
      },
    });
  });

  it.each(["", "# nothing yet\n", "{}", "skip:\n  # - old\nkubernetes:\n"])(
    "takes %j as the defaults",
    async (text) => {
      expect(await mistakesIn(text)).toEqual([]);
    },
  );

  it.each([
    ["drafts: false\nfail_on: [error]", "2: There is no option `fail_on`. Did you mean `failOn`?"],
    ["rules:\n  unread-keys: off", "2: There is no rule `unread-keys`. Did you mean `unread-key`?"],
    ["rules:\n  __proto__: off", "2: There is no rule `__proto__`."],
    ["rules:\n  hcl-octal: false", "2: `rules.hcl-octal` must be one of error, warning, note, off."],
    ["failOn:\n  - error\n  - notes", "3: `failOn[1]` must be one of error, warning, unchecked."],
    ["kubernetes:\n  version: 1.30", "2: `kubernetes.version` must be a string: put it in quotes."],
    ["kubernetes:\n  version: latest", "2: `kubernetes.version` must look like `1.33`."],
    [
      "kubernetes:\n  apiVersions: [--debug]",
      "2: `kubernetes.apiVersions[0]` must look like `monitoring.coreos.com/v1`.",
    ],
    ["environments:\n  - name: a\n  - roots: [b]", "3: `environments[1]` needs `name`."],
    ["skip: examples", "1: `skip` must be a list."],
    ['skip: [""]', "1: `skip[0]` must look like `examples/**`."],
    ["drafts: no", "1: `drafts` must be `true` or `false`."],
    ["# a list\n- skip", "2: The file must be a map."],
    ["skip: &a [1]\ncrds: [b]", "1: `skip[0]` must be a string: put it in quotes."],
    ["drafts: true\ndrafts: false", "2: This is not valid YAML: Map keys must be unique."],
    ["rules:\n\thcl-octal: off", "2: This is not valid YAML: Tabs are not allowed as indentation."],
  ])("names the mistake in %j, with its line", async (text, mistake) => {
    expect(await mistakesIn(text)).toEqual([mistake]);
  });

  it("names every mistake at once, in the file's order", async () => {
    expect((await mistakesIn("drafts: 1\nskip: 2\nzzzzzz: 3")).map((mistake) => mistake[0])).toEqual(["1", "2", "3"]);
  });

  it("says that a glob needs quotes where YAML takes it for an alias", async () => {
    expect(await mistakesIn("drafts: true\nskip:\n  - **/test")).toEqual([
      "3: YAML reads `**/test` as an alias: put it in quotes.",
    ]);
  });

  it("refuses aliases that multiply", async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
    expect(await mistakesIn(["a0: &a0 [x]", ...levels].join("\n"))).toEqual([expect.stringContaining("alias count")]);
  });

  it("refuses a file over the limit", async () => {
    expect(await mistakesIn("#".repeat(LIMITS.configBytes + 1))).toEqual([
      "1: The file is larger than the limit of 64 KiB.",
    ]);
  });

  it("cuts a flood of mistakes short, and says so", async () => {
    const mistakes = await mistakesIn(`failOn:\n${"  - x\n".repeat(500)}`);
    expect(mistakes).toHaveLength(21);
    expect(JSON.stringify(mistakes.at(-1))).toContain("not listed: 480");
  });
});

describe("loadConfig", () => {
  it("reads the workspace's file, and has defaults without one", async () => {
    expect((await loadConfig(memoryWorkspace({ [CONFIG_FILE]: "drafts: false" }))).config.drafts).toBe(false);
    expect(await loadConfig(memoryWorkspace({}))).toEqual({ config: DEFAULT_CONFIG, notices: [] });
  });

  it("gives a notice for a file too large to read", async () => {
    const { notices } = await loadConfig(memoryWorkspace({ [CONFIG_FILE]: Buffer.alloc(LIMITS.fileBytes + 1) }));
    expect(notices).toMatchObject([{ kind: "config", message: expect.stringContaining("larger than the limit") }]);
  });
});
