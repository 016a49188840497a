import { SourceError } from "../error.ts";

export const FLUSH = "0000";

/** One line of git's wire format, which starts with its own length. */
export function packet(line: string): string {
  return `${(Buffer.byteLength(line) + 5).toString(16).padStart(4, "0")}${line}\n`;
}

/** The payloads of a stream, without its flushes. */
export function* payloads(stream: Buffer): Generator<Buffer> {
  for (let at = 0; at < stream.length; ) {
    const head = stream.toString("latin1", at, at + 4);
    const length = Math.max(4, Number.parseInt(head, 16));
    if (!/^[\da-f]{4}$/i.test(head) || at + length > stream.length) {
      throw new SourceError("its host does not answer as a git server does");
    }
    if (length > 4) yield stream.subarray(at + 4, at + length);
    at += length;
  }
}
