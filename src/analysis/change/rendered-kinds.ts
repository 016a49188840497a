import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { digestOf } from "../../digest.ts";
import { unlessPastLimit } from "../../limits.ts";
import { DEFINES_A_KIND } from "../../resources/crd-catalogue.ts";
import type { Subject } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import { canonical } from "../../value/canonical.ts";
import { readText, type Workspace } from "../../workspace/workspace.ts";
import type { Revision } from "../revision.ts";
import { changedCrdFiles } from "./changed-crds.ts";

/** The releases that render an object whose CRD lies in one of the changed files, and differs from the base's. */
export async function renderingChangedKinds(
  targets: readonly Target[],
  paths: readonly string[],
  old: Revision,
  head: Revision,
): Promise<Target[]> {
  const subjects = targets.map((target) => openResource(target, head.context)).filter(({ chart }) => chart);
  const kinds = subjects.length > 0 ? await kindsDefinedIn(paths, old, head) : [];
  if (kinds.length === 0) return [];
  const found = await pLimit(2 * availableParallelism()).map(subjects, async (subject) =>
    // One that cannot be asked counts as reached, so that it says why.
    (await rendersChanged(subject, kinds, old).catch(() => true)) ? [subject.target] : [],
  );
  return found.flat();
}

async function rendersChanged(subject: Subject, kinds: readonly string[], { context }: Revision): Promise<boolean> {
  const [chart, values] = [await subject.chart?.(), subject.read()];
  const texts = [...(chart?.templates().values() ?? []), values ? canonical(values) : ""];
  if (!kinds.some((kind) => texts.some((text) => text.includes(kind)))) return false;
  for (const [apiVersion, kind, digest] of (await subject.simulate([])).outsideKinds ?? []) {
    const was = await context.crds.inFiles(apiVersion, kind, subject.target.resource.rootFolder);
    if (digestOf(was ?? null) !== digest) return true;
  }
  return false;
}

async function kindsDefinedIn(paths: readonly string[], old: Revision, head: Revision): Promise<string[]> {
  const textsOf = async (revision: Revision, other: Revision): Promise<string[]> =>
    (await changedCrdFiles(revision, other, paths)).map((file) => textOf(revision.workspace, file));
  const kinds = [...(await textsOf(old, head)), ...(await textsOf(head, old))]
    .filter((text) => DEFINES_A_KIND.test(text))
    .flatMap((text) => Array.from(text.matchAll(/\bkind"?: *["']?([A-Z]\w+)/g), ([, kind = ""]) => kind));
  return [...new Set(kinds)].filter((kind) => !DEFINES_A_KIND.test(kind));
}

/** No definition is taken from a file past the size limit. */
function textOf(workspace: Workspace, file: string): string {
  return unlessPastLimit(() => readText(workspace, file)) ?? "";
}
