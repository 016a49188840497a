import { attributeOf } from "../../hcl/walk.ts";
import { LIMITS } from "../../limits.ts";
import type { Files } from "../files.ts";
import type { Environment } from "../model.ts";
import { blocksOfType, type Module, readModule } from "../modules/module.ts";
import { automaticVarFiles, type VarFiles } from "./var-files.ts";
import { type NamedWorkspace, workspacesOf } from "./workspaces.ts";

/** The environments that a root module's var files and workspaces make. There is at least one. */
export function findEnvironments(
  files: Files,
  folder: string,
  varFiles: VarFiles,
  usesWorkspace: boolean,
): Environment[] {
  const automatic = automaticVarFiles(folder, files.list(folder));
  const plain = { name: "", varFiles: automatic };
  if (!usesWorkspace && varFiles.candidates(folder).length === 0) return [plain];
  const module = readModule(files, folder);
  const declared = new Set(blocksOfType(module, "variable").flatMap(({ labels }) => labels));
  const named = varFiles
    .environments(folder, declared)
    .map((each) => ({ ...each, varFiles: [...automatic, ...each.varFiles] }));
  const workspaces = (environment: Environment) =>
    usesWorkspace ? workspacesOf(files, module, environment.varFiles) : [];
  if (named.length === 0) {
    const found = withinLimit(workspaces(plain), files).map(({ name }) => ({ ...plain, name, workspace: name }));
    return found.length > 0 ? found : [plain];
  }
  const all = appliesAlone(files, module, automatic) ? [{ ...plain, name: "default" }, ...named] : named;
  return all.map((each) => {
    // A var file goes with the workspace of its own name. Any other pairing would mix two environments.
    const workspace = workspaces(each).find(({ name }) => name === each.name || name.endsWith(`-${each.name}`))?.name;
    return workspace === undefined ? each : { ...each, workspace };
  });
}

function withinLimit(workspaces: readonly NamedWorkspace[], files: Files): NamedWorkspace[] {
  const limit = LIMITS.workspacesPerRoot;
  const firstCut = workspaces[limit];
  const message = `A root module names ${workspaces.length} workspaces, and only the limit of ${limit} were checked`;
  if (firstCut) files.notice("limit", firstCut.span, message);
  return workspaces.slice(0, limit);
}

/** Whether a `terraform.tfvars` makes an environment by itself, since it leaves no variable without a value. */
function appliesAlone(files: Files, module: Module, automatic: readonly string[]): boolean {
  if (!automatic.some((path) => /(^|\/)terraform\.tfvars(\.json)?$/.test(path))) return false;
  const given = new Set(automatic.flatMap((path) => files.parse(path)?.attributes.map(({ name }) => name) ?? []));
  return blocksOfType(module, "variable").every(
    ({ labels, body }) => given.has(labels[0] ?? "") || attributeOf(body, "default"),
  );
}
