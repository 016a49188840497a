import { posix } from "node:path";
import type { Workspace } from "../../workspace/workspace.ts";
import { GIVES_VERSION } from "../clusters/kinds.ts";
import { Files } from "../files.ts";
import type { Environment } from "../model.ts";
import { textWithinLimit } from "./survey.ts";
import { TerragruntFile } from "./terragrunt.ts";
import { terragruntSource } from "./terragrunt-paths.ts";
import { automaticVarFiles } from "./var-files.ts";

/** A Terragrunt unit is an environment of the module that it runs. */
export interface Unit {
  /** Where its terragrunt.hcl lies. */
  readonly home: string;
  /** The module's folder. For a module from another host, the unit's own. */
  readonly folder: string;
  /** Its folder does not tell what it deploys: its module is elsewhere, or one of its files could not be read. */
  readonly mayHoldAnything: boolean;
  /** Its module is elsewhere, and it gives that a version of Kubernetes. */
  readonly mayMakeCluster: boolean;
  readonly environment: Environment;
}

/** A file that others include is not a unit, even if it is called `terragrunt.hcl`. */
export function findUnits(workspace: Workspace, paths: readonly string[]): Unit[] {
  const included = new Set<string>();
  const units = paths.map((path) => {
    const files = new Files(workspace);
    const home = posix.dirname(path);
    const unit = TerragruntFile.ofUnit(files, path);
    for (const layer of unit.layers) if (layer.path !== path) included.add(layer.path);
    const source = unit.source();
    const target = source === undefined ? { folder: home } : terragruntSource(source, home);
    const found = "folder" in target ? files.find(target.folder) : undefined;
    const folder = found ?? home;
    const automatic = [...new Set([folder, home])].flatMap((each) => automaticVarFiles(each, files.list(each)));
    const environment = {
      name: folder === home ? "" : home,
      varFiles: [...automatic, ...unit.varFiles()],
      terragrunt: path,
    };
    const mayHoldAnything = found === undefined || files.notices.length > 0;
    const mayMakeCluster =
      found === undefined &&
      unit.layers.some((layer) => GIVES_VERSION.test(textWithinLimit(workspace, layer.path) ?? ""));
    return { home, folder, mayHoldAnything, mayMakeCluster, environment };
  });
  return units.filter(({ environment }) => !included.has(environment.terragrunt));
}

/** Where Terraform or Terragrunt is started for a root module in an environment. */
export function startFolder(folder: string, environment: Environment | undefined): string {
  return environment?.terragrunt === undefined ? folder : posix.dirname(environment.terragrunt);
}
