import { posix } from "node:path";
import { Schemas } from "../kubernetes/schemas.ts";
import { LimitError } from "../limits.ts";
import type { Notice } from "../report/report.ts";
import { isJsonObject } from "../value/path.ts";
import type { Json, JsonObject } from "../value/value.ts";
import { EncodingError } from "../workspace/decode.ts";
import { filesBelow, readText, type Workspace } from "../workspace/workspace.ts";
import { loadYamlDocuments } from "../yaml/load.ts";
import type { KubeObject } from "./model.ts";

export const DEFINES_A_KIND = /\b(CustomResourceDefinition|ConstraintTemplate)\b/;

/** Finds a definition among what the repository's Terraform installs. */
export type InstalledDefinitions = (
  apiVersion: string,
  kind: string,
  rootFolder: string,
) => Promise<JsonObject | undefined>;

export function groupOf(apiVersion: string): string {
  return apiVersion.split("/").slice(0, -1).join("/");
}

export function defines(definition: Json | undefined, apiVersion: string, kind: string): definition is JsonObject {
  return isJsonObject(definition) && Schemas.builtIn().withCrds([definition]).knows(apiVersion, kind);
}

export function definitionIn(objects: readonly KubeObject[], apiVersion: string, kind: string): JsonObject | undefined {
  return objects.find(
    (object) =>
      DEFINES_A_KIND.test(object.kind) && namesKind(object.text, kind) && defines(object.body, apiVersion, kind),
  )?.body;
}

export function namesKind(text: string, kind: string): boolean {
  return [`: ${kind}`, `"${kind}"`, `'${kind}'`].some((spelling) => text.includes(spelling));
}

/** Where several folders have a definition, the one nearest to the root module is likeliest to be in its cluster. */
export function nearestFirst<Item>(
  items: readonly Item[],
  folderOf: (item: Item) => string,
  rootFolder: string,
): Item[] {
  const steps = (item: Item): number =>
    posix
      .relative(rootFolder, folderOf(item))
      .split("/")
      .filter((step) => step === "..").length;
  return items.toSorted((a, b) => steps(a) - steps(b));
}

/** The CRDs and ConstraintTemplates of a repository. Nothing is read until a custom kind asks for its own. */
export class CrdCatalogue {
  readonly #workspace: Workspace;
  readonly #globs: readonly string[];
  readonly #installed: InstalledDefinitions;
  readonly #answers = new Map<string, Promise<JsonObject | undefined>>();
  readonly #unread = new Map<string, LimitError>();
  #hasMissed = false;
  #files: Promise<{ path: string; text: string; isListed: boolean }[]> | undefined;

  constructor(workspace: Workspace, globs: readonly string[], installed: InstalledDefinitions) {
    this.#workspace = workspace;
    this.#globs = globs;
    this.#installed = installed;
  }

  /** The files that could not be read, once a definition was looked for in vain: one of them may hold it. */
  get notices(): Notice[] {
    return Array.from(this.#hasMissed ? this.#unread : [], ([file, error]) => ({
      kind: error instanceof EncodingError ? "unreadable" : "limit",
      file,
      line: 1,
      message: `${error.message.replace(/\.?$/, ".")} It may hold a CRD that was not found.`,
    }));
  }

  async find(apiVersion: string, kind: string, rootFolder: string): Promise<JsonObject | undefined> {
    const definition =
      (await this.#search(apiVersion, kind, rootFolder)) ??
      (await this.#once(`installed ${apiVersion} ${kind} ${rootFolder}`, () =>
        this.#installed(apiVersion, kind, rootFolder),
      ));
    this.#hasMissed ||= !definition;
    return definition;
  }

  async inFiles(apiVersion: string, kind: string, rootFolder: string): Promise<JsonObject | undefined> {
    const definition = await this.#search(apiVersion, kind, rootFolder);
    this.#hasMissed ||= !definition;
    return definition;
  }

  #search(apiVersion: string, kind: string, rootFolder: string): Promise<JsonObject | undefined> {
    return this.#once(`file ${apiVersion} ${kind} ${rootFolder}`, async () => {
      this.#files ??= this.#readFiles();
      const files = nearestFirst(await this.#files, ({ path }) => posix.dirname(path), rootFolder).sort(
        (a, b) => Number(b.isListed) - Number(a.isListed),
      );
      for (const { path, text } of files.filter((file) => namesKind(file.text, kind))) {
        const documents = text
          .split(/^---.*$/m)
          .filter((document) => DEFINES_A_KIND.test(document) && namesKind(document, kind));
        const found = documents
          .flatMap((document) => this.#unlessCut(path, () => parsed(document)) ?? [])
          .find((definition) => defines(definition, apiVersion, kind));
        if (isJsonObject(found)) return found;
      }
      return undefined;
    });
  }

  /** The files in which definitions are looked for. */
  async paths(): Promise<string[]> {
    const isListed = await this.#listed();
    const all = [
      ...filesBelow(this.#workspace, ".", (name) => !/^(\.terraform|\.terragrunt-cache|node_modules)$/.test(name)),
    ];
    return all.filter((path) => /\.ya?ml$/.test(path) || isListed(path));
  }

  async #listed(): Promise<(path: string) => boolean> {
    if (this.#globs.length === 0) return () => false;
    const matches = (await import("picomatch")).default([...this.#globs], { dot: true });
    return (path) => matches(path) || matches(posix.dirname(path));
  }

  #once(key: string, find: () => Promise<JsonObject | undefined>): Promise<JsonObject | undefined> {
    const answer = this.#answers.get(key) ?? find();
    this.#answers.set(key, answer);
    return answer;
  }

  async #readFiles(): Promise<{ path: string; text: string; isListed: boolean }[]> {
    const [paths, isListed] = await Promise.all([this.paths(), this.#listed()]);
    await this.#workspace.prefetch(paths);
    return paths.flatMap((path) => {
      const text = this.#unlessCut(path, () => readText(this.#workspace, path)) ?? "";
      return DEFINES_A_KIND.test(text) ? [{ path, text, isListed: isListed(path) }] : [];
    });
  }

  #unlessCut<Result>(path: string, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.#unread.set(path, error);
      return undefined;
    }
  }
}

/** A file that only looks like YAML, such as a chart's template, defines nothing. */
function parsed(text: string): Json[] {
  try {
    return loadYamlDocuments(text).flatMap((document) =>
      isJsonObject(document) && Array.isArray(document.items) ? document.items : [document],
    );
  } catch (error) {
    if (error instanceof LimitError) throw error;
    return [];
  }
}
