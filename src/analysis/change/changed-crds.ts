import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { ObjectType } from "../../kubernetes/names.ts";
import { isCustom } from "../../kubernetes/served/served.ts";
import { unlessPastLimit } from "../../limits.ts";
import { Memo, once } from "../../memo.ts";
import { DEFINES_A_KIND, definedBy } from "../../resources/stages/definitions.ts";
import type { Target } from "../../resources/target.ts";
import { readText } from "../../workspace/workspace.ts";
import { installedBy, kindsNamedIn, openAlone, typesMadeBy, upgradedBy } from "../cluster/installers.ts";
import type { Revision } from "../revision.ts";
import { placeKey } from "../scope.ts";

type Changed = readonly { readonly before?: Target; readonly after?: Target }[];

/** The resources with an object whose CRD is changed: in one of the files, or by one of the changed resources. */
export async function withChangedCrd(
  targets: readonly Target[],
  changed: Changed,
  paths: ReadonlySet<string>,
  old: Revision,
  head: Revision,
): Promise<Target[]> {
  const filed = once(async () => [
    ...(await kindsInFiles(old, head, paths)),
    ...(await kindsInFiles(head, old, paths)),
  ]);
  const upgraded = new Memo<Promise<string[]>>();
  const answers = new Memo<Promise<boolean>>();

  /** A release is judged only by the CRDs of its own root module and environment. */
  const besideOf = ({ root, environment }: Target): Changed =>
    changed.filter(({ before, after = before }) => after?.root === root && after.environment === environment);

  async function isChanged(type: ObjectType, target: Target, installers: Changed): Promise<boolean> {
    const inFiles = (await filed()).some((kind) => kind === type.kind || kind === ANY_KIND);
    const specsIn = async ({ crdFiles, context }: Revision, side: "before" | "after"): Promise<unknown[]> => {
      const sides = installers.flatMap((pair) => (pair[side] ? openAlone(pair[side], context) : []));
      const specs = await Promise.all(
        sides.map(async (each) => [(await installedBy(each, type))?.body.spec, each.target.resource.enabled]),
      );
      const file = inFiles ? await crdFiles.find(type, target.resource.rootFolder) : undefined;
      return [file?.body.spec, ...specs.filter(([spec]) => spec)];
    };
    const key = JSON.stringify([
      type,
      inFiles && target.resource.rootFolder,
      installers !== changed && placeKey(target),
    ]);
    return answers.get(key, async () => !isDeepStrictEqual(await specsIn(old, "before"), await specsIn(head, "after")));
  }

  async function isReached(target: Target): Promise<boolean> {
    const subject = openAlone(target, head.context);
    const written = subject.objectType?.();
    if (written) return isCustom(written) && isChanged(written, target, changed);
    if (!subject.owner?.release) return false;
    const beside = besideOf(target);
    const kinds = [
      ...(await filed()),
      ...(await upgraded.get(placeKey(target), () => kindsUpgraded(beside, old, head))),
    ];
    for (const type of await typesMadeBy(
      subject,
      kinds.filter((kind) => kind !== ANY_KIND),
    ))
      if (await isChanged(type, target, beside)) return true;
    return false;
  }

  const found = await pLimit(2 * availableParallelism()).map(targets, async (target) =>
    // One that cannot be asked counts as reached, so that it says why.
    (await isReached(target).catch(() => true)) ? [target] : [],
  );
  return found.flat();
}

/** The kinds whose CRD these resources add, alter or take away. */
async function kindsUpgraded(changed: Changed, old: Revision, head: Revision): Promise<string[]> {
  const kinds = await pLimit(availableParallelism()).map(changed, async ({ before, after }) => {
    const was = before ? await upgradedBy(openAlone(before, old.context)) : [];
    const is = after ? await upgradedBy(openAlone(after, head.context)) : [];
    const isKept = (spec: unknown): boolean =>
      [was, is].every((side) => side.some((each) => isDeepStrictEqual(each.spec, spec)));
    return [...was, ...is].filter(({ spec }) => !isKept(spec)).map((each) => String(definedBy(each).kind));
  });
  return kinds.flat();
}

/** Stands for what a file that cannot be read may define. */
const ANY_KIND = "\0";

/** The kinds in the files that a revision looks for definitions in, and that the other has not, or has otherwise. */
async function kindsInFiles(
  { workspace, crdFiles }: Revision,
  other: Revision,
  paths: ReadonlySet<string>,
): Promise<string[]> {
  const files = (await crdFiles.paths()).filter((path) => {
    const real = workspace.realPath(path) ?? path;
    return paths.has(real) || real !== other.workspace.realPath(path);
  });
  await workspace.prefetch(files);
  return files.flatMap((file) => {
    const text = unlessPastLimit(() => readText(workspace, file) ?? "");
    if (text === undefined) return ANY_KIND;
    return DEFINES_A_KIND.test(text) ? kindsNamedIn(text).filter((kind) => !DEFINES_A_KIND.test(kind)) : [];
  });
}
