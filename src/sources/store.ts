import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isSystemError, SourceError } from "./error.ts";
import { ReviewQuota } from "./quota.ts";
import { bytesOnDisk, type Key, Shelf } from "./shelf.ts";

export type { Key };

const DEFAULT_BYTES = 2 * 2 ** 30;
/** In a new folder of our own, only the names that we were given can cause these. */
const BAD_NAME = new Set(["ENAMETOOLONG", "EEXIST", "ENOTDIR", "EISDIR"]);

/**
 * The cache on disk, and a private temporary folder that ends with the review. That one takes what may not be shared,
 * and everything once a write to the cache has failed.
 */
export class Store {
  readonly #shared: Shelf;
  readonly #maxBytes: number;
  readonly #budget = new ReviewQuota("new charts and modules");
  #private: { readonly folder: string; readonly shelf: Shelf } | undefined;
  #isWritable = true;

  constructor(cacheFolder: string, maxBytes = DEFAULT_BYTES) {
    this.#shared = new Shelf(join(cacheFolder, "sources"));
    this.#maxBytes = maxBytes;
  }

  /** The key's folder, if it is there. It then counts as in use. */
  folder(key: Key): string | undefined {
    return this.#private?.shelf.folder(key) ?? this.#shared.folder(key);
  }

  /** A key must always stand for the same files: of two writers, the first wins. */
  addFolder(key: Key, files: ReadonlyMap<string, Buffer>): string {
    this.#budget.spend(bytesOnDisk(files));
    return this.#write((shelf) => shelf.addFolder(key, files));
  }

  addPrivateFolder(key: Key, files: ReadonlyMap<string, Buffer>): string {
    this.#budget.spend(bytesOnDisk(files));
    return this.#writePrivately((shelf) => shelf.addFolder(key, files));
  }

  note(key: Key): string | undefined {
    return this.#private?.shelf.note(key) ?? this.#shared.note(key);
  }

  setNote(key: Key, text: string): void {
    this.#write((shelf) => shelf.setNote(key, text));
  }

  async remove(key: Key): Promise<void> {
    await this.#private?.shelf.remove(key);
    await this.#shared.remove(key).catch((error: unknown) => this.#stopWriting(error));
  }

  async close(): Promise<void> {
    this.#removePrivate();
    // Also after a failed write, since this may be what makes room.
    await this.#shared.trim(this.#maxBytes).catch((error: unknown) => this.#stopWriting(error));
  }

  #write<T>(write: (shelf: Shelf) => T): T {
    try {
      if (this.#isWritable) return write(this.#shared);
    } catch (error) {
      this.#stopWriting(error);
    }
    return this.#writePrivately(write);
  }

  #writePrivately<T>(write: (shelf: Shelf) => T): T {
    const shelf = this.#openPrivate();
    try {
      return write(shelf);
    } catch (error) {
      if (!isSystemError(error) || !BAD_NAME.has(error.code ?? "")) throw error;
      throw new SourceError(`a file in it has a name that cannot be written (${error.code})`);
    }
  }

  #stopWriting(error: unknown): void {
    if (!isSystemError(error)) throw error;
    this.#isWritable = false;
  }

  #openPrivate(): Shelf {
    if (!this.#private) {
      const folder = mkdtempSync(join(tmpdir(), "helmproof-"));
      this.#private = { folder, shelf: new Shelf(folder) };
      process.once("exit", this.#removePrivate);
    }
    return this.#private.shelf;
  }

  readonly #removePrivate = (): void => {
    if (this.#private) rmSync(this.#private.folder, { recursive: true, force: true });
    this.#private = undefined;
    process.off("exit", this.#removePrivate);
  };
}
