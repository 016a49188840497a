import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { SourceError } from "../error.ts";
import type { SourceSettings } from "../settings.ts";
import { itemsAt, loadYaml, textAt, valueAt } from "../untyped.ts";
import { hasPlainPath, isBelow, isSecure } from "./url.ts";

// The operator's files are read again for each fetch, since registry tokens expire.

export interface Credential {
  /** The value of the Authorization header. */
  readonly header: string;
  covers(url: URL): boolean;
}

export interface RegistryLogin {
  readonly header?: string;
  /** What `docker login` keeps in place of a password, for registries that use OAuth. */
  readonly refreshToken?: string;
  /** A token that the registry itself takes. */
  readonly accessToken?: string;
}

const DOCKER_HUB = /^(registry-1\.|index\.)?docker\.io$/;

/** The login that `helm repo add` saved for this URL, or for the nearest one above it. */
export async function repositoryCredential(url: URL, settings: SourceSettings): Promise<Credential | undefined> {
  if (!isGranted(url, settings)) return undefined;
  const [login] = (await helmRepositories(settings))
    .filter((entry) => entry.username && entry.password && isBelow(entry.url, url.href))
    .sort((a, b) => b.url.length - a.url.length);
  if (!login) return undefined;
  return {
    header: basic(`${login.username}:${login.password}`),
    covers: (other) => other.origin === url.origin && isGranted(other, settings),
  };
}

/** The URL that `helm repo add` saved under this name. */
export async function repositoryUrl(alias: string, settings: SourceSettings): Promise<string | undefined> {
  return (await helmRepositories(settings)).find((entry) => entry.name === alias)?.url;
}

/** `url` is the registry's origin and the repository's path. Credential helpers are programs, and never run. */
export async function registryLogin(url: URL, settings: SourceSettings): Promise<RegistryLogin | undefined> {
  if (!isGranted(url, settings)) return undefined;
  for (const file of settings.credentials?.registryFiles ?? []) {
    const logins = valueAt(await readConfig(file, (content) => JSON.parse(String(content) || "{}")), "auths");
    for (const [server, entry] of Object.entries(logins ?? {})) {
      const host = server.replace(/^https?:\/\//, "").replace(/\/.*/, "");
      if (host !== url.host && !(DOCKER_HUB.test(host) && DOCKER_HUB.test(url.host))) continue;
      const [auth, password, refreshToken] = ["auth", "password", "identitytoken"].map((key) => textAt(entry, key));
      const accessToken = textAt(entry, "registrytoken");
      if (accessToken) return { accessToken };
      if (refreshToken) return { refreshToken };
      if (auth) return { header: `Basic ${auth}` };
      if (password) return { header: basic(`${textAt(entry, "username")}:${password}`) };
    }
  }
  return undefined;
}

/** The installation's token, if the URL is a git repository of the owner under review. */
export function githubCredential(url: URL, { github }: SourceSettings): Credential | undefined {
  if (!github) return undefined;
  const covers = (other: URL): boolean =>
    isSecure(other) &&
    hasPlainPath(other) &&
    other.host === github.host.toLowerCase() &&
    other.pathname.toLowerCase().startsWith(`/${github.owner.toLowerCase()}/`);
  return covers(url) ? { header: basic(`x-access-token:${github.token}`), covers } : undefined;
}

function isGranted(url: URL, { owner, publicOnly, credentials }: SourceSettings): boolean {
  if (owner === undefined) return !publicOnly;
  if (credentials?.grantsAll) return true;
  return (credentials?.grants ?? []).some(
    ([grantee, place]) =>
      (grantee === "*" || grantee.toLowerCase() === owner.toLowerCase()) &&
      isBelow(place, url.host + url.pathname) &&
      (hasPlainPath(url) || !place.includes("/")),
  );
}

async function helmRepositories(settings: SourceSettings) {
  const config = await readConfig(settings.credentials?.repositoriesFile, loadYaml);
  return itemsAt(config, "repositories").map((entry) => {
    const url = textAt(entry, "url");
    return {
      name: textAt(entry, "name"),
      url: URL.canParse(url) ? new URL(url).href : url,
      username: textAt(entry, "username"),
      password: textAt(entry, "password"),
    };
  });
}

async function readConfig(file: string | undefined, parse: (content: Buffer) => unknown): Promise<unknown> {
  if (!file || !existsSync(file)) return undefined;
  try {
    return await parse(await readFile(file));
  } catch {
    // A parser's own message would quote the file.
    throw new SourceError(`the credentials file ${file} is unreadable or malformed`);
  }
}

function basic(login: string): string {
  return `Basic ${Buffer.from(login).toString("base64")}`;
}
