import { createHash } from "node:crypto";

/** A file's new content, a symlink, a submodule's commit, or null to delete it. */
type Content = string | Buffer | { readonly link: string } | { readonly submodule: string } | null;
export type Files = Readonly<Record<string, Content>>;

export interface Entry {
  readonly mode: "100644" | "120000" | "160000" | "040000";
  readonly sha: string;
}

/** Every file by its whole path. */
export type Snapshot = ReadonlyMap<string, Entry>;

export interface Commit {
  readonly sha: string;
  readonly parent: Commit | undefined;
  readonly files: Snapshot;
}

/** As much of git as a review can see, in memory. Blobs have their real SHAs. A fork shares its parent's store. */
export class Git {
  readonly blobs = new Map<string, Buffer>();
  readonly commits = new Map<string, Commit>();
  readonly #trees = new Map<string, Snapshot>();
  readonly #salt: string;

  constructor(salt: string) {
    this.#salt = salt;
  }

  commit(parent: Commit | undefined, changes: Files): Commit {
    const files = new Map(parent?.files);
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) files.delete(path);
      else if (typeof content === "string" || Buffer.isBuffer(content)) files.set(path, this.#store(content, "100644"));
      else if ("submodule" in content) files.set(path, { mode: "160000", sha: content.submodule });
      else files.set(path, this.#store(content.link, "120000"));
    }
    const commit = { sha: sha1(`${this.#salt} ${this.commits.size}`), parent, files };
    this.commits.set(commit.sha, commit);
    return commit;
  }

  bytes({ sha }: Entry): Buffer {
    return this.blobs.get(sha) ?? Buffer.alloc(0);
  }

  read({ files }: Commit, path: string): Buffer | undefined {
    const entry = files.get(path);
    return entry && this.bytes(entry);
  }

  /** Takes the SHA of a commit, or of a folder that `list` has named. */
  tree(sha: string): Snapshot | undefined {
    return this.commits.get(sha)?.files ?? this.#trees.get(sha);
  }

  /** Files and folders, as `git ls-tree` gives them. */
  list(files: Snapshot, recursive: boolean): [path: string, entry: Entry][] {
    const own: [string, Entry][] = [];
    const folders = new Map<string, Map<string, Entry>>();
    for (const [path, entry] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const [name = "", ...rest] = path.split("/");
      if (rest.length === 0) own.push([name, entry]);
      else folders.set(name, (folders.get(name) ?? new Map()).set(rest.join("/"), entry));
    }
    const nested = [...folders].flatMap(([name, inner]): [string, Entry][] => {
      const sha = sha1(JSON.stringify([...inner]));
      this.#trees.set(sha, inner);
      const below = recursive ? this.list(inner, true) : [];
      return [
        [name, { mode: "040000", sha }],
        ...below.map(([path, entry]): [string, Entry] => [`${name}/${path}`, entry]),
      ];
    });
    return [...own, ...nested];
  }

  #store(content: string | Buffer, mode: Entry["mode"]): Entry {
    const bytes = Buffer.from(content);
    const sha = sha1(Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
    this.blobs.set(sha, bytes);
    return { mode, sha };
  }
}

/** The commit itself, then its ancestors. */
export function history(commit: Commit): Commit[] {
  const commits: Commit[] = [];
  for (let at: Commit | undefined = commit; at; at = at.parent) commits.push(at);
  return commits;
}

export function mergeBase(a: Commit, b: Commit): Commit {
  const ancestors = new Set(history(a));
  const found = history(b).find((commit) => ancestors.has(commit));
  if (!found) throw new Error("The commits have no common ancestor");
  return found;
}

function sha1(content: string | Buffer): string {
  return createHash("sha1").update(content).digest("hex");
}
