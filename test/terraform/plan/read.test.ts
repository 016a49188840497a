import { describe, expect, it } from "vitest";
import { LIMITS } from "../../../src/limits.ts";
import { digitsOf } from "../../../src/terraform/plan/json.ts";
import { readPlan } from "../../../src/terraform/plan/read.ts";
import { RECORDED } from "../../support/plans.ts";

const PLAN = RECORDED["values/plan.json"];
const read = (content) => readPlan(Buffer.from(content), "The file");
const withChange = (change) => read(JSON.stringify({ ...JSON.parse(PLAN), resource_changes: [change] }));

describe("reading a plan", () => {
  it.each([
    ["nothing", "\n", "is empty"],
    ["a binary plan", "PK\x03\x04CANARY", "is a binary plan"],
    ["UTF-16", Buffer.from(`\uFEFF${PLAN}`, "utf16le"), "is not UTF-8"],
    ["UTF-16 with no BOM", Buffer.from(PLAN, "utf16le"), "is not UTF-8"],
    ["a wrapper's lines", `[command]/bin/terraform-bin show -json CANARY\n${PLAN}\n::debug::stdout`, "wrapper"],
    ["log lines", '{"@level":"info","@message":"CANARY"}\n{"@level":"info"}\n', "log lines of `plan -json`"],
    ["half a plan", PLAN.slice(0, PLAN.indexOf("CANARY") + 9), "is not valid JSON"],
    ["a plan as text", "Terraform will perform the following actions: CANARY", "is not JSON"],
    ["an encrypted plan", '{"meta":{},"encrypted_data":"CANARY","encryption_version":"v0"}', "is encrypted"],
    ["a state file", '{"version":4,"serial":1,"lineage":"CANARY","resources":[]}', "is a state"],
    ["a state as shown", JSON.stringify(JSON.parse(PLAN).prior_state), "is a state"],
    ["an empty state as shown", '{"format_version":"1.0"}', "is a state"],
    ["a later format", PLAN.replace('"1.2"', '"2.0-CANARY"'), "format version"],
    ["a part of a plan", '{"format_version":"1.2","resource_changes":[]}', "is not a whole plan"],
    ["other JSON", '{"name":"CANARY"}', "is not a plan"],
  ])("refuses %s in one sentence that quotes none of it", (_, content, words) => {
    expect(() => read(content)).toThrow(words);
    expect(() => read(content)).toThrow(/^The file (?!.*CANARY)[^\n]*\.$/);
  });

  it("refuses a file past the limit", () => {
    expect(() => readPlan(new Uint8Array(LIMITS.planBytes + 1), "The file")).toThrow("limit of 256 MiB");
  });

  it("takes a BOM, line endings of Windows and a later minor version", () => {
    const saved = `\uFEFF${JSON.stringify({ ...JSON.parse(PLAN), format_version: "1.9" }, null, 2).replaceAll("\n", "\r\n")}`;
    expect([...read(saved).instances.keys()]).toEqual([...read(PLAN).instances.keys()]);
  });

  it("keeps the digits of a long number, also beside a text with millions of escapes", () => {
    const text = `${'"\\'.repeat(3_000_000)}: 12345678901234567890`;
    const variables = `{"text":{"value":${JSON.stringify(text)}},"count":{"value":-12345678901234567890.5}}`;
    const plan = read(`{"format_version":"1.2","configuration":{},"planned_values":{},"variables":${variables}}`);
    expect(plan.variable("text").json === text).toBe(true);
    expect(digitsOf(plan.variable("count").json)).toBe("-12345678901234567890.5");
  });

  it("spells a module's key as the evaluator does", () => {
    const module_address = 'module.a["x\\"\\u00e9\\n$${y}"].module.b[0]';
    const { instances } = withChange({ module_address, mode: "managed", type: "t", name: "n", index: "k" });
    expect([...instances.keys()]).toContain('module.a["x\\"é\\n$${y}"].module.b[0].t.n["k"]');
  });

  it("takes no deposed object for its instance, and no import for a deployed one", () => {
    const resource = { mode: "managed", type: "t", name: "n" };
    expect(withChange({ ...resource, deposed: "1", change: { actions: ["delete"] } }).instances.has("t.n")).toBe(false);
    const change = { actions: ["update"], before: {}, after: {}, importing: { id: "n" } };
    expect(withChange({ ...resource, change }).instances.get("t.n")).toMatchObject({
      action: "update",
      before: undefined,
    });
  });
});
