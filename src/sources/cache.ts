import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { digestOf, sha256 } from "../digest.ts";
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
  /** Set if what is downloaded for it holds no tfvars or state file, or has had those taken out. */
  readonly isSifted?: boolean;
  /** Set if an answer that is a day old will do, although its name can move. */
  readonly changesSlowly?: boolean;
  /** Set if credentials may be used: whose they are. The answer is then kept for that holder alone. */
  readonly holder?: string;
}

export interface Answer {
  /** For a file, it names the content within its repository: a digest or a commit. */
  readonly id: string;
  /** The host's own name for what the answer was read from. */
  readonly etag?: string;
}

/** Given the last answer's `etag`, it may find that nothing has changed, and then has no answer of its own. */
type Ask<T> = (etag?: string) => Promise<T | undefined>;

export interface Download extends Answer {
  fetch(): Promise<Buffer>;
}

export interface CachedFile extends Answer {
  readonly path: string;
  readonly digest: string;
  readonly bytes: Buffer;
}

/** Even a digest can be withdrawn. */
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

  async text(question: Question, ask: Ask<Answer>): Promise<string> {
    return (await this.#answer(question, async (id) => ({ id }), ask)).id;
  }

  /** `locate` finds out which content is meant. That is downloaded only if it is new. */
  file(question: Question, locate: Ask<Download>): Promise<CachedFile> {
    const keyOf = (id: string): Key => [...this.#scope(question), "file", ...question.key.slice(0, 1), id];
    const read = (id: string) => this.#read(keyOf(id), id);
    return this.#answer(question, read, async (etag) => {
      const found = await locate(etag);
      const file =
        found &&
        ((await read(found.id)) ?? (await this.#write(keyOf(found.id), found.id, await found.fetch(), question)));
      return file && { ...file, etag: found?.etag };
    });
  }

  async #answer<T extends Answer>(
    question: Question,
    recall: (id: string) => Promise<T | undefined>,
    ask: Ask<T>,
  ): Promise<T> {
    const key = this.#answerKey(question);
    const last = this.#lastAnswer(key);
    const copy = last && (await recall(last.id));
    const mayBeTrusted = last && (question.changesSlowly || asksFor(question, last.id));
    const isSettled = mayBeTrusted && Date.now() - last.askedAt < TRUSTED_MS;
    if (copy && (isSettled || this.#settings.offline)) return copy;
    if (this.#settings.offline) throw new SourceError("helmproof is offline, and has no copy of it");
    const confirmed = question.changesSlowly && copy ? { ...copy, etag: last?.etag } : undefined;
    const answer = await ask(copy && last?.etag).then(
      (changed) => changed ?? confirmed,
      (error: unknown) => {
        if (copy && error instanceof UnreachableError) return undefined;
        throw error;
      },
    );
    if (answer) {
      const note = JSON.stringify({ id: answer.id, etag: answer.etag, askedAt: Date.now() });
      this.#store.setNote(key, `${sealOf(key, note)} ${note}`);
    }
    const current = answer ?? copy;
    if (!current) throw new SourceError("its host gave no answer");
    return current;
  }

  #lastAnswer(key: Key): (Answer & { askedAt: number }) | undefined {
    const [, seal, note = ""] = /^(\w+) (.+)$/s.exec(this.#store.note(key) ?? "") ?? [];
    return seal === sealOf(key, note) ? JSON.parse(note) : undefined;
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

  async #write(key: Key, id: string, bytes: Buffer, { isSifted }: Question): Promise<CachedFile> {
    const seal = Buffer.from(sealOf(key, sha256(bytes)));
    const files = new Map(Object.entries({ [FILE_NAME]: bytes, [SEAL_NAME]: seal }));
    if (!isSifted && (await holdsPrivateFile(bytes))) this.#store.addPrivateFolder(key, files);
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
