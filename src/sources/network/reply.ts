import { STATUS_CODES } from "node:http";
import { SourceError, UnreachableError } from "../error.ts";

export interface Reply {
  /** Who answered, after mirrors and redirects. */
  readonly url: URL;
  /** That URL, as far as a message may show it. */
  readonly name: string;
  readonly status: number;
  readonly body: Buffer;
  /** Empty if the reply lacks it. */
  header(name: string): string;
}

/** The reply, if it is a success. A failure's body is never quoted: it could echo a credential. */
export function accepted(reply: Reply): Reply {
  const { status, name } = reply;
  if (status >= 200 && status < 300) return reply;
  const answer = `${name} answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  if (status === 429 || status >= 500) throw new UnreachableError(answer);
  if (status === 401 || status === 403) throw new SourceError(`${answer}, so it may be private or may not exist`);
  throw new SourceError(answer);
}

export function jsonOf(reply: Reply): unknown {
  try {
    return JSON.parse(reply.body.toString("utf8"));
  } catch {
    throw new SourceError(`${reply.name} did not answer with JSON`);
  }
}
