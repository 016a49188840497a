import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";

/** A program's absolute path. Relative folders in `PATH` are passed over: they may lie in the code under review. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = name.includes("/") ? ["."] : (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => resolve(folder, name)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
