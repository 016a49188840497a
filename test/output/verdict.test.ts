import { expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { conclusionOf } from "../../src/output/verdict.ts";
import { finding, PARTIAL, report } from "./samples.ts";

const found = (severity) => ({ findings: [finding({ severity })] });
const noticed = (kind, unchanged) => ({ notices: [{ kind, file: "main.tf", line: 1, message: "", unchanged }] });
const crashed = { ...PARTIAL, reasonCode: "internal-error" };

it.each([
  ["nothing", {}, {}, "success"],
  ["a note", found("note"), { failOn: ["warning", "unchecked"] }, "success"],
  ["a warning", found("warning"), {}, "neutral"],
  ["a warning that fails", found("warning"), { failOn: ["warning"] }, "failure"],
  ["an error", found("error"), {}, "failure"],
  ["an error where warnings fail", found("error"), { failOn: ["warning"] }, "failure"],
  ["an error where nothing fails", found("error"), { failOn: [] }, "neutral"],
  ["an error in advisory mode", found("error"), { advisory: true }, "neutral"],
  ["a chart out of reach", { resources: [PARTIAL] }, {}, "neutral"],
  ["a chart out of reach where that fails", { resources: [PARTIAL] }, { failOn: ["unchecked"] }, "failure"],
  ["our own failure", { resources: [crashed] }, {}, "neutral"],
  ["our own failure where that fails", { resources: [crashed] }, { failOn: ["unchecked"] }, "failure"],
  ["our own failure in the cluster diff", { changes: [{ reasonCode: "internal-error" }] }, {}, "neutral"],
  ["an old warning", { oldFindings: 1 }, {}, "success"],
  ["an old error", { oldFindings: 1, oldErrors: 1 }, { failOn: ["warning", "unchecked"] }, "neutral"],
  ["a module out of reach", noticed("module"), {}, "neutral"],
  ["an unchanged module out of reach", noticed("module", true), {}, "success"],
  ["an unchanged module where that fails", noticed("module", true), { failOn: ["unchecked"] }, "failure"],
  ["a module out of reach where that fails", noticed("module"), { failOn: ["unchecked"] }, "failure"],
  ["a syntax error", noticed("syntax"), {}, "neutral"],
  ["a mistake in the settings", noticed("config"), { failOn: ["unchecked"] }, "neutral"],
])("concludes on %s", (_name, content, settings, conclusion) => {
  expect(conclusionOf(report(content), { ...DEFAULT_CONFIG, ...settings })).toBe(conclusion);
});
