import { buffer } from "node:stream/consumers";
import pLimit from "p-limit";
import yauzl from "yauzl";
import { firstLineOf } from "../../errors.ts";
import { LimitError } from "../../limits.ts";
import { type ArchiveFiles, entryPath } from "../archive.ts";
import { SourceError, shown } from "../error.ts";
import { Quota } from "../quota.ts";

/** Only one archive at a time is growing towards the limit. */
const inTurn = pLimit(1);

export function readZip(archive: Buffer): Promise<ArchiveFiles> {
  return inTurn(unzip, archive);
}

async function unzip(archive: Buffer): Promise<ArchiveFiles> {
  const files: ArchiveFiles = new Map();
  const quota = new Quota();
  try {
    // yauzl refuses a name that leads outside, and an entry that is larger than it claims.
    const zip = await yauzl.fromBufferPromise(archive);
    for await (const entry of zip.eachEntry()) {
      quota.addFile(entry.uncompressedSize);
      if (entry.fileName.endsWith("/")) continue;
      const content = await buffer(await zip.openReadStreamPromise(entry));
      const isLink = entry.externalFileAttributes >>> 28 === 0o12;
      files.set(entryPath(entry.fileName), isLink ? { link: content.toString("utf8") } : content);
    }
  } catch (error) {
    throw error instanceof LimitError
      ? error
      : new SourceError(`its archive is damaged or of another format (${shown(firstLineOf(error))})`);
  }
  return files;
}
