import { couldNotRun } from "../output/verdict.ts";
import type { Report } from "../report/report.ts";
import { tell } from "./terminal.ts";

export const EXIT = { passed: 0, failed: 1, couldNotRun: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Our own failure outranks what was found, since the rest of the answer is missing. */
export function exitCodeOf(report: Report | undefined, hasFailed: boolean): ExitCode {
  if (report && couldNotRun(report)) return afterOwnFailure();
  return hasFailed ? EXIT.failed : EXIT.passed;
}

export function afterOwnFailure(): ExitCode {
  tell("The result is incomplete, because helmproof itself failed on a resource. HELMPROOF_DEBUG=1 shows why.");
  return EXIT.couldNotRun;
}
