import { posix } from "node:path";
import { sha256 } from "../digest.ts";
import { childPath, type EntryKind, type FolderEntry, isWithin, type Workspace } from "./workspace.ts";

const MOUNT_FOLDER = ".remote";

/** Whether a file belongs to a fetched module, where the author can change nothing. */
export function isRemote(path: string): boolean {
  return path.startsWith(`${MOUNT_FOLDER}/`);
}

/** A folder as a tree of its own, which no path and no link leads out of. `top` is a real path. */
export function subtree(workspace: Workspace, top: string): Workspace {
  const within = <Answer>(path: string, ask: (real: string) => Answer): Answer | undefined => {
    const real = workspace.realPath(posix.join(top, path));
    return real && isWithin(top, real) ? ask(real) : undefined;
  };
  const entries = (folder: string, areLive: boolean): FolderEntry[] =>
    (within(folder, (real) => workspace.list(real)) ?? []).filter(
      ({ name, isLink }) => (!isLink || within(childPath(folder, name), () => true) === true) === areLive,
    );
  return {
    realPath: (path) => within(path, (real) => posix.relative(top, real) || "."),
    kind: (path) => within(path, (real) => workspace.kind(real)),
    list: (folder) => entries(folder, true),
    deadLinks: (folder) => [
      ...(within(folder, (real) => workspace.deadLinks(real)) ?? []),
      ...entries(folder, false).map(({ name }) => name),
    ],
    read: (path) => within(path, (real) => workspace.read(real)),
    prefetch: (paths) => workspace.prefetch(paths.map((path) => posix.join(top, path))),
  };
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
    const folder = `${MOUNT_FOLDER}/${sha256(name).slice(0, 16)}`;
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
