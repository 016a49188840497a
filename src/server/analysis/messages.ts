import type { BlobChannel } from "../../github/blob-channel.ts";
import type { AnalysisJob } from "../../github/job.ts";
import { LimitError } from "../../limits.ts";
import type { Report } from "../../report/report.ts";
import type { SourceSettings } from "../../sources/settings.ts";

export interface Order {
  readonly job: AnalysisJob;
  readonly settings: { readonly helmBinary: string; readonly sources: SourceSettings };
}

export type ToThread = Order & { readonly channel: BlobChannel };
export type FromThread = { readonly report: Report } | { readonly failure: Failure };

export interface Failure {
  readonly message: string;
  readonly frames: string;
}

/** An unforeseen error's message can quote a sensitive value, so only its kind and its place are kept. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof Error)) return { message: "The analysis crashed.", frames: "" };
  const trace = error.stack ?? "";
  const frames = trace.slice(trace.indexOf(error.message) + error.message.length).match(/\n {4}at .*/g) ?? [];
  const message = error instanceof LimitError ? error.message : `The analysis crashed (${error.name}).`;
  return { message, frames: frames.join("") };
}

export function errorOf({ message, frames }: Failure): Error {
  return Object.assign(new Error(message), { stack: `${message}${frames}` });
}
