import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { describe, expect, it } from "vitest";
import { formatSarif } from "../../src/output/sarif/log.ts";
import { RULE_NAMES } from "../../src/report/rule-names.ts";
import { EDIT, finding, PARTIAL, report, SOURCE, view } from "./samples.ts";

// The schema's own patterns are not valid under the `u` flag.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function sarifOf(result, source = SOURCE) {
  const log = JSON.parse(formatSarif(result, view(source)));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

function replaced(source, { deletedRegion: region, insertedContent }) {
  const offset = (line, column) =>
    source
      .split(/(?<=\n)/)
      .slice(0, line - 1)
      .join("").length +
    column -
    1;
  const [start, end] = [offset(region.startLine, region.startColumn), offset(region.endLine, region.endColumn)];
  return source.slice(0, start) + insertedContent.text + source.slice(end);
}

describe("SARIF", () => {
  it("is held to a schema that can refuse", () => {
    const log = JSON.parse(formatSarif(report({ findings: [finding()] }), view()));
    log.runs[0].results[0].level = "fatal";
    expect(validate(log)).toBe(false);
  });

  it("has an empty list of results for a clean run", () => {
    expect(sarifOf(report()).results).toEqual([]);
  });

  it("places findings from the repository's root, with their rules and fingerprints", () => {
    const findings = [finding(), finding({ file: "my app/é#1.tf", severity: "note", fix: null })];
    const run = sarifOf(report({ findings, resources: [PARTIAL] }));
    expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(["set-type-coercion"]);
    expect(run.results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri)).toEqual([
      "infra/main.tf",
      "my%20app/%C3%A9%231.tf",
    ]);
    expect(run.results[0]).toMatchObject({
      level: "error",
      partialFingerprints: { "helmproof/v1": "f1" },
      locations: [{ physicalLocation: { region: { startLine: 3, startColumn: 11, endLine: 3, endColumn: 17 } } }],
    });
  });

  it.each([
    ["an insertion", EDIT.after, "\n", SOURCE.replace("}", '  type  = "string"\n}')],
    ["an insertion with CRLF", EDIT.after, "\r\n", SOURCE.replace("}", '  type  = "string"\n}')],
    ["a deletion", [], "\n", SOURCE.replace('  value = "true"\n', "")],
  ])("carries %s as a fix that gives the right text", (_name, after, ending, expected) => {
    const source = SOURCE.replaceAll("\n", ending);
    const run = sarifOf(report({ findings: [finding({ fix: { id: "a", edits: [{ ...EDIT, after }] } })] }), source);
    const [replacement] = run.results[0].fixes[0].artifactChanges[0].replacements;
    expect(replaced(source, replacement)).toBe(expected.replaceAll("\n", ending));
  });

  it.each(RULE_NAMES)("describes %s within code scanning's limits", (rule) => {
    const [{ shortDescription, fullDescription, help }] = sarifOf(report({ findings: [finding({ rule })] })).tool.driver
      .rules;
    expect(shortDescription.text).toMatch(/^[^#\n]+\.$/);
    expect(fullDescription.text.startsWith(`${shortDescription.text} `)).toBe(true);
    expect(fullDescription.text).toMatch(/^[^\n]{1,1024}$/);
    expect(fullDescription.text).not.toContain(`# ${rule}`);
    expect(help.markdown).toContain("## Example");
    expect(help.markdown).not.toMatch(/\]\([^)]*\.md/);
  });

  describe("a line's hash", () => {
    const hashOf = (source, changes = {}, others = []) =>
      sarifOf(report({ findings: [finding({ fix: null, ...changes }), ...others] }), source).results[0]
        .partialFingerprints.primaryLocationLineHash;

    it.each([
      ["a line", SOURCE, 3, "3473e8a6272054c6:1"],
      [
        "other spacing and line endings",
        SOURCE.replaceAll("\n", "\r\n").replaceAll(" ", "\t "),
        3,
        "3473e8a6272054c6:1",
      ],
      ["a line that has moved", `# above\n${SOURCE}`, 4, "3473e8a6272054c6:1"],
      ["the second of two like lines", SOURCE.repeat(6), 7, "443b62f4786058dd:2"],
      ["the end of a file", SOURCE, 5, "c129715d7a2bc9a3:1"],
    ])("is the one that GitHub computes, for %s", (_name, source, line, expected) => {
      expect(hashOf(source, { line, endLine: line })).toBe(expected);
    });

    it.each([
      ["on its line", (secret) => SOURCE.replace("true", secret), 3],
      ["on a line below", (secret) => `${SOURCE}db = "${secret}"\n`, 5],
    ])("does not depend on a secret %s", (_name, source, line) => {
      const changes = { secretLines: [{ file: finding().file, line, endLine: line }] };
      const hash = hashOf(source("hunter2"), changes);
      expect(hash).toMatch(/^[\da-f]{16}:1$/);
      expect(hashOf(source("letmein"), changes)).toBe(hash);
      expect(hashOf(source("hunter2"), { ...changes, fingerprint: "f2" })).not.toBe(hash);
    });
  });

  it("makes no link or placeholder of the repository's text", () => {
    const run = sarifOf(report({ findings: [finding({ title: ["[a](https://example.com) {0}"] })] }));
    expect(run.results[0].message.text).toMatch(/^\[a\] \(https:\/\/example.com\) \{\{0\}\}\n/);
  });
});
