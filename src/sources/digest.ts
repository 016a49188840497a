import { createHash } from "node:crypto";
import { SourceError } from "./error.ts";

export function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Takes a digest with or without `sha256:` before it. */
export function checkDigest(content: Buffer, digest: string): void {
  if (sha256(content) !== digest.replace(/^sha256:/, "").toLowerCase()) {
    throw new SourceError("the download does not match the digest that its repository gives");
  }
}
