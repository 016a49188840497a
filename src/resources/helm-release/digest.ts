import { digestOf } from "../../digest.ts";
import type { FoundChart } from "../../sources/charts/local.ts";
import { inputDigestOf } from "../inputs.ts";
import type { Context, Target } from "../target.ts";
import type { Release } from "./arguments.ts";

/** All that a verdict depends on, with no YAML read. Undefined for a chart with a secret: a digest can be searched for. */
export function releaseDigest(
  release: Release,
  chart: FoundChart,
  target: Target,
  { config }: Context,
): string | undefined {
  if (chart.holdsPrivateFile) return undefined;
  return digestOf([
    { ...release, input: undefined },
    inputDigestOf(target),
    [chart.files.digest, chart.files.isBehindImageIndex, chart.folder !== undefined, chart.unfetched],
    config.kubernetes,
  ]);
}
