import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { ReviewOutcome } from "../github/context.ts";
import { blobCacheCounts } from "../github/read/blobs.ts";
import type { Queue } from "./queue/queue.ts";

const SECONDS = [0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 900];

export class Metrics {
  readonly #registry = new Registry();

  readonly webhooks = this.#counter("webhooks_total", "Webhooks, by the status of the answer", ["status"]);
  readonly requests = this.#counter("github_requests_total", "Calls to GitHub, by status", ["status"]);
  readonly retries = this.#counter("job_retries_total", "Jobs put back in the queue, by cause", ["cause"]);
  readonly abandoned = this.#counter("jobs_abandoned_total", "Jobs given up after their last attempt", []);
  readonly budget = this.#gauge("github_budget_remaining", "Calls left this hour", ["installation", "resource"]);
  readonly analystMemory = this.#gauge("analysts_resident_bytes", "Memory of the processes that analyse", []);

  readonly #depth = this.#gauge("queue_jobs", "Jobs in the queue, by state", ["state"]);
  readonly #reviews = this.#histogram("review_duration_seconds", "Time of one review, by outcome");
  readonly #latency = this.#histogram("review_latency_seconds", "Time from the event to the completed check");
  readonly #findings = this.#counter("findings_total", "New findings", ["rule", "severity"]);
  readonly #resources = this.#counter("resources_total", "Resources, by how far checked", ["checked", "reason"]);
  readonly #renders = this.#counter("cache_renders_total", "Renders that ran or were remembered", ["result"]);
  readonly #blobs = this.#counter("cache_blobs_total", "Files that were fetched or remembered", ["result"]);

  recordReview({ status, report }: ReviewOutcome, times: { queuedAt: number; startedAt: number }): void {
    this.#reviews.observe({ outcome: status }, (Date.now() - times.startedAt) / 1000);
    this.#latency.observe({ outcome: status }, (Date.now() - times.queuedAt) / 1000);
    if (!report) return;
    for (const { rule, severity } of report.findings) this.#findings.inc({ rule, severity });
    for (const { checked, reasonCode } of report.resources) this.#resources.inc({ checked, reason: reasonCode ?? "" });
    this.#renders.inc({ result: "hit" }, report.counts.cacheHits);
    this.#renders.inc({ result: "miss" }, report.counts.renders);
  }

  /** Serves /metrics on a port of its own, which the operator keeps private. */
  async listen(host: string, port: number, queue: Queue): Promise<Server> {
    collectDefaultMetrics({ register: this.#registry });
    const server = createServer(async (request, response) => {
      if (request.url?.split("?")[0] !== "/metrics") return response.writeHead(404).end();
      const text = await this.#scrape(queue);
      return response.writeHead(200, { "content-type": this.#registry.contentType }).end(text);
    });
    await once(server.listen(port, host), "listening");
    return server;
  }

  async #scrape(queue: Queue): Promise<string> {
    const depth = await queue.depth().catch(() => undefined);
    this.#depth.reset();
    for (const [state, count] of Object.entries(depth ?? {})) this.#depth.set({ state }, count);
    this.#blobs.reset();
    this.#blobs.inc({ result: "hit" }, blobCacheCounts.hits);
    this.#blobs.inc({ result: "miss" }, blobCacheCounts.misses);
    return this.#registry.metrics();
  }

  #counter<const Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ ...this.#named(name, help), labelNames });
  }

  #gauge<const Label extends string>(name: string, help: string, labelNames: Label[]): Gauge<Label> {
    return new Gauge({ ...this.#named(name, help), labelNames });
  }

  #histogram(name: string, help: string): Histogram<"outcome"> {
    return new Histogram({ ...this.#named(name, help), labelNames: ["outcome"], buckets: SECONDS });
  }

  #named(name: string, help: string) {
    return { name: `helmproof_${name}`, help, registers: [this.#registry] };
  }
}
