import type { CheckResult } from "../output/view.ts";
import type { Finding, Report } from "../report/report.ts";
import { writeFixes } from "./write-fix.ts";

const MOST_ROUNDS = 10;

/** One fault can hide another, so the files are analysed again after each round of fixes. */
export async function fixAll(root: string, analyseFiles: () => Promise<Report>): Promise<CheckResult> {
  const fixed: Finding[] = [];
  let report = await analyseFiles();
  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    const fixes = new Map(report.findings.flatMap(({ fix }) => (fix ? [[fix.id, fix]] : [])));
    const written = new Set(writeFixes(root, [...fixes.values()]).map(({ id }) => id));
    if (written.size === 0) break;
    fixed.push(...report.findings.filter(({ fix }) => fix && written.has(fix.id)));
    report = await analyseFiles();
  }
  return { ...report, fixed };
}
