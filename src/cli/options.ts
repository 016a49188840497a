import type { FormatName } from "../output/formats.ts";

export interface SourceOptions {
  readonly charts?: string;
  readonly offline?: boolean;
}

export interface AnalysisOptions extends SourceOptions {
  readonly base?: string;
  readonly plan?: string;
  readonly var?: readonly string[];
  readonly varFile?: readonly string[];
}

export interface CheckOptions extends AnalysisOptions {
  readonly format: FormatName;
  readonly fix?: boolean;
}

export interface ViewOptions extends AnalysisOptions {
  readonly format: "text" | "json";
}

export const EXIT = { passed: 0, failed: 1, couldNotRun: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
