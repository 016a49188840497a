import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type SourceSettings, sourceSettingsFromEnv } from "../sources/settings.ts";
import type { SourceOptions } from "./options.ts";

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
