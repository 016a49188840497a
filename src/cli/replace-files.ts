import { closeSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import writeFileAtomic from "write-file-atomic";

export interface Replacement {
  readonly file: string;
  readonly before: Buffer;
  readonly after: Buffer;
}

export interface Refusal {
  readonly file: string;
  /** Completes "It was not written, because ...". */
  readonly reason: string;
  /** The files that were replaced already, and could not be put back. */
  readonly torn: readonly string[];
}

/**
 * Replaces all of the files or none, and only while each holds `before`. It never yields, so a signal that has a
 * handler waits until it is done.
 */
export function replaceFiles(root: string, replacements: readonly Replacement[]): Refusal | undefined {
  const replaced: Replacement[] = [];
  let file = "";
  // Each write holds back its rename until the next has returned. So a full disk shows before any file is touched.
  const stage = ([next, ...rest]: readonly Replacement[]): void => {
    if (!next) {
      for (const each of replacements) {
        file = each.file;
        assertReplaceable(join(root, file), each.before);
      }
      return;
    }
    file = next.file;
    writeAtomically(join(root, file), next.after, () => {
      stage(rest);
      file = next.file;
    });
    replaced.push(next);
  };
  try {
    stage(replacements);
    return undefined;
  } catch (error) {
    const torn = replaced.flatMap((each) => (putBack(join(root, each.file), each.before) ? [] : each.file));
    return { file, reason: reasonOf(error), torn };
  }
}

function assertReplaceable(path: string, expected: Buffer): void {
  // A rename asks only the folder for permission, and would pass over a read-only file.
  closeSync(openSync(path, "r+"));
  if (statSync(path).nlink > 1) throw new Error("it has hard links, which a safe write would break");
  if (!readFileSync(path).equals(expected)) throw new Error("it changed while helmproof ran");
}

function putBack(path: string, content: Buffer): boolean {
  try {
    writeAtomically(path, content);
    return true;
  } catch {
    return false;
  }
}

function writeAtomically(path: string, content: Buffer, beforeRename?: () => void): void {
  // The library takes a short write, as on a full disk, for a whole one. So it is left with nothing to write itself.
  writeFileAtomic.sync(path, "", {
    fsync: false,
    tmpfileCreated: (temporary) => {
      writeFileSync(temporary, content, { flush: true });
      beforeRename?.();
    },
  });
}

function reasonOf(error: unknown): string {
  const { errno = 0, message }: NodeJS.ErrnoException = error instanceof Error ? error : new Error(String(error));
  const [, words] = getSystemErrorMap().get(errno) ?? [];
  return words ? `the system says "${words}"` : message;
}
