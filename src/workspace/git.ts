import { folderWorkspace } from "./folder.ts";
import type { ChangedPath } from "./git-changes.ts";
import { fieldsOf, git } from "./git-command.ts";
import { indexFolders, type NodeKind, type Tree, TreeWorkspace } from "./tree.ts";
import { childPath, type Workspace } from "./workspace.ts";

/**
 * The working tree as it was at a commit. Only what changed is read from git. The rest comes from the disk, so that
 * ignored tfvars, submodules and files that git converts on checkout are the same on both sides of a comparison.
 */
export function gitWorkspace(root: string, commit: string, changes: readonly ChangedPath[]): Workspace {
  return new TreeWorkspace(new RevertedTree(root, commit, changes));
}

interface Blob {
  readonly id: string;
  readonly kind: NodeKind;
}

class RevertedTree implements Tree {
  readonly #root: string;
  readonly #disk: Workspace;
  readonly #changed: ReadonlySet<string>;
  readonly #blobs: ReadonlyMap<string, Blob>;
  readonly #restored: Tree["children"];
  readonly #contents = new Map<string, Buffer>();
  #sizes?: ReadonlyMap<string, number>;

  constructor(root: string, commit: string, changes: readonly ChangedPath[]) {
    this.#root = root;
    this.#disk = folderWorkspace(root);
    this.#changed = new Set(changes.flatMap(({ path, previousPath }) => [path, previousPath ?? path]));
    // A link that stayed the same may lead to something that did not.
    const blobs = listBlobs(root, commit).filter(([path, { kind }]) => kind === "link" || this.#changed.has(path));
    this.#blobs = new Map(blobs);
    this.#restored = indexFolders([...this.#blobs].map(([path, { kind }]) => [path, kind]));
    this.#load(blobs.filter(([, { kind }]) => kind === "link").map(([path]) => path));
  }

  children(folder: string): ReadonlyMap<string, NodeKind> {
    const unchanged = (this.#disk.realPath(folder) === folder ? this.#disk.list(folder) : [])
      .filter(({ name, kind, isLink }) => !this.#changed.has(childPath(folder, name)) && !(isLink && kind === "folder"))
      .map(({ name, kind }) => [name, kind] as const);
    return new Map([...unchanged, ...this.#restored(folder)]);
  }

  size(path: string): number {
    // The disk applies the size limit itself.
    if (!this.#blobs.has(path)) return 0;
    this.#sizes ??= this.#readSizes();
    return this.#sizes.get(path) ?? 0;
  }

  content(path: string): Buffer {
    this.#load([path]);
    return this.#contents.get(path) ?? this.#disk.read(path) ?? Buffer.alloc(0);
  }

  async prefetch(paths: readonly string[]): Promise<void> {
    this.#load(paths);
  }

  #readSizes(): Map<string, number> {
    const paths = [...this.#blobs.keys()];
    const sizes = this.#catFile("--batch-check=%(objectsize)", paths).toString().split("\n");
    return new Map(paths.map((path, index) => [path, Number(sizes[index])]));
  }

  #load(paths: readonly string[]): void {
    const missing = paths.filter((path) => this.#blobs.has(path) && !this.#contents.has(path));
    if (missing.length === 0) return;
    let rest = this.#catFile("--batch=%(objectsize)", missing);
    for (const path of missing) {
      const start = rest.indexOf("\n") + 1;
      const size = Number(rest.toString("latin1", 0, start));
      if (Number.isNaN(size)) throw new Error(`This clone lacks the base's version of ${path}.`);
      this.#contents.set(path, rest.subarray(start, start + size));
      rest = rest.subarray(start + size + 1);
    }
  }

  #catFile(mode: string, paths: readonly string[]): Buffer {
    const input = paths.map((path) => `${this.#blobs.get(path)?.id}\n`).join("");
    return git(this.#root, ["cat-file", mode], { input });
  }
}

function listBlobs(root: string, commit: string): [path: string, blob: Blob][] {
  return fieldsOf(git(root, ["ls-tree", "-r", "-z", commit])).flatMap((entry): [string, Blob][] => {
    const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return id && path ? [[path, { id, kind: mode === "120000" ? "link" : "file" }]] : [];
  });
}
