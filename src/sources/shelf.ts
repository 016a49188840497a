import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sha256 } from "../digest.ts";
import { isSystemError, SourceError } from "./error.ts";

export type Key = readonly string[];

const BLOCK_BYTES = 4096;
/** Longer than a review, so that no process loses a chart that it is rendering. */
const IN_USE_MS = 30 * 60_000;
const SIZE_FILE = "size";
/** An entry without it is of an earlier layout, which kept local charts too. */
const SUFFIX = ".v2";
/** The cache's folder is the user's choice, and may hold other files. */
const OWN_NAME = /^[\da-f]{64}(\.v2)?$|^[\da-f-]{36}\.draft$/;

/** Folders and notes in one place on disk, by key. Each appears and disappears by a rename, so processes need no lock. */
export class Shelf {
  readonly #root: string;
  #hasGrown = false;

  constructor(root: string) {
    this.#root = root;
  }

  /** The key's folder, if it is there. It then counts as in use. */
  folder(key: Key): string | undefined {
    return touch(this.#path(key)) ? join(this.#path(key), "files") : undefined;
  }

  /** A key must always stand for the same files: of two writers, the first wins. */
  addFolder(key: Key, files: ReadonlyMap<string, Buffer>): string {
    const draft = this.#draft();
    try {
      for (const [name, content] of files) {
        const file = join(draft, "files", name);
        if (!file.startsWith(join(draft, "files", "/"))) throw new SourceError("a file's name leads out of its folder");
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
      writeFileSync(join(draft, SIZE_FILE), String(bytesOnDisk(files)));
      renameSync(draft, this.#path(key));
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(this.#path(key))) throw error;
    }
    return join(this.#path(key), "files");
  }

  note(key: Key): string | undefined {
    try {
      return touch(this.#path(key)) ? readFileSync(this.#path(key), "utf8") : undefined;
    } catch (error) {
      if (isSystemError(error)) return undefined;
      throw error;
    }
  }

  setNote(key: Key, text: string): void {
    const draft = this.#draft();
    writeFileSync(draft, text);
    renameSync(draft, this.#path(key));
  }

  remove(key: Key): Promise<void> {
    return this.#discard(this.#path(key));
  }

  /** Removes old drafts and earlier layouts, and the entries that were used longest ago, until the rest fit. */
  async trim(maxBytes: number): Promise<void> {
    const names = (await readdir(this.#root)).filter((name) => OWN_NAME.test(name));
    const paths = names
      .filter((name) => this.#hasGrown || !name.endsWith(SUFFIX))
      .map((name) => join(this.#root, name));
    const entries = (await Promise.all(paths.map(measure))).flat().sort((a, b) => a.usedAt - b.usedAt);
    let total = entries.reduce((sum, entry) => sum + entry.bytes, 0);
    for (const { path, bytes, usedAt } of entries) {
      if (usedAt > Date.now() - IN_USE_MS) break;
      if (total <= maxBytes && path.endsWith(SUFFIX)) continue;
      const [latest] = await measure(path);
      if (latest?.usedAt !== usedAt) continue;
      await this.#discard(path);
      total -= bytes;
    }
  }

  async #discard(path: string): Promise<void> {
    const draft = this.#draft();
    if (unlessMissing(() => renameSync(path, draft))) await rm(draft, { recursive: true, force: true });
  }

  #path(key: Key): string {
    return join(this.#root, sha256(JSON.stringify(key)) + SUFFIX);
  }

  #draft(): string {
    mkdirSync(this.#root, { recursive: true, mode: 0o700 });
    this.#hasGrown = true;
    return join(this.#root, `${randomUUID()}.draft`);
  }
}

export function bytesOnDisk(files: ReadonlyMap<string, Buffer>): number {
  return [...files.values()].reduce((sum, content) => sum + Math.max(content.length, BLOCK_BYTES), 0);
}

/** An entry that is read-only still serves. */
function touch(path: string): boolean {
  try {
    utimesSync(path, new Date(), new Date());
    return true;
  } catch {
    return existsSync(path);
  }
}

/** Another process may remove an entry at any time. */
function unlessMissing(action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return false;
    throw error;
  }
}

async function measure(path: string): Promise<{ path: string; bytes: number; usedAt: number }[]> {
  const status = await stat(path).catch(() => undefined);
  if (!status) return [];
  let bytes = BLOCK_BYTES;
  if (status.isDirectory()) {
    unlessMissing(() => {
      bytes += Number(readFileSync(join(path, SIZE_FILE), "utf8")) || 0;
    });
  }
  return [{ path, bytes, usedAt: status.mtimeMs }];
}
