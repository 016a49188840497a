import { Renders } from "../helm/renders.ts";
import type { Report } from "../report/report.ts";
import type { SourceSettings } from "../sources/settings.ts";
import { Sources } from "../sources/sources.ts";
import { analyse } from "./analyse.ts";
import { type Inspection, inspect } from "./inspect.ts";
import type { AnalysisRequest } from "./request.ts";
import type { Tools } from "./revision.ts";
import { VerdictCache } from "./verdict-cache.ts";

export type { Inspection };

export interface EngineSettings {
  readonly helmBinary: string;
  readonly sources: SourceSettings;
}

/** The way into the analysis. It remembers charts and renders, so it serves one owner's one review, and is then closed. */
export class Engine {
  readonly #tools: Omit<Tools, "config">;

  constructor({ helmBinary, sources }: EngineSettings) {
    const verdicts = new VerdictCache(sources.cacheFolder, helmBinary, sources.owner);
    this.#tools = { sources: new Sources(sources), renders: new Renders(helmBinary), verdicts };
  }

  async analyse(request: AnalysisRequest): Promise<Report> {
    const report = await analyse(request, { ...this.#tools, config: request.config });
    return { ...report, counts: { renders: this.#tools.renders.count, cacheHits: this.#tools.verdicts.hits } };
  }

  inspect(request: AnalysisRequest, address: string): Promise<Inspection[]> {
    return inspect(request, address, { ...this.#tools, config: request.config });
  }

  async close(): Promise<void> {
    await Promise.all([this.#tools.sources.close(), this.#tools.verdicts.trim()]);
  }
}
