import { posix } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { LIMITS, LimitError } from "../../limits.ts";
import type { Repository, Session } from "../context.ts";
import type { Blobs, TreeFile } from "./job.ts";
import { blobsInTarball } from "./tarball.ts";
import { isLikelyInput } from "./trees.ts";

const MIB = 2 ** 20;
const PARALLEL_REQUESTS = 8;
/** Files that nobody has asked for yet are kept from an archive up to this size in all. */
const READ_AHEAD_BYTES = 24 * MIB;
/** An archive pays from this many missing files on, plus one for each share of the bytes that it holds. */
const ARCHIVE_FROM = { cold: 3, warm: 20, bytesPerFile: 4 * MIB };

// In memory only: tfvars and values files can hold secrets.
const cache = new LRUCache<string, Uint8Array>({ maxSize: 96 * MIB, sizeCalculation: (bytes) => bytes.length + 400 });

export const blobCacheCounts = { hits: 0, misses: 0 };

interface Commit {
  readonly sha: string;
  readonly files: readonly TreeFile[];
  readonly sizes: ReadonlyMap<string, number>;
  /** The blobs that were looked for in its archive. Another download would not bring them. */
  readonly sought: Set<string>;
  /** How many of its files may be missing before its archive is the cheaper way, and how many were. */
  patience: number;
  missed: number;
}

/** The blobs of one review: from the cache, else from a commit's archive, else one by one. */
export class BlobStore {
  readonly #session: Session;
  readonly #repository: Repository;
  readonly #commits = new Map<string, Commit>();
  readonly #asked = new Set<string>();
  #requests = 0;
  #bytes = 0;

  constructor(session: Session, repository: Repository) {
    this.#session = session;
    this.#repository = repository;
  }

  /** Add the head first: a blob that two commits share counts towards the first one's archive. */
  addCommit(sha: string, files: readonly TreeFile[]): void {
    const isWarm = this.#commits.size > 0 || files.some((file) => cache.has(this.#key(file.sha)));
    const bytes = files.reduce((sum, { size }) => sum + size, 0);
    const patience = ARCHIVE_FROM[isWarm ? "warm" : "cold"] + Math.floor(bytes / ARCHIVE_FROM.bytesPerFile);
    const sizes = new Map(files.map((file) => [file.sha, file.size]));
    this.#commits.set(sha, { sha, files, sizes, sought: new Set(), patience, missed: 0 });
  }

  async load(shas: readonly string[]): Promise<Blobs> {
    const blobs = new Map<string, Uint8Array>();
    const missing = new Set<string>();
    for (const sha of shas) {
      this.#asked.add(sha);
      const bytes = cache.get(this.#key(sha));
      if (bytes) blobs.set(sha, bytes);
      else missing.add(sha);
    }
    blobCacheCounts.hits += blobs.size;
    blobCacheCounts.misses += missing.size;
    this.#chargeBytes([...blobs.keys(), ...missing]);

    for (const commit of this.#commits.values()) {
      const own = new Set([...missing].filter((sha) => this.#commitOf(sha) === commit && !commit.sought.has(sha)));
      commit.missed += own.size;
      if (commit.missed < commit.patience) continue;
      // Files of a kind that was not read ahead may take another archive. Doubling keeps those few.
      commit.patience = 2 * commit.patience + ARCHIVE_FROM.warm;
      commit.missed = 0;
      for (const [sha, bytes] of await this.#readArchive(commit, own)) {
        cache.set(this.#key(sha), bytes);
        if (missing.delete(sha)) blobs.set(sha, bytes);
      }
    }

    this.#chargeRequests(missing.size);
    const limit = pLimit(PARALLEL_REQUESTS);
    await limit
      .map(missing, async (sha) => blobs.set(sha, await this.#readBlob(sha)))
      .finally(() => limit.clearQueue());
    return blobs;
  }

  async #readArchive(commit: Commit, needed: ReadonlySet<string>): Promise<Blobs> {
    const { octokit, signal, log } = this.#session;
    const asked = commit.files.filter(({ sha }) => this.#asked.has(sha));
    const endings = new Set(asked.map(({ path }) => posix.extname(path)));
    let room = READ_AHEAD_BYTES;
    const files = commit.files.filter(({ path, sha, size, isLink }) => {
      if (needed.has(sha)) return true;
      const isLikely = isLink || isLikelyInput(path) || endings.has(posix.extname(path));
      if (!isLikely || commit.sought.has(sha) || size > Math.min(room, MIB)) return false;
      room -= size;
      return true;
    });
    for (const { sha } of files) commit.sought.add(sha);
    try {
      return await blobsInTarball(octokit, { ...this.#repository, ref: commit.sha }, files, signal);
    } catch (error) {
      commit.patience = Number.POSITIVE_INFINITY;
      log.warn({ reason: String(error) }, "Could not read the archive, so files are fetched one by one");
      return new Map();
    }
  }

  async #readBlob(sha: string): Promise<Uint8Array> {
    this.#session.signal?.throwIfAborted();
    const route = "GET /repos/{owner}/{repo}/git/blobs/{file_sha}";
    const { data } = await this.#session.octokit.request(route, { ...this.#repository, file_sha: sha });
    // A copy, since a small Buffer would keep Node's whole shared pool alive in the cache.
    const bytes = new Uint8Array(Buffer.from(data.content, "base64"));
    cache.set(this.#key(sha), bytes);
    return bytes;
  }

  #chargeBytes(shas: readonly string[]): void {
    for (const sha of shas) this.#bytes += this.#commitOf(sha)?.sizes.get(sha) ?? 0;
    if (this.#bytes > LIMITS.blobBytesPerReview) {
      throw new LimitError(`The review would read more than the limit of ${LIMITS.blobBytesPerReview / MIB} MiB`);
    }
  }

  #chargeRequests(count: number): void {
    this.#requests += count;
    if (this.#requests > LIMITS.blobRequestsPerReview) {
      throw new LimitError(`The review would fetch more than ${LIMITS.blobRequestsPerReview} files one by one`);
    }
  }

  #commitOf(sha: string): Commit | undefined {
    return [...this.#commits.values()].find((commit) => commit.sizes.has(sha));
  }

  #key(sha: string): string {
    return `${this.#repository.owner}/${this.#repository.repo}/${sha}`;
  }
}
