// Usage: npx tsx scripts/compare-templates.ts [TERRAFORM]
// Renders seeded random templates, in each of their forms, with helmproof and with `terraform console`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { evaluateStandalone } from "../src/terraform/standalone.ts";
import { toJson } from "../src/value/tree.ts";
import { folderWorkspace } from "../src/workspace/folder.ts";

const COUNT = 500;
const strip = fc.constantFrom("", "~");
const sequence = (sign: string, inner: fc.Arbitrary<string>) =>
  fc.tuple(strip, inner, strip).map(([before, text, after]) => `${sign}{${before} ${text} ${after}}`);
const directive = (...words: string[]) => sequence("%", fc.constantFrom(...words));
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(""));
const text = fc.constantFrom(
  "a",
  "é",
  " ",
  "  ",
  "\t",
  "\n",
  "\n  ",
  "\n    ",
  "\r\n",
  "$${b}",
  "%%{c}",
  "$ ",
  "% ",
  "$a",
  "$\n",
  "%\r\n",
  "$$ ",
  "%$ ",
  "#",
);

const { body } = fc.letrec<{ body: string }>((tie) => {
  const part = fc.oneof(
    { maxDepth: 2 },
    { arbitrary: text, weight: 12 },
    { arbitrary: sequence("$", fc.constantFrom("1", "true", '" x "', '""')), weight: 3 },
    joined(directive("if true", "if false"), tie("body"), directive("else"), tie("body"), directive("endif")),
    joined(directive("for x in [1, 2]"), tie("body"), directive("endfor")),
  );
  return { body: fc.array(part, { maxLength: 8 }).map((parts) => parts.join("")) };
});

const folder = mkdtempSync(join(tmpdir(), "templates-"));
const expressions = fc.sample(body, { seed: 1, numRuns: COUNT }).flatMap((template, index) => {
  writeFileSync(join(folder, `${index}.tftpl`), `${template}.`);
  const escaped = template.replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  return [`"${escaped}"`, `<<E\n${template}\nE`, `<<-E\n    ${template}\n  E`, `templatefile("${index}.tftpl", {})`];
});
writeFileSync(join(folder, "main.tf"), `locals {\n all = [\n${expressions.join("\n,\n")}\n]\n}\n`);
const output = execFileSync(process.argv[2] ?? "terraform", ["console"], {
  cwd: folder,
  input: "base64encode(jsonencode(local.all))",
  env: { ...process.env, CHECKPOINT_DISABLE: "1" },
});
const expected: unknown[] = JSON.parse(Buffer.from(JSON.parse(output.toString()), "base64").toString());
const workspace = folderWorkspace(folder);
const different = expressions
  .map((source, index) => ({ source, ours: toJson(evaluateStandalone(source, workspace)), theirs: expected[index] }))
  .filter(({ ours, theirs }) => ours !== theirs);
rmSync(folder, { recursive: true });
for (const difference of different) console.log(JSON.stringify(difference));
console.log(`${expressions.length} templates, ${different.length} differences`);
process.exitCode = different.length > 0 ? 1 : 0;
