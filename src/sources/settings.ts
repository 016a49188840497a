import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { EnvHttpProxyAgent } from "undici";
import { SourceError } from "./error.ts";

/** Plain JSON, so that it can be sent to a worker. */
export interface SourceSettings {
  readonly cacheFolder: string;
  readonly cacheBytes?: number;
  /** Opens no connection, and still uses the cache. */
  readonly offline: boolean;
  /** Trusted charts, as `<chart>-<version>/`. */
  readonly chartsFolder?: string;
  /** Reads the public CRD catalogue. The environment switches it on by default. */
  readonly crdCatalogue?: boolean;
  /** Whose repository is under review. Unset on the command line, where the user is the operator. */
  readonly owner?: string;
  /** Connects only to public addresses, and to `allowedHosts`. */
  readonly publicOnly: boolean;
  /** Each is `host`, `host:port` or `*.domain`. */
  readonly allowedHosts?: readonly string[];
  /** From a URL prefix to the one that replaces it. */
  readonly mirrors?: readonly (readonly [from: string, to: string])[];
  readonly proxy?: ProxySettings;
  /** How long a host may stay silent. */
  readonly timeoutMs?: number;
  readonly credentials?: CredentialSettings;
  /** An installation's token, for git modules in the owner's other private repositories. */
  readonly github?: { readonly host: string; readonly owner: string; readonly token: string };
}

export interface ProxySettings {
  readonly https?: string;
  readonly http?: string;
  readonly bypass?: string;
}

interface CredentialSettings {
  /** Helm's repositories.yaml. */
  readonly repositoriesFile?: string;
  /** Files in the format of Docker's config.json. The first with a login for a host wins. */
  readonly registryFiles?: readonly string[];
  /** Which owner (or `*`) may use the credentials for which `host` or `host/path`. */
  readonly grants?: readonly (readonly [owner: string, place: string])[];
  /** The owner under review may use every credential. */
  readonly grantsAll?: boolean;
}

type Env = Readonly<Record<string, string | undefined>>;

/** Throws if a variable is malformed. */
export function sourceSettingsFromEnv(env: Env): SourceSettings {
  const home = env.HOME || homedir();
  const helmConfig = env.HELM_CONFIG_HOME || join(env.XDG_CONFIG_HOME || defaultConfigHome(home), "helm");
  return {
    cacheFolder: resolve(env.HELMPROOF_CACHE || join(env.XDG_CACHE_HOME || join(home, ".cache"), "helmproof")),
    cacheBytes: amount(env, "HELMPROOF_CACHE_MB", 2 ** 20),
    offline: !["", "0", "false", "no"].includes(env.HELMPROOF_OFFLINE?.toLowerCase() ?? ""),
    chartsFolder: env.HELMPROOF_CHARTS ? resolve(env.HELMPROOF_CHARTS) : undefined,
    crdCatalogue: isOn(env, "HELMPROOF_CRD_CATALOGUE"),
    publicOnly: false,
    allowedHosts: list(env.HELMPROOF_ALLOWED_HOSTS),
    mirrors: pairs(
      env,
      "HELMPROOF_MIRRORS",
      "URL=URL",
      (side) => /^(https?|oci):\/\//.test(side) && URL.canParse(side),
    ),
    proxy: proxyFromEnv(env),
    timeoutMs: amount(env, "HELMPROOF_SOURCE_TIMEOUT", 1000),
    credentials: {
      repositoriesFile: env.HELM_REPOSITORY_CONFIG || join(helmConfig, "repositories.yaml"),
      registryFiles: [
        env.HELM_REGISTRY_CONFIG || join(helmConfig, "registry", "config.json"),
        join(env.DOCKER_CONFIG || join(home, ".docker"), "config.json"),
      ],
      grants: pairs(env, "HELMPROOF_CREDENTIAL_OWNERS", "OWNER=HOST[/PATH]", (side) => /^[^:]+(:\d.*)?$/.test(side)),
    },
  };
}

export function proxyFromEnv(env: Env): ProxySettings {
  return {
    https: env.https_proxy || env.HTTPS_PROXY,
    http: env.http_proxy || env.HTTP_PROXY,
    bypass: env.no_proxy || env.NO_PROXY,
  };
}

function defaultConfigHome(home: string): string {
  return join(home, process.platform === "darwin" ? "Library/Preferences" : ".config");
}

function list(text = ""): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function pairs(env: Env, name: string, form: string, isValid: (side: string) => boolean): [string, string][] {
  return list(env[name]).map((item, index) => {
    const [left = "", right = "", ...rest] = item.split("=");
    if (rest.length === 0 && isValid(left) && isValid(right)) return [left, right];
    throw new Error(`Item ${index + 1} of ${name} is not of the form ${form}.`);
  });
}

/** On by default. A word that is neither is refused, since it was most likely meant to switch something off. */
function isOn(env: Env, name: string): boolean {
  const word = env[name]?.toLowerCase() || "true";
  if (!/^(true|yes|on|1|false|no|off|0)$/.test(word)) throw new Error(`${name} must be true or false.`);
  return /^(true|yes|on|1)$/.test(word);
}

function amount(env: Env, name: string, unit: number): number | undefined {
  if (!env[name]) return undefined;
  const number = Number(env[name]);
  if (number > 0 && Number.isFinite(number)) return Math.ceil(number * unit);
  throw new Error(`${name} must be a number above zero.`);
}

/** Every option is given, so that the agent reads nothing from this process's own environment. */
export function proxyOptions({ https = "", http = "", bypass = "" }: ProxySettings = {}): EnvHttpProxyAgent.Options {
  return { httpsProxy: withScheme(https), httpProxy: withScheme(http), noProxy: bypass };
}

/** Go and curl take a proxy written as `host:port`. The message leaves out the URL, which may hold a login. */
function withScheme(proxy: string): string {
  const url = proxy && !proxy.includes("://") ? `http://${proxy}` : proxy;
  if (url && !(/^(https?|socks5?):/i.test(url) && URL.canParse(url)))
    throw new SourceError("the proxy's URL is not valid");
  return url;
}
