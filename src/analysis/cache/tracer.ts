import { Memo, oncePer } from "../../memo.ts";
import type { ChartRequest, FetchedChart, Sources } from "../../sources/sources.ts";
import type { ModuleFetcher } from "../../terraform/model.ts";
import { contentDigestOf, type Watch } from "../../workspace/watch.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Question, Trace } from "./trace.ts";

/** Notes what the work on each root module depends on. Without a watch, no file is noted. */
export class Tracer {
  /** Of the root modules that make clusters. It stays empty unless some root needs them for its version. */
  readonly clusters = new Trace();
  readonly #sources: Sources;
  readonly #troubledCharts: ReadonlySet<string>;
  readonly #watch: Watch | undefined;
  readonly #code = new Memo<Trace>();
  readonly #checks = new Memo<Trace>();

  constructor(sources: Sources, troubledCharts: ReadonlySet<string>, watch?: Watch) {
    this.#sources = sources;
    this.#troubledCharts = troubledCharts;
    this.#watch = watch;
  }

  /** Its files, modules and charts, which decide its resources and what each of them makes. */
  ofCode(folder: string): Trace {
    return this.#code.get(folder, () => new Trace(this.clusters));
  }

  /** Also the CRDs that its resources find outside it. */
  ofCheck(folder: string): Trace {
    return this.#checks.get(folder, () => new Trace(this.ofCode(folder)));
  }

  files(workspace: Workspace, trace: Trace): Workspace {
    return this.#watch?.view(trace.looks) ?? workspace;
  }

  modules(trace: Trace): ModuleFetcher {
    return (source, version) => {
      trace.ask({ about: "module", source, version });
      return this.#sources.module(source, version);
    };
  }

  async chart(request: ChartRequest, folder: string): Promise<FetchedChart> {
    const trace = this.ofCode(folder);
    const fetched = await this.#sources.chart(request, (reference) => trace.ask({ about: "chart", reference }));
    if (fetched.ok) trace.charts.add(fetched.files.digest);
    return fetched;
  }

  /** Whether the work has so far met nothing that another run may not meet, such as a full disk or a busy machine. */
  isSettled(trace: Trace): boolean {
    return trace
      .all()
      .flatMap((each) => [each, ...each.informants])
      .every(({ hasFailed, charts }) => !hasFailed && ![...charts].some((chart) => this.#troubledCharts.has(chart)));
  }

  /** What a chart's or a module's host says now. */
  async answerTo(question: Extract<Question, { about: "chart" | "module" }>): Promise<unknown> {
    if (question.about === "chart") {
      const fetched = await this.#sources.remoteChart(question.reference);
      return fetched.ok ? [fetched.files.digest, fetched.files.isBehindImageIndex] : fetched;
    }
    const fetched = await this.#sources.module(question.source, question.version);
    return fetched.ok ? { ...fetched, files: digestOfPackage(fetched.files) } : fetched;
  }
}

const digestOfPackage = oncePer((files: Workspace) => contentDigestOf(files));
