import { readFileSync } from "node:fs";
import { packageFile } from "../package-root.ts";
import type { RuleName } from "../report/rule-names.ts";

export function rulePage(rule: RuleName): string {
  return readFileSync(packageFile(`docs/rules/${rule}.md`), "utf8");
}
