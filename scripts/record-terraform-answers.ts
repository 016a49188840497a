// Asks a real Terraform for the value and type of each expression in a table, and writes the answers back.
// usage: tsx scripts/record-terraform-answers.ts TABLE.json [flags for terraform init]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PROVIDERS = 'terraform {\n  required_providers {\n    kubernetes = { source = "hashicorp/kubernetes" }\n  }\n}\n';

const [table, ...initFlags] = process.argv.slice(2);
if (!table) throw new Error("Name the table to record.");
const rows: { expression: string }[] = JSON.parse(readFileSync(table, "utf8"));
const answers = rows.map(({ expression }) => `try({ value = ${expression}, json = jsonencode(${expression}) }, {}),`);
const folder = mkdtempSync(join(tmpdir(), "helmproof-answers-"));
const terraform = (...args: string[]): string =>
  execFileSync("terraform", args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 });

try {
  writeFileSync(join(folder, "main.tf"), `${PROVIDERS}output "all" {\n  value = [\n${answers.join("\n")}\n]\n}\n`);
  terraform("init", ...initFlags);
  terraform("apply", "-auto-approve");
  const { value, type } = JSON.parse(terraform("output", "-json")).all;
  const lines = rows.map(({ expression }, index) => {
    const { json } = value[index];
    return JSON.stringify(json ? { expression, json, type: type[1][index][1].value } : { expression, fails: true });
  });
  writeFileSync(table, `[\n${lines.join(",\n")}\n]\n`);
} finally {
  rmSync(folder, { recursive: true });
}
