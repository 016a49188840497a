import { posix } from "node:path";
import { compareTexts } from "../collections.ts";
import { LimitError } from "../limits.ts";

export type EntryKind = "file" | "folder";

export interface FolderEntry {
  readonly name: string;
  readonly kind: EntryKind;
  readonly isLink: boolean;
}

/**
 * A read-only file tree. Paths are POSIX and relative to its root, which is ".".
 * Symlinks are followed inside the tree. A path or link that leads out of it does not exist.
 */
export interface Workspace {
  /** The path with every link resolved. Spans always name real paths, so a linked file is one file. */
  realPath(path: string): string | undefined;
  kind(path: string): EntryKind | undefined;
  /** Sorted by name. Empty if the path is no folder. */
  list(folder: string): readonly FolderEntry[];
  /** The names of a folder's links that lead out of the tree or to nothing. `list` leaves them out. */
  deadLinks(folder: string): readonly string[];
  /** Throws a LimitError for a file over the size limit. */
  read(path: string): Buffer | undefined;
  /** Says which files are about to be read, so that a distant tree can get them in one go. */
  prefetch(paths: readonly string[]): Promise<void>;
}

/** Throws a LimitError for a file that is too large or not UTF-8. */
export function readText(workspace: Workspace, path: string): string | undefined {
  const bytes = workspace.read(path);
  return bytes && decodeText(bytes, path);
}

/** A folder's entries, with each link that cannot be followed as a file: Terraform would try to read it. */
export function listWithDeadLinks(workspace: Workspace, folder: string): readonly FolderEntry[] {
  const dead = workspace.deadLinks(folder).map((name): FolderEntry => ({ name, kind: "file", isLink: true }));
  return [...workspace.list(folder), ...dead].sort((a, b) => compareTexts(a.name, b.name));
}

/** The folders that `.gitmodules` names. Only a checkout may hold their files. Git takes any bytes there. */
export function submodulesOf(workspace: Workspace): string[] {
  const paths =
    workspace
      .read(".gitmodules")
      ?.toString()
      .matchAll(/^[ \t]*path[ \t]*=(.*)$/gm) ?? [];
  return Array.from(paths, ([, folder = ""]) => folder.replaceAll('"', "").trim());
}

export function childPath(folder: string, name: string): string {
  return folder === "." ? name : `${folder}/${name}`;
}

/** Nearest first, up to the root. A path of this machine takes its own `dirname`. */
export function foldersAbove(path: string, parentOf = posix.dirname): string[] {
  const folder = parentOf(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder, parentOf)];
}

export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** Every file below a folder. Linked folders are not entered, since they could form a loop. */
export function* filesBelow(
  workspace: Workspace,
  folder: string,
  enters: (name: string) => boolean = () => true,
): Generator<string> {
  for (const { name, kind, isLink } of workspace.list(folder)) {
    if (kind === "file") yield childPath(folder, name);
    else if (!isLink && enters(name)) yield* filesBelow(workspace, childPath(folder, name), enters);
  }
}

/** That only UTF-8 is read is a limit like a file's size: whatever handles the one handles the other. */
export class EncodingError extends LimitError {}

/** A BOM stays in the text, so that offsets and edits fit the file as it is stored. */
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Throws an EncodingError that names the file. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new EncodingError(`${file} is not valid UTF-8, so it was not read. Save it as UTF-8`);
  }
}
