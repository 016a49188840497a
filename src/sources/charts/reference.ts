import { SourceError, shown } from "../error.ts";

/** A chart that is not in the repository under review. */
export interface ChartReference {
  readonly kind: "index" | "alias" | "oci" | "archive";
  /** The repository's URL or alias, or the chart's own URL for `oci` and `archive`. */
  readonly location: string;
  readonly name: string;
  /** A version or a constraint. Empty means the latest stable one. */
  readonly version: string;
}

/** Helm can take the name for nothing but a path. */
export class NoPathError extends SourceError {}

const URL_START = /^[a-z][a-z\d+.-]*:\/\//i;

/** The name that the provider hands to Helm, which looks for it on disk first. */
export function qualifiedName(chart: string, repository: string): string {
  if (repository.startsWith("oci://")) return `${repository.replace(/\/+$/, "")}/${chart}`;
  const isUrl = URL_START.test(repository) || repository.startsWith("/");
  return isUrl || !repository || chart.includes("/") ? chart : `${repository}/${chart}`;
}

/** Where Helm looks for a qualified name that is not on disk. */
export function remoteReference(name: string, repository: string, version: string): ChartReference {
  if (name.startsWith("oci://")) return ociReference(name, version);
  if (name.startsWith("/")) throw new SourceError("it is an absolute path, and only the repository's files are read");
  if (name.startsWith(".")) throw new NoPathError("the repository has no such path");
  if (URL_START.test(name)) return archiveReference(name);
  if (URL_START.test(repository)) return { kind: "index", location: repository, name, version };
  const [, alias, chart] = /^([^/]+)\/([^/]+)$/.exec(name) ?? [];
  if (alias && chart) return { kind: "alias", location: alias, name: chart, version };
  throw new NoPathError("the repository has no such path, and `repository` is not a URL");
}

function ociReference(url: string, version: string): ChartReference {
  const folder = url.slice(0, url.lastIndexOf("/") + 1);
  const [tagged = "", digest] = url.slice(folder.length).split("@");
  const [name = "", tag] = tagged.split(":");
  if (tag && version && tag.replaceAll("_", "+") !== version.replaceAll("_", "+")) {
    throw new SourceError(`its tag ${shown(tag)} is not its \`version\`, which Helm refuses`);
  }
  return { kind: "oci", location: folder + name, name, version: digest ?? tag ?? version };
}

function archiveReference(url: string): ChartReference {
  const file =
    url
      .replace(/[?#].*/s, "")
      .split("/")
      .at(-1) ?? "";
  const [, name = "", version = ""] = /^(.{1,250}?)-(v?\d+\.\d+\.\d+.*)\.tgz$/.exec(file) ?? [];
  return { kind: "archive", location: url, name, version };
}

/** Whether a text names one version in full, and so is no range. */
export function isExactVersion(text: string): boolean {
  return /^v?\d+\.\d+\.\d+(-[\da-z.-]+)?(\+[\da-z.-]+)?$/i.test(text);
}
