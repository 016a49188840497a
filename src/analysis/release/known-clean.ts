import { helmInput } from "../../helm/input.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { silentSuspects, valueSuspects } from "../../rules/registry.ts";
import type { Scene } from "../../rules/rule.ts";
import { toJson } from "../../value/tree.ts";
import type { Context, Target } from "../context.ts";
import { digestOf } from "../renders.ts";
import type { Release } from "./arguments.ts";

/** All that a verdict depends on. Equal values can have different suspects, as `1.10` and `1.1` do, so those count too. */
export function verdictContent(release: Release, files: ChartFiles, scene: Scene, { config }: Context): unknown {
  const { documents, entries } = release.input;
  const texts = [
    documents.map(toJson),
    entries.map(({ argument, name, value, type }) => [argument, name.value, toJson(value), type?.value]),
  ];
  const suspects = [...valueSuspects(scene), ...silentSuspects(scene, undefined)].map(({ rule, path, wrote }) => [
    rule,
    path,
    wrote,
  ]);
  return [{ ...release, input: texts }, files.digest, helmInput(scene.root), suspects, config.kubernetes];
}

export async function isKnownClean(
  content: unknown,
  { resource }: Target,
  { verdicts, crds }: Context,
): Promise<boolean> {
  const kinds = await verdicts.read(content);
  if (!kinds) return false;
  for (const [apiVersion, kind, digest] of kinds) {
    if (digestOf((await crds.inFiles(apiVersion, kind, resource.rootFolder)) ?? null) !== digest) return false;
  }
  verdicts.hits += 1;
  return true;
}
