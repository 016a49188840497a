import { posix } from "node:path";
import { isVarFile } from "../../hcl/file-names.ts";
import { parseFile } from "../../hcl/parse.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { unlessPastLimit } from "../../limits.ts";
import { childPath, listWithDeadLinks, readText, type Workspace } from "../../workspace/workspace.ts";
import { GIVES_VERSION, MAKES_CLUSTER } from "../clusters/kinds.ts";
import { RESOURCE_TYPES } from "../modules/module.ts";
import { installedModule, isLocalSource, sourceFiles } from "../modules/source-files.ts";
import { TERRAGRUNT_FILE } from "./terragrunt.ts";

const SKIPPED_FOLDERS = new Set([".terraform", ".terragrunt-cache", ".terragrunt-stack", "node_modules"]);
const RESOURCE_TYPE = new RegExp(RESOURCE_TYPES.join("|"));
const MODULE_BLOCK = /^[\s\uFEFF]{0,8}module[ \t]|"module"\s*:/m;
const LOCAL_SOURCE = /source"?[ \t]*[=:]\s*"\./;
const COMPUTED_SOURCE = /\bsource"?[ \t]*[=:](?!\s*"[^"$%\n]*"[ \t\r]*(?:[,}#/]|$))/m;
const PROVIDER_BLOCK = /^[ \t]*provider[ \t]+["\w]/m;
const CLUSTER_WORD = /helm|kube|k8s|k3s|(?<![a-z])(?:eks|aks|gke)(?![a-z])/i;

/** The files that decide a repository's layout, found by their names alone. */
export interface Survey {
  /** The source files of each folder that has any. */
  readonly modules: ReadonlyMap<string, readonly string[]>;
  readonly varFiles: readonly string[];
  readonly terragruntFiles: readonly string[];
}

/** What a glance at a folder's text tells. Only files that may call a local module are parsed. */
export interface Outline {
  readonly localCalls: readonly string[];
  readonly hasRemoteCalls: boolean;
  /** A `source` that is no plain string. Only an evaluation tells where it leads. */
  readonly hasComputedCalls: boolean;
  /** It may hold a resource to check, or has a file that cannot be read and must be reported. */
  readonly needsEvaluation: boolean;
  readonly configuresProviders: boolean;
  readonly mentionsCluster: boolean;
  /** It has a cluster's resource, or gives a version of Kubernetes to a module of another host. */
  readonly mayMakeCluster: boolean;
  readonly usesWorkspace: boolean;
}

export function isSurveyed(folderName: string): boolean {
  return !SKIPPED_FOLDERS.has(folderName);
}

export function survey(workspace: Workspace, dataFolder?: string): Survey {
  const found = { modules: new Map<string, string[]>(), varFiles: [] as string[], terragruntFiles: [] as string[] };
  const pending = ["."];
  for (const folder of pending) {
    if (dataFolder && `/${folder}`.endsWith(`/${dataFolder}/modules`)) continue;
    const entries = listWithDeadLinks(workspace, folder);
    const sources = sourceFiles(folder, entries);
    if (sources.length > 0) found.modules.set(folder, sources);
    for (const { name, kind, isLink } of entries) {
      const path = childPath(folder, name);
      if (kind === "folder" && !isLink && isSurveyed(name)) pending.push(path);
      if (kind === "file" && isVarFile(name)) found.varFiles.push(path);
      if (kind === "file" && name === TERRAGRUNT_FILE) found.terragruntFiles.push(path);
    }
  }
  return found;
}

export function outlineOf(workspace: Workspace, folder: string, files: readonly string[]): Outline {
  const texts = files.map((file) => textWithinLimit(workspace, file));
  const mentions = (pattern: RegExp) => texts.some((text) => text !== undefined && pattern.test(text));
  const parsed = files.flatMap((file, index) => {
    const text = texts[index];
    return text !== undefined && mayCallLocalModule(text) ? [parseFile(workspace.realPath(file) ?? file, text)] : [];
  });
  const sources = parsed
    .flatMap(({ node }) => node?.blocks.filter((block) => block.type === "module") ?? [])
    .map((call) => constantText(attributeOf(call.body, "source")));
  const local = sources.flatMap((source = "") => (isLocalSource(source) && !installedModule(source) ? source : []));
  // UTF-16 with no BOM is valid UTF-8, in which NULs part the letters of every word.
  const isUnread = texts.includes(undefined) || mentions(/\0/) || parsed.some(({ error }) => error);
  const found = local.flatMap((source) => workspace.realPath(posix.join(folder, source.replaceAll("\\", "/"))) ?? []);
  // A folder that is missing, or lies in a submodule, may hold anything too.
  const hasRemoteCalls =
    found.length < sources.length || texts.some((text = "") => MODULE_BLOCK.test(text) && !mayCallLocalModule(text));
  return {
    localCalls: found,
    hasRemoteCalls,
    hasComputedCalls: sources.includes(undefined),
    needsEvaluation: mentions(RESOURCE_TYPE) || isUnread,
    configuresProviders: mentions(PROVIDER_BLOCK),
    mentionsCluster: mentions(CLUSTER_WORD),
    mayMakeCluster: mentions(MAKES_CLUSTER) || (hasRemoteCalls && mentions(GIVES_VERSION)),
    usesWorkspace: mentions(/(terraform|tofu)\.workspace/),
  };
}

function mayCallLocalModule(text: string): boolean {
  return LOCAL_SOURCE.test(text) || (MODULE_BLOCK.test(text) && COMPUTED_SOURCE.test(text));
}

/** Undefined for a file that is too large or not UTF-8. */
export function textWithinLimit(workspace: Workspace, file: string): string | undefined {
  return unlessPastLimit(() => readText(workspace, file));
}
