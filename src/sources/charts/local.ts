import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { ChartFiles } from "../../helm/model.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { folderWorkspace } from "../../workspace/folder.ts";
import { childPath, type Workspace } from "../../workspace/workspace.ts";
import { sha256 } from "../digest.ts";
import { messageOf, SourceError, shown } from "../error.ts";
import { Quota } from "../quota.ts";
import type { Store } from "../store.ts";
import { type Dependency, missingDependencies } from "./dependencies.ts";
import { checkPackage } from "./package.ts";
import { readFolder } from "./read-folder.ts";
import { type ChartReference, qualifiedName, remoteReference } from "./reference.ts";

export interface LocalChartContext {
  readonly workspace: Workspace;
  readonly store: Store;
  /** Present if `dependency_update` is set. */
  readonly fetch?: (reference: ChartReference) => Promise<ChartFiles>;
}

/** A chart's files by their paths, or its archive. */
type Content = Map<string, Buffer> | Buffer;

/** Copies a chart out of the workspace, so that helm never sees a link or a path that a pull request chose. */
export async function copyLocalChart(path: string, context: LocalChartContext): Promise<ChartFiles> {
  const files = placeAt("chart", await readChart(path, context, new Quota(), 0));
  const digest = sha256([...files].map(([name, content]) => `${name}\0${sha256(content)}`).join("\0"));
  const key = ["local chart", digest];
  const folder = context.store.folder(key) ?? context.store.addFolder(key, files);
  return { path: join(folder, files.has("chart.tgz") ? "chart.tgz" : "chart"), digest };
}

async function readChart(path: string, context: LocalChartContext, quota: Quota, depth: number): Promise<Content> {
  const { workspace } = context;
  if (depth > LIMITS.chartDependencyDepth) {
    throw new LimitError(`its dependencies nest deeper than the limit of ${LIMITS.chartDependencyDepth}`);
  }
  if (workspace.kind(path) === "file") return readPackage(workspace, path, quota);
  if (workspace.kind(childPath(path, "Chart.yaml")) !== "file") {
    throw new SourceError(`Helm takes the folder ${shown(path)} for the chart, and it has no Chart.yaml`);
  }
  const files = await readFolder(workspace, path, quota);
  for (const [index, dependency] of (await missingDependencies(files)).entries()) {
    const content = dependency.repository.startsWith("file://")
      ? await readChart(linkedPath(workspace, path, dependency), context, quota, depth + 1)
      : await fetchDependency(dependency, context, quota);
    // Helm knows a subchart by its Chart.yaml, so the file's name can be a safe one.
    const place = `charts/${dependency.name.replace(/[^a-z\d-]/gi, "-").slice(0, 100)}-${index}`;
    for (const [name, bytes] of placeAt(place, content)) files.set(name, bytes);
  }
  return files;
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
    if (statSync(path).isDirectory()) return await readFolder(folderWorkspace(path), ".", quota);
    quota.addFile(statSync(path).size);
    return await readFile(path);
  } catch (error) {
    throw new SourceError(`${missing}, and ${messageOf(error)}`);
  }
}

function placeAt(place: string, content: Content): Map<string, Buffer> {
  if (Buffer.isBuffer(content)) return new Map([[`${place}.tgz`, content]]);
  return new Map([...content].map(([name, bytes]) => [`${place}/${name}`, bytes]));
}
