import { accessSync, constants, mkdirSync } from "node:fs";
import { messageOf } from "../errors.ts";
import { ensureHelm } from "../helm/binary.ts";
import { type SourceSettings, sourceSettingsFromEnv } from "../sources/settings.ts";
import { checkApp } from "./doctor/app.ts";
import { type Check, ok, problem } from "./doctor/check.ts";
import { checkRedis } from "./doctor/redis.ts";
import { loadEnvFile, readSettings, SettingsError } from "./settings.ts";

/** Tries what `serve` needs, with the settings that it would read. A wrong setting hides only what depends on it. */
export async function doctor(): Promise<Check[]> {
  const groups = await Promise.all([guarded(checkServer), guarded(checkTools)]);
  return groups.flat();
}

async function guarded(check: () => Promise<Check[]>): Promise<Check[]> {
  try {
    loadEnvFile();
    return await check();
  } catch (error) {
    if (!(error instanceof SettingsError)) return [problem("Settings", messageOf(error))];
    return error.problems.map(({ setting, detail, remedy }) => problem(setting, `It ${detail}.`, `${remedy}.`));
  }
}

async function checkServer(): Promise<Check[]> {
  const settings = readSettings(process.env);
  const [app, queue] = await Promise.all([
    checkApp(settings),
    settings.redisUrl ? checkRedis(settings.redisUrl) : ok("Queue", "In this process, since REDIS_URL is not set."),
  ]);
  return [ok("Settings", "The App's id, key and webhook secret are set."), ...app, queue];
}

async function checkTools(): Promise<Check[]> {
  const sources = sourceSettingsFromEnv(process.env);
  return [checkCache(sources), await checkHelm(sources)];
}

function checkCache({ cacheFolder }: SourceSettings): Check {
  try {
    mkdirSync(cacheFolder, { recursive: true });
    accessSync(cacheFolder, constants.W_OK);
    return ok("Cache", `${cacheFolder} can be written.`);
  } catch (error) {
    return problem("Cache", messageOf(error), "Set HELMPROOF_CACHE to a folder that this user can write.");
  }
}

async function checkHelm(sources: SourceSettings): Promise<Check> {
  try {
    const announce = (message: string): void => void process.stderr.write(`${message}\n`);
    return ok("helm", `Renders with ${await ensureHelm({ ...sources, announce })}.`);
  } catch (error) {
    return problem("helm", messageOf(error));
  }
}
