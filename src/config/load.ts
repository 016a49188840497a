import { sentenceOf } from "../errors.ts";
import { LimitError } from "../limits.ts";
import type { Notice } from "../report/report.ts";
import { decodeText, readText, type Workspace } from "../workspace/workspace.ts";
import { type Config, DEFAULT_CONFIG } from "./config.ts";

export const CONFIG_FILE = ".github/helmproof.yml";

export interface ParsedConfig {
  readonly config: Config;
  readonly notices: Notice[];
}

/** The settings in a file's bytes, which must be UTF-8. */
export async function decodeConfig(bytes: Uint8Array, file: string): Promise<ParsedConfig> {
  try {
    return await parseConfig(decodeText(bytes, file), file);
  } catch (error) {
    return unreadConfig(error, file);
  }
}

/** Throws the error again, unless it is a LimitError. */
export function unreadConfig(error: unknown, file: string): ParsedConfig {
  if (!(error instanceof LimitError)) throw error;
  return withMistakes([{ line: 1, message: sentenceOf(error) }], file);
}

/** Any mistake gives the defaults for the whole file: half of what the author meant could be worse than none. */
export async function parseConfig(text: string, file: string): Promise<ParsedConfig> {
  // Most repositories have no settings, and so never load the YAML parser and the validator.
  const { validatedConfig } = await import("./validate.ts");
  const result = validatedConfig(text);
  return result.ok ? { config: result.config, notices: [] } : withMistakes(result.mistakes, file);
}

function withMistakes(mistakes: readonly Pick<Notice, "line" | "message">[], file: string): ParsedConfig {
  const notices = mistakes.map(
    ({ line, message }): Notice => ({ kind: "config", file, line, message: `${message} The default settings apply.` }),
  );
  return { config: DEFAULT_CONFIG, notices };
}

/** The settings of a workspace that is trusted to have its own, such as the user's checkout. */
export async function loadConfig(workspace: Workspace): Promise<ParsedConfig> {
  try {
    const text = readText(workspace, CONFIG_FILE);
    return text === undefined ? { config: DEFAULT_CONFIG, notices: [] } : await parseConfig(text, CONFIG_FILE);
  } catch (error) {
    return unreadConfig(error, CONFIG_FILE);
  }
}
