import { posix } from "node:path";
import { firstLineOf } from "../errors.ts";
import type { ChartFiles } from "../helm/model.ts";
import { Memo, oncePer } from "../memo.ts";
import type { FetchedModule, ModuleFetcher } from "../terraform/model.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Catalogue, type CatalogueAnswer } from "./catalogue/catalogue.ts";
import { ChartCopies } from "./charts/chart-copies.ts";
import { ChartsFolder } from "./charts/charts-folder.ts";
import { fetchChart } from "./charts/fetch-chart.ts";
import { copyLocalChart, type FoundChart } from "./charts/local.ts";
import { type ChartReference, NoPathError, qualifiedName, remoteReference } from "./charts/reference.ts";
import { type ChartRefusal, missingPath, RefusedError, refused } from "./charts/refusal.ts";
import { isSourceFailure, SourceError, shown } from "./error.ts";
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

export type { CatalogueAnswer, ChartRefusal };

export type FetchedChart =
  | ({ readonly ok: true } & FoundChart)
  | { readonly ok: false; readonly reason: string; readonly refusal?: ChartRefusal };

type Fetch = (reference: ChartReference) => Promise<ChartFiles>;

/** Charts, modules and public CRDs. It remembers every answer, failures too: make a new one for each review. */
export class Sources {
  readonly #store: Store;
  readonly #copies: ChartCopies;
  readonly #remote: Remote;
  readonly #modules: Modules;
  readonly #catalogue: Catalogue;
  readonly #chartsFolder: ChartsFolder | undefined;
  readonly #localCharts = oncePer((_: Workspace) => new Memo<Promise<FoundChart>>());
  readonly #remoteCharts = new Memo<Promise<ChartFiles>>();
  readonly #fetchedModules = new Memo<Promise<FetchedModule>>();

  constructor(settings: SourceSettings) {
    this.#store = new Store(settings.cacheFolder, settings.cacheBytes);
    this.#copies = new ChartCopies(this.#store);
    this.#remote = openRemote(settings, this.#store);
    this.#modules = new Modules(this.#remote);
    this.#catalogue = new Catalogue(this.#remote);
    this.#chartsFolder = settings.chartsFolder ? new ChartsFolder(settings.chartsFolder) : undefined;
  }

  /** Rejects only on a failure of helmproof's own. `onRemote` learns of each chart that does not come from the workspace. */
  chart(request: ChartRequest, onRemote?: (reference: ChartReference) => void): Promise<FetchedChart> {
    const fetch: Fetch = (reference) => {
      onRemote?.(reference);
      return this.#remoteChart(reference);
    };
    return outcomeOf(`${shown(request.chart)} ${shown(request.version ?? "")}`, this.#findChart(request, fetch));
  }

  /** Rejects only on a failure of helmproof's own. */
  remoteChart(reference: ChartReference): Promise<FetchedChart> {
    const found = this.#remoteChart(reference).then((files) => ({ files }));
    return outcomeOf(shown(reference.name), found);
  }

  /** Rejects only on a failure of helmproof's own. */
  readonly module: ModuleFetcher = (source, version) =>
    this.#fetchedModules.get(JSON.stringify([source, version]), () =>
      this.#modules.fetch(source, version).catch((error) => failure(`The module ${shown(source)}`, error)),
    );

  /** One version of a kind's CRD, from the public catalogue. Rejects only on a failure of helmproof's own. */
  cataloguedCrd(apiVersion: string, kind: string): Promise<CatalogueAnswer> {
    return this.#catalogue.crd(apiVersion, kind);
  }

  async close(): Promise<void> {
    await this.#remote.http.close().finally(() => this.#store.close());
  }

  async #findChart(request: ChartRequest, fetch: Fetch): Promise<FoundChart> {
    const { workspace, rootFolder, repository = "" } = request;
    const name = qualifiedName(request.chart, repository).trim();
    if (!name) throw new SourceError("its name is empty");
    const path = posix.isAbsolute(name) ? undefined : workspace.realPath(posix.join(rootFolder, name));
    if (path) return this.#localChart(path, request, fetch);
    const version = request.version?.trim() || (request.devel ? ">0.0.0-0" : "");
    try {
      return { files: await fetch(remoteReference(name, repository, version)) };
    } catch (error) {
      // The provider takes an absolute path as `repository` for a URL.
      if (!(error instanceof NoPathError) || repository.startsWith("/")) throw error;
      throw refused(error, missingPath(workspace, rootFolder, name));
    }
  }

  #localChart(path: string, { workspace, dependencyUpdate }: ChartRequest, fetch: Fetch): Promise<FoundChart> {
    return this.#localCharts(workspace).get(`${dependencyUpdate} ${path}`, () =>
      copyLocalChart(path, { workspace, copies: this.#copies, fetch: dependencyUpdate ? fetch : undefined }),
    );
  }

  #remoteChart(reference: ChartReference): Promise<ChartFiles> {
    return this.#remoteCharts.get(JSON.stringify(reference), async () => {
      const files = await this.#chartsFolder?.find(reference);
      return files ?? fetchChart(reference, this.#remote);
    });
  }
}

async function outcomeOf(name: string, found: Promise<FoundChart>): Promise<FetchedChart> {
  try {
    return { ok: true, ...(await found) };
  } catch (error) {
    const failed = failure(`The chart ${name}`, error);
    return error instanceof RefusedError ? { ...failed, refusal: error.refusal } : failed;
  }
}

function failure(subject: string, error: unknown): { ok: false; reason: string } {
  if (!isSourceFailure(error)) throw error;
  return { ok: false, reason: `${subject.trim()} could not be read: ${firstLineOf(error)}.` };
}
