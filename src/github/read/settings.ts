import { DEFAULT_CONFIG } from "../../config/config.ts";
import { CONFIG_FILE, decodeConfig, type ParsedConfig } from "../../config/load.ts";
import { unlessMissing } from "../api/requests.ts";
import type { GitHub, Repository, Session } from "../context.ts";

const ORGANISATION_REPOSITORY = ".github";

/** The repository's settings, under the operator's switch. */
export async function readRepositoryConfig(session: Session, repository: Repository): Promise<ParsedConfig> {
  const { config, notices } = await findSettings(session.octokit, repository);
  return { config: { ...config, advisory: config.advisory || session.advisory === true }, notices };
}

/** From the default branch, else from the organisation's: a pull request cannot switch its own review off. */
async function findSettings(octokit: GitHub, { owner, repo }: Repository): Promise<ParsedConfig> {
  const own = await readFrom(octokit, { owner, repo }, CONFIG_FILE);
  if (own) return own;
  const name = `${owner}/${ORGANISATION_REPOSITORY}:${CONFIG_FILE}`;
  const shared = await readFrom(octokit, { owner, repo: ORGANISATION_REPOSITORY }, name);
  return shared ?? { config: DEFAULT_CONFIG, notices: [] };
}

async function readFrom(octokit: GitHub, repository: Repository, name: string): Promise<ParsedConfig | undefined> {
  const route = "GET /repos/{owner}/{repo}/contents/{path}";
  const file = (await unlessMissing(octokit.request(route, { ...repository, path: CONFIG_FILE })))?.data;
  if (!file) return undefined;
  if ("content" in file && file.encoding === "base64") {
    return decodeConfig(Buffer.from(file.content, "base64"), name);
  }
  const message = "This is too large, or no file. The default settings apply.";
  return { config: DEFAULT_CONFIG, notices: [{ kind: "config", file: name, line: 1, message }] };
}
