import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { sha256, stampOf } from "../../digest.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { isSystemError, SourceError } from "../error.ts";
import { type ChartReference, isExactVersion } from "./reference.ts";

/** The operator's own charts, as `<chart>-<version>` folders or archives. They are trusted, and used in place. */
export class ChartsFolder {
  readonly #folder: string;
  #entries: string[] | undefined;

  constructor(folder: string) {
    this.#folder = resolve(folder);
  }

  find(reference: ChartReference): Promise<ChartFiles | undefined> {
    return this.#find(reference).catch((error: unknown) => {
      throw isSystemError(error) ? new SourceError(`the charts folder cannot be read (${error.code})`) : error;
    });
  }

  async #find({ name, version, location }: ChartReference): Promise<ChartFiles | undefined> {
    const versions = this.#versionsOf(name);
    if (versions.size === 0 || version.startsWith("sha256:")) return undefined;
    const bare = version.replace(/^v/, "");
    let entry = versions.get(version) ?? versions.get(bare) ?? versions.get(`v${bare}`);
    if (!entry) {
      const { chooseChartVersion } = await import("./constraint.ts");
      // Several makers publish charts of one name, and their versions do not compare.
      const own = [...versions].filter(([, each]) => this.#makersOf(each).includes(makerAt(location)));
      entry = versions.get(chooseChartVersion([...new Map(own.length > 0 ? own : versions).keys()], version) ?? "");
    }
    if (!entry) return undefined;
    const path = join(this.#folder, entry);
    return { path, digest: sha256(stampOf(path)) };
  }

  /** Whoever the addresses in its Chart.yaml name. An archive is not opened for that. */
  #makersOf(entry: string): string[] {
    const file = join(this.#folder, entry, "Chart.yaml");
    const addresses = existsSync(file) ? readFileSync(file, "utf8").match(/^(?:home:|\s*-) +https?:\S+/gm) : [];
    return (addresses ?? []).map(makerAt);
  }

  /** A name is only ever compared with the listing, so it cannot lead anywhere else. */
  #versionsOf(name: string): Map<string, string> {
    this.#entries ??= readdirSync(this.#folder);
    const versions = this.#entries
      .filter((entry) => entry.startsWith(`${name}-`))
      .map((entry) => [entry.slice(name.length + 1).replace(/\.tgz$/, ""), entry] as const);
    return new Map(versions.filter(([version]) => isExactVersion(version)));
  }
}

/** The account on a shared host, or else the domain: `cilium` for helm.cilium.io and for github.com/cilium. */
function makerAt(address: string): string {
  const [, host = "", account = ""] = /:\/\/([^/]+)\/?([^/]*)/.exec(address.toLowerCase()) ?? [];
  if (/(^|\.)(github\.com|ghcr\.io|docker\.io|quay\.io|ecr\.aws)$/.test(host)) return account;
  return host.split(".").at(host.endsWith(".github.io") ? -3 : -2) ?? host;
}
