// Usage: npm run compare:plans -- [--charts CHARTS] [--plugin-dir FOLDER]... [--keep FOLDER] [CASES]...
// Plans cases for real, and compares each resource's planned arguments with what helmproof computes without the plan.
// It needs terraform, kube-apiserver and etcd on PATH. With --keep, each plan's JSON stays there, beside its code.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { folderWorkspace } from "../src/workspace/folder.ts";
import { type Case, findCases, givenPath } from "./cases/cases.ts";
import { compareWithPlan, OUTCOMES, type Outcome } from "./cases/plan-comparison.ts";
import { Planner } from "./cases/planner.ts";
import { ApiServer } from "./kubernetes-table/api-server.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { charts: { type: "string" }, "plugin-dir": { type: "string", multiple: true }, keep: { type: "string" } },
});
const cases = findCases(positionals);
const scratch = flags.keep ? givenPath(flags.keep) : mkdtempSync(join(tmpdir(), "helmproof-plans-"));
const server = new ApiServer();
const planner = new Planner(server, {
  pluginFolders: flags["plugin-dir"]?.map(givenPath) ?? [],
  charts: flags.charts && givenPath(flags.charts),
});
const outcomes: Outcome[] = [];
const plans = { whole: 0, stopped: 0 };

/** Returns whether Terraform planned all of it. */
async function compare(recorded: Case, version: "input" | "fixed"): Promise<boolean> {
  const name = `${recorded.group}-${recorded.name}${version === "fixed" ? "-fixed" : ""}`;
  const folder = recorded.layOut(version, join(scratch, name));
  const { plan, error } = await planner.plan(folder);
  plans[error ? "stopped" : "whole"] += 1;
  if (error) console.log(`stopped       ${name}: ${error}`);
  if (!plan) return false;
  writeFileSync(`${folder}.json`, JSON.stringify(plan));
  for (const outcome of await compareWithPlan(folderWorkspace(folder), plan)) {
    const { kind, where, detail } = outcome;
    outcomes.push(outcome);
    if (kind === "disagreement") console.log(`${kind}  ${name}: ${where}: ${detail}`);
    if (kind === "only planned") console.log(`${kind}  ${name}: ${where}`);
  }
  return !error;
}

try {
  await server.start();
  for (const recorded of cases) {
    // Where the fault stops the plan, the fixed code shows the values.
    if (!(await compare(recorded, "input")) && recorded.has("fixed")) await compare(recorded, "fixed");
  }
} finally {
  await server.stop();
  if (!flags.keep) rmSync(scratch, { recursive: true });
}

const count = (wanted: string): number => outcomes.filter(({ kind }) => kind === wanted).length;
console.log(`\n${cases.length} cases: ${plans.whole} whole plans, and ${plans.stopped} that stopped`);
for (const [kind, words] of Object.entries(OUTCOMES)) console.log(`${String(count(kind)).padStart(6)} ${words}`);
process.exitCode = count("disagreement") > 0 || count("instance") === 0 ? 1 : 0;
