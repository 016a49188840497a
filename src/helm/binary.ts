import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findProgram } from "./binary/find-program.ts";
import { HELM_RELEASE, type HelmRelease } from "./binary/release.ts";
import { runConfined } from "./render/confine.ts";

export interface HelmSettings {
  readonly cacheFolder: string;
  readonly offline: boolean;
  /** Told when helm is installed, which takes a while. */
  announce(message: string): void;
  readonly env?: NodeJS.ProcessEnv;
  readonly release?: HelmRelease;
  /** For a caller that needs the answer too, and so remembers it. */
  readonly versionOf?: typeof helmVersion;
}

/** The absolute path of a helm that renders as the providers do: `HELM_BIN`, one on `PATH`, or our own copy. */
export async function ensureHelm(settings: HelmSettings): Promise<string> {
  const {
    cacheFolder,
    offline,
    announce,
    env = process.env,
    release = HELM_RELEASE,
    versionOf = helmVersion,
  } = settings;
  if (env.HELM_BIN) {
    const named = findProgram(env.HELM_BIN, env);
    if (!named) throw new Error(`HELM_BIN is ${env.HELM_BIN}, which is not a program. Correct it, or unset it.`);
    return named;
  }
  const onPath = findProgram("helm", env);
  if (onPath && rendersAsProviders(await versionOf(onPath))) return onPath;

  const own = resolve(cacheFolder, `helm-${release.version}`, "helm");
  // An empty file runs as a script that prints nothing, which would read as a chart with no objects.
  if (existsSync(own) && (await versionOf(own))) return own;
  const found = onPath ? `${onPath} is not helm 3.18.5 to 3.19.x` : "helm was not found";
  if (offline) {
    throw new Error(
      `${found}, and nothing is downloaded offline. ` +
        `Run helmproof once online to install helm ${release.version}, or set HELM_BIN to a copy of it.`,
    );
  }
  announce(`${found}. Installing helm ${release.version} once, as ${own}.`);
  const { installHelm } = await import("./binary/install.ts");
  return installHelm(own, release, env, announce);
}

/** The versions that were measured to render as both providers do. */
function rendersAsProviders(version: string): boolean {
  return /(?:^|\bVersion:")v?3\.(?:18\.(?:[5-9]|\d\d)|19\.\d+)\b/.test(version);
}

/**
 * What `helm version` prints, or nothing if that fails. It is asked with no environment, as it will render, so a version
 * manager's shim that needs one is passed over.
 */
export async function helmVersion(binary: string): Promise<string> {
  const outcome = await runConfined([binary, "version"], "").catch(() => undefined);
  return outcome?.kind === "done" ? String(outcome.stdout) : "";
}
