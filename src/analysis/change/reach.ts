import { posix } from "node:path";
import { inputsOf } from "../../resources/inputs.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import { foldersAbove } from "../../terraform/files.ts";
import type { Base } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { withChangedCrd } from "./changed-crds.ts";

/** A resource that a change reaches, before and after. One side is absent if it was added or removed. */
export interface Pair {
  readonly before?: Target;
  readonly after?: Target;
}

/** The resources whose arguments, local chart or CRD differ from the base's. */
export async function reachedBy(base: Base, head: Revision, old: Revision): Promise<Pair[]> {
  const paths = base.changes.flatMap(({ path, previousPath }) => (previousPath ? [path, previousPath] : [path]));
  const appeared = paths.filter((path) => head.workspace.kind(path) !== old.workspace.kind(path));
  const changed = [...new Set([...paths, ...appeared.flatMap(foldersAbove)])];
  const deployments = await head.deployments();
  const mayDiffer = ({ reads, targets }: Deployment): boolean =>
    changed.some((path) => reads.has(path)) || targets.some((target) => openResource(target, head.context).localChart);
  const current = new Set(deployments.map(({ root }) => root.folder));
  const removed =
    paths.length > 0 ? (await old.roots()).map(({ folder }) => folder).filter((folder) => !current.has(folder)) : [];
  const pairsIn = (folders: readonly string[]): Promise<Pair[]> => paired(new Set(folders), base, head, old);

  const direct: Pair[] = [];
  for (const pair of await pairsIn([...deployments.filter(mayDiffer).map(({ root }) => root.folder), ...removed])) {
    if (await differs(pair, old, head)) direct.push(pair);
  }
  const reached = new Set(direct.map(({ after }) => after));
  const others = deployments.flatMap(({ targets }) => targets).filter((target) => !reached.has(target));
  const redefined = new Set(await withChangedCrd(others, direct, paths, old, head));
  const indirect = await pairsIn([...redefined].map(({ resource }) => resource.rootFolder));
  return [...direct, ...indirect.filter(({ after }) => after && redefined.has(after))];
}

/** Every resource of these root modules, with its counterpart. */
async function paired(folders: ReadonlySet<string>, base: Base, head: Revision, old: Revision): Promise<Pair[]> {
  const targetsOf = async (revision: Revision): Promise<Target[]> => {
    const roots = (await revision.roots()).filter(({ folder }) => folders.has(folder));
    return (await revision.deployments(roots)).flatMap(({ targets }) => targets);
  };
  if (folders.size === 0) return [];
  const left = new Map((await targetsOf(old)).map((target) => [placeOf(target, base), target]));
  const pairs = (await targetsOf(head)).map((after) => {
    const before = left.get(placeOf(after));
    left.delete(placeOf(after));
    return { before, after };
  });
  return [...pairs, ...[...left.values()].map((before) => ({ before }))];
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

async function differs({ before, after }: Pair, old: Revision, head: Revision): Promise<boolean> {
  if (!before || !after || inputsOf(before.resource) !== inputsOf(after.resource)) return true;
  const charts = [openResource(before, old.context), openResource(after, head.context)].map((each) =>
    each.localChart?.(),
  );
  // A chart that cannot be read counts as changed, so that its resource says why.
  return Promise.all(charts).then(
    ([was, is]) => was !== is,
    () => true,
  );
}
