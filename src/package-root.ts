import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships with the package. This module lies one folder deep both as source and inside dist/. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}
