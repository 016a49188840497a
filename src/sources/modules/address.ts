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

/** Reads a `source` that is no local path, as Terraform does. */
export function parseAddress(source: string): ModuleAddress {
  const [, getter = "", location = "", query = ""] = /^(?:(\w+)::)?([^?]*)(?:\?(.*))?$/s.exec(source) ?? [];
  const split = location.indexOf("//", location.includes("://") ? location.indexOf("://") + 3 : 0);
  const root = split === -1 ? location : location.slice(0, split);
  const subfolder = split === -1 ? "" : location.slice(split + 2);
  const [, host, repository, inner = ""] = SHORTHAND.exec(root) ?? [];
  const folder = posix.join(".", inner, subfolder).replace(/\/$/, "");
  if (/^\.\.(\/|$)/.test(folder)) throw new SourceError("its subfolder leads out of the package");
  const found = host
    ? gitPackage(`https://${host}/${repository?.replace(/\.git$/, "")}.git`, query)
    : parsePackage(getter, root, query);
  return { package: found, folder };
}

function parsePackage(getter: string, root: string, query: string): ModulePackage {
  if (getter === "git" || (!getter && (SCP_LIKE.test(root) || root.startsWith("git://")))) {
    return gitPackage(root, query);
  }
  if (getter && !/^https?$/.test(getter)) throw new SourceError(`${shown(getter)}:: sources are not supported`);
  if (root.includes("://")) return archivePackage(webUrl(query ? `${root}?${query}` : root));
  const [, host = "registry.terraform.io", name] = REGISTRY_ADDRESS.exec(root) ?? [];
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
