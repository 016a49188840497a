import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ChartFiles } from "../../helm/model.ts";
import { sha256, stampOf } from "../digest.ts";
import { isSystemError, SourceError } from "../error.ts";
import { isExactVersion } from "../exact-version.ts";
import type { ChartReference } from "./reference.ts";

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

  async #find({ name, version }: ChartReference): Promise<ChartFiles | undefined> {
    const versions = this.#versionsOf(name);
    if (versions.size === 0 || version.startsWith("sha256:")) return undefined;
    const bare = version.replace(/^v/, "");
    let entry = versions.get(version) ?? versions.get(bare) ?? versions.get(`v${bare}`);
    if (!entry) {
      const { chooseChartVersion } = await import("./constraint.ts");
      entry = versions.get(chooseChartVersion([...versions.keys()], version) ?? "");
    }
    if (!entry) return undefined;
    const path = join(this.#folder, entry);
    return { path, digest: sha256(stampOf(path)) };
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
