import { stripVTControlCharacters } from "node:util";
import { describe, expect, it } from "vitest";
import { formatText } from "../../src/output/text/report.ts";
import { EDIT, finding, PARTIAL, report, resource, SOURCE, view } from "./samples.ts";

describe("the text format", () => {
  it("shows the marked line, the journey, the fix and what was checked", () => {
    const result = report({
      findings: [finding({ environments: ["prod"] })],
      resources: [resource(), PARTIAL],
      notices: [{ kind: "syntax", file: "other/bad.tf", line: 2, message: "Expected a value." }],
      oldFindings: 2,
      ignoredFindings: 1,
    });
    expect(formatText(result, view())).toBe(`error [set-type-coercion] Helm turns \`"true"\` into a boolean.
  main.tf:3:11  helm_release.web (prod)

  3 |   value = "true"
    |           ^^^^^^

  You wrote      \`"true"\`
  Helm receives  \`true\` (boolean)

  Add \`type = "string"\`.
  @@ main.tf:3 @@
     value = "true"
  +  type  = "string"

  Checked by rendering web 1.0.0 with this change.

notice ../other/bad.tf:2: Expected a value.

Not checked in full
  The chart was out of reach.
    main.tf:1  helm_release.private

1 error. The base had 2 other findings already. Comments silenced 1 finding.
Checked 1 of 2 resources in full, 1 in part (chart out of reach). Not read: 1 input (syntax error).
Add --fix to mend 1 finding.
`);
  });

  it("is two lines for a clean run", () => {
    expect(formatText(report(), view())).toBe("No findings.\nChecked 1 of 1 resource in full.\n");
  });

  it("does not let nothing to check look like a pass", () => {
    expect(formatText(report({ resources: [] }), view())).toContain("There was no helm_release");
  });

  it("is the same for a file with CRLF and a BOM", () => {
    const result = report({ findings: [finding({ line: 1, column: 1 })] });
    expect(formatText(result, view(`\uFEFF${SOURCE.replaceAll("\n", "\r\n")}`))).toBe(formatText(result, view()));
  });

  it("keeps the marks under the fault after tabs and accents", () => {
    const result = report({ findings: [finding({ line: 1, endLine: 1, column: 7, endColumn: 10 })] });
    expect(formatText(result, view("\te\u0301 = yes\n"))).toContain("  1 | \te\u0301 = yes\n    | \t    ^^^\n");
  });

  it("cuts very long lines and ranges short", () => {
    const result = report({ findings: [finding({ line: 1, endLine: 50, column: 3000 })] });
    const lines = formatText(result, view(`${"x".repeat(9000)}\n`.repeat(50))).split("\n");
    expect(lines.filter((line) => line.includes("xxx"))).toHaveLength(6);
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(300);
  });

  it("shows a shared fix once", () => {
    const text = formatText(report({ findings: [finding(), finding({ line: 2 })] }), view());
    expect(text.match(/^ {2}\+ /gm)).toHaveLength(1);
    expect(text).toContain("This is the same change as for main.tf:3.");
  });

  it("says what --fix changed and what is left", () => {
    const text = formatText(
      report({ fixed: [finding()], findings: [finding({ severity: "warning", fix: null })] }),
      view(),
    );
    expect(text).toMatch(/^fixed \[set-type-coercion\].*\n.*\n {2}@@ main.tf:3 @@\n.*\n {2}\+ {2}type/);
    expect(text).toContain("Fixed 1 finding. 1 warning left.");
  });

  it("lists a reason once, with the first of its resources", () => {
    const text = formatText(report({ resources: Array(8).fill(PARTIAL) }), view());
    expect(text.match(/was out of reach/g)).toHaveLength(1);
    expect(text).toContain("and 3 more");
  });

  it("adds only colour on a terminal", () => {
    const result = report({ findings: [finding({ fix: { id: "a", edits: [EDIT] } })] });
    const coloured = formatText(result, view(SOURCE, true));
    expect(coloured).toContain("\x1b[31m");
    expect(stripVTControlCharacters(coloured)).toBe(formatText(result, view()).replaceAll("`", ""));
  });
});

it("ends with what keeps a check from success", () => {
  const module = { kind: "module", file: "infra/main.tf", line: 1, message: "It is private." } as const;
  const notices = [module, { ...module, line: 9, unchanged: true }];
  const text = formatText(report({ notices, oldFindings: 1, oldErrors: 1 }), view());
  expect(text.trimEnd().split("\n").at(-1)).toBe(
    "Checked 1 of 1 resource in full. Not read: 1 module. Apply still fails: 1 error that the base has too.",
  );
});
