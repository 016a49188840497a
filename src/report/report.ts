import { digestOf } from "../digest.ts";
import type { Phrase } from "./phrase.ts";
import type { RuleName } from "./rule-names.ts";

/** What the analysis hands to every output. Plain JSON, with workspace paths, and free of sensitive values. */
export interface Report {
  /** Against a base, only the new ones. Sorted by file and line. */
  readonly findings: readonly Finding[];
  /** Against a base, only those that the change reaches. */
  readonly resources: readonly ResourceResult[];
  /** Files, modules and settings that could not be read or followed. */
  readonly notices: readonly Notice[];
  /** How many errors and warnings of these resources the base had already. */
  readonly oldFindings: number;
  /** How many of those are errors, with which apply still fails. */
  readonly oldErrors: number;
  /** How many findings a `helmproof:ignore` comment silenced. */
  readonly ignoredFindings: number;
  /** Present if the request asked for it. */
  readonly changes?: readonly ResourceChange[];
  readonly counts: { readonly renders: number; readonly cacheHits: number };
}

export type Severity = "error" | "warning" | "note";

/** Lines count from 1, and `endLine` is the last one. */
export interface Lines {
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
}

export function overlap(a: Lines, b: Lines): boolean {
  return a.file === b.file && a.line <= b.endLine && b.line <= a.endLine;
}

export interface Finding extends Lines {
  readonly rule: RuleName;
  readonly severity: Severity;
  /** Columns count from 1, and `endColumn` is the first one past the fault. */
  readonly column: number;
  readonly endColumn: number;
  /** The address of the first instance that it hits. */
  readonly resource: string;
  /** The title and the journey as one line of plain text. */
  readonly message: string;
  /** The effect and its cause, in one sentence. */
  readonly title: Phrase;
  readonly journey: readonly JourneyRow[];
  /** What to do: the fix in words, or advice where there is no fix. */
  readonly remedy: Phrase;
  /** How it was checked, such as "Checked by rendering metrics-server 3.13.1 with this change." */
  readonly evidence: Phrase;
  readonly fix: Fix | null;
  /** The environments that it hits. Empty for a root module that has only one. */
  readonly environments: readonly string[];
  /** Other lines on the value's way, and the resource's own, nearest first. A change there can be the cause. */
  readonly related: readonly Lines[];
  /** The source lines hold a sensitive value, so no output may print them. */
  readonly sensitiveSource: boolean;
  /** All lines of its own and its fix's files that hold a secret, or would after the fix. No output may repeat one. */
  readonly secretLines: readonly Lines[];
  /** Names the fault without its position, so that it stays the same when lines move. */
  readonly fingerprint: string;
  /** Names the fault once for each root module and environment in which it is new. Comments are remembered by these. */
  readonly sites: readonly string[];
}

/** The fingerprint of a finding whose own is taken by an earlier one. Open comments carry it, so it never changes. */
export function laterTwinOf(fingerprint: string, { file, resource }: Pick<Finding, "file" | "resource">): string {
  return digestOf([fingerprint, file, resource]).slice(0, 16);
}

export interface JourneyRow {
  /** Such as "You wrote", "Helm receives" or "Kubernetes needs". */
  readonly label: string;
  readonly text: Phrase;
}

/**
 * A verified change. Findings that one change mends share a fix with one `id`. Fixes with different ids touch
 * different lines, and were verified both alone and together.
 */
export interface Fix {
  readonly id: string;
  /** Exact, so they may hold a secret. They are for `--fix`, and are shown only if no finding has `sensitiveSource`. */
  readonly edits: readonly LineEdit[];
}

/** Replaces whole lines, at least one: an insertion repeats its neighbour. Lines carry no line ending and no BOM. */
export interface LineEdit extends Lines {
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export type ResourceType = "helm_release" | "helm_template" | "kubernetes_manifest" | "kubectl_manifest";

export interface ResourceResult {
  readonly address: string;
  readonly type: ResourceType;
  readonly file: string;
  readonly line: number;
  /** The root module's folder. */
  readonly root: string;
  readonly environments: readonly string[];
  readonly checked: "full" | "partial" | "skipped";
  /** A sentence, unless it was checked in full. */
  readonly reason: string | null;
  readonly reasonCode: ReasonCode | null;
}

export type ReasonCode =
  | "chart-unknown"
  | "chart-unavailable"
  | "values-unknown"
  | "render-failed"
  | "unexplained-problem"
  | "fault-hides-the-rest"
  | "manifest-unknown"
  | "schema-unknown"
  | "evaluation-failed"
  | "post-renderer"
  | "unproven-failure"
  | "argument-not-simulated"
  | "limit"
  | "internal-error";

export interface Notice {
  /** `branches`: the code was read and checked, but not with all the other inputs that it could get. */
  readonly kind: "syntax" | "module" | "limit" | "config" | "unreadable" | "branches";
  readonly file: string;
  readonly line: number;
  readonly message: string;
  /** For a module: the base has the same call with the same arguments, so the change reaches nothing in it. */
  readonly unchanged?: boolean;
  /** It leaves the verdict on the code as it is written alone, as a limit does that only makes a detail unknown. */
  readonly minor?: boolean;
}

/** What a reviewer should know first of a change to one release or manifest. */
export interface ResourceBrief {
  /** Null if it stays the same. A side is null where there is no release. */
  readonly chart: { readonly before: ChartVersion | null; readonly after: ChartVersion | null } | null;
  readonly images: readonly ImageChange[];
  readonly risks: readonly Risk[];
}

export interface ChartVersion {
  readonly name: string;
  readonly version: string;
  readonly appVersion: string | null;
}

/** Whole references. A side is null for an image that comes or goes. */
export interface ImageChange {
  readonly before: string | null;
  readonly after: string | null;
}

/** Of a reference such as `registry:5000/app:1.2@sha256:...`. A part that it lacks is empty. */
export function partsOfImage(image: string): { repository: string; tag: string; digest: string } {
  const [name = "", digest = ""] = image.split("@");
  const colon = name.lastIndexOf(":");
  if (colon <= name.lastIndexOf("/")) return { repository: name, tag: "", digest };
  return { repository: name.slice(0, colon), tag: name.slice(colon + 1), digest };
}

export interface Risk {
  readonly risk: "data-loss" | "privileges" | "rbac" | "availability" | "crds";
  readonly text: Phrase;
}

/** What a change does to the objects of one release or manifest. */
export interface ResourceChange extends ResourceBrief {
  readonly address: string;
  readonly root: string;
  readonly environments: readonly string[];
  readonly objects: readonly ObjectChange[];
  /** Changed fields that are not shown, by why not. */
  readonly folded: { readonly versionLabels: number; readonly checksums: number; readonly random: number };
  /** Why the two sides could not be compared, if so. */
  readonly reason: string | null;
  readonly reasonCode?: ReasonCode | null;
}

export interface ObjectChange {
  readonly change: "added" | "removed" | "changed";
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | null;
  /** Empty unless the object changed. */
  readonly fields: readonly FieldChange[];
}

/** Each side is YAML text that is safe to show, or null where the field is absent. */
export interface FieldChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}
