import { posix } from "node:path";
import { sentenceOf } from "../../errors.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { LimitError } from "../../limits.ts";
import { Memo, once } from "../../memo.ts";
import type { Notice } from "../../report/report.ts";
import { DEFINES_A_KIND, defines, namesKind, serves } from "../../resources/stages/definitions.ts";
import { isJsonObject } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import { EncodingError, filesBelow, foldersAbove, readText, type Workspace } from "../../workspace/workspace.ts";
import { loadYamlDocuments } from "../../yaml/json.ts";

export interface CrdFile {
  readonly body: JsonObject;
  /** The settings name its file. */
  readonly isListed: boolean;
  /** A chart's own file says what that chart would install, and little of what a cluster has. */
  readonly isOfChart: boolean;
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

/** The CRDs and ConstraintTemplates in a repository's files. Nothing is read until a custom kind asks for its own. */
export class CrdFiles {
  readonly #workspace: Workspace;
  readonly #globs: readonly string[];
  readonly #answers = new Memo<Promise<CrdFile | undefined>>();
  readonly #unread = new Map<string, LimitError>();
  readonly #files = once(() => this.#readFiles());
  #hasMissed = false;

  constructor(workspace: Workspace, globs: readonly string[]) {
    this.#workspace = workspace;
    this.#globs = globs;
  }

  /** The files that could not be read, once a definition was looked for in vain: one of them may hold it. */
  get notices(): Notice[] {
    return Array.from(this.#hasMissed ? this.#unread : [], ([file, error]) => ({
      kind: error instanceof EncodingError ? "unreadable" : "limit",
      file,
      line: 1,
      message: `${sentenceOf(error)} It may hold a CRD that was not found.`,
    }));
  }

  noteMiss(): void {
    this.#hasMissed = true;
  }

  /** One that does not serve the version is the answer only if no file has one that does. */
  find(type: ObjectType, rootFolder: string): Promise<CrdFile | undefined> {
    return this.#answers.get(JSON.stringify([type, rootFolder]), async () => {
      const files = nearestFirst(await this.#files(), ({ path }) => posix.dirname(path), rootFolder).sort(
        (a, b) => Number(b.isListed) - Number(a.isListed) || Number(a.isOfChart) - Number(b.isOfChart),
      );
      let other: CrdFile | undefined;
      for (const { path, text, isListed, isOfChart } of files.filter((file) => namesKind(file.text, type.kind))) {
        const bodies = text
          .split(/^---.*$/m)
          .filter((document) => DEFINES_A_KIND.test(document) && namesKind(document, type.kind))
          .flatMap((document) => this.#unlessCut(path, () => parsed(document)) ?? [])
          .filter((definition) => defines(definition, type));
        for (const body of bodies) {
          if (serves(body, type)) return { body, isListed, isOfChart };
          other ??= { body, isListed, isOfChart };
        }
      }
      return other;
    });
  }

  #isOfChart(path: string): boolean {
    return foldersAbove(path).some((folder) => this.#workspace.kind(posix.join(folder, "Chart.yaml")) === "file");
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

  async #readFiles(): Promise<(Omit<CrdFile, "body"> & { path: string; text: string })[]> {
    const [paths, isListed] = await Promise.all([this.paths(), this.#listed()]);
    await this.#workspace.prefetch(paths);
    return paths.flatMap((path) => {
      const text = this.#unlessCut(path, () => readText(this.#workspace, path)) ?? "";
      return DEFINES_A_KIND.test(text)
        ? [{ path, text, isListed: isListed(path), isOfChart: this.#isOfChart(path) }]
        : [];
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
