import { posix } from "node:path";
import { parseFile } from "../hcl/parse.ts";
import type { Body } from "../hcl/syntax.ts";
import { LIMITS, LimitError } from "../limits.ts";
import { isRemote, MountedWorkspace } from "../workspace/mount.ts";
import { type Span, spanKey } from "../workspace/span.ts";
import {
  decodeText,
  EncodingError,
  type FolderEntry,
  listWithDeadLinks,
  type Workspace,
} from "../workspace/workspace.ts";
import type { EvaluationNotice } from "./model.ts";

const NOT_TEXT = "This file is not UTF-8 text. It may be encrypted, or saved as UTF-16.";
const DEAD_LINK = `This link leads out of the repository, to no file, or through more than ${LIMITS.symlinkHops} links.`;

/** git-crypt starts a file with a NUL. Terraform sees it decrypted, so nothing is held against its bytes. */
export class EncryptedError extends EncodingError {}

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

/** Whether a text holds the `path.module` of a fetched module, which Terraform puts into a folder of another name. */
export function namesFetchedFolder(text: string): boolean {
  return text.match(/\.\w+\/[\da-f]{16}\b/g)?.some(isRemote) ?? false;
}

/** The files of one evaluation. It notes what was asked for, and what could not be read. */
export class Files {
  readonly workspace: MountedWorkspace;
  readonly reads = new Set<string>();
  readonly parsed = new Set<string>();
  readonly #texts: Map<string, string | LimitError | undefined>;
  #notices = new Map<string, EvaluationNotice>();

  /** `texts` holds sources that are in no file. */
  constructor(repository: Workspace, texts: ReadonlyMap<string, string> = new Map()) {
    this.#texts = new Map(texts);
    this.workspace = new MountedWorkspace(repository);
  }

  get notices(): EvaluationNotice[] {
    return [...this.#notices.values()];
  }

  notice(kind: EvaluationNotice["kind"], span: Span, message: string, cutsCode = kind === "limit"): void {
    // One limit that stops many arguments is said once.
    const key = kind === "limit" ? `${cutsCode} ${message}` : spanKey(span);
    if (!this.#notices.has(key)) this.#notices.set(key, { kind, span, message, cutsCode });
  }

  /** For an evaluation that Terraform does not make. What it reads still counts. */
  quietly<Result>(compute: () => Result): Result {
    const kept = this.#notices;
    this.#notices = new Map();
    try {
      return compute();
    } finally {
      this.#notices = kept;
    }
  }

  /** The real path, if there is one. A change to a link counts as much as a change to its target. */
  find(path: string): string | undefined {
    const real = this.workspace.realPath(path);
    this.reads.add(path).add(real ?? path);
    return real;
  }

  list(folder: string): readonly FolderEntry[] {
    this.find(folder);
    return listWithDeadLinks(this.workspace, folder);
  }

  /** Throws a LimitError for a file that is too large or not UTF-8. */
  text(path: string): string | undefined {
    if (!this.#texts.has(path)) this.#texts.set(path, this.#read(this.find(path) ?? path));
    const text = this.#texts.get(path);
    if (text instanceof LimitError) throw text;
    return text;
  }

  /** Undefined if the file is missing, and with a notice if it cannot be read or is not valid. */
  parse(path: string): Body | undefined {
    const file = this.find(path) ?? path;
    const start = { file, start: 0, end: 0 };
    try {
      const text = this.text(file);
      if (text === undefined) {
        const isDeadLink = this.workspace.deadLinks(posix.dirname(file)).includes(posix.basename(file));
        if (isDeadLink) this.notice("unreadable", start, DEAD_LINK);
        return undefined;
      }
      const { node, error } = parseFile(file, text);
      if (node) this.parsed.add(file);
      if (error && text.includes("\0")) this.notice("unreadable", start, NOT_TEXT);
      else if (error) this.notice("syntax", error.span, error.message);
      return node;
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      if (!(error instanceof EncodingError)) this.notice("limit", start, error.message);
      else if (error instanceof EncryptedError) this.notice("unreadable", start, error.message);
      // Terraform takes any bytes in a comment. Nobody here can save a fetched file again.
      else this.notice("unreadable", start, `${error.message}.`, !isRemote(file));
      return undefined;
    }
  }

  #read(file: string): string | LimitError | undefined {
    try {
      const bytes = this.workspace.read(file);
      return bytes?.[0] === 0 ? new EncryptedError(NOT_TEXT) : bytes && decodeText(bytes, file);
    } catch (error) {
      if (error instanceof LimitError) return error;
      throw error;
    }
  }
}
