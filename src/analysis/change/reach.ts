import { posix } from "node:path";
import { Schemas } from "../../kubernetes/schemas.ts";
import { LimitError } from "../../limits.ts";
import { readText, type Workspace } from "../../workspace/workspace.ts";
import { knownText, type Target } from "../context.ts";
import { DEFINES_A_KIND } from "../crd-catalogue.ts";
import { headOf, manifestOf } from "../manifest/read-manifest.ts";
import { findChartFiles } from "../release/find-chart.ts";
import { digestOf } from "../renders.ts";
import type { Base } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { inputsOf } from "./inputs.ts";

/** A resource that a change reaches, before and after. One side is absent if it was added or removed. */
export interface Pair {
  readonly before?: Target;
  readonly after?: Target;
}

/** The resources whose arguments, local chart or CRD differ from the base's. */
export async function reachedBy(base: Base, head: Revision, old: Revision): Promise<Pair[]> {
  const paths = base.changes.flatMap(({ path, previousPath }) => (previousPath ? [path, previousPath] : [path]));
  const appeared = paths.filter(
    (path) => (head.workspace.kind(path) === undefined) !== (old.workspace.kind(path) === undefined),
  );
  const changed = new Set([...paths, ...appeared.flatMap(foldersAbove)]);
  const deployments = await head.deployments();
  const isTouched = ({ reads }: Deployment): boolean => [...changed].some((path) => reads.has(path));
  const mayChangeCrds =
    (await holdsDefinition(paths, head.workspace, old.workspace)) ||
    deployments.some((each) => isTouched(each) && each.targets.some(isRelease));
  const isCandidate = (deployment: Deployment): boolean =>
    isTouched(deployment) ||
    deployment.targets.some((target) =>
      isRelease(target) ? hasLocalChart(target) : mayChangeCrds && customKindOf(target),
    );

  const candidates = new Set(deployments.filter(isCandidate).map(({ root }) => root.folder));
  const current = new Set(deployments.map(({ root }) => root.folder));
  const oldRoots = candidates.size > 0 || appeared.length > 0 ? await old.roots() : [];
  const before = await old.deployments(oldRoots.filter(({ folder }) => candidates.has(folder) || !current.has(folder)));
  const left = new Map(before.flatMap(({ targets }) => targets).map((target) => [placeOf(target, base), target]));

  const pairs: Pair[] = [];
  for (const after of deployments.filter(({ root }) => candidates.has(root.folder)).flatMap(({ targets }) => targets)) {
    const was = left.get(placeOf(after));
    left.delete(placeOf(after));
    if (!was || (await differ(was, after, old, head, mayChangeCrds))) pairs.push({ before: was, after });
  }
  return [...pairs, ...[...left.values()].map((removed) => ({ before: removed }))];
}

function foldersAbove(path: string): string[] {
  return path === "." ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];
}

/** With a base, a renamed root module gets the place that it has now. */
function placeOf({ resource, environment }: Target, base?: Base): string {
  const file = (resource.calls[0] ?? resource.block).span.file;
  const renamed = base?.changes.find(({ previousPath }) => previousPath === file)?.path;
  return JSON.stringify([
    renamed && posix.dirname(file) === resource.rootFolder ? posix.dirname(renamed) : resource.rootFolder,
    environment,
    resource.address,
  ]);
}

function isRelease({ resource }: Target): boolean {
  return resource.type === "helm_release";
}

function hasLocalChart({ resource, charts }: Target): boolean {
  const [chart, repository] = ["chart", "repository"].map(
    (name) => knownText(resource.arguments.get(name)?.value) ?? "",
  );
  return [chart, `${repository}/${chart}`].some(
    (path) => path && charts.kind(posix.join(resource.rootFolder, path)) !== undefined,
  );
}

function customKindOf({ resource }: Target): [apiVersion: string, kind: string] | undefined {
  const manifest = manifestOf(resource);
  const { apiVersion, kind } = manifest ? headOf(manifest) : {};
  return apiVersion && kind && !Schemas.builtIn().knows(apiVersion, kind) ? [apiVersion, kind] : undefined;
}

async function holdsDefinition(paths: readonly string[], ...workspaces: Workspace[]): Promise<boolean> {
  const files = paths.filter((path) => /\.(ya?ml|json|tf|tftpl|tpl)$/.test(path));
  await Promise.all(workspaces.map((workspace) => workspace.prefetch(files)));
  try {
    return workspaces.some((workspace) => files.some((file) => DEFINES_A_KIND.test(readText(workspace, file) ?? "")));
  } catch (error) {
    if (error instanceof LimitError) return true;
    throw error;
  }
}

async function differ(
  before: Target,
  after: Target,
  old: Revision,
  head: Revision,
  mayChangeCrds: boolean,
): Promise<boolean> {
  if (inputsOf(before.resource) !== inputsOf(after.resource)) return true;
  if (isRelease(after)) {
    if (!hasLocalChart(after) && !hasLocalChart(before)) return false;
    const [was, is] = await Promise.all([findChartFiles(before, old.context), findChartFiles(after, head.context)]);
    return was.found?.digest !== is.found?.digest;
  }
  const kind = mayChangeCrds && customKindOf(after);
  if (!kind) return false;
  const [was, is] = await Promise.all([
    old.context.crds.find(...kind, before.resource.rootFolder),
    head.context.crds.find(...kind, after.resource.rootFolder),
  ]);
  return digestOf(was?.spec ?? null) !== digestOf(is?.spec ?? null);
}
