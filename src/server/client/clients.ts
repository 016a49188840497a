import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Probot, ProbotOctokit } from "probot";
import type { Fetch } from "../../github/api/connection.ts";
import type { ReviewContext } from "../../github/context.ts";
import type { Metrics } from "../metrics.ts";
import type { Marks } from "../queue/marks.ts";
import type { Attempt } from "../queue/queue.ts";
import { pauseMark, waitAfter } from "./rate-limit.ts";

/** GitHub asks for a second between writes. Probot's throttle keeps that only within one process. */
const WRITE_GAP_MS = 1000;
/** A token lasts an hour, and must outlast the review that gets it. */
const TOKEN_REUSE_MS = 30 * 60_000;

/** Makes the clients through which jobs call GitHub. */
export class Clients {
  #app: Promise<ReviewContext["app"]> | undefined;
  readonly #readOnlyTokens = new LRUCache<number, string>({
    max: 1000,
    ttl: TOKEN_REUSE_MS,
    fetchMethod: async (installation_id) => {
      const { apps } = (await this.asApp()).rest;
      const { data } = await apps.createInstallationAccessToken({ installation_id, permissions: { contents: "read" } });
      return data.token;
    },
  });

  constructor(
    private readonly probot: Probot,
    private readonly fetch: Fetch,
    private readonly marks: Marks,
    private readonly metrics: Metrics,
  ) {}

  asApp(): Promise<ProbotOctokit> {
    return this.probot.auth();
  }

  app(): Promise<ReviewContext["app"]> {
    this.#app ??= this.#readApp().catch((error) => {
      this.#app = undefined;
      throw error;
    });
    return this.#app;
  }

  /** For the analysis, which handles hostile input, and so gets no token that can write. */
  readOnlyToken(installation: number): Promise<string | undefined> {
    return this.#readOnlyTokens.fetch(installation);
  }

  /** A client that repeats only reads, and sends nothing once the attempt is stopped or a rate limit is reached. */
  async forAttempt(installation: number, attempt: Attempt): Promise<ProbotOctokit> {
    const octokit = await this.probot.auth(installation);
    const fetch: Fetch = (url, init) => this.#send(installation, attempt, url, init);
    octokit.hook.before("request", (options) => {
      // Jobs of one installation share a request for a token, so one job's end must not cancel it.
      const isToken = options.url.endsWith("/access_tokens");
      const own = isToken ? {} : { fetch, ...(options.method === "GET" ? {} : { retries: 0 }) };
      options.request = { ...options.request, ...own };
    });
    return octokit;
  }

  async #readApp(): Promise<ReviewContext["app"]> {
    const { data } = await (await this.asApp()).request("GET /app");
    if (!data?.slug) throw new Error("GitHub did not name the App");
    return { id: data.id, slug: data.slug };
  }

  async #send(installation: number, attempt: Attempt, url: string, init: RequestInit): Promise<Response> {
    const isWrite = init.method !== "GET";
    if (isWrite) await this.#awaitTurnToWrite(installation, attempt);
    if ((await this.marks.remaining(pauseMark(installation))) > 0) attempt.stop("rate-limit");
    // Octokit repeats a read after any other kind of error.
    if (attempt.signal.aborted) throw new DOMException(`Stopped: ${attempt.signal.reason}`, "AbortError");

    // A write that was cut off could still take effect after the next attempt has looked for it.
    const response = await this.fetch(url, { ...init, signal: isWrite ? null : attempt.signal });
    this.#record(installation, response);
    // Octokit takes a JSON body that breaks off for an empty one, which would read as "no comments yet".
    const body = response.headers.get("content-type")?.includes("json") ? await response.clone().text() : "";
    const wait = waitAfter(response.status, response.headers, body);
    if (wait > 0) await this.marks.set(pauseMark(installation), wait);
    if (wait > 0 && !response.ok) attempt.stop("rate-limit");
    return response;
  }

  async #awaitTurnToWrite(installation: number, attempt: Attempt): Promise<void> {
    const mark = `write/${installation}`;
    while (!attempt.signal.aborted && !(await this.marks.claim(mark, WRITE_GAP_MS))) {
      await sleep(await this.marks.remaining(mark));
    }
    await attempt.confirm();
  }

  #record(installation: number, { status, headers }: Response): void {
    this.metrics.requests.inc({ status });
    const remaining = Number.parseInt(headers.get("x-ratelimit-remaining") ?? "", 10);
    const resource = headers.get("x-ratelimit-resource") ?? "core";
    if (remaining >= 0) this.metrics.budget.set({ installation, resource }, remaining);
  }
}
