import { Memo, oncePer } from "../../memo.ts";
import type { Unchecked } from "../../resources/model.ts";
import type { Target } from "../../resources/target.ts";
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
  readonly #watch: Watch | undefined;
  readonly #code = new Memo<Trace>();
  readonly #checks = new Memo<Trace>();
  readonly #byCharts = new WeakMap<Workspace, Trace>();
  readonly #refusals = new Set<string>();

  constructor(sources: Sources, watch?: Watch) {
    this.#sources = sources;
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

  /** Says whose charts are asked for with these files. */
  assign(charts: Workspace, folder: string): void {
    this.#byCharts.set(charts, this.ofCode(folder));
  }

  async chart(request: ChartRequest): Promise<FetchedChart> {
    const trace = this.#byCharts.get(request.workspace);
    const fetched = await this.#sources.chart(request, (reference) => trace?.ask({ about: "chart", reference }));
    if (fetched.ok) trace?.charts.add(fetched.files.digest);
    else this.#refusals.add(fetched.reason);
    return fetched;
  }

  /** A source's refusal is asked about again. A chart that was found, and then could not be read, is a mishap. */
  noteGap({ root }: Target, { code, reason }: Unchecked): void {
    const isUnread = code === "chart-unavailable" && ![...this.#refusals].some((each) => reason.includes(each));
    if (isUnread || code === "internal-error") this.ofCode(root).isUnsettled = true;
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
