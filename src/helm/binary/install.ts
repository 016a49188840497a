import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { sha256 } from "../../digest.ts";
import { messageOf } from "../../errors.ts";
import { readTar } from "../../tar.ts";
import { findProgram } from "./find-program.ts";
import { type HelmRelease, PLATFORM } from "./release.ts";

const TIMEOUT_MS = 10 * 60 * 1000;

type Announce = (message: string) => void;

/** Returns where helm now is: at the target, or if that cannot be written, in a folder that ends with this process. */
export async function installHelm(
  target: string,
  release: HelmRelease,
  env: NodeJS.ProcessEnv,
  announce: Announce,
): Promise<string> {
  try {
    return await installAt(target, release, env, announce).catch(async (error: unknown) => {
      if (!(error instanceof Error && "syscall" in error)) throw error;
      announce(`${dirname(target)} cannot be written, so helm is installed for this run alone.`);
      const folder = await mkdtemp(join(tmpdir(), "helmproof-"));
      process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
      return installAt(join(folder, "helm"), release, env, announce);
    });
  } catch (cause) {
    const reason = messageOf(cause);
    throw new Error(`Could not install helm ${release.version}: ${reason}. Set HELM_BIN to a copy of it.`, { cause });
  }
}

/** Each process works in a folder of its own and then renames, so the target is never there in part. */
async function installAt(
  target: string,
  release: HelmRelease,
  env: NodeJS.ProcessEnv,
  announce: Announce,
): Promise<string> {
  await mkdir(dirname(target), { recursive: true });
  const work = await mkdtemp(join(dirname(target), "install-"));
  try {
    const binary = (await fromConda(work, release, env, announce)) ?? (await fromRelease(work, release, env));
    await chmod(binary, 0o755);
    await rename(binary, target);
    return target;
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

async function fromConda(
  work: string,
  { version }: HelmRelease,
  env: NodeJS.ProcessEnv,
  announce: Announce,
): Promise<string | undefined> {
  const conda = findProgram("micromamba", env) ?? findProgram("conda", env);
  if (!conda) return undefined;
  const prefix = join(work, "conda");
  const words = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  try {
    // helm needs no library of conda's, so it still runs once it is moved out.
    await promisify(execFile)(conda, [...words, "--no-deps", `kubernetes-helm=${version}`], {
      env,
      timeout: TIMEOUT_MS,
    });
    return join(prefix, "bin", "helm");
  } catch {
    announce(`${conda} could not install it. Downloading the official release.`);
    return undefined;
  }
}

async function fromRelease(work: string, release: HelmRelease, env: NodeJS.ProcessEnv): Promise<string> {
  const checksum = release.checksums[PLATFORM];
  if (!checksum) throw new Error(`there is no known release for ${PLATFORM}`);
  const url = `${release.url}/helm-v${release.version}-${PLATFORM}.tar.gz`;
  const archive = await download(url, env);
  if (sha256(archive) !== checksum) throw new Error(`${url} has the wrong checksum`);
  const [program] = await readTar(Readable.from([archive]), ({ path }) => path === `${PLATFORM}/helm`);
  if (!program) throw new Error(`${url} holds no helm`);
  await writeFile(join(work, "helm"), program.content);
  return join(work, "helm");
}

async function download(url: string, env: NodeJS.ProcessEnv): Promise<Buffer> {
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
  });
  try {
    const response = await fetch(url, { dispatcher, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch((cause) => {
      throw new Error(`${url} could not be reached`, { cause });
    });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } finally {
    await dispatcher.destroy();
  }
}
