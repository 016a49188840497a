// Archives are only ever unpacked into memory, so neither a name nor a link in one can reach the disk.
// The library is slow to load, and most runs meet no archive.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { gunzipSync } from "node:zlib";
import type { ReadEntry } from "tar";
import { firstLineOf } from "./errors.ts";

const BLOCK = 512;

export type TarHeader = Pick<ReadEntry, "path" | "type" | "size" | "linkpath">;

export interface TarEntry extends TarHeader {
  readonly content: Buffer;
}

/** The message is a clause that follows "the archive". */
export class TarError extends Error {}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The entries of a .tar.gz, and the bytes that they keep in memory. Undefined if that would be more than `mostBytes`. */
export async function unpack(
  archive: Buffer,
  mostBytes: number,
): Promise<{ entries: TarEntry[]; bytes: number } | undefined> {
  // Loaded first, so that no unpacked archive waits in memory for it.
  await import("tar");
  const tar = gunzip(archive, mostBytes);
  if (!tar) return undefined;
  // The parser would unpack a second layer by itself, past the limit.
  if (isGzip(tar)) throw new TarError("is compressed twice");
  return { entries: await readTar(Readable.from([tar]), () => true), bytes: tar.length };
}

/** Synchronous, so that only one archive at a time is growing towards its limit. */
function gunzip(archive: Buffer, mostBytes: number): Buffer | undefined {
  try {
    return gunzipSync(archive, { maxOutputLength: Math.max(mostBytes, 1) });
  } catch (cause) {
    if (cause instanceof RangeError) return undefined;
    throw damaged(cause);
  }
}

function damaged(cause: unknown): TarError {
  return new TarError(`is damaged or of another format (${firstLineOf(cause)})`, { cause });
}

/** Keeps only the wanted entries of a stream, which may be compressed. Nothing else limits what it holds. */
export async function readTar(
  stream: Readable,
  isWanted: (header: TarHeader) => boolean,
  signal?: AbortSignal,
): Promise<TarEntry[]> {
  const { Parser } = await import("tar");
  const entries: TarEntry[] = [];
  const onReadEntry = (entry: ReadEntry): void => {
    if (isWanted(entry)) {
      const { path, type, size, linkpath } = entry;
      const chunks: Buffer[] = [];
      entry.on("data", (chunk) => chunks.push(chunk));
      entry.on("end", () => entries.push({ path, type, size, linkpath, content: Buffer.concat(chunks) }));
    }
    entry.resume();
  };
  const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry });
  await pipeline(stream, parser, { signal }).catch((cause: unknown) => {
    throw cause instanceof Error && "tarCode" in cause ? damaged(cause) : cause;
  });
  return entries;
}

/** One file as a tar archive holds it, with nothing to mark the archive's end. */
export async function tarEntry(path: string, content: Buffer): Promise<Buffer> {
  const { Header, Pax } = await import("tar");
  const header = Buffer.alloc(BLOCK);
  // The name may be too long for this header, so the one before it holds that.
  new Header({ path: "file", type: "File", mode: 0o600, size: content.length }).encode(header);
  return Buffer.concat([new Pax({ path }).encode(), header, content, Buffer.alloc(-content.length & (BLOCK - 1))]);
}
