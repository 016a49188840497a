import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export function digestOf(content: unknown): string {
  return sha256(JSON.stringify(content));
}

export function gitObjectId(type: string, content: Uint8Array): string {
  return createHash("sha1").update(`${type} ${content.length}\0`).update(content).digest("hex");
}

/**
 * Changes whenever a file does, or one in a folder, and reads none. A copy can be given any size and time of
 * modification, but no program chooses the time of a change.
 */
export function stampOf(path: string): string {
  const status = statSync(path, { bigint: true });
  if (!status.isDirectory()) return [path, status.ino, status.size, status.mtimeNs, status.ctimeNs, ""].join("\0");
  return readdirSync(path)
    .sort()
    .map((name) => stampOf(join(path, name)))
    .join("");
}
