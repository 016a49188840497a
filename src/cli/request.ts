import { homedir } from "node:os";
import { join, posix } from "node:path";
import type { Engine } from "../analysis/engine.ts";
import type { AnalysisRequest, Base } from "../analysis/request.ts";
import { type Config, withKubeVersion } from "../config/config.ts";
import { CONFIG_FILE, loadConfig } from "../config/load.ts";
import { isCodeFile } from "../hcl/file-names.ts";
import type { Notice } from "../report/report.ts";
import { filesBelow, type Workspace } from "../workspace/workspace.ts";
import type { Checkout } from "./checkout.ts";
import type { AnalysisOptions, CheckOptions } from "./options.ts";

export interface PreparedRequest {
  readonly request: AnalysisRequest;
  /** Mistakes in the settings file. */
  readonly notices: readonly Notice[];
}

/** A request for the files as they are now. Throws a sentence for the user if there is nothing to ask about. */
export async function prepareRequest(
  checkout: Checkout,
  options: Partial<CheckOptions>,
  workspace = checkout.open(),
): Promise<PreparedRequest> {
  const { varFiles, isUnnamed } = checkout;
  const isAnywhere =
    options.plan !== undefined && isUnnamed && !checkout.paths.some((path) => holdsTerraform(workspace, path));
  const paths = isAnywhere ? ["."] : checkout.paths;
  const base =
    options.base === undefined ? undefined : (await import("./base.ts")).baseAt(checkout, options.base, workspace);
  // A change may remove the last of it.
  if (!paths.some((path) => holdsTerraform(workspace, path) || (base && holdsTerraform(base.workspace, path)))) {
    const places = paths
      .map((path) => checkout.display(path))
      .map((path) => (path === "." ? "this folder" : `"${path}"`));
    throw new Error(`There is no Terraform in ${places.join(" or ")}; name a folder that holds .tf files.`);
  }
  const { config, notices } = await loadConfig(workspace);
  const exported = exportedVariables(process.env);
  const request: AnalysisRequest = {
    workspace,
    config,
    memory: { checkout: checkout.root, keyFile: keyFileOf(process.env) },
    dataFolder: dataFolder(process.env),
    // HashiCorp's parser is slow to load, and only needed where a fix is written or becomes a suggestion.
    skipSyntaxGate: !options.fix && options.format !== "sarif" && options.format !== "rdjson",
    ...(!paths.includes(".") && { paths }),
    ...(varFiles.length > 0 && { varFiles }),
    ...(options.var && { variables: Object.fromEntries(options.var.map(parseVariable)) }),
    ...(exported.length > 0 && { exported: Object.fromEntries(exported) }),
    ...(base && { base: await withOwnVersion(base, config) }),
  };
  return { request, notices };
}

/** Lays `--plan` over a request. The plan is read and fitted once, so that it still holds once a fix has edited the code. */
export async function plannerOf(
  checkout: Checkout,
  { plan }: AnalysisOptions,
  { request }: PreparedRequest,
  engine: Engine,
): Promise<(prepared: PreparedRequest) => PreparedRequest> {
  if (plan === undefined) return (prepared) => prepared;
  const planned = await (await import("./plan.ts")).plannedBy(plan, checkout, request, engine);
  // They have served to find its root module and environment, all of which is then checked.
  return ({ request: { paths, varFiles, exported, ...rest }, notices }) => ({
    request: { ...rest, ...planned },
    notices,
  });
}

/** The working tree's settings count for both revisions, but a version in them describes the cluster of its time. */
async function withOwnVersion(base: Base, config: Config): Promise<Base> {
  if (!base.changes.some(({ path }) => path === CONFIG_FILE)) return base;
  const { version } = (await loadConfig(base.workspace)).config.kubernetes;
  return { ...base, config: withKubeVersion(config, version) };
}

function holdsTerraform(workspace: Workspace, path: string): boolean {
  const isTerraform = (file: string): boolean => isCodeFile(file) || posix.basename(file) === "terragrunt.hcl";
  if (workspace.kind(path) === "file") return isTerraform(path);
  for (const file of filesBelow(workspace, path, (name) => name !== ".terraform" && name !== "node_modules")) {
    if (isTerraform(file)) return true;
  }
  return false;
}

/** Only a TF_DATA_DIR below the root module is followed. */
function dataFolder({ TF_DATA_DIR: folder }: NodeJS.ProcessEnv): string {
  const path = posix.normalize(folder || ".").replace(/\/$/, "");
  return /^(\.{0,2}(\/|$)|\w:)/.test(path) ? ".terraform" : path;
}

/** It lies outside the cache, which pipelines pass around. */
function keyFileOf({ XDG_STATE_HOME }: NodeJS.ProcessEnv): string {
  return join(XDG_STATE_HOME || join(homedir(), ".local", "state"), "helmproof", "key");
}

function exportedVariables(env: NodeJS.ProcessEnv): [name: string, value: string][] {
  return Object.entries(env).flatMap(([key, value = ""]) => {
    const name = /^TF_VAR_(.+)$/.exec(key)?.[1];
    return name ? [[name, value]] : [];
  });
}

function parseVariable(argument: string): [name: string, value: string] {
  const [, name, value = ""] = /^([^=\s]+)=(.*)$/s.exec(argument) ?? [];
  // The argument may be a secret that lost its name, so it is not repeated.
  if (!name) throw new Error("--var takes NAME=VALUE, as in --var replicas=3.");
  return [name, value];
}
