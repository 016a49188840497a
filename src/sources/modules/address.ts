import { posix } from "node:path";
import { SourceError, shown } from "../error.ts";
import { webUrl } from "../network/url.ts";

export type ModulePackage =
  | { readonly kind: "registry"; readonly host: string; readonly name: string }
  | { readonly kind: "git"; readonly url: URL; readonly ref: string }
  | { readonly kind: "tarball" | "zip"; readonly url: URL };

export interface ModuleAddress {
  readonly package: ModulePackage;
  /** The module's place in the package. A segment may be `*`. */
  readonly folder: string;
}

const REGISTRY_ADDRESS = /^(?:([\w.-]+(?::\d+)?)\/)?([a-z\d][\w-]*\/[a-z\d][\w-]*\/[a-z\d]+)$/i;
const SHORTHAND = /^(github\.com|bitbucket\.org)\/([^/]+\/[^/]+)(?:\/(.*))?$/;
const SCP_LIKE = /^[\w.-]+@([\w.-]+):\/?(.+)$/;
const DEFAULT_REGISTRIES = ["registry.terraform.io", "registry.opentofu.org"] as const;

/** The getter and the URL that Terraform makes of each other source that has no scheme. */
const SCHEMELESS: readonly (readonly [pattern: RegExp, getter: string, url: string])[] = [
  [/^(git@[\w.-]+):\/?/, "git", "ssh://$1/"],
  [/^[\w.-]*googleapis\.com\/[^/]+\//, "gcs", "https://www.googleapis.com/storage/"],
  [/^([\w-]+\.amazonaws\.com)\//, "s3", "https://$1/"],
  [/^([\w-]+)\.((?:s3\.)?[\w-]+\.amazonaws\.com)\//, "s3", "https://$2/$1/"],
];

/** Reads a `source` that is no local path, as Terraform does. */
export function parseAddress(source: string): ModuleAddress {
  const { getter, root, folder, query } = partsOf(source);
  if (/^\.\.(\/|$)/.test(folder)) throw new SourceError("its subfolder leads out of the package");
  return { package: parsePackage(getter, root, query), folder };
}

/** Whether `terraform init` or `tofu init` writes this into its record for that `source`. */
export function isRecordedAs(source: string, recorded: string): boolean {
  return DEFAULT_REGISTRIES.some((registry) => spelling(source, registry) === spelling(recorded, registry));
}

/** The same for all the ways to write one source. */
function spelling(source: string, registry: string): string {
  const { getter, root, folder, query } = partsOf(source);
  const [, host = registry, name] = (!getter && REGISTRY_ADDRESS.exec(root)) || [];
  if (name) return JSON.stringify([host.toLowerCase().replace(/:443$/, ""), name, folder]);
  const [pattern, kind = "", url = ""] = SCHEMELESS.find(([each]) => each.test(root)) ?? [];
  const parameters = [...new URLSearchParams(query)].sort();
  return JSON.stringify([getter || kind, pattern ? root.replace(pattern, url) : root, folder, parameters]);
}

/** From `getter::root//folder?query`. */
function partsOf(source: string): Record<"getter" | "root" | "folder" | "query", string> {
  const [, getter = "", location = "", query = ""] = /^(?:(\w+)::)?([^?]*)(?:\?(.*))?$/s.exec(source) ?? [];
  const split = location.indexOf("//", location.includes("://") ? location.indexOf("://") + 3 : 0);
  const root = split === -1 ? location : location.slice(0, split);
  const subfolder = split === -1 ? "" : location.slice(split + 2);
  const [, host, repository, inner = ""] = SHORTHAND.exec(root) ?? [];
  const folder = posix.join(".", inner, subfolder).replace(/\/$/, "");
  if (!host) return { getter, root, folder, query };
  return { getter: "git", root: `https://${host}/${repository?.replace(/\.git$/, "")}.git`, folder, query };
}

function parsePackage(getter: string, root: string, query: string): ModulePackage {
  if (getter === "git" || (!getter && (SCP_LIKE.test(root) || root.startsWith("git://")))) {
    return gitPackage(root, query);
  }
  if (getter && !/^https?$/.test(getter)) throw new SourceError(`${shown(getter)}:: sources are not supported`);
  if (root.includes("://")) return archivePackage(webUrl(query ? `${root}?${query}` : root));
  const [, host = DEFAULT_REGISTRIES[0], name] = REGISTRY_ADDRESS.exec(root) ?? [];
  if (name) return { kind: "registry", host: host.toLowerCase(), name };
  throw new SourceError("its source is not a registry address, a git repository or an archive's URL");
}

/** SSH would need a key and a program, so the same repository is read over HTTPS. */
function gitPackage(root: string, query: string): ModulePackage {
  const https = root
    .replace(SCP_LIKE, "https://$1/$2")
    .replace(/^(?:ssh|git):\/\/(?:[^/@]*@)?([^/:]+)(?::\d+)?\//, "https://$1/")
    .replace(/^https:\/\/ssh\.dev\.azure\.com\/v3\/([^/]+\/[^/]+)\//, "https://dev.azure.com/$1/_git/");
  const ref = new URLSearchParams(query).get("ref") ?? "";
  return { kind: "git", url: webUrl(https), ref };
}

function archivePackage(url: URL): ModulePackage {
  const format = url.searchParams.get("archive") ?? /\.(zip|tar\.gz|tgz)$/.exec(url.pathname)?.[1] ?? "";
  // Cut from the text, since writing the query anew would spoil a signature.
  url.search = url.search.replace(/([?&])archive=[^&]*(&|$)/, "$1").replace(/[?&]$/, "");
  if (format === "zip") return { kind: "zip", url };
  if (format === "tar.gz" || format === "tgz") return { kind: "tarball", url };
  throw new SourceError("its URL names no .zip or .tar.gz archive, and does not start with git::");
}
