import { posix } from "node:path";
import { parseFile } from "../hcl/parse.ts";
import type { Body } from "../hcl/syntax.ts";
import { LimitError } from "../limits.ts";
import { MountedWorkspace } from "../workspace/mount.ts";
import { type Span, spanKey } from "../workspace/span.ts";
import { type FolderEntry, readText, type Workspace } from "../workspace/workspace.ts";
import type { Evaluation } from "./model.ts";

type Notice = Evaluation["notices"][number];

/** Where the repository lies for Terragrunt's path functions, so that no result depends on the machine. */
const CHECKOUT = "/repository";

export function absolutePath(path: string): string {
  return posix.join(CHECKOUT, path);
}

/** The workspace path that `path` names when Terraform runs in `folder`. It may lead out of the workspace. */
export function resolvePath(folder: string, path: string): string {
  const resolved = posix.isAbsolute(path) ? posix.relative(CHECKOUT, path) : posix.join(folder, path);
  return resolved.replace(/\/$/, "") || ".";
}

export function relativePath(from: string, to: string): string {
  return posix.relative(absolutePath(from), absolutePath(to)) || ".";
}

/** Nearest first, up to the root of the repository. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** The files of one evaluation. It notes what was asked for, and what could not be read. */
export class Files {
  readonly workspace: MountedWorkspace;
  readonly reads = new Set<string>();
  readonly #texts: Map<string, string | undefined>;
  readonly #notices = new Map<string, Notice>();

  /** `texts` holds sources that are in no file. */
  constructor(repository: Workspace, texts: ReadonlyMap<string, string> = new Map()) {
    this.#texts = new Map(texts);
    this.workspace = new MountedWorkspace(repository);
  }

  get notices(): Notice[] {
    return [...this.#notices.values()];
  }

  notice(kind: Notice["kind"], span: Span, message: string): void {
    // One limit that stops many arguments is said once.
    const key = kind === "limit" ? message : spanKey(span);
    if (!this.#notices.has(key)) this.#notices.set(key, { kind, span, message });
  }

  /** The real path, if there is one. A change to a link counts as much as a change to its target. */
  find(path: string): string | undefined {
    const real = this.workspace.realPath(path);
    this.reads.add(path).add(real ?? path);
    return real;
  }

  list(folder: string): readonly FolderEntry[] {
    this.find(folder);
    return this.workspace.list(folder);
  }

  text(path: string): string | undefined {
    if (!this.#texts.has(path)) this.#texts.set(path, readText(this.workspace, this.find(path) ?? path));
    return this.#texts.get(path);
  }

  /** Undefined if the file is missing, and with a notice if it is too large or not valid. */
  parse(path: string): Body | undefined {
    const file = this.find(path) ?? path;
    try {
      const text = this.text(file);
      if (text?.startsWith("\0")) {
        this.notice("unreadable", { file, start: 0, end: 0 }, "This file is not text. It may be encrypted.");
        return undefined;
      }
      const parsed = text === undefined ? undefined : parseFile(file, text);
      if (parsed?.error) this.notice("syntax", parsed.error.span, parsed.error.message);
      return parsed?.node;
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.notice("limit", { file, start: 0, end: 0 }, error.message);
      return undefined;
    }
  }
}
