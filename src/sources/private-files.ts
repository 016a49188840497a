import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import type { MemoryFile } from "../workspace/memory.ts";
import { readTarball } from "./archive.ts";

/** Terraform's inputs and state, with their backups. They often hold secrets, and no one means to publish them. */
export function isPrivateFile(path: string): boolean {
  return /\.(tfvars|tfstate)\b/i.test(path) && !/\.(tf|tofu)$/.test(path);
}

export async function holdsPrivateFile(chart: Buffer): Promise<boolean> {
  return [...(await readTarball(chart)).keys()].some(isPrivateFile);
}

/** A module's files as the cache keeps them. Terraform reads no tfvars or state of a module that is called. */
export function sifted(files: ReadonlyMap<string, MemoryFile>): Buffer {
  return gzipSync(serialize(new Map([...files].filter(([path]) => !isPrivateFile(path)))), { level: 1 });
}

export function filesIn(kept: Buffer): Map<string, MemoryFile> {
  return deserialize(gunzipSync(kept));
}
