import { LimitError } from "../limits.ts";

/** Why a chart or module cannot be had. The message is a clause that follows "... could not be read:". */
export class SourceError extends Error {}

/** The host gave no answer about the thing itself, so an older copy is as good as it was. */
export class UnreachableError extends SourceError {}

/** Any other error is a failure of helmproof's own, and says nothing about the source. */
export function isSourceFailure(error: unknown): error is SourceError | LimitError {
  return error instanceof SourceError || error instanceof LimitError;
}

/** Whether the operating system refused a call. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** Too long for a word, and not spelt like one. Some hosts take such a token in the path, in place of a login. */
const TOKEN = /(?=[a-z]{0,15}[\dA-Z])[\dA-Za-z]{16}/;

/** A name or URL as it may be shown: on one line, short, and without the parts that can hold credentials. */
export function shown(source: string | URL): string {
  const text = String(source)
    .slice(0, 4096)
    .replace(/\/\/(?:[^/]*|[^/:]*:(?!\d+\/)[^@]*)@/, "//")
    .replace(/^[^/@:]*:[^/:]*@/, "")
    .replace(/[?#].*/s, "")
    .replace(/(:\/\/[^/]*)(.*)/s, (_, host: string, path: string) => host + withoutTokens(path))
    .replace(/\p{Cc}+/gu, " ");
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

function withoutTokens(path: string): string {
  return path.replace(/;.*/s, "").replace(/[^/]+/g, (segment) => (TOKEN.test(segment) ? "…" : segment));
}

export function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}
