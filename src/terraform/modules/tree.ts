import { posix } from "node:path";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { LIMITS } from "../../limits.ts";
import type { Files } from "../files.ts";
import type { ModuleFetcher } from "../model.ts";
import { blocksOfType, checkedTypeOf, type Module, readModule } from "./module.ts";
import { installedModule, isLocalSource, sourceFiles } from "./source-files.ts";

/** A folder's module, and those that it calls. A folder that is called many times is one node. */
export interface ModuleNode {
  readonly module: Module;
  /** By the name of the call. A module that is out of reach is missing. */
  readonly children: Map<string, ModuleNode>;
  /** Whether it, or a module below it, has a resource to check. */
  leadsToResources: boolean;
}

type Place = { readonly folder: string; readonly package: string } | { readonly reason: string };

/** Paths that are written out in a call of `file` or `templatefile`, which can be fetched before they are needed. */
const PLAIN_FILE_ARGUMENT = /file\(\s*"(?:\$\{path\.module\}\/)?([^"$\n]{1,200})"/g;

/** Reads and fetches modules before anything is evaluated, which lets the evaluator be synchronous. */
export class ModuleLoader {
  readonly #nodes = new Map<string, ModuleNode>();
  readonly #fetched = new Map<string, Promise<Place>>();

  constructor(
    readonly files: Files,
    readonly fetchModule: ModuleFetcher,
  ) {}

  get modules(): Module[] {
    return Array.from(this.#nodes.values(), (node) => node.module);
  }

  async load(rootFolder: string): Promise<ModuleNode> {
    await this.#prefetchSources([rootFolder]);
    const root = this.#read(rootFolder);
    for (let level = [root], depth = 1; level.length > 0; depth += 1) {
      level = await this.#loadCalls(level, root.module, depth);
    }
    await this.files.workspace.prefetch(this.modules.flatMap((module) => this.#namedFiles(module)));
    markResources([...this.#nodes.values()]);
    return root;
  }

  fetch(source: string, version: string | undefined): Promise<Place> {
    const key = JSON.stringify([source, version]);
    const place =
      this.#fetched.get(key) ??
      this.fetchModule(source, version).then((fetched): Place => {
        if (!fetched.ok) return fetched;
        const mount = this.files.workspace.mount(fetched.name, fetched.files);
        return { package: mount, folder: posix.join(mount, fetched.folder, ".") };
      });
    this.#fetched.set(key, place);
    return place;
  }

  /** Returns the modules that were not loaded before. */
  async #loadCalls(callers: readonly ModuleNode[], root: Module, depth: number): Promise<ModuleNode[]> {
    const calls = await Promise.all(
      callers.flatMap((caller) =>
        blocksOfType(caller.module, "module").map(async (call) => {
          return { caller, call, folder: await this.#follow(call, caller.module, root, depth) };
        }),
      ),
    );
    await this.#prefetchSources(calls.flatMap(({ folder }) => folder ?? []));
    const known = this.#nodes.size;
    for (const { caller, call, folder } of calls) {
      if (folder) caller.children.set(call.labels[0] ?? "", this.#nodes.get(folder) ?? this.#read(folder));
    }
    return [...this.#nodes.values()].slice(known);
  }

  async #follow(call: Block, caller: Module, root: Module, depth: number): Promise<string | undefined> {
    if (depth > LIMITS.moduleDepth || this.#nodes.size + this.#fetched.size > LIMITS.modulesPerRoot) {
      const limit = depth > LIMITS.moduleDepth ? `${LIMITS.moduleDepth} levels of` : LIMITS.modulesPerRoot;
      this.files.notice("limit", call.header, `A root module calls more than the limit of ${limit} modules`);
      return undefined;
    }
    const place = await this.#place(call, caller, root);
    const folder = "folder" in place ? this.files.find(place.folder) : undefined;
    if (folder && this.files.workspace.kind(folder) === "folder") return folder;
    const reason = "reason" in place ? place.reason : "Its folder does not exist in the repository or the package.";
    this.files.notice("module", call.header, `The module ${call.labels[0]} was not read. ${reason}`);
    return undefined;
  }

  async #place(call: Block, caller: Module, root: Module): Promise<Place> {
    const source = constantText(attributeOf(call.body, "source"));
    if (source === undefined) return { reason: "Its source is not a plain string." };
    if (!isLocalSource(source)) return this.fetch(source, constantText(attributeOf(call.body, "version")));
    const folder = posix.join(caller.folder, source.replaceAll("\\", "/"), ".");
    const installed = installedModule(folder);
    const owner = installed && root.blocks.get(`module.${installed.name}`);
    const ownerSource = owner && constantText(attributeOf(owner.body, "source"));
    if (!ownerSource || isLocalSource(ownerSource)) return { folder, package: "." };
    const place = await this.#place(owner, root, root);
    return "reason" in place ? place : { ...place, folder: posix.join(place.package, installed.folder) };
  }

  #read(folder: string): ModuleNode {
    const node = { module: readModule(this.files, folder), children: new Map(), leadsToResources: false };
    this.#nodes.set(folder, node);
    return node;
  }

  #prefetchSources(folders: readonly string[]): Promise<void> {
    const unread = [...new Set(folders)].filter((folder) => !this.#nodes.has(folder));
    return this.files.workspace.prefetch(unread.flatMap((folder) => sourceFiles(folder, this.files.list(folder))));
  }

  #namedFiles({ folder, blocks }: Module): string[] {
    const holders = new Set([...blocks.values()].filter(checkedTypeOf).map((block) => block.span.file));
    const matches = [...holders].flatMap((file) => [...(this.files.text(file) ?? "").matchAll(PLAIN_FILE_ARGUMENT)]);
    return matches.map(([, path = ""]) => posix.join(folder, path));
  }
}

function markResources(nodes: readonly ModuleNode[]): void {
  let found = nodes.filter((node) => [...node.module.blocks.values()].some(checkedTypeOf));
  while (found.length > 0) {
    for (const node of found) node.leadsToResources = true;
    found = nodes.filter(
      (node) => !node.leadsToResources && [...node.children.values()].some((child) => child.leadsToResources),
    );
  }
}
