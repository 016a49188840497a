import { readFileSync } from "node:fs";
import { packageFile } from "../../package-root.ts";
import { nearestName } from "../../report/near-names.ts";
import { RULE_NAMES } from "../../report/rule-names.ts";
import { EXIT, type ExitCode } from "../exit-code.ts";

export function explain(name: string | undefined): ExitCode {
  process.stdout.write(name === undefined ? `${RULE_NAMES.join("\n")}\n` : pageOf(name));
  return EXIT.passed;
}

function pageOf(name: string): string {
  const rule = RULE_NAMES.find((known) => known === name);
  if (rule) return readFileSync(packageFile(`docs/rules/${rule}.md`), "utf8");
  const near = nearestName(name, RULE_NAMES);
  throw new Error(
    `There is no rule "${name}"; ${near ? `did you mean ${near}?` : "`helmproof explain` lists them all."}`,
  );
}
