import { attributeOf } from "../../hcl/walk.ts";
import { childPath, type Workspace } from "../../workspace/workspace.ts";
import type { Environment } from "../model.ts";
import { blocksOfType, type Module } from "../modules/module.ts";
import { EXAMPLE_FOLDER } from "./module-graph.ts";
import { textWithinLimit } from "./survey.ts";

const MODULES_FOLDER = /(?:^|[-_])modules?$/i;
const ENVIRONMENTS_FOLDER = /^(?:envs?|environments?|stages?|live)$/i;

/** Whether a root only shows or tests how a module is called. `envs/test`, or a folder with a state, is deployed. */
export function isExample(root: Module, environment: Environment): boolean {
  const names = root.folder.split("/");
  return (
    names.some((name, at) => EXAMPLE_FOLDER.test(name) && !ENVIRONMENTS_FOLDER.test(names[at - 1] ?? "")) &&
    !hasBackend(root) &&
    environment.terragrunt === undefined
  );
}

/** Whether a root is a module for others to call: nothing shows that it is applied, and something that it is offered. */
export function isLibrary(workspace: Workspace, root: Module, environment: Environment): boolean {
  const entries = workspace.list(root.folder);
  const isApplied =
    environment.terragrunt !== undefined ||
    environment.variables !== undefined ||
    environment.varFiles.length > 0 ||
    hasBackend(root) ||
    entries.some(({ name }) => name === ".terraform.lock.hcl");
  if (isApplied) return false;
  const isAmongModules = root.folder.split("/").some((name) => MODULES_FOLDER.test(name));
  const needsInputs = blocksOfType(root, "variable").some(({ body }) => !attributeOf(body, "default"));
  // A component configures its providers, and gets its inputs and its state from a tool such as Atmos.
  if (root.settings.some(({ type }) => type === "provider")) return isAmongModules && needsInputs;
  if (isAmongModules || (needsInputs && root.folder !== ".")) return true;
  // A README that cannot be read gets the benefit of the doubt.
  return entries.some(({ kind, name }) =>
    kind === "folder"
      ? /^_?examples?$/.test(name)
      : /^readme(\.md)?$/i.test(name) &&
        /\bmodule\b/i.test(textWithinLimit(workspace, childPath(root.folder, name)) ?? "module"),
  );
}

function hasBackend({ settings }: Module): boolean {
  return settings.some(({ body }) => body.blocks.some(({ type }) => type === "backend" || type === "cloud"));
}
