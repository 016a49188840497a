import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { loadAll } from "js-yaml";
import type { Json, JsonObject } from "../../src/value/value.ts";
import type { ApiServer } from "../kubernetes-table/api-server.ts";
import { codeIn } from "./cases.ts";

interface PlannedInstance {
  readonly address: string;
  readonly mode: string;
  readonly type: string;
  /** `after_unknown` has the shape of `after`, with `true` wherever that lacks a value. */
  readonly change: { readonly after: Json; readonly after_unknown: Json };
}

/** A plan that has `errored` holds the instances that were planned before Terraform stopped. */
export interface Plan {
  readonly errored: boolean;
  readonly resource_changes?: readonly PlannedInstance[];
}

/** Its paths are absolute. */
export interface PlannerOptions {
  /** As for `terraform init -plugin-dir`. With none, providers are downloaded. */
  readonly pluginFolders: readonly string[];
  /** Charts as `<chart>-<version>/` or `.tgz`. The helm provider downloads any other. */
  readonly charts?: string;
}

/** Plans folders with the terraform on PATH, all against one API server. */
export class Planner {
  constructor(
    readonly server: ApiServer,
    readonly options: PlannerOptions,
  ) {}

  /** `error` is Terraform's first. There is no plan if it stopped before it began one. */
  async plan(folder: string): Promise<{ plan?: Plan; error?: string }> {
    const scratch = [".terraform", ".terraform.lock.hcl", "plan.bin"].map((name) => join(folder, name));
    const links = this.#linkCharts(folder);
    try {
      const plugins = this.options.pluginFolders.map((each) => `-plugin-dir=${each}`);
      const error = await this.server
        .withCrds(crdsIn(join(folder, "crds")), async () => {
          await this.#terraform(folder, "init", "-input=false", ...plugins);
          await this.#terraform(folder, "plan", "-input=false", "-out=plan.bin");
        })
        .then(() => undefined, firstError);
      if (!existsSync(join(folder, "plan.bin"))) return { error };
      return { plan: JSON.parse(await this.#terraform(folder, "show", "-json", "plan.bin")), error };
    } finally {
      for (const path of [...scratch, ...links]) rmSync(path, { recursive: true, force: true });
    }
  }

  async #terraform(cwd: string, command: string, ...flags: string[]): Promise<string> {
    // The user's own TF_VAR_ and KUBE_ variables would change the plan, or lead to a real cluster.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(TF_(?!PLUGIN_)|KUBE|HELM_)/.test(name));
    const env = { ...Object.fromEntries(inherited), CHECKPOINT_DISABLE: "1", KUBE_CONFIG_PATH: this.server.kubeconfig };
    const options = { cwd, env, maxBuffer: 2 ** 28 };
    return (await promisify(execFile)("terraform", [command, "-no-color", ...flags], options)).stdout;
  }

  /** Helm prefers a folder that is named like the chart to the repository's copy. */
  #linkCharts(folder: string): string[] {
    const { charts } = this.options;
    if (!charts) return [];
    const code = codeIn(folder);
    return readdirSync(charts).flatMap((entry) => {
      const [, name, version] = /^(.+?)-v?(\d+\.\d+\.\d+.*?)(?:\.tgz)?$/.exec(entry) ?? [];
      const isNamed =
        code.includes(`"${name}"`) && [`"${version}"`, `"v${version}"`].some((text) => code.includes(text));
      if (!name || !isNamed || existsSync(join(folder, name))) return [];
      symlinkSync(join(charts, entry), join(folder, name));
      return join(folder, name);
    });
  }
}

function crdsIn(folder: string): JsonObject[] {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files.flatMap((file) => loadAll(readFileSync(join(folder, file), "utf8")).filter(Boolean) as JsonObject[]);
}

/** Anything but Terraform's own refusal, such as a missing program, is thrown on. */
function firstError(failure: { stderr?: string }): string {
  const error = /^Error: .*/m.exec(failure.stderr ?? "")?.[0];
  if (!error) throw failure;
  return error;
}
