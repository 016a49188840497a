import semver from "semver";
import { messageOf } from "../../errors.ts";
import { connectToRedis } from "../queue/redis-connection.ts";
import { type Check, ok, problem } from "./check.ts";

const NAME = "Queue";
/** BullMQ's recommended minimum. */
const OLDEST_VERSION = "6.2.0";

export async function checkRedis(url: string): Promise<Check> {
  try {
    const redis = await connectToRedis(url, { waits: false });
    return judge(await redis.info().finally(() => redis.disconnect()), new URL(url).host);
  } catch (error) {
    return problem(NAME, messageOf(error));
  }
}

function judge(info: string, host: string): Check {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const version = semver.coerce(field("redis_version"));
  if (version && semver.lt(version, OLDEST_VERSION)) {
    return problem(NAME, `Redis ${version} is too old.`, `Use Redis ${OLDEST_VERSION} or later, or Valkey.`);
  }
  if (field("role") === "slave") {
    return problem(NAME, `Redis at ${host} is a replica.`, "Point REDIS_URL at the primary.");
  }
  const policy = field("maxmemory_policy") ?? "noeviction";
  if (policy !== "noeviction") {
    return problem(NAME, `Redis may evict jobs: its policy is ${policy}.`, "Set maxmemory-policy to noeviction.");
  }
  return ok(NAME, `Redis at ${host} answers.`);
}
