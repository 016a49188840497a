import { digestOf } from "../../digest.ts";
import { Schemas } from "../../kubernetes/schemas.ts";
import { LimitError } from "../../limits.ts";
import { DEFINES_A_KIND } from "../../resources/crd-catalogue.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import { readText, type Workspace } from "../../workspace/workspace.ts";
import { installedDefinition } from "../installed-definitions.ts";
import type { Revision } from "../revision.ts";

/** The custom resources whose CRD is changed: in one of the files, or by one of the resources. */
export async function withChangedCrd(
  targets: readonly Target[],
  changed: readonly { readonly before?: Target; readonly after?: Target }[],
  paths: readonly string[],
  old: Revision,
  head: Revision,
): Promise<Target[]> {
  const inFiles = await holdsDefinition(paths, head.workspace, old.workspace);
  if (!inFiles && changed.length === 0) return [];
  const sides = [
    { revision: old, installers: changed.flatMap(({ before }) => before ?? []) },
    { revision: head, installers: changed.flatMap(({ after }) => after ?? []) },
  ];
  const isChanged = async (apiVersion: string, kind: string, rootFolder: string): Promise<boolean> => {
    const [was, is] = await Promise.all(
      sides.map(async ({ revision: { context }, installers }) => [
        inFiles && (await context.crds.inFiles(apiVersion, kind, rootFolder))?.spec,
        (await installedDefinition(installers, { apiVersion, kind }, rootFolder, context))?.spec,
      ]),
    );
    return digestOf(was) !== digestOf(is);
  };

  const answers = new Map<string, boolean>();
  const found: Target[] = [];
  for (const target of targets) {
    const { apiVersion, kind } = openResource(target, head.context).objectType?.() ?? {};
    if (!apiVersion || !kind || Schemas.builtIn().knows(apiVersion, kind)) continue;
    const key = JSON.stringify([apiVersion, kind, inFiles && target.resource.rootFolder]);
    if (!answers.has(key)) answers.set(key, await isChanged(apiVersion, kind, target.resource.rootFolder));
    if (answers.get(key)) found.push(target);
  }
  return found;
}

async function holdsDefinition(paths: readonly string[], ...workspaces: Workspace[]): Promise<boolean> {
  const files = paths.filter((path) => /\.(ya?ml|json)$/.test(path));
  await Promise.all(workspaces.map((workspace) => workspace.prefetch(files)));
  try {
    return workspaces.some((workspace) => files.some((file) => DEFINES_A_KIND.test(readText(workspace, file) ?? "")));
  } catch (error) {
    if (error instanceof LimitError) return true;
    throw error;
  }
}
