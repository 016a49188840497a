import { posix } from "node:path";
import type { ChartFiles } from "../helm/model.ts";
import type { FetchedModule, ModuleFetcher } from "../terraform/model.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ChartsFolder } from "./charts/charts-folder.ts";
import { fetchChart } from "./charts/fetch-chart.ts";
import { copyLocalChart } from "./charts/local.ts";
import { type ChartReference, qualifiedName, remoteReference } from "./charts/reference.ts";
import { messageOf, SourceError, shown } from "./error.ts";
import { Memo } from "./memo.ts";
import { Modules } from "./modules/modules.ts";
import { openRemote, type Remote } from "./remote.ts";
import type { SourceSettings } from "./settings.ts";
import { Store } from "./store.ts";

export interface ChartRequest {
  readonly chart: string;
  readonly repository?: string;
  readonly version?: string;
  readonly devel: boolean;
  readonly dependencyUpdate: boolean;
  readonly workspace: Workspace;
  /** Terraform's working directory, to which a chart's path is relative. */
  readonly rootFolder: string;
}

export type FetchedChart =
  { readonly ok: true; readonly files: ChartFiles } | { readonly ok: false; readonly reason: string };

/** Charts and modules from anywhere. It remembers every answer, failures too: make a new one for each review. */
export class Sources {
  readonly #store: Store;
  readonly #remote: Remote;
  readonly #modules: Modules;
  readonly #chartsFolder: ChartsFolder | undefined;
  readonly #localCharts = new WeakMap<Workspace, Memo<Promise<ChartFiles>>>();
  readonly #remoteCharts = new Memo<Promise<ChartFiles>>();
  readonly #fetchedModules = new Memo<Promise<FetchedModule>>();

  constructor(settings: SourceSettings) {
    this.#store = new Store(settings.cacheFolder, settings.cacheBytes);
    this.#remote = openRemote(settings, this.#store);
    this.#modules = new Modules(this.#remote);
    this.#chartsFolder = settings.chartsFolder ? new ChartsFolder(settings.chartsFolder) : undefined;
  }

  async chart(request: ChartRequest): Promise<FetchedChart> {
    try {
      return { ok: true, files: await this.#findChart(request) };
    } catch (error) {
      return failure(`The chart ${shown(request.chart)} ${shown(request.version ?? "")}`, error);
    }
  }

  readonly module: ModuleFetcher = (source, version) =>
    this.#fetchedModules.get(JSON.stringify([source, version]), () =>
      this.#modules.fetch(source, version).catch((error) => failure(`The module ${shown(source)}`, error)),
    );

  async close(): Promise<void> {
    await this.#remote.http.close();
    await this.#store.close();
  }

  #findChart(request: ChartRequest): Promise<ChartFiles> {
    const { workspace, rootFolder, repository = "" } = request;
    const name = qualifiedName(request.chart, repository).trim();
    if (!name) throw new SourceError("its name is empty");
    const path = posix.isAbsolute(name) ? undefined : workspace.realPath(posix.join(rootFolder, name));
    if (path) return this.#localChart(path, request);
    const version = request.version?.trim() || (request.devel ? ">0.0.0-0" : "");
    return this.#remoteChart(remoteReference(name, repository, version));
  }

  #localChart(path: string, { workspace, dependencyUpdate }: ChartRequest): Promise<ChartFiles> {
    const charts = this.#localCharts.get(workspace) ?? new Memo();
    this.#localCharts.set(workspace, charts);
    const fetch = dependencyUpdate ? (reference: ChartReference) => this.#remoteChart(reference) : undefined;
    return charts.get(`${dependencyUpdate} ${path}`, () =>
      copyLocalChart(path, { workspace, store: this.#store, fetch }),
    );
  }

  #remoteChart(reference: ChartReference): Promise<ChartFiles> {
    return this.#remoteCharts.get(JSON.stringify(reference), async () => {
      const files = await this.#chartsFolder?.find(reference);
      return files ?? fetchChart(reference, this.#remote);
    });
  }
}

function failure(subject: string, error: unknown): { ok: false; reason: string } {
  return { ok: false, reason: `${subject.trim()} could not be read: ${messageOf(error)}.` };
}
