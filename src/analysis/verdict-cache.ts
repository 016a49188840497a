import { statSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Diagnosed } from "../diagnose/diagnosis.ts";
import { digestOf } from "../digest.ts";
import type { CrdCatalogue } from "../resources/crd-catalogue.ts";
import type { OutsideKind, Subject } from "../resources/model.ts";

const MOST_ENTRIES = 20_000;

/** Remembers on disk that a release was clean. An entry is named by a digest, and holds no value and no rendered text. */
export class VerdictCache {
  hits = 0;
  readonly #folder: string;
  readonly #scope: unknown;
  #hasWritten = false;

  constructor(cacheFolder: string, helmBinary: string, owner: string | undefined) {
    this.#folder = join(cacheFolder, "verdicts");
    // A bundle's name holds a hash of its code, so another build of helmproof starts afresh.
    this.#scope = [import.meta.url, statSync(new URL(import.meta.url)).mtimeMs, helmBinary, owner];
  }

  /** Runs the search, unless this very release was found clean before, over this very base. */
  async unlessClean(subject: Subject, crds: CrdCatalogue, search: () => Promise<Diagnosed>): Promise<Diagnosed> {
    const digests = await Promise.all(
      [subject, ...(subject.base ? [subject.base] : [])].map((each) => each.digest?.()),
    );
    if (digests.includes(undefined)) return search();
    const { address, rootFolder } = subject.target.resource;
    const kinds = await this.#read(digests);
    const stands = async ([apiVersion, kind, digest]: OutsideKind): Promise<boolean> =>
      digestOf((await crds.inFiles(apiVersion, kind, rootFolder)) ?? null) === digest;
    if (kinds && (await Promise.all(kinds.map(stands))).every(Boolean)) {
      this.hits += 1;
      return { diagnoses: [], identity: address, method: "rendering the chart", patched: () => subject.read() };
    }
    const diagnosed = await search();
    if (diagnosed.diagnoses.length === 0 && !diagnosed.unchecked)
      await this.#write(digests, diagnosed.outsideKinds ?? []);
    return diagnosed;
  }

  #read(content: unknown): Promise<readonly OutsideKind[] | undefined> {
    return readFile(this.#file(content), "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
  }

  /** A cache that cannot be written only costs time, so that is no error. */
  async #write(content: unknown, kinds: readonly OutsideKind[]): Promise<void> {
    this.#hasWritten = true;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
      .then(() => writeFile(this.#file(content), JSON.stringify(kinds)))
      .catch(() => undefined);
  }

  /** Names are digests, so the first half of a listing is a random half. */
  async trim(): Promise<void> {
    const names = this.#hasWritten ? await readdir(this.#folder).catch(() => []) : [];
    if (names.length <= MOST_ENTRIES) return;
    await Promise.allSettled(
      names.slice(0, names.length / 2).map((name) => rm(join(this.#folder, name), { force: true })),
    );
  }

  #file(content: unknown): string {
    return join(this.#folder, digestOf([this.#scope, content]));
  }
}
