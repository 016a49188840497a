import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

const MOST_ENTRIES = 20_000;

/** Small files that are named by digests. A cache that cannot be read or written only costs time, so that is no error. */
export class EntryFolder {
  readonly #folder: string;
  #hasWritten = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  read(name: string): Promise<Buffer | undefined> {
    return readFile(join(this.#folder, name)).catch(() => undefined);
  }

  async write(name: string, content: string | Buffer): Promise<void> {
    this.#hasWritten = true;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
      .then(() => writeFile(join(this.#folder, name), content))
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
}
