import { posix } from "node:path";
import { isSkipped } from "../config/exclusions.ts";
import type { Target } from "../resources/target.ts";
import { spanKey } from "../workspace/span.ts";
import { isWithin } from "../workspace/workspace.ts";
import { homeOf } from "./occurrence.ts";
import type { AnalysisRequest } from "./request.ts";
import type { Deployment } from "./revision.ts";

/** Whether a resource was asked about. One that is off is checked as if on, but only if it is off in every environment. */
export function scopeOf(
  deployments: readonly Deployment[],
  { paths, config, workspace }: AnalysisRequest,
): (target: Target) => boolean {
  const blockOf = ({ resource }: Target): string =>
    [...resource.calls, resource.block].map(({ span }) => spanKey(span)).join(" ");
  const all = deployments.flatMap(({ targets }) => targets);
  const units = new Map(
    deployments.map(({ root, environment }) => [placeOf(root.folder, environment.name), environment.terragrunt]),
  );
  const on = new Set(all.filter(({ resource }) => resource.enabled !== "off").map(blockOf));
  const folders = paths?.map((path) => workspace.realPath(path) ?? path);
  return (target) => {
    const { resource } = target;
    const places = [resource.rootFolder, ...[...resource.calls, resource.block].map(({ span }) => span.file)];
    const unit = units.get(placeOf(target.root, target.environment));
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

function placeOf(root: string, environment: string): string {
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
