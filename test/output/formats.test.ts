import { describe, expect, it } from "vitest";
import { FORMATS } from "../../src/output/formats.ts";
import { code } from "../../src/report/phrase.ts";
import { EDIT, finding, PARTIAL, report, view } from "./samples.ts";

describe.each(Object.entries(FORMATS))("the %s format", (_name, load) => {
  it("prints neither the lines nor the fix of a sensitive value, also through a finding that shares the fix", async () => {
    const secret = '  value = "hunter2,x"';
    const fix = { id: "a", edits: [{ ...EDIT, before: [secret], after: ['  value = "hunter2\\\\,x"'] }] };
    const findings = [finding({ line: 1, endLine: 1, fix }), finding({ sensitiveSource: true, fix })];
    const output = (await load())(report({ findings, fixed: findings }), view(`set {\n\n${secret}\n}\n`));
    expect(output).toContain("into a boolean");
    expect(output).not.toContain("hunter2");
  });

  it("lets no text from the repository steer a terminal", async () => {
    const hostile = "a\x1b[2J\x1b]8;;x\x07\x9b1m\u202e\r\bz";
    const edits = [{ ...EDIT, file: hostile, before: [hostile], after: [`${hostile}!`] }];
    const phrase = [hostile, code(hostile)];
    const words = { title: phrase, remedy: phrase, evidence: phrase, journey: [{ label: "You wrote", text: phrase }] };
    const result = report({
      findings: [finding({ ...words, resource: hostile, environments: [hostile], fix: { id: "a", edits } })],
      resources: [{ ...PARTIAL, address: hostile, file: hostile, reason: hostile }],
      notices: [{ kind: "syntax", file: hostile, line: 1, message: hostile }],
    });
    const output = (await load())(result, view(`\n\n${hostile.repeat(3)}\n`));
    expect(output).toContain("u001b[2J");
    expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  });

  it("says what was not checked", async () => {
    const notices = [
      { kind: "module", file: "infra/main.tf", line: 9, message: "The module was not fetched." } as const,
    ];
    const output = (await load())(report({ resources: [PARTIAL], notices }), view());
    expect(output).toContain("The chart was out of reach.");
    expect(output).toContain("The module was not fetched.");
  });
});
