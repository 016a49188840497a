import { createHash } from "node:crypto";
import { posix } from "node:path";
import { childPath, type EntryKind, type FolderEntry, type Workspace } from "./workspace.ts";

const MOUNT_FOLDER = ".remote";

/** Whether a file belongs to a fetched module, where the author can change nothing. */
export function isRemote(path: string): boolean {
  return path.startsWith(`${MOUNT_FOLDER}/`);
}

/** A repository with fetched modules beside it, so that one kind of path names the files of both. */
export class MountedWorkspace implements Workspace {
  readonly #repository: Workspace;
  readonly #mounts = new Map<string, Workspace>();

  constructor(repository: Workspace) {
    this.#repository = repository;
  }

  /** Returns the folder at which the files now lie. The same name always gives the same folder. */
  mount(name: string, files: Workspace): string {
    const folder = `${MOUNT_FOLDER}/${createHash("sha256").update(name).digest("hex").slice(0, 16)}`;
    this.#mounts.set(folder, files);
    return folder;
  }

  realPath(path: string): string | undefined {
    const { workspace, folder, inner } = this.#route(path);
    const real = workspace.realPath(inner);
    return real === "." ? folder : real && childPath(folder, real);
  }

  kind(path: string): EntryKind | undefined {
    const { workspace, inner } = this.#route(path);
    return workspace.kind(inner);
  }

  list(path: string): readonly FolderEntry[] {
    const { workspace, inner } = this.#route(path);
    return workspace.list(inner);
  }

  deadLinks(path: string): readonly string[] {
    const { workspace, inner } = this.#route(path);
    return workspace.deadLinks(inner);
  }

  read(path: string): Buffer | undefined {
    const { workspace, inner } = this.#route(path);
    return workspace.read(inner);
  }

  prefetch(paths: readonly string[]): Promise<void> {
    return this.#repository.prefetch(paths.filter((path) => !isRemote(path)));
  }

  #route(path: string): { workspace: Workspace; folder: string; inner: string } {
    const segments = posix.normalize(path).split("/");
    const folder = segments.slice(0, 2).join("/");
    const workspace = this.#mounts.get(folder);
    return workspace
      ? { workspace, folder, inner: segments.slice(2).join("/") || "." }
      : { workspace: this.#repository, folder: ".", inner: path };
  }
}
