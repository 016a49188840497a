import { LRUCache } from "lru-cache";
import { digestOf } from "../digest.ts";
import { LIMITS, LimitError } from "../limits.ts";
import type { Render, RenderFailure, RenderRequest } from "./model.ts";
import { helmInput } from "./render/input.ts";
import { bytesHeldBy } from "./render/rendered-objects.ts";
import { Renderer } from "./render/renderer.ts";

/** Only the last few renders are asked for again. */
const CACHED_BYTES = 40 * 2 ** 20;

/** Renders each distinct request once. They are kept in memory only, since they can hold Secrets. */
export class Renders {
  count = 0;
  /** The digests of the charts that could not be opened, or with a render or a check that was cut short or never made. */
  readonly troubledCharts = new Set<string>();
  readonly #renderer: Renderer;
  readonly #cache = new LRUCache<string, Render, RenderRequest>({
    maxSize: CACHED_BYTES,
    ignoreFetchAbort: true,
    sizeCalculation: (render) =>
      render.ok ? render.objects.reduce((size, { text }) => size + bytesHeldBy(text), 1) : 10_000,
    fetchMethod: (_key, _stale, { context }) => this.#run(context),
  });

  constructor(helmBinary: string) {
    this.#renderer = new Renderer(helmBinary);
  }

  /** `again` asks for a second, independent render of the same request, which shows what is random. */
  render(request: RenderRequest, again = false): Promise<Render> {
    const key = digestOf([{ ...request, values: helmInput(request.values) }, again]);
    return this.#cache.forceFetch(key, { context: request });
  }

  lint(request: RenderRequest): Promise<RenderFailure[]> {
    return this.#watched(
      request,
      () => this.#renderer.lint(request),
      (failures) => failures,
    );
  }

  #run(request: RenderRequest): Promise<Render> {
    return this.#watched(
      request,
      () => this.#renderer.render(request),
      (render) => (render.ok ? [] : [render.failure]),
    );
  }

  async #watched<Result>(
    { chart }: RenderRequest,
    run: () => Promise<Result>,
    failuresOf: (result: Result) => RenderFailure[],
  ): Promise<Result> {
    try {
      this.#spend();
      const result = await run();
      if (failuresOf(result).some(({ kind }) => kind === "limit" || kind === "unread"))
        this.troubledCharts.add(chart.digest);
      return result;
    } catch (error) {
      this.troubledCharts.add(chart.digest);
      throw error;
    }
  }

  #spend(): void {
    if (this.count >= LIMITS.rendersPerReview)
      throw new LimitError(`One review may render ${LIMITS.rendersPerReview} times`);
    this.count += 1;
  }
}
