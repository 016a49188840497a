import { readText, type Workspace } from "../workspace/workspace.ts";
import { DEFAULT_CONFIG } from "./config.ts";
import { CONFIG_FILE, type ParsedConfig, parseConfig, unreadConfig } from "./parse.ts";

/** The settings of a workspace that is trusted to have its own, such as the user's checkout. */
export async function loadConfig(workspace: Workspace): Promise<ParsedConfig> {
  try {
    const text = readText(workspace, CONFIG_FILE);
    return text === undefined ? { config: DEFAULT_CONFIG, notices: [] } : await parseConfig(text, CONFIG_FILE);
  } catch (error) {
    return unreadConfig(error, CONFIG_FILE);
  }
}
