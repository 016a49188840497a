import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { folderWorkspace } from "../workspace/folder.ts";
import { memoryWorkspace } from "../workspace/memory.ts";
import { isRemote, MountedWorkspace } from "../workspace/mount.ts";
import { foldersAbove, type Workspace } from "../workspace/workspace.ts";

/** The files on disk that a command is about. It turns the user's paths into workspace paths, and back. */
export class Checkout {
  readonly root: string;
  readonly isRepository: boolean;
  readonly paths: readonly string[];
  /** No path was given, so the current folder stands in. */
  readonly isUnnamed: boolean;
  readonly varFiles: readonly string[];
  readonly #cwd: string;
  /** Var files that lie outside the root, by their workspace paths. */
  readonly #outside = new Map<string, { readonly name: string; readonly file: string }>();

  constructor(cwd: string, paths: readonly string[], varFiles: readonly string[] = []) {
    this.#cwd = realpathSync(cwd);
    const targets = (paths.length > 0 ? paths : ["."]).map((path) => this.#existing(path));
    const common = commonFolder(targets);
    const repository = repositoryAround(common);
    this.root = repository ?? (holds(this.#cwd, common) ? this.#cwd : common);
    this.isRepository = repository !== undefined;
    this.paths = targets.map((target) => posixPath(this.root, target));
    this.isUnnamed = paths.length === 0;
    this.varFiles = varFiles.map((path) => this.#varFile(path));
  }

  /** The files as they are now. */
  open(): Workspace {
    return this.withVarFiles(folderWorkspace(this.root));
  }

  withVarFiles(workspace: Workspace): Workspace {
    if (this.#outside.size === 0) return workspace;
    const mounted = new MountedWorkspace(workspace);
    for (const { name, file } of this.#outside.values()) mountFile(mounted, name, file);
    return mounted;
  }

  /** A workspace path as the user would type it. Files of fetched modules have no such path, and keep theirs. */
  display(path: string): string {
    const outside = this.#outside.get(path)?.file;
    return !outside && isRemote(path) ? path : posixPath(this.#cwd, outside ?? join(this.root, path));
  }

  /** Undefined for a file or folder that lies outside. */
  pathOf(file: string): string | undefined {
    const real = realpathSync(file);
    return holds(this.root, real) ? posixPath(this.root, real) : undefined;
  }

  #existing(path: string): string {
    const absolute = resolve(this.#cwd, path);
    if (!existsSync(absolute)) throw new Error(`There is no file or folder named "${path}".`);
    return realpathSync(absolute);
  }

  #varFile(path: string): string {
    const file = this.#existing(path);
    if (statSync(file).isDirectory()) throw new Error(`--var-file takes a file, and "${path}" is a folder.`);
    if (holds(this.root, file)) return posixPath(this.root, file);
    const name = `var-file-${this.#outside.size}`;
    const mountedPath = mountFile(new MountedWorkspace(memoryWorkspace({})), name, file);
    this.#outside.set(mountedPath, { name, file });
    return mountedPath;
  }
}

function mountFile(workspace: MountedWorkspace, name: string, file: string): string {
  return `${workspace.mount(name, memoryWorkspace({ [basename(file)]: readFileSync(file) }))}/${basename(file)}`;
}

function posixPath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/") || ".";
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function commonFolder(paths: readonly string[]): string {
  const folders = paths.map((path) => (statSync(path).isDirectory() ? path : dirname(path)));
  const [first = ""] = folders;
  const common = [first, ...foldersAbove(first, dirname)].find((above) =>
    folders.every((folder) => holds(above, folder)),
  );
  if (common === undefined) throw new Error("The paths lie on different drives; check them one at a time.");
  return common;
}

/** Looks for `.git` itself, so that a plain check needs no git and starts no process. */
function repositoryAround(folder: string): string | undefined {
  return [folder, ...foldersAbove(folder, dirname)].find((above) => existsSync(join(above, ".git")));
}
