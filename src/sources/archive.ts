import { posix } from "node:path";
import { gunzipSync } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { LIMITS } from "../limits.ts";
import type { MemoryFile } from "../workspace/memory.ts";
import { messageOf, SourceError, shown } from "./error.ts";
import { Quota, tooLargeUnpacked } from "./quota.ts";

/** Archives are only ever unpacked into memory, so neither a name nor a link can reach the disk. */
export type ArchiveFiles = Map<string, Exclude<MemoryFile, string>>;

export async function readTarball(archive: Buffer): Promise<ArchiveFiles> {
  const tar = decompress(archive);
  // The parser would unpack a second layer by itself, past the limit.
  if (isGzip(tar)) throw new SourceError("its archive is compressed twice");
  const files: ArchiveFiles = new Map();
  const quota = new Quota();
  const add = async (entry: ReadEntry): Promise<void> => {
    quota.addFile(entry.size);
    const path = entryPath(entry.path);
    const content = await entry.concat();
    if (entry.type === "SymbolicLink") files.set(path, { link: entry.linkpath ?? "" });
    else if (entry.type.endsWith("File")) files.set(path, content);
  };
  await new Promise<void>((resolve, reject) => {
    const added: Promise<void>[] = [];
    new Parser({ strict: true, brotli: false, zstd: false })
      .on("entry", (entry: ReadEntry) => added.push(add(entry).catch(reject)))
      .on("error", (error) => reject(damagedArchive(error)))
      .on("end", () => resolve(Promise.all(added).then(() => undefined)))
      .end(tar);
  });
  return files;
}

export function entryPath(name: string): string {
  const path = posix.normalize(name.replaceAll("\\", "/"));
  if (/^(\/|\.\.(\/|$))/.test(path)) throw new SourceError(`its archive has a file outside itself, ${shown(name)}`);
  return path;
}

export function damagedArchive(cause: unknown): SourceError {
  return new SourceError(`its archive is damaged or of another format (${shown(messageOf(cause))})`);
}

/** Synchronous, so that only one archive at a time is growing towards the limit. */
function decompress(archive: Buffer): Buffer {
  try {
    return gunzipSync(archive, { maxOutputLength: LIMITS.unpackedBytes });
  } catch (error) {
    throw error instanceof RangeError ? tooLargeUnpacked() : damagedArchive(error);
  }
}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}
