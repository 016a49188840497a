import { posix } from "node:path";
import { LIMITS } from "../limits.ts";
import { TarError, unpack } from "../tar.ts";
import type { MemoryFile } from "../workspace/memory.ts";
import { SourceError, shown } from "./error.ts";
import { Quota, tooLargeUnpacked } from "./quota.ts";

export type ArchiveFiles = Map<string, Exclude<MemoryFile, string>>;

export async function readTarball(archive: Buffer): Promise<ArchiveFiles> {
  const unpacked = await unpack(archive, LIMITS.unpackedBytes).catch((error: unknown) => {
    throw error instanceof TarError ? new SourceError(`its archive ${shown(error.message)}`) : error;
  });
  if (!unpacked) throw tooLargeUnpacked();
  const files: ArchiveFiles = new Map();
  const quota = new Quota();
  for (const { path: name, type, size, linkpath = "", content } of unpacked.entries) {
    quota.addFile(size);
    const path = entryPath(name);
    if (type === "SymbolicLink") files.set(path, { link: linkpath });
    else if (type.endsWith("File")) files.set(path, content);
  }
  return files;
}

export function entryPath(name: string): string {
  const path = posix.normalize(name.replaceAll("\\", "/"));
  if (/^(\/|\.\.(\/|$))/.test(path)) throw new SourceError(`its archive has a file outside itself, ${shown(name)}`);
  return path;
}

/** Refuses an archive that is past the limits or is no chart. Returns its Chart.yaml. */
export async function checkPackage(archive: Buffer): Promise<Buffer> {
  for (const [path, content] of await readTarball(archive)) {
    if (/^[^/]+\/Chart\.yaml$/.test(path) && Buffer.isBuffer(content)) return content;
  }
  throw new SourceError("its archive has no Chart.yaml");
}
