import { LimitError } from "../limits.ts";
import { readText, type Workspace } from "../workspace/workspace.ts";
import { DEFAULT_CONFIG } from "./config.ts";
import { CONFIG_FILE, type ParsedConfig, parseConfig } from "./parse.ts";

/** The settings of a workspace that is trusted to have its own, such as the user's checkout. */
export async function loadConfig(workspace: Workspace): Promise<ParsedConfig> {
  try {
    const text = readText(workspace, CONFIG_FILE);
    return text === undefined ? { config: DEFAULT_CONFIG, notices: [] } : await parseConfig(text, CONFIG_FILE);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return {
      config: DEFAULT_CONFIG,
      notices: [{ kind: "config", file: CONFIG_FILE, line: 1, message: error.message }],
    };
  }
}
