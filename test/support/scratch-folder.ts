import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { MemoryFile } from "../../src/workspace/memory.ts";

type Files = Readonly<Record<string, MemoryFile>>;

/** A folder with these files, which is removed when the test ends. */
export function scratchFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "helmproof-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, file] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (typeof file === "object" && "link" in file) symlinkSync(file.link, join(folder, path));
    else writeFileSync(join(folder, path), file);
  }
}

/** A git repository with these files in one commit on `main`. */
export function scratchRepository(files: Files): string {
  const folder = scratchFolder(files);
  runGit(folder, "init", "--initial-branch=main");
  commitAll(folder);
  return folder;
}

export function commitAll(folder: string): void {
  runGit(folder, "add", "--all");
  runGit(folder, "commit", "--allow-empty", "--message=Change");
}

export function runGit(folder: string, ...args: string[]): string {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" };
  return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim();
}
