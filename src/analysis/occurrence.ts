import type { Config } from "../config/config.ts";
import type { Diagnosed, Diagnosis } from "../diagnose/diagnosis.ts";
import { hypothesisKey } from "../diagnose/diagnosis.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import type { Lines, Severity } from "../report/report.ts";
import type { Target } from "../resources/target.ts";
import type { Placement } from "../terraform/model.ts";
import { isRemote } from "../workspace/mount.ts";
import { positionAt, type Span, sameSpan } from "../workspace/span.ts";
import { chainOf } from "./change/blocks.ts";

export interface Checked {
  readonly target: Target;
  readonly diagnosed: Diagnosed;
}

/** A diagnosis in one resource instance. */
export interface Occurrence extends Checked {
  readonly diagnosis: Diagnosis;
  /** The base has it too. */
  readonly isOld?: boolean;
}

/** The occurrences of one rule on one line, which become one finding. The gravest of the new ones comes first. */
export type Occurrences = readonly [Occurrence, ...Occurrence[]];

const GRAVITY: Record<Severity, number> = { note: 0, warning: 1, error: 2 };

export function gravity(severity: Severity): number {
  return GRAVITY[severity];
}

export function occurrencesIn(checked: Checked): Occurrence[] {
  return checked.diagnosed.diagnoses.map((diagnosis) => ({ ...checked, diagnosis }));
}

/** Those of the rules that the settings have not switched off. */
export function ofRulesInUse<Each extends Occurrence>(occurrences: readonly Each[], { rules }: Config): Each[] {
  return occurrences.filter(({ diagnosis }) => rules[diagnosis.hypothesis.rule] !== "off");
}

export function severityOf({ target, diagnosis: { effect, doubt } }: Occurrence): Severity {
  if (effect === "note") return "note";
  const { enabled, branch } = target.resource;
  return effect === "fails" && !doubt && enabled !== "off" && !branch ? "error" : "warning";
}

/** The resource's own header; or, if it lies in a fetched module, that of the call which leads there. */
export function homeOf({ resource }: { readonly resource: Placement }): Span {
  return chainOf(resource).findLast(({ span }) => !isRemote(span.file))?.header ?? resource.block.header;
}

export function spanOf({ target, diagnosis }: Occurrence): Span {
  const { span } = diagnosis.hypothesis;
  return isRemote(span.file) || span.file === "" ? homeOf(target) : span;
}

export function linesOf(files: SourceFiles, { file, start, end }: Span): Lines {
  const text = files.text(file);
  const last = start + text.slice(start, end).trimEnd().length;
  return { file, line: positionAt(text, start).line, endLine: positionAt(text, last).line };
}

export function byLine(occurrences: readonly Occurrence[]): Occurrences[] {
  const groups = new Map<string, Occurrences>();
  const inOrder = occurrences.toSorted(
    (a, b) => Number(a.isOld ?? false) - Number(b.isOld ?? false) || gravity(severityOf(b)) - gravity(severityOf(a)),
  );
  for (const occurrence of inOrder) {
    const { file, line } = linesOf(occurrence.target.files, spanOf(occurrence));
    const key = JSON.stringify([occurrence.diagnosis.hypothesis.rule, file, line]);
    const others = groups.get(key);
    // A branch adds nothing to a fault that some instance has as it is written.
    if (others && occurrence.target.resource.branch && !others[0].target.resource.branch) continue;
    groups.set(key, others ? [...others, occurrence] : [occurrence]);
  }
  return [...groups.values()];
}

export function isSameFault({ hypothesis: a }: Diagnosis, { hypothesis: b }: Diagnosis): boolean {
  return hypothesisKey(a) === hypothesisKey(b) && sameSpan(a.span, b.span);
}

/** Changes or drops each diagnosis, also where a sequel holds it. */
export function withEachDiagnosis(diagnosed: Diagnosed, change: (each: Diagnosis) => Diagnosis | undefined): Diagnosed {
  const changed = new Map(diagnosed.diagnoses.map((each) => [each, change(each)]));
  const within = (part: Diagnosed): Diagnosed => ({
    ...part,
    diagnoses: part.diagnoses.flatMap((each) => changed.get(each) ?? []),
  });
  const sequels = diagnosed.sequels?.map((sequel) => ({ ...sequel, diagnosed: within(sequel.diagnosed) }));
  return { ...within(diagnosed), sequels };
}
