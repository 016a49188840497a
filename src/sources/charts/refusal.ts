import { posix } from "node:path";
import { isGzip } from "../../tar.ts";
import { isRemote } from "../../workspace/mount.ts";
import { childPath, isWithin, submodulesOf, type Workspace } from "../../workspace/workspace.ts";
import { readTarball } from "../archive.ts";
import { isSourceFailure, SourceError } from "../error.ts";

/** What Helm itself would refuse, as opposed to what helmproof could not reach. Paths are the workspace's. */
export type ChartRefusal =
  | { readonly kind: "no-version"; readonly nearest: readonly string[] }
  | { readonly kind: "no-chart"; readonly nearest: readonly string[] }
  | { readonly kind: "not-a-chart"; readonly path: string }
  | { readonly kind: "no-path"; readonly path: string }
  | { readonly kind: "no-dependency"; readonly names: readonly string[] };

export class RefusedError extends SourceError {
  readonly refusal: ChartRefusal;

  constructor(message: string, refusal: ChartRefusal) {
    super(message);
    this.refusal = refusal;
  }
}

/** The same failure, with what Helm would say if that is known. */
export function refused(error: Error, refusal: ChartRefusal | undefined): Error {
  return refusal ? new RefusedError(error.message, refusal) : error;
}

/** The same failure, where Helm may get another answer than helmproof did. */
export function unproven(error: unknown): unknown {
  return error instanceof RefusedError ? new SourceError(error.message) : error;
}

// What Helm makes of a path, where the workspace shows all that a checkout would.

export function missingPath(workspace: Workspace, rootFolder: string, name: string): ChartRefusal | undefined {
  const path = posix.join(rootFolder, name).replace(/\/$/, "");
  return isInSight(workspace, path) ? { kind: "no-path", path } : undefined;
}

export async function notAChart(workspace: Workspace, path: string): Promise<ChartRefusal | undefined> {
  if (!isInSight(workspace, path)) return undefined;
  const isNone =
    workspace.kind(path) === "file"
      ? await holdsNoChart(workspace.read(path) ?? Buffer.alloc(0))
      : workspace.kind(childPath(path, "Chart.yaml")) !== "file";
  return isNone ? { kind: "not-a-chart", path } : undefined;
}

/** Submodules, fetched modules and what `terraform init` makes can hold files that the workspace lacks. */
function isInSight(workspace: Workspace, path: string): boolean {
  if (isWithin("..", path) || isRemote(path) || path.split("/").includes(".terraform")) return false;
  return !submodulesOf(workspace).some((folder) => isWithin(folder, path));
}

/** Helm may read an archive that helmproof takes for damaged, and a checkout replaces a Git LFS pointer. */
async function holdsNoChart(file: Buffer): Promise<boolean> {
  if (!isGzip(file)) return !file.toString("utf8", 0, 100).startsWith("version https://git-lfs");
  try {
    return ![...(await readTarball(file)).keys()].some((name) => posix.basename(name) === "Chart.yaml");
  } catch (error) {
    if (isSourceFailure(error)) return false;
    throw error;
  }
}
