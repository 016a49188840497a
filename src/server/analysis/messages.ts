import type { AnalysisJob, Blobs } from "../../github/read/job.ts";
import { LimitError } from "../../limits.ts";
import type { Report } from "../../report/report.ts";
import type { SourceSettings } from "../../sources/settings.ts";

export interface Order {
  readonly job: AnalysisJob;
  readonly settings: { readonly helmBinary: string; readonly sources: SourceSettings };
}

export type Ending = { readonly report: Report } | { readonly failure: SafeError };

/** `blobs` answers `shas`, and is undefined if GitHub failed. */
export type ToAnalyst = { readonly order: Order } | { readonly blobs: Blobs | undefined };

/** After a `crash`, the thread is gone. */
export type FromAnalyst =
  { readonly shas: readonly string[] } | { readonly crash: SafeError } | (Ending & { readonly residentBytes: number });

/** An analyst's exit code. */
export const OUT_OF_MEMORY = 99;

export interface SafeError {
  readonly message: string;
  readonly frames: string;
}

/** An unforeseen error's message can quote a sensitive value, so only its kind and its place are kept. */
export function safeErrorOf(error: unknown): SafeError {
  if (!(error instanceof Error)) return { message: "The analysis crashed.", frames: "" };
  const trace = error.stack ?? "";
  const frames = trace.slice(trace.indexOf(error.message) + error.message.length).match(/\n {4}at .*/g) ?? [];
  const message = error instanceof LimitError ? error.message : `The analysis crashed (${error.name}).`;
  return { message, frames: frames.join("") };
}

export function errorOf({ message, frames }: SafeError): Error {
  return Object.assign(new Error(message), { stack: `${message}${frames}` });
}
