import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parse } from "yaml";
import { packageFile } from "../../src/package-root.ts";
import { scratchFolder } from "./scratch-folder.ts";
import { helmBinary } from "./server-process.ts";

/** Starts the Action as the runner does. */
export const actionRunner =
  (world) =>
  async (pull, { checkout = packageFile("."), canWrite = true, event, env } = {}) => {
    const payload = JSON.stringify(event ?? { pull_request: { number: pull.number } });
    const folder = scratchFolder({ event: payload, summary: "", output: "" });
    const runner = {
      ...process.env,
      npm_config_prefer_offline: "true",
      HELM_BIN: await helmBinary(),
      HELMPROOF_OFFLINE: "true",
      HELMPROOF_CACHE: join(folder, "cache"),
      GITHUB_API_URL: world.github.apiUrl,
      GITHUB_REPOSITORY: pull.repository.fullName,
      GITHUB_EVENT_PATH: join(folder, "event"),
      GITHUB_STEP_SUMMARY: join(folder, "summary"),
      GITHUB_OUTPUT: join(folder, "output"),
      INPUT_TOKEN: world.github.issueToken({ login: "github-actions[bot]", canWrite }),
      ...env,
    };
    const main = join(checkout, parse(readFileSync(packageFile("action.yml"), "utf8")).runs.main);
    const ended = await promisify(execFile)(process.execPath, [main], { cwd: folder, env: runner }).catch(
      (error) => error,
    );
    const [summary, output] = ["summary", "output"].map((name) => readFileSync(join(folder, name), "utf8"));
    return { code: ended.code ?? 0, stdout: ended.stdout, stderr: ended.stderr, summary, output };
  };
