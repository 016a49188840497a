import { posix } from "node:path";
import { unlessPastLimit } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import type { FetchedModule, ModuleCall, ModuleFetcher } from "../../terraform/model.ts";
import { isRemote, subtree } from "../../workspace/mount.ts";
import { isWithin, readText, type Workspace } from "../../workspace/workspace.ts";
import { SourceError } from "../error.ts";
import { itemsAt, textAt } from "../untyped.ts";
import { isRecordedAs } from "./address.ts";

/** An entry of `modules.json`. */
interface Installation {
  readonly key: string;
  readonly source: string;
  /** Empty unless the module comes from a registry. */
  readonly version: string;
  /** From the root module's folder. */
  readonly folder: string;
}

export interface InstalledOptions {
  readonly workspace: Workspace;
  /** Terraform's own folder, from each root module. */
  readonly dataFolder: string;
  /** For a base: `init` ran on the change, where the same call may have another name. */
  readonly underAnyName: boolean;
}

const ABSOLUTE = /^(\/|\w:[/\\])/;
const NOT_INSTALLED = "Run `terraform init`, and helmproof reads its copy.";
const STALE = "The copy that `terraform init` fetched is of another source or version, so run that again.";

/** Takes the copy that `terraform init` left for a call, where Terraform would. Any other module is fetched. */
export function installedFirst(options: InstalledOptions, fetchModule: ModuleFetcher): ModuleFetcher {
  const { workspace, dataFolder, underAnyName } = options;
  const records = new Memo<Installation[]>();
  return async (source, constraint, call) => {
    // Terragrunt runs `init` for a fetched root in a cache of its own.
    if (!call || isRemote(call.root)) return fetchModule(source, constraint);
    const store = posix.join(call.root, dataFolder, "modules");
    const all = records.get(store, () => readRecord(workspace, `${store}/modules.json`));
    const own = all.filter(({ key }) => key === call.key);
    const ofSource = all.filter((each) => isRecordedAs(source, each.source));
    const dependsOnCaller = ofSource.length > 0;
    const named = ofSource.filter((each) => own.includes(each));
    let advice = own.length > 0 ? STALE : NOT_INSTALLED;
    for (const each of underAnyName ? [...named, ...ofSource] : named) {
      if (!(await fits(each.version, constraint))) continue;
      const copy = open(workspace, store, call, each);
      if (copy) return { ...copy, dependsOnCaller };
      advice = NOT_INSTALLED;
    }
    const fetched = { ...(await fetchModule(source, constraint)), dependsOnCaller };
    // `init` only links to a folder of this machine.
    return fetched.ok || ABSOLUTE.test(source) ? fetched : { ...fetched, reason: `${fetched.reason} ${advice}` };
  };
}

function readRecord(workspace: Workspace, path: string): Installation[] {
  try {
    return itemsAt(JSON.parse(unlessPastLimit(() => readText(workspace, path)) ?? "{}"), "Modules").map((item) => ({
      key: textAt(item, "Key"),
      source: textAt(item, "Source"),
      version: textAt(item, "Version"),
      folder: textAt(item, "Dir").replaceAll("\\", "/"),
    }));
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

async function fits(version: string, constraint = ""): Promise<boolean> {
  if (!constraint.trim()) return true;
  const { chooseModuleVersion } = await import("./constraint.ts");
  try {
    return chooseModuleVersion([version], constraint) !== undefined;
  } catch (error) {
    if (error instanceof SourceError) return false;
    throw error;
  }
}

/** Each package is a folder right inside the store, and the module may lie further down in it. */
function open(workspace: Workspace, store: string, call: ModuleCall, record: Installation): FetchedModule | undefined {
  const [realStore, path] = [store, posix.join(call.root, record.folder)].map((each) => workspace.realPath(each));
  if (!realStore || !path || path === realStore || !isWithin(realStore, path)) return undefined;
  if (workspace.kind(path) !== "folder") return undefined;
  const [name = "", ...inner] = posix.relative(realStore, path).split("/");
  const top = posix.join(realStore, name);
  return { ok: true, name: top, files: subtree(workspace, top), folder: inner.join("/") || "." };
}
