import { digestOf } from "../../digest.ts";
import { Schemas } from "../../kubernetes/schemas.ts";
import { LimitError } from "../../limits.ts";
import { DEFINES_A_KIND } from "../../resources/crd-catalogue.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import { readText } from "../../workspace/workspace.ts";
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
  const custom = targets.flatMap((target) => {
    const { apiVersion, kind } = openResource(target, head.context).objectType?.() ?? {};
    return apiVersion && kind && !Schemas.builtIn().knows(apiVersion, kind) ? [{ target, apiVersion, kind }] : [];
  });
  if (custom.length === 0) return [];
  const inFiles = (await holdsDefinition(head, old, paths)) || (await holdsDefinition(old, head, paths));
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
  for (const { target, apiVersion, kind } of custom) {
    const key = JSON.stringify([apiVersion, kind, inFiles && target.resource.rootFolder]);
    if (!answers.has(key)) answers.set(key, await isChanged(apiVersion, kind, target.resource.rootFolder));
    if (answers.get(key)) found.push(target);
  }
  return found;
}

/** The files in which a revision looks for definitions, and that the other has not, or has with other content. */
export async function changedCrdFiles(
  { workspace, context }: Revision,
  other: Revision,
  paths: readonly string[],
): Promise<string[]> {
  const changed = new Set(paths);
  const files = (await context.crds.paths()).filter((path) => {
    const real = workspace.realPath(path) ?? path;
    return changed.has(real) || real !== other.workspace.realPath(path);
  });
  await workspace.prefetch(files);
  return files;
}

async function holdsDefinition(revision: Revision, other: Revision, paths: readonly string[]): Promise<boolean> {
  const files = await changedCrdFiles(revision, other, paths);
  try {
    return files.some((file) => DEFINES_A_KIND.test(readText(revision.workspace, file) ?? ""));
  } catch (error) {
    if (error instanceof LimitError) return true;
    throw error;
  }
}
