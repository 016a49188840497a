import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "./digest.ts";
import { SourceError, UnreachableError } from "./error.ts";
import type { SourceSettings } from "./settings.ts";
import type { Key, Store } from "./store.ts";

export interface Question {
  /** Starts with the repository, so that no source can answer for another. */
  readonly key: Key;
  /** Whether it names one version, and so seldom gets a new answer. */
  readonly isPinned: boolean;
  /** Set if credentials may be used: whose they are. The answer is then kept for that holder alone. */
  readonly holder?: string;
}

export interface Download {
  /** Names the content within its repository: a digest or a commit. */
  readonly id: string;
  fetch(): Promise<Buffer>;
}

export interface CachedFile {
  readonly id: string;
  readonly path: string;
  readonly digest: string;
  readonly bytes: Buffer;
}

const PINNED_MS = 24 * 60 * 60_000;
const MOVING_MS = 15 * 60_000;
const FILE_NAME = "content.tgz";

/** What other hosts have answered. An old answer still serves offline, and while its host is down. */
export class Cache {
  readonly #store: Store;
  readonly #settings: SourceSettings;

  constructor(store: Store, settings: SourceSettings) {
    this.#store = store;
    this.#settings = settings;
  }

  text(question: Question, ask: () => Promise<string>): Promise<string> {
    const answer = async () => ({ id: await ask() });
    return this.#answer(question, async (id) => ({ id }), answer).then(({ id }) => id);
  }

  /** `locate` finds out which content is meant. That is downloaded only if it is new. */
  file(question: Question, locate: () => Promise<Download>): Promise<CachedFile> {
    const keyOf = (id: string): Key => [...this.#scope(question), "file", ...question.key.slice(0, 1), id];
    const read = (id: string) => this.#read(keyOf(id), id);
    return this.#answer(question, read, async () => {
      const { id, fetch } = await locate();
      return (await read(id)) ?? this.#write(keyOf(id), id, await fetch());
    });
  }

  /** Drops an answer that led nowhere, so that the next run asks again. */
  async forget(question: Question): Promise<void> {
    if (!this.#settings.offline) await this.#store.remove(this.#answerKey(question));
  }

  async #answer<T extends { id: string }>(
    question: Question,
    recall: (id: string) => Promise<T | undefined>,
    ask: () => Promise<T>,
  ): Promise<T> {
    const key = this.#answerKey(question);
    const [, askedAt, id] = /^(\d+) (.+)$/s.exec(this.#store.note(key) ?? "") ?? [];
    const known = id === undefined ? undefined : await recall(id);
    const isFresh = Date.now() - Number(askedAt) < (question.isPinned ? PINNED_MS : MOVING_MS);
    if (known && (isFresh || this.#settings.offline)) return known;
    if (this.#settings.offline) throw new SourceError("helmproof is offline, and has no copy of it");
    try {
      const answer = await ask();
      this.#store.setNote(key, `${Date.now()} ${answer.id}`);
      return answer;
    } catch (error) {
      if (known && error instanceof UnreachableError) return known;
      throw error;
    }
  }

  async #read(key: Key, id: string): Promise<CachedFile | undefined> {
    const folder = this.#store.folder(key);
    if (!folder) return undefined;
    const path = join(folder, FILE_NAME);
    const [bytes, digest] = await Promise.all([readFile(path), readFile(`${path}.sha256`, "utf8")]).catch(() => []);
    if (bytes && sha256(bytes) === digest) return { id, path, digest, bytes };
    await this.#store.remove(key);
    return undefined;
  }

  async #write(key: Key, id: string, bytes: Buffer): Promise<CachedFile> {
    const digest = Buffer.from(sha256(bytes));
    this.#store.addFolder(key, new Map(Object.entries({ [FILE_NAME]: bytes, [`${FILE_NAME}.sha256`]: digest })));
    // Another process may have been first, and then its copy counts.
    const file = await this.#read(key, id);
    if (!file) throw new SourceError("the cache lost it as soon as it was written");
    return file;
  }

  #answerKey(question: Question): Key {
    return [...this.#scope(question), "answer", ...question.key];
  }

  /** What a run without the guard fetched may come from a private network, so a run with it does not share that. */
  #scope({ holder }: Question): Key {
    const { publicOnly, owner = "" } = this.#settings;
    return [publicOnly ? "guarded" : "unguarded", holder === undefined ? "" : `${holder} of ${owner.toLowerCase()}`];
  }
}
