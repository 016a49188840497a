import { checkPackage } from "../archive.ts";
import type { CachedFile, Download } from "../cache.ts";
import { isSourceFailure, SourceError, shown, UnreachableError } from "../error.ts";
import { registryLogin } from "../network/credentials.ts";
import { jsonOf } from "../network/reply.ts";
import { isLoopback, mirrored, webUrl } from "../network/url.ts";
import type { Remote } from "../remote.ts";
import { itemsAt } from "../untyped.ts";
import { chartLayer, checkDigest, DIGEST, fetchManifest } from "./oci-manifest.ts";
import { type ChartReference, isExactVersion } from "./reference.ts";
import { RegistryClient } from "./registry-client.ts";
import { noSuchVersion, pickVersion } from "./steps.ts";

/** Starts the id of a chart that an image index led to, so that the cache remembers it too. */
export const BEHIND_INDEX = "index ";
const MAX_TAG_PAGES = 200;

export async function fetchFromRegistry(reference: ChartReference, remote: Remote): Promise<CachedFile> {
  const { version } = reference;
  const repository = repositoryOf(reference, remote);
  const login = await registryLogin(repository, remote.settings);
  return remote.cache.file({ key: [`oci ${repository}`, version], holder: login && "login" }, () =>
    locate(new RegistryClient(remote.http, repository, login), version),
  );
}

async function locate(client: RegistryClient, version: string): Promise<Download> {
  const tag = await tagOf(client, version);
  const manifest = await fetchManifest(client, tag).catch(async (error: unknown) => {
    throw await explained(error, client, tag);
  });
  const digest = await chartLayer(client, manifest);
  const fetch = async (): Promise<Buffer> => {
    const { body } = await client.get(`blobs/${digest}`);
    checkDigest(body, digest);
    await checkPackage(body);
    return body;
  };
  return { id: (itemsAt(manifest, "manifests").length > 0 ? BEHIND_INDEX : "") + digest, fetch };
}

/** A registry gives one answer for "no such tag" and "log in", so only its list of tags can tell which it meant. */
async function explained(error: unknown, client: RegistryClient, tag: string): Promise<unknown> {
  if (!(error instanceof SourceError) || error instanceof UnreachableError || DIGEST.test(tag)) return error;
  const tags = await listTags(client).catch((other: unknown): string[] => {
    if (isSourceFailure(other)) return [];
    throw other;
  });
  return tags.length === 0 || tags.includes(tag) ? error : noSuchVersion(tags.map(versionOf), versionOf(tag));
}

function repositoryOf({ location }: ChartReference, { settings }: Remote): URL {
  const target = mirrored(location, settings.mirrors);
  if (!/^\w+:\/\/[^/?#]+(\/[a-z\d][a-z\d._-]*)+$/.test(target)) {
    throw new SourceError(`${shown(location)} is not a valid OCI reference`);
  }
  const url = webUrl(target.replace(/^oci:/, "https:"));
  if (url.host === "docker.io") url.host = "registry-1.docker.io";
  // As for Docker, a registry on this machine speaks plain HTTP. A mirror can say otherwise.
  if (target.startsWith("oci:") && isLoopback(url)) url.protocol = "http:";
  return url;
}

/** Whatever reads as a version is the tag, even `1.2`. A tag cannot hold `+`, so Helm writes `_`. */
async function tagOf(client: RegistryClient, version: string): Promise<string> {
  if (DIGEST.test(version)) return version;
  if (/^v?\d+(\.\d+){0,2}([-+_][\w.+-]+)?$/.test(version)) return version.replaceAll("+", "_");
  const tags = (await listTags(client)).filter((tag) => isExactVersion(versionOf(tag)) && /^\d/.test(tag));
  return pickVersion(new Map(tags.map((tag) => [versionOf(tag), tag])), version);
}

function versionOf(tag: string): string {
  return tag.replaceAll("_", "+");
}

async function listTags(client: RegistryClient): Promise<string[]> {
  const pages: unknown[][] = [];
  let page: string | undefined = "tags/list";
  while (page && pages.length < MAX_TAG_PAGES) {
    const reply = await client.get(page);
    pages.push(itemsAt(jsonOf(reply), "tags"));
    const next: string | undefined = /<([^<>]+)>; *rel="?next/.exec(reply.header("link"))?.[1];
    page = next && webUrl(next, reply.url).href;
  }
  if (page) throw new SourceError(`its registry lists more than ${MAX_TAG_PAGES} pages of tags`);
  return pages.flat().filter((tag) => typeof tag === "string");
}
