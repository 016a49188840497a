import type { CheckResult } from "../output/view.ts";
import type { Finding, Report } from "../report/report.ts";
import { overlay } from "../workspace/edit.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Checkout } from "./checkout.ts";
import type { Refusal } from "./replace-files.ts";
import { tell } from "./terminal.ts";
import { filesOf, writeFixes } from "./write-fix.ts";
import { whileLocked } from "./write-lock.ts";

const MOST_ROUNDS = 10;

export interface Mending {
  readonly result: CheckResult;
  /** The files that the result's findings point into. */
  readonly workspace: Workspace;
  /** Why a fix was not written, or the files were not checked again. */
  readonly failure?: unknown;
}

/** One fault can hide another, so the files are analysed again after each round of fixes. */
export async function fixAll(
  checkout: Checkout,
  analyseFiles: (workspace: Workspace) => Promise<Report>,
): Promise<Mending> {
  const look = async () => {
    const workspace = snapshotOf(checkout.open());
    return { workspace, report: await analyseFiles(workspace) };
  };
  const fixed: Finding[] = [];
  let { workspace, report } = await look();
  let refusals: readonly Refusal[] = [];
  try {
    for (let round = 0; round < MOST_ROUNDS; round += 1) {
      const fixes = [...new Map(report.findings.flatMap(({ fix }) => (fix ? [[fix.id, fix]] : []))).values()];
      refusals = [];
      if (fixes.length === 0) break;
      const hasChanged = await whileLocked(() => {
        // A fix rests on every file that was read, and not only on those that it edits.
        const stale = workspace.changedIn(checkout.open());
        if (stale !== undefined) {
          tell(`${checkout.display(stale)} changed during the check, so the check starts again.`);
          return true;
        }
        const writes = writeFixes(checkout.root, workspace, fixes);
        const ids = new Set(writes.written.map(({ id }) => id));
        fixed.push(...report.findings.filter(({ fix }) => fix && ids.has(fix.id)));
        refusals = writes.refusals;
        // Said at once, since the run may be stopped before it prints its result.
        const torn = refusals.flatMap((refusal) => refusal.torn);
        for (const file of filesOf(writes.written)) tell(`Changed ${checkout.display(file)}.`);
        for (const file of torn) tell(`Changed ${checkout.display(file)} by half a fix, and could not undo that.`);
        return ids.size > 0 || torn.length > 0;
      });
      if (!hasChanged) break;
      ({ workspace, report } = await look());
    }
  } catch (failure) {
    return { result: { ...withoutFixed(report, fixed), fixed }, workspace, failure };
  }
  return { result: { ...report, fixed }, workspace, failure: failureOf(refusals, checkout) };
}

/** What is left of a report whose fixes were written, where no later one could be made. */
function withoutFixed(report: Report, fixed: readonly Finding[]): Report {
  const edited = new Set(filesOf(report.findings.flatMap((each) => (fixed.includes(each) && each.fix) || [])));
  const findings = report.findings
    .filter((finding) => !fixed.includes(finding))
    .map((finding) => (finding.fix?.edits.some(({ file }) => edited.has(file)) ? { ...finding, fix: null } : finding));
  const message = "This file was changed, and could not be checked again.";
  const notices = [...edited].map((file) => ({ kind: "unreadable" as const, file, line: 1, message }));
  return { ...report, findings, notices: [...report.notices, ...notices] };
}

function failureOf(refusals: readonly Refusal[], checkout: Checkout): Error | undefined {
  const sentences = refusals.map(
    ({ file, reason }) => `A fix to ${checkout.display(file)} was not written, because ${reason}.`,
  );
  return sentences.length > 0 ? new Error([...new Set(sentences)].join("\n")) : undefined;
}

/** Files that stay as they were when each was first read, whatever happens on disk. */
interface Snapshot extends Workspace {
  /** A file that was read, and that is another in `current`. */
  changedIn(current: Workspace): string | undefined;
}

function snapshotOf(workspace: Workspace): Snapshot {
  const contents = new Map<string, Buffer>();
  return {
    ...overlay(workspace, new Map()),
    read: (path) => {
      const file = workspace.realPath(path) ?? path;
      const content = contents.get(file) ?? workspace.read(file);
      if (content) contents.set(file, content);
      return content;
    },
    changedIn: (current) => [...contents].find(([file, content]) => !current.read(file)?.equals(content))?.[0],
  };
}
