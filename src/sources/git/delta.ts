import type { Quota } from "../quota.ts";

/** Reads git's packed numbers. It throws a RangeError at the end of its input. */
export class Cursor {
  readonly #source: Buffer;
  at: number;

  constructor(source: Buffer, at = 0) {
    this.#source = source;
    this.at = at;
  }

  byte(): number {
    return this.#source.readUInt8(this.at++);
  }

  bytes(count: number): Buffer {
    this.at += count;
    return this.#source.subarray(this.at - count, this.at);
  }

  /** Seven bits to a byte, lowest first. */
  size(): number {
    let size = 0;
    for (let shift = 0; shift < 49; shift += 7) {
      const byte = this.byte();
      size += (byte & 127) * 2 ** shift;
      if (byte < 128) return size;
    }
    throw new RangeError("endless number");
  }

  /** Seven bits to a byte, highest first, with one added for each byte that goes on. */
  distance(): number {
    let byte = this.byte();
    let distance = byte & 127;
    while (byte >= 128) {
      byte = this.byte();
      distance = (distance + 1) * 128 + (byte & 127);
    }
    return distance;
  }

  /** A number of up to four bytes, lowest first, of which only those that `mask` names are stored. */
  sparse(mask: number): number {
    let number = 0;
    for (let index = 0; index < 4; index++) if (mask & (1 << index)) number += this.byte() * 256 ** index;
    return number;
  }
}

/** A delta is a list of ranges to copy from its base, and of new bytes to put between them. */
export function applyDelta(base: Buffer, delta: Buffer, quota: Quota): Buffer {
  const cursor = new Cursor(delta);
  if (cursor.size() !== base.length) throw new RangeError("another base");
  const size = cursor.size();
  quota.addBytes(size);
  const result = Buffer.alloc(size);
  let written = 0;
  while (cursor.at < delta.length) {
    const command = cursor.byte();
    if (command < 128) {
      written += cursor.bytes(command).copy(result, written);
      continue;
    }
    const start = cursor.sparse(command & 15);
    const length = cursor.sparse((command >> 4) & 7) || 0x10000;
    written += base.copy(result, written, start, start + length);
  }
  if (written !== size) throw new RangeError("another size");
  return result;
}
