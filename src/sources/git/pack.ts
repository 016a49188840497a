import { type Inflate, inflateSync } from "node:zlib";
import { gitObjectId } from "../../digest.ts";
import { LimitError } from "../../limits.ts";
import { SourceError } from "../error.ts";
import { Quota } from "../quota.ts";
import { applyDelta, Cursor } from "./delta.ts";

// Packs are read here and not by git or a library, because those unpack whatever a host sends, without a limit.

export interface GitObject {
  readonly type: string;
  readonly content: Buffer;
}

const TYPES = [undefined, "commit", "tree", "blob", "tag"];
const OFFSET_DELTA = 6;
const ID_DELTA = 7;

interface Entry {
  readonly offset: number;
  readonly code: number;
  /** For a delta: the offset or the id of what it changes. */
  readonly base: number | string | undefined;
  readonly data: Buffer;
}

/** A pack's objects by id. Each id is computed from the content, so a commit's id vouches for all its files. */
export function readPack(pack: Buffer): Map<string, GitObject> {
  try {
    const quota = new Quota();
    return resolve(readEntries(pack, quota), quota);
  } catch (error) {
    throw error instanceof LimitError ? error : new SourceError("its host sent a damaged git pack");
  }
}

function readEntries(pack: Buffer, quota: Quota): Entry[] {
  if (pack.toString("latin1", 0, 4) !== "PACK") throw new RangeError("no pack");
  const cursor = new Cursor(pack, 12);
  const entries: Entry[] = [];
  for (let left = pack.readUInt32BE(8); left > 0; left--) {
    const offset = cursor.at;
    const first = cursor.byte();
    const code = (first >> 4) & 7;
    const size = (first & 15) + (first & 128 ? cursor.size() * 16 : 0);
    quota.addFile(size);
    let base: Entry["base"];
    if (code === OFFSET_DELTA) base = offset - cursor.distance();
    if (code === ID_DELTA) base = cursor.bytes(20).toString("hex");
    entries.push({ offset, code, base, data: inflate(cursor, pack, size) });
  }
  return entries;
}

function inflate(cursor: Cursor, pack: Buffer, size: number): Buffer {
  const options = { info: true, maxOutputLength: size + 1, chunkSize: Math.max(64, size + 1) };
  // With `info`, zlib also tells how much input it took, which is the only way to find the next entry.
  const { buffer, engine } = inflateSync(pack.subarray(cursor.at), options) as unknown as {
    buffer: Buffer;
    engine: Inflate;
  };
  cursor.at += engine.bytesWritten;
  return buffer;
}

function resolve(entries: readonly Entry[], quota: Quota): Map<string, GitObject> {
  const deltas = new Map<Entry["base"], Entry[]>();
  const ready: { offset: number; object: GitObject }[] = [];
  for (const entry of entries) {
    const type = TYPES[entry.code];
    if (type) ready.push({ offset: entry.offset, object: { type, content: entry.data } });
    else if (!deltas.get(entry.base)?.push(entry)) deltas.set(entry.base, [entry]);
  }
  const objects = new Map<string, GitObject>();
  for (const { offset, object } of ready) {
    const { type, content } = object;
    const id = gitObjectId(type, content);
    objects.set(id, object);
    for (const base of [offset, id]) {
      for (const delta of deltas.get(base) ?? []) {
        ready.push({ offset: delta.offset, object: { type, content: applyDelta(content, delta.data, quota) } });
      }
      deltas.delete(base);
    }
  }
  return objects;
}
