import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../digest.ts";
import { sha256 } from "./digest.ts";
import { SourceError, UnreachableError } from "./error.ts";
import { holdsPrivateFile } from "./private-files.ts";
import type { SourceSettings } from "./settings.ts";
import type { Key, Store } from "./store.ts";

export interface Question {
  /**
   * Starts with the repository, so that no source can answer for another. It ends with the digest or commit that is
   * asked for, if that is known: any other name can move, and so is asked about in every review.
   */
  readonly key: Key;
  readonly isPinned?: boolean;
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

/** Even a digest can be withdrawn, or be out of date in an index. */
const TRUSTED_MS = 24 * 60 * 60_000;
const FILE_NAME = "content.tgz";
const SEAL_NAME = "seal";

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

  /** Drops an answer that led nowhere. */
  async forget(question: Question): Promise<void> {
    if (!this.#settings.offline) await this.#store.remove(this.#answerKey(question));
  }

  async #answer<T extends { id: string }>(
    question: Question,
    recall: (id: string) => Promise<T | undefined>,
    ask: () => Promise<T>,
  ): Promise<T> {
    const key = this.#answerKey(question);
    const last = this.#lastAnswer(key);
    const known = async () => last && recall(last.id);
    const isSettled = last && asksFor(question, last.id) && Date.now() - last.askedAt < TRUSTED_MS;
    const copy = isSettled || this.#settings.offline ? await known() : undefined;
    if (copy) return copy;
    if (this.#settings.offline) throw new SourceError("helmproof is offline, and has no copy of it");
    try {
      const answer = await ask();
      const note = `${Date.now()} ${answer.id}`;
      this.#store.setNote(key, `${sealOf(key, note)} ${note}`);
      return answer;
    } catch (error) {
      const fallback = error instanceof UnreachableError ? await known() : undefined;
      if (fallback) return fallback;
      throw error;
    }
  }

  #lastAnswer(key: Key): { id: string; askedAt: number } | undefined {
    const [, seal, askedAt, id = ""] = /^(\w+) (\d+) (.+)$/s.exec(this.#store.note(key) ?? "") ?? [];
    return seal === sealOf(key, `${askedAt} ${id}`) ? { id, askedAt: Number(askedAt) } : undefined;
  }

  async #read(key: Key, id: string): Promise<CachedFile | undefined> {
    const folder = this.#store.folder(key);
    if (!folder) return undefined;
    const [path, sealPath] = [join(folder, FILE_NAME), join(folder, SEAL_NAME)];
    const [bytes, seal] = await Promise.all([readFile(path), readFile(sealPath, "utf8")]).catch(() => []);
    const digest = bytes ? sha256(bytes) : "";
    if (bytes && seal === sealOf(key, digest)) return { id, path, digest, bytes };
    await this.#store.remove(key);
    return undefined;
  }

  async #write(key: Key, id: string, bytes: Buffer): Promise<CachedFile> {
    const seal = Buffer.from(sealOf(key, sha256(bytes)));
    const files = new Map(Object.entries({ [FILE_NAME]: bytes, [SEAL_NAME]: seal }));
    if (await holdsPrivateFile(bytes)) this.#store.addPrivateFolder(key, files);
    else this.#store.addFolder(key, files);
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

function asksFor({ key }: Question, id: string): boolean {
  const bare = (name = ""): string => name.toLowerCase().replace(/^sha256:/, "");
  return bare(key.at(-1)) === bare(id);
}

/** Shows an entry that was cut short, edited, or put in another's place. */
function sealOf(key: Key, content: string): string {
  return digestOf([key, content]);
}
