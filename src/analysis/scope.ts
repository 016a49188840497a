import { posix } from "node:path";
import { isSkipped } from "../config/exclusions.ts";
import type { Target } from "../resources/target.ts";
import { spanKey } from "../workspace/span.ts";
import { isWithin } from "../workspace/workspace.ts";
import { chainOf } from "./change/blocks.ts";
import { homeOf } from "./occurrence.ts";
import type { AnalysisRequest } from "./request.ts";
import type { Deployment } from "./revision.ts";

/** The blocks that are on in some environment, and those that are off in some. */
export function switchesOf(deployments: readonly Deployment[]): { on: string[]; off: string[] } {
  const targets = deployments.flatMap(({ targets }) => targets);
  const blocksThat = (areOff: boolean): string[] => [
    ...new Set(targets.filter(({ resource }) => (resource.enabled === "off") === areOff).map(blockOf)),
  ];
  return { on: blocksThat(false), off: blocksThat(true) };
}

/** Whether a resource was asked about. One that is off is checked as if on, but only if its block is on nowhere. */
export function scopeOf(
  deployments: readonly Deployment[],
  { paths, config, workspace }: AnalysisRequest,
  blocksThatAreOn: readonly string[] = switchesOf(deployments).on,
): (target: Target) => boolean {
  const units = new Map(
    deployments.map(({ root, environment }) => [
      placeKey({ root: root.folder, environment: environment.name }),
      environment.terragrunt,
    ]),
  );
  const on = new Set(blocksThatAreOn);
  const folders = paths?.map((path) => workspace.realPath(path) ?? path);
  return (target) => {
    const { resource } = target;
    const places = [resource.rootFolder, ...chainOf(resource).map(({ span }) => span.file)];
    const unit = units.get(placeKey(target));
    // A file that is given stands for the root module that reads it, which is how findRoots chose the roots.
    const isAsked = folders?.some(
      (path) =>
        workspace.kind(path) === "file" ||
        isWithin(resource.rootFolder, path) ||
        places.some((place) => isWithin(path, place)) ||
        (unit !== undefined && (isWithin(path, unit) || isWithin(posix.dirname(unit), path))),
    );
    const isOffHere = resource.enabled === "off" && on.has(blockOf(target));
    return (
      isAsked !== false && !isOffHere && ![homeOf(target).file, places[1] ?? ""].some((file) => isSkipped(config, file))
    );
  };
}

function blockOf({ resource }: Target): string {
  return chainOf(resource)
    .map(({ span }) => spanKey(span))
    .join(" ");
}

/** Names a root module in one environment. */
export function placeKey({ root, environment }: Pick<Target, "root" | "environment">): string {
  return JSON.stringify([root, environment]);
}

/** The request as the base is asked it: also about the places that files in its paths have come from. */
export function askedOfBase(request: AnalysisRequest): AnalysisRequest {
  const { paths, base } = request;
  if (!paths || !base) return request;
  const former = base.changes.flatMap(({ path, previousPath }) =>
    previousPath && paths.some((asked) => isWithin(asked, path)) ? previousPath : [],
  );
  return { ...request, paths: [...paths, ...former] };
}
