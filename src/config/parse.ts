import type { Notice } from "../report/report.ts";
import { type Config, DEFAULT_CONFIG } from "./config.ts";

export const CONFIG_FILE = ".github/helmproof.yml";

export interface ParsedConfig {
  readonly config: Config;
  readonly notices: Notice[];
}

/** Any mistake gives the defaults for the whole file: half of what the author meant could be worse than none. */
export async function parseConfig(text: string, file: string): Promise<ParsedConfig> {
  // Most repositories have no settings, and so never load the YAML parser and the validator.
  const { readSettings } = await import("./settings.ts");
  const result = readSettings(text);
  if (result.ok) return { config: result.config, notices: [] };
  const notices = result.mistakes.map(
    ({ line, message }): Notice => ({ kind: "config", file, line, message: `${message} The default settings apply.` }),
  );
  return { config: DEFAULT_CONFIG, notices };
}
