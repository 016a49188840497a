import { posix } from "node:path";
import { compareTexts } from "../collections.ts";
import { LIMITS, LimitError } from "../limits.ts";
import { Memo } from "../memo.ts";
import { childPath, type EntryKind, type FolderEntry, type Workspace } from "./workspace.ts";

export type NodeKind = EntryKind | "link";

/** What a store must offer to become a Workspace. It is only ever asked for real paths, with no link in them. */
export interface Tree {
  children(folder: string): ReadonlyMap<string, NodeKind>;
  size(path: string): number;
  /** A file's bytes, or a link's target. */
  content(path: string): Buffer;
  prefetch?(paths: readonly string[]): Promise<void>;
}

interface Resolved {
  readonly path: string;
  readonly kind: EntryKind;
}

/** The one place that follows links and keeps paths inside the tree. */
export class TreeWorkspace implements Workspace {
  readonly #tree: Tree;
  readonly #children = new Memo<ReadonlyMap<string, NodeKind>>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  realPath(path: string): string | undefined {
    return this.#resolve(path)?.path;
  }

  kind(path: string): EntryKind | undefined {
    return this.#resolve(path)?.kind;
  }

  list(folder: string): FolderEntry[] {
    const real = this.#resolve(folder);
    if (real?.kind !== "folder") return [];
    return [...this.#childrenOf(real.path)]
      .flatMap(([name, node]) => {
        const kind = node === "link" ? this.kind(childPath(real.path, name)) : node;
        return kind ? [{ name, kind, isLink: node === "link" }] : [];
      })
      .sort((a, b) => compareTexts(a.name, b.name));
  }

  deadLinks(folder: string): string[] {
    const real = this.#resolve(folder);
    if (real?.kind !== "folder") return [];
    return [...this.#childrenOf(real.path)].flatMap(([name, node]) =>
      node === "link" && !this.kind(childPath(real.path, name)) ? name : [],
    );
  }

  read(path: string): Buffer | undefined {
    const real = this.#resolve(path);
    if (real?.kind !== "file") return undefined;
    if (this.#tree.size(real.path) > LIMITS.fileBytes) {
      throw new LimitError(`${real.path} is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB for one file`);
    }
    return this.#tree.content(real.path);
  }

  async prefetch(paths: readonly string[]): Promise<void> {
    if (!this.#tree.prefetch) return;
    const files = paths.flatMap((path) => {
      const real = this.#resolve(path);
      return real?.kind === "file" && this.#tree.size(real.path) <= LIMITS.fileBytes ? [real.path] : [];
    });
    await this.#tree.prefetch(files);
  }

  #childrenOf(folder: string): ReadonlyMap<string, NodeKind> {
    return this.#children.get(folder, () => this.#tree.children(folder));
  }

  #resolve(path: string): Resolved | undefined {
    if (posix.isAbsolute(path)) return undefined;
    const pending = posix.normalize(path).split("/");
    let current: Resolved = { path: ".", kind: "folder" };
    let hops = 0;
    for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
      if (current.kind !== "folder" || (name === ".." && current.path === ".")) return undefined;
      if (name === "" || name === ".") continue;
      if (name === "..") {
        current = { path: posix.dirname(current.path), kind: "folder" };
        continue;
      }
      const kind = this.#childrenOf(current.path).get(name);
      const next = childPath(current.path, name);
      if (!kind) return undefined;
      if (kind !== "link") {
        current = { path: next, kind };
        continue;
      }
      const target = this.#tree.content(next).toString("utf8");
      if (posix.isAbsolute(target) || ++hops > LIMITS.symlinkHops) return undefined;
      pending.unshift(...target.split("/"));
    }
    return current;
  }
}

/** Turns a flat listing of files and links, as git and archives give it, into the `children` of a Tree. */
export function indexFolders(nodes: Iterable<readonly [path: string, kind: NodeKind]>): Tree["children"] {
  const folders = new Map<string, Map<string, NodeKind>>();
  const add = (path: string, kind: NodeKind): void => {
    const parent = posix.dirname(path);
    if (!folders.has(parent)) {
      folders.set(parent, new Map());
      if (parent !== ".") add(parent, "folder");
    }
    folders.get(parent)?.set(posix.basename(path), kind);
  };
  for (const [path, kind] of nodes) add(path, kind);
  return (folder) => folders.get(folder) ?? new Map();
}
