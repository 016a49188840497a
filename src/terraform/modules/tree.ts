import { posix } from "node:path";
import type { Block } from "../../hcl/syntax.ts";
import { LIMITS } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import type { Files } from "../files.ts";
import type { FetchedModule, ModuleCall, ModuleFetcher } from "../model.ts";
import { addressOf, computesSource } from "./address.ts";
import type { ModuleInstance } from "./instance.ts";
import { blocksOfType, checkedTypeOf, type Module, readModule } from "./module.ts";
import { installedModule, isLocalSource, sourceFiles } from "./source-files.ts";

/** A folder's module, and those that it calls. A folder that is called many times is one node, if all get the same below it. */
export interface ModuleNode {
  readonly module: Module;
  /** By the name of the call. A module that is out of reach is missing. */
  readonly children: Map<string, ModuleNode>;
}

type Place = Pick<FetchedModule, "dependsOnCaller"> &
  ({ readonly folder: string; readonly package: string } | { readonly reason: string });

/** Paths that are written out in a call of `file` or `templatefile`, which can be fetched before they are needed. */
const PLAIN_FILE_ARGUMENT = /file\(\s*"(?:\$\{path\.module\}\/)?([^"$\n]{1,200})"/g;

/** A loaded module, and the instance of it in which the sources of its calls are evaluated. */
interface Visit {
  /** The names of the calls that first led to it. */
  readonly names: readonly string[];
  /** The folders of the modules on that way, with its own. */
  readonly folders: readonly string[];
  readonly node: ModuleNode;
  readonly instance: ModuleInstance;
}

/** Reads and fetches modules before any resource is evaluated, which lets the evaluator be synchronous. */
export class ModuleLoader {
  /** Whether a `source` or `version` could not be worked out. */
  hasUnknownSource = false;
  readonly #modules = new Map<string, Module>();
  readonly #visits = new Map<string, Visit>();
  readonly #places = new Memo<Promise<Place>>();
  readonly #fetched = new Set<string>();
  /** Once a called module computes a source, what lies below a folder depends on who calls it. */
  #sharesFolders = true;
  /** So it does for these alone, below which `terraform init` has left a copy for each caller. */
  readonly #unshared = new Set<string>();
  /** Those whose node a second call has got. */
  readonly #shared = new Set<string>();

  constructor(
    readonly files: Files,
    readonly fetchModule: ModuleFetcher,
  ) {}

  get nodes(): ModuleNode[] {
    return Array.from(this.#visits.values(), ({ node }) => node);
  }

  /** `instantiate` gives the root module its inputs. */
  async load(rootFolder: string, instantiate: (root: ModuleNode) => ModuleInstance): Promise<ModuleNode> {
    await this.#prefetchSources([rootFolder]);
    this.#visits.clear();
    this.#shared.clear();
    const root = this.#visit({ names: [], folders: [rootFolder] }, rootFolder, instantiate);
    for (let level = [root], depth = 1; level.length > 0; depth += 1) {
      level = await this.#loadCalls(level, root, depth);
      if (this.#sharesFolders && level.some(({ node }) => blocksOfType(node.module, "module").some(computesSource))) {
        this.#sharesFolders = false;
        return this.load(rootFolder, instantiate);
      }
      if ([...this.#unshared].some((folder) => this.#shared.has(folder))) return this.load(rootFolder, instantiate);
    }
    await this.files.workspace.prefetch([...this.#modules.values()].flatMap((module) => this.#namedFiles(module)));
    return root.node;
  }

  fetch(source: string, version: string | undefined, call?: ModuleCall): Promise<Place> {
    this.#fetched.add(JSON.stringify([source, version]));
    return this.#places.get(JSON.stringify([source, version, call]), async () => {
      const fetched = await this.fetchModule(source, version, call);
      if (!fetched.ok) return fetched;
      const mount = this.files.workspace.mount(fetched.name, fetched.files);
      return {
        package: mount,
        folder: posix.join(mount, fetched.folder, "."),
        dependsOnCaller: fetched.dependsOnCaller,
      };
    });
  }

  /** Returns the modules that were not loaded before. */
  async #loadCalls(callers: readonly Visit[], root: Visit, depth: number): Promise<Visit[]> {
    const calls = await Promise.all(
      callers.flatMap((caller) =>
        blocksOfType(caller.node.module, "module").map(async (call) => {
          return { caller, call, folder: await this.#follow(call, caller, root, depth) };
        }),
      ),
    );
    await this.#prefetchSources(calls.flatMap(({ folder }) => folder ?? []));
    const known = this.#visits.size;
    for (const { caller, call, folder } of calls) {
      if (!folder) continue;
      const [name = ""] = call.labels;
      const names = [...caller.names, name];
      const earlier = this.#visits.get(this.#keyOf(names, folder));
      if (earlier) this.#shared.add(folder);
      if (!earlier && !this.#hasRoom(call, depth)) continue;
      const instantiate = (node: ModuleNode) =>
        caller.instance.child(call, node, { suffix: "", scope: caller.instance.scope });
      caller.node.children.set(
        name,
        (earlier ?? this.#visit({ names, folders: [...caller.folders, folder] }, folder, instantiate)).node,
      );
    }
    return [...this.#visits.values()].slice(known);
  }

  #hasRoom(call: Block, depth: number): boolean {
    if (depth <= LIMITS.moduleDepth && this.#visits.size + this.#fetched.size <= LIMITS.modulesPerRoot) return true;
    const limit = depth > LIMITS.moduleDepth ? `${LIMITS.moduleDepth} levels of` : LIMITS.modulesPerRoot;
    this.files.notice("limit", call.header, `A root module calls more than the limit of ${limit} modules`);
    return false;
  }

  async #follow(call: Block, caller: Visit, root: Visit, depth: number): Promise<string | undefined> {
    if (!this.#hasRoom(call, depth)) return undefined;
    const place = await this.#place(call, caller, root);
    if (place.dependsOnCaller) for (const folder of caller.folders) this.#unshared.add(folder);
    const folder = "folder" in place ? this.files.find(place.folder) : undefined;
    if (folder && this.files.workspace.kind(folder) === "folder") return folder;
    const reason = "reason" in place ? place.reason : "Its folder does not exist in the repository or the package.";
    this.files.notice("module", call.header, `The module ${call.labels[0]} was not read. ${reason}`);
    return undefined;
  }

  async #place(call: Block, caller: Visit, root: Visit): Promise<Place> {
    const address = addressOf(call, caller.instance.scope);
    this.hasUnknownSource ||= "reason" in address;
    if ("reason" in address) return address;
    const fetch = ({ source, version }: { source: string; version?: string }, ...names: string[]) =>
      this.fetch(source, version, { root: root.node.module.folder, key: names.join(".") });
    if (!isLocalSource(address.source)) return fetch(address, ...caller.names, ...call.labels);
    const folder = posix.join(caller.node.module.folder, address.source.replaceAll("\\", "/"), ".");
    const installed = installedModule(folder);
    const ownerCall = installed && root.node.module.blocks.get(`module.${installed.name}`);
    const owner = ownerCall && addressOf(ownerCall, root.instance.scope);
    if (!owner || ("source" in owner && isLocalSource(owner.source))) return { folder, package: "." };
    const place = "reason" in owner ? owner : await fetch(owner, installed.name);
    return "reason" in place ? place : { ...place, folder: posix.join(place.package, installed.folder) };
  }

  #keyOf(names: readonly string[], folder: string): string {
    return this.#sharesFolders && !this.#unshared.has(folder) ? folder : JSON.stringify(names);
  }

  #visit(
    way: Pick<Visit, "names" | "folders">,
    folder: string,
    instantiate: (node: ModuleNode) => ModuleInstance,
  ): Visit {
    const module = this.#modules.get(folder) ?? readModule(this.files, folder);
    this.#modules.set(folder, module);
    const node = { module, children: new Map() };
    const visit = { ...way, node, instance: instantiate(node) };
    this.#visits.set(this.#keyOf(way.names, folder), visit);
    return visit;
  }

  #prefetchSources(folders: readonly string[]): Promise<void> {
    const unread = [...new Set(folders)].filter((folder) => !this.#modules.has(folder));
    return this.files.workspace.prefetch(unread.flatMap((folder) => sourceFiles(folder, this.files.list(folder))));
  }

  #namedFiles({ folder, blocks }: Module): string[] {
    const holders = new Set([...blocks.values()].filter(checkedTypeOf).map((block) => block.span.file));
    const matches = [...holders].flatMap((file) => [...(this.files.text(file) ?? "").matchAll(PLAIN_FILE_ARGUMENT)]);
    return matches.map(([, path = ""]) => posix.join(folder, path));
  }
}
