import type picocolors from "picocolors";
import type { Finding, Fix, Report } from "../report/report.ts";
import { readText, type Workspace } from "../workspace/workspace.ts";

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface CheckResult extends Report {
  /** What `--fix` mended, at the lines where it was found. `findings` is what is left. */
  readonly fixed?: readonly Finding[];
}

/** What a format needs to know about where its reader is. */
export interface View {
  /** The workspace's folder on disk. */
  readonly root: string;
  readonly workspace: Workspace;
  /** A workspace path, relative to the current folder. */
  display(path: string): string;
  readonly colors: Colors;
}

export type Format = (result: CheckResult, view: View) => string;

/** The lines of a file as editors count their columns: with no BOM and no line endings. */
export function sourceLines({ workspace }: View, file: string): string[] {
  return (
    readText(workspace, file)
      ?.replace(/^\uFEFF/, "")
      .split(/\r?\n/) ?? []
  );
}

/** A finding's fix, unless its lines hold a sensitive value by the word of any finding that shares it. */
export function showableFix({ fix }: Finding, findings: readonly Finding[]): Fix | null {
  return findings.some((other) => other.sensitiveSource && other.fix?.id === fix?.id) ? null : fix;
}
