import { expect, it } from "vitest";
import { workflowCommands } from "../../src/output/annotations.ts";
import { finding, report } from "./samples.ts";

const bare = { journey: [], remedy: [] };

it("writes one command for each finding, with columns only on one-line ranges", () => {
  const findings = [
    finding({ ...bare, title: ["One."] }),
    finding({ ...bare, title: ["Two."], severity: "note", endLine: 4 }),
  ];
  expect(workflowCommands(report({ findings })).split("\n")).toEqual([
    "::error file=infra/main.tf,line=3,endLine=3,col=11,endColumn=17,title=helmproof%3A set-type-coercion::One.",
    "::notice file=infra/main.tf,line=3,endLine=4,title=helmproof%3A set-type-coercion::Two.",
    "",
  ]);
});

it("lets no text start a command or add a property", () => {
  const hostile = finding({ ...bare, file: "a,line=9::x\n.tf", title: ["100%0A\r\n::stop-commands::x"] });
  const output = workflowCommands(report({ findings: [hostile] }));
  expect(output).toMatch(/^::error file=a%2Cline=9%3A%3Ax\\n.tf,line=3,.*::100%250A%0A::stop-commands::x\n$/);
});

it("is silent on a clean report", () => {
  expect(workflowCommands(report())).toBe("");
});
