import { posix } from "node:path";
import { LimitError } from "../../limits.ts";
import type { Files } from "../files.ts";
import type { Environment } from "../model.ts";
import { TerragruntFile, terragruntSource } from "./terragrunt.ts";
import { automaticVarFiles } from "./var-files.ts";

/** A Terragrunt unit is an environment of the module that it runs. */
export interface Unit {
  /** The module's folder. For a module from another host, the unit's own. */
  readonly folder: string;
  readonly isRemote: boolean;
  readonly environment: Environment;
}

/** A file that others include is not a unit, even if it is called `terragrunt.hcl`. */
export function findUnits(files: Files, paths: readonly string[]): Unit[] {
  const included = new Set<string>();
  const units = paths.map((path) => {
    const own = posix.dirname(path);
    const { source, varFiles, includes } = settingsOf(files, path);
    for (const parent of includes) included.add(parent);
    const target = source === undefined ? { folder: own } : terragruntSource(source, own);
    const folder = "folder" in target ? (files.find(target.folder) ?? own) : own;
    const automatic = [...new Set([folder, own])].flatMap((each) => automaticVarFiles(each, files.list(each)));
    const environment = { name: folder === own ? "" : own, varFiles: [...automatic, ...varFiles], terragrunt: path };
    return { folder, isRemote: !("folder" in target), environment };
  });
  return units.filter(({ environment }) => !included.has(environment.terragrunt));
}

function settingsOf(files: Files, path: string): { source?: string; varFiles: string[]; includes: string[] } {
  try {
    const unit = TerragruntFile.unit(files, path);
    const includes = unit.layers.map((file) => file.path).filter((each) => each !== path);
    return { source: unit.source(), varFiles: unit.varFiles(), includes };
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return { varFiles: [], includes: [] };
  }
}
