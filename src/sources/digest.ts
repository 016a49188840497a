import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { SourceError } from "./error.ts";

export function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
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

/** Takes a digest with or without `sha256:` before it. */
export function checkDigest(content: Buffer, digest: string): void {
  if (sha256(content) !== digest.replace(/^sha256:/, "").toLowerCase()) {
    throw new SourceError("the download does not match the digest that its repository gives");
  }
}
