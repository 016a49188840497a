import { join } from "node:path";
import { helmVersion } from "../helm/binary.ts";
import { Renders } from "../helm/renders.ts";
import type { Report } from "../report/report.ts";
import type { SourceSettings } from "../sources/settings.ts";
import { Sources } from "../sources/sources.ts";
import type { Root } from "../terraform/model.ts";
import type { Search } from "../terraform/plan/locate.ts";
import { analyse } from "./analyse.ts";
import { analyseByRoot } from "./by-root.ts";
import { EntryFolder } from "./cache/entry-folder.ts";
import { Vault } from "./cache/vault.ts";
import { cacheScopeOf, VerdictCache } from "./cache/verdicts.ts";
import { type Inspection, inspect } from "./inspect.ts";
import type { AnalysisRequest } from "./request.ts";
import { Revision, type Tools } from "./revision.ts";

export type { Inspection };

export interface EngineSettings {
  readonly helmBinary: string;
  /** If helm has been asked already. */
  readonly helmVersion?: Promise<string>;
  readonly sources: SourceSettings;
}

/** The way into the analysis. It remembers charts and renders, so it serves one owner's one review, and is then closed. */
export class Engine {
  readonly #tools: Omit<Tools, "config">;
  readonly #scope: Promise<string | undefined>;
  readonly #folders: Record<"verdicts" | "results", EntryFolder>;

  constructor({ helmBinary, helmVersion: version = helmVersion(helmBinary), sources }: EngineSettings) {
    // Started now, so that helm answers while the code is evaluated. A helm that fails is the render's to report.
    this.#scope = cacheScopeOf(helmBinary, version, sources.owner).catch(() => undefined);
    const folder = (name: string): EntryFolder => new EntryFolder(join(sources.cacheFolder, name));
    this.#folders = { verdicts: folder("verdicts"), results: folder("results") };
    const verdicts = new VerdictCache(this.#folders.verdicts, this.#scope);
    this.#tools = { sources: new Sources(sources), renders: new Renders(helmBinary), verdicts };
  }

  async analyse(request: AnalysisRequest): Promise<Report> {
    // With no scope, nothing is remembered: not even a digest of what a plan holds.
    const verdicts = request.plan
      ? new VerdictCache(this.#folders.verdicts, Promise.resolve(undefined))
      : this.#tools.verdicts;
    const tools = { ...this.#tools, verdicts, config: request.config };
    const isWhole = request.base || request.plan || request.withChanges;
    const report = await (isWhole ? analyse(request, tools) : analyseByRoot(request, tools, this.#vaultFor(request)));
    return { ...report, counts: { renders: tools.renders.count, cacheHits: tools.verdicts.hits } };
  }

  inspect(request: AnalysisRequest, address: string): Promise<Inspection[]> {
    return inspect(request, address, { ...this.#tools, config: request.config });
  }

  /** The root module and environment of a plan, for `request.plan`. Throws a sentence if the plan is of other code. */
  async locate(request: AnalysisRequest, search: Omit<Search, "workspace" | "fetchModule">): Promise<Root> {
    const { workspace, config } = request;
    const head = new Revision(workspace, request, { ...this.#tools, config });
    const { fetchModule } = head.inputsOf({ folder: ".", environments: [] });
    const { locatePlan } = await import("../terraform/plan/locate.ts");
    return locatePlan({ ...search, workspace, fetchModule }, request);
  }

  async close(): Promise<void> {
    await Promise.all([this.#tools.sources.close(), ...Object.values(this.#folders).map((folder) => folder.trim())]);
  }

  #vaultFor({ memory, config, dataFolder }: AnalysisRequest): Promise<Vault | undefined> | undefined {
    if (!memory) return undefined;
    return this.#scope.then((scope) =>
      scope
        ? Vault.open(this.#folders.results, memory.keyFile, [scope, memory.checkout, config, dataFolder])
        : undefined,
    );
  }
}
