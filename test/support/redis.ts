import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sourceSettingsFromEnv } from "../../src/sources/settings.ts";
import { endingWithUs, endProcess, freePort, hasEnded, until } from "./processes.ts";

const NO_REDIS = "Neither valkey-server nor redis-server is on PATH, and micromamba could not install one.";

/** Undefined where none can be had, and then the tests that need it are skipped. In CI that is an error. */
export const redisProgram = findRedis();

function findRedis(): string | undefined {
  const onPath = ["valkey-server", "redis-server"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (onPath) return onPath;
  if (process.env.CI) throw new Error("Neither valkey-server nor redis-server is on PATH. .ci/run installs one.");
  const { cacheFolder } = sourceSettingsFromEnv(process.env);
  const program = join(cacheFolder, "valkey/bin/valkey-server");
  if (!existsSync(program)) install(cacheFolder);
  if (existsSync(program)) return program;
  console.warn(`${NO_REDIS} Tests of the shared queue are skipped.`);
  return undefined;
}

/** Test files run side by side, so each installs apart, and the first to finish wins. */
function install(cacheFolder: string): void {
  mkdirSync(cacheFolder, { recursive: true });
  const scratch = mkdtempSync(join(cacheFolder, "valkey-"));
  try {
    const place = ["--root-prefix", join(scratch, "root"), "--prefix", join(scratch, "env")];
    const source = ["--override-channels", "--channel", "conda-forge", "valkey-server"];
    execFileSync("micromamba", ["create", "--yes", "--quiet", ...place, ...source], { stdio: "ignore" });
    renameSync(join(scratch, "env"), join(cacheFolder, "valkey"));
  } catch {
    // The caller looks whether the program is there.
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A real server on loopback that saves nothing, so a restart loses all its data. */
export class RedisServer {
  readonly url: string;
  #child: ChildProcess | undefined;

  private constructor(
    private readonly port: number,
    private readonly flags: readonly string[],
  ) {
    this.url = `redis://127.0.0.1:${port}`;
  }

  static async create(...flags: string[]): Promise<RedisServer> {
    const server = new RedisServer(await freePort(), flags);
    await server.start();
    return server;
  }

  async start(): Promise<void> {
    if (!redisProgram) throw new Error(NO_REDIS);
    const flags = ["--bind", "127.0.0.1", "--port", String(this.port), "--save", "", ...this.flags];
    const child = spawn(redisProgram, flags, { cwd: tmpdir() });
    this.#child = endingWithUs(child);
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    await until("Redis to start", () => output.includes("Ready to accept connections") || hasEnded(child));
    if (hasEnded(child)) throw new Error(`Redis did not start: ${output}`);
  }

  async kill(): Promise<void> {
    if (this.#child) await endProcess(this.#child, "SIGKILL");
  }
}
