import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { HELMIGNORE, isLeftOut } from "../../helm/helmignore.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { folderWorkspace } from "../../workspace/folder.ts";
import { isRemote } from "../../workspace/mount.ts";
import { childPath, type Workspace } from "../../workspace/workspace.ts";
import { checkPackage } from "../archive.ts";
import { isSourceFailure, SourceError, shown } from "../error.ts";
import { isPrivateFile } from "../private-files.ts";
import { Quota } from "../quota.ts";
import type { ChartCopies } from "./chart-copies.ts";
import { type Dependency, missingDependencies } from "./dependencies.ts";
import { readFolder } from "./read-folder.ts";
import { type ChartReference, qualifiedName, remoteReference } from "./reference.ts";
import { notAChart, refused } from "./refusal.ts";

export interface LocalChartContext {
  readonly workspace: Workspace;
  readonly copies: ChartCopies;
  /** Present if `dependency_update` is set. */
  readonly fetch?: (reference: ChartReference) => Promise<ChartFiles>;
}

/** A chart's files by their paths, or its archive. */
type Content = Map<string, Buffer> | Buffer;

/** A chart as it lies in the workspace, and the dependencies that its charts/ lacks. */
interface BareChart {
  readonly path: string;
  readonly content: Content;
  readonly missing: readonly Dependency[];
  /** How its .helmignore spoils it, as a clause. helm refuses `content` for that. */
  readonly fault?: string;
}

export interface FoundChart {
  readonly files: ChartFiles;
  /** The workspace path of a chart that is a folder of the repository. */
  readonly folder?: string;
  /** Dependencies that were read from their `file://` paths, though the provider would find them missing. */
  readonly unfetched?: readonly string[];
  /** A tfvars or state file lies in the chart's folder, and so counts towards its digest. */
  readonly holdsPrivateFile?: boolean;
}

const UNLOADABLE = `its ${HELMIGNORE} has a rule that Helm refuses, or that leaves out Chart.yaml`;

/** Copies a chart out of the workspace, so that helm never sees a link or a path that a pull request chose. */
export async function copyLocalChart(path: string, context: LocalChartContext): Promise<FoundChart> {
  const { workspace, copies } = context;
  const quota = new Quota();
  const chart = await readOwnFiles(path, workspace, quota).catch(async (error: unknown) => {
    throw error instanceof SourceError ? refused(error, await notAChart(workspace, path)) : error;
  });
  const names = context.fetch ? [] : [...new Set(chart.missing.map(({ name }) => shown(name)))];
  const whole = await withDependencies(chart, context, quota, 0).catch((error: unknown) => {
    throw isSourceFailure(error) && names.length > 0 ? refused(error, { kind: "no-dependency", names }) : error;
  });
  const files = placeAt("chart", whole);
  return {
    files: copies.of(files, Buffer.isBuffer(whole) ? "chart.tgz" : "chart"),
    ...([...files.keys()].some(isPrivateFile) && { holdsPrivateFile: true }),
    ...(!Buffer.isBuffer(whole) && !isRemote(path) && { folder: path }),
    ...(names.length > 0 && { unfetched: names }),
  };
}

async function readOwnFiles(path: string, workspace: Workspace, quota: Quota): Promise<BareChart> {
  if (workspace.kind(path) === "file") return { path, content: await readPackage(workspace, path, quota), missing: [] };
  if (workspace.kind(childPath(path, "Chart.yaml")) !== "file") {
    throw new SourceError(`Helm takes the folder ${shown(path)} for the chart, and it has no Chart.yaml`);
  }
  const { files: content, isIgnored } = await readFolder(workspace, path, quota);
  if (!isIgnored) return { path, content, missing: [], fault: UNLOADABLE };
  const missing = await missingDependencies(content);
  // Whoever fetches a dependency saves it under this name.
  const hidden = missing.find(({ name, version }) => isLeftOut(isIgnored, `charts/${name}-${version}.tgz`, "file"));
  if (!hidden) return { path, content, missing };
  return { path, content, missing: [], fault: `its ${HELMIGNORE} leaves out its dependency ${shown(hidden.name)}` };
}

async function withDependencies(
  { path, content, missing, fault }: BareChart,
  context: LocalChartContext,
  quota: Quota,
  depth: number,
): Promise<Content> {
  const { workspace } = context;
  if (depth > LIMITS.chartDependencyDepth) {
    throw new LimitError(`its dependencies nest deeper than the limit of ${LIMITS.chartDependencyDepth}`);
  }
  if (Buffer.isBuffer(content)) return content;
  // helm is shown neither a dependency's rules nor an update, so it cannot speak for those.
  if (fault && depth > 0) throw new SourceError(`its dependency at ${shown(path)} cannot be loaded, as ${fault}`);
  if (fault && fault !== UNLOADABLE && context.fetch) throw new SourceError(fault);
  // Helm packs a dependency, which hides its files from these rules. They have been applied to the chart's own.
  if (missing.length > 0) content.delete(HELMIGNORE);
  for (const [index, dependency] of missing.entries()) {
    const linked =
      dependency.repository.startsWith("file://") &&
      (await readOwnFiles(linkedPath(workspace, path, dependency), workspace, quota));
    const subchart = linked
      ? await withDependencies(linked, context, quota, depth + 1)
      : await fetchDependency(dependency, context, quota);
    // Helm knows a subchart by its Chart.yaml, so the file's name can be a safe one.
    const place = `charts/${dependency.name.replace(/[^a-z\d-]/gi, "-").slice(0, 100)}-${index}`;
    for (const [name, bytes] of placeAt(place, subchart)) content.set(name, bytes);
  }
  return content;
}

async function readPackage(workspace: Workspace, path: string, quota: Quota): Promise<Buffer> {
  await workspace.prefetch([path]);
  const archive = workspace.read(path) ?? Buffer.alloc(0);
  quota.addFile(archive.length);
  await checkPackage(archive);
  return archive;
}

function linkedPath(workspace: Workspace, chart: string, { name, repository }: Dependency): string {
  const target = repository.slice("file://".length);
  const path = posix.isAbsolute(target) ? undefined : workspace.realPath(posix.join(chart, target));
  if (!path) throw new SourceError(`its dependency ${shown(name)} is at a path that the repository does not have`);
  return path;
}

async function fetchDependency(dependency: Dependency, { fetch }: LocalChartContext, quota: Quota): Promise<Content> {
  const { name, version } = dependency;
  const repository = dependency.repository.replace(/^(@|alias:)/, "");
  const missing = `its dependency ${shown(name)} is missing from charts/`;
  if (!repository) throw new SourceError(`${missing}, and names no repository`);
  if (!fetch) throw new SourceError(`${missing}, and \`dependency_update\` is not set`);
  try {
    const { path } = await fetch(remoteReference(qualifiedName(name, repository), repository, version));
    if (statSync(path).isDirectory()) return (await readFolder(folderWorkspace(path), ".", quota)).files;
    quota.addFile(statSync(path).size);
    return await readFile(path);
  } catch (error) {
    throw isSourceFailure(error) ? new SourceError(`${missing}, and ${error.message}`) : error;
  }
}

function placeAt(place: string, content: Content): Map<string, Buffer> {
  if (Buffer.isBuffer(content)) return new Map([[`${place}.tgz`, content]]);
  return new Map([...content].map(([name, bytes]) => [`${place}/${name}`, bytes]));
}
