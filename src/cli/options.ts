import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { FormatName } from "../output/formats.ts";
import { type SourceSettings, sourceSettingsFromEnv } from "../sources/settings.ts";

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

/** The environment's settings, with the flags laid over them. */
export function sourceSettings({ charts, offline }: SourceOptions): SourceSettings {
  if (charts !== undefined && !statSync(charts, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--charts takes a folder, and there is none named "${charts}".`);
  }
  return {
    ...sourceSettingsFromEnv(process.env),
    ...(charts !== undefined && { chartsFolder: resolve(charts) }),
    ...(offline && { offline }),
  };
}
