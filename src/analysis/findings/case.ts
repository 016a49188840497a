import type { SourceFiles } from "../../edits/source-files.ts";
import type { Lines, Severity } from "../../report/report.ts";
import { isRemote } from "../../workspace/mount.ts";
import { positionAt, type Span } from "../../workspace/span.ts";
import type { Target } from "../context.ts";
import type { Fault, Outcome } from "../outcome.ts";

/** A fault in one resource instance. */
export interface Hit {
  readonly target: Target;
  readonly outcome: Outcome;
  readonly fault: Fault;
}

/** The hits of one rule on one line, which become one finding. The gravest comes first. */
export type Case = readonly [Hit, ...Hit[]];

const GRAVITY: Record<Severity, number> = { note: 0, warning: 1, error: 2 };

export function gravity(severity: Severity): number {
  return GRAVITY[severity];
}

export function severityOf({ target, fault }: Hit): Severity {
  if (fault.effect === "note") return "note";
  return fault.effect === "fails" && !fault.caveat && target.resource.enabled !== "off" ? "error" : "warning";
}

/** The resource's own header; or, if it lies in a fetched module, that of the call which leads there. */
export function homeOf({ resource }: Target): Span {
  return (
    [...resource.calls, resource.block].findLast(({ span }) => !isRemote(span.file))?.header ?? resource.block.header
  );
}

export function spanOf({ target, fault }: Hit): Span {
  const { span } = fault.suspect;
  return isRemote(span.file) || span.file === "" ? homeOf(target) : span;
}

export function linesOf(files: SourceFiles, { file, start, end }: Span): Lines {
  const text = files.text(file);
  const last = start + text.slice(start, end).trimEnd().length;
  return { file, line: positionAt(text, start).line, endLine: positionAt(text, last).line };
}

export function casesOf(hits: readonly Hit[]): Case[] {
  const cases = new Map<string, Case>();
  for (const hit of hits.toSorted((a, b) => gravity(severityOf(b)) - gravity(severityOf(a)))) {
    const { file, line } = linesOf(hit.target.files, spanOf(hit));
    const key = JSON.stringify([hit.fault.suspect.rule, file, line]);
    const others = cases.get(key);
    cases.set(key, others ? [...others, hit] : [hit]);
  }
  return [...cases.values()];
}
