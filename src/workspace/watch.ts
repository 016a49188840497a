import { digestOf, sha256 } from "../digest.ts";
import { LimitError } from "../limits.ts";
import { Memo } from "../memo.ts";
import { childPath, type Workspace } from "./workspace.ts";

/** One look at a path: where it leads, what the folder lists, or what the file holds. */
export type Look = `${"find" | "list" | "read"} ${string}`;

/** Tells what each look at a workspace shows. Work that would see the same in all its looks need not be done again. */
export class Watch {
  /** A file changed between two reads, or could not be read. So a look may not show what some work has seen. */
  isDisturbed = false;
  readonly #workspace: Workspace;
  readonly #seen = new Memo<string>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** The same files, with each look added to `looks`. */
  view(looks: Set<Look>): Workspace {
    const workspace = this.#workspace;
    const noted = <Result>(look: Look, see: () => Result): Result => {
      looks.add(look);
      return see();
    };
    return {
      realPath: (path) => noted(`find ${path}`, () => workspace.realPath(path)),
      kind: (path) => noted(`find ${path}`, () => workspace.kind(path)),
      list: (path) => noted(`list ${path}`, () => workspace.list(path)),
      deadLinks: (path) => noted(`list ${path}`, () => workspace.deadLinks(path)),
      read: (path) => noted(`read ${path}`, () => this.#read(path)),
      prefetch: (paths) => workspace.prefetch(paths),
    };
  }

  shownBy(look: Look): string {
    return this.#seen.get(look, () => {
      try {
        return shownBy(look, this.#workspace);
      } catch {
        this.isDisturbed = true;
        return "unreadable";
      }
    });
  }

  #read(path: string): Buffer | undefined {
    try {
      const bytes = this.#workspace.read(path);
      const shown = stampOf(bytes);
      if (this.#seen.get(`read ${path}`, () => shown) !== shown) this.isDisturbed = true;
      return bytes;
    } catch (error) {
      if (!(error instanceof LimitError)) this.isDisturbed = true;
      throw error;
    }
  }
}

/** Stands for all that any look at a folder, or below it, can show. */
export function contentDigestOf(workspace: Workspace, folder = "."): string {
  const entries = workspace.list(folder).map(({ name, kind, isLink }) => {
    const path = childPath(folder, name);
    if (isLink) return shownBy(`find ${path}`, workspace);
    return kind === "file" ? shownBy(`read ${path}`, workspace) : contentDigestOf(workspace, path);
  });
  return digestOf([shownBy(`list ${folder}`, workspace), entries]);
}

function shownBy(look: Look, workspace: Workspace): string {
  const path = look.slice(look.indexOf(" ") + 1);
  if (look.startsWith("find")) return JSON.stringify([workspace.realPath(path), workspace.kind(path)]);
  if (look.startsWith("list")) return digestOf([workspace.list(path), workspace.deadLinks(path)]);
  try {
    return stampOf(workspace.read(path));
  } catch (error) {
    if (error instanceof LimitError) return error.message;
    throw error;
  }
}

function stampOf(bytes: Buffer | undefined): string {
  return bytes ? sha256(bytes) : "";
}
