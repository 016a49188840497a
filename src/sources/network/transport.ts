import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { LIMITS, LimitError } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import { isSourceFailure, mebibytes, shown, UnreachableError } from "../error.ts";
import { ReviewQuota } from "../quota.ts";
import { proxyOptions, type SourceSettings } from "../settings.ts";
import { guardedLookup, isAllowedHost, publicAddresses } from "./guard.ts";
import { Host } from "./host.ts";
import type { Reply } from "./reply.ts";

export interface Message {
  readonly headers?: Readonly<Record<string, string>>;
  /** Makes it a POST. */
  readonly body?: string;
  /** How long the host may stay silent, in place of the settings' time. */
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 10_000;

/** The only place that opens connections: one request and its answer, under the guard and the limits. */
export class Transport {
  readonly #settings: SourceSettings;
  readonly #timeoutMs: number;
  readonly #hosts = new Memo<Host>();
  readonly #open: Dispatcher;
  readonly #guarded: Dispatcher;
  readonly #budget = new ReviewQuota("downloads");

  constructor(settings: SourceSettings) {
    this.#settings = settings;
    this.#timeoutMs = settings.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const proxy = proxyOptions(settings.proxy);
    // Host gives up first. This only frees a socket that is still connecting.
    const timeout = this.#timeoutMs + 1000;
    this.#open = new EnvHttpProxyAgent({ ...proxy, connect: { timeout } });
    this.#guarded = new EnvHttpProxyAgent({ ...proxy, connect: { timeout, lookup: guardedLookup() } });
  }

  /** `name` is what messages call the URL. */
  exchange(url: URL, name: string, message: Message): Promise<Reply> {
    const { timeoutMs = this.#timeoutMs } = message;
    // A host that is given up after a short wait may still answer those who wait longer.
    const host = this.#hosts.get(`${url.origin} ${timeoutMs}`, () => new Host(shown(url.host), timeoutMs));
    return host.run((signal, heard) =>
      this.#send(url, name, message, signal, heard).catch((error) => {
        if (isSourceFailure(error) || isBug(error)) throw error;
        throw new UnreachableError(`the connection to ${shown(url.host)} failed (${error.code ?? error.name})`);
      }),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.#open.destroy(), this.#guarded.destroy()]);
  }

  async #send(
    url: URL,
    name: string,
    { headers, body }: Message,
    signal: AbortSignal,
    heard: () => void,
  ): Promise<Reply> {
    const isGuarded = this.#settings.publicOnly && !isAllowedHost(url, this.#settings);
    // A socket looks up no literal address, and nothing behind a proxy, so those are checked here.
    if (isGuarded) await publicAddresses(url.hostname);
    const response = await request(url, {
      dispatcher: isGuarded ? this.#guarded : this.#open,
      method: body === undefined ? "GET" : "POST",
      headers: { "user-agent": "helmproof", ...headers },
      body,
      signal,
    });
    heard();
    const header = (name: string): string => [response.headers[name] ?? []].flat().join(", ");
    // Some servers label every .tgz as gzip-encoded, so only what was asked for is decoded.
    const isAskedFor = headers?.["accept-encoding"] !== undefined && response.statusCode !== 304;
    const isEncoded = isAskedFor && header("content-encoding") === "gzip";
    const stream = isEncoded ? pipeline(response.body, createGunzip(), () => undefined) : response.body;
    return { url, name, status: response.statusCode, body: await this.#collect(name, stream, heard), header };
  }

  async #collect(name: string, stream: AsyncIterable<Buffer>, heard: () => void): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream) {
      heard();
      size += chunk.length;
      this.#budget.spend(chunk.length);
      if (size > LIMITS.downloadBytes) {
        throw new LimitError(`${name} is larger than the limit of ${mebibytes(LIMITS.downloadBytes)}`);
      }
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}

/** What the network throws has a code, even where it is a TypeError. */
function isBug(error: unknown): boolean {
  return (error instanceof TypeError || error instanceof ReferenceError) && !("code" in error);
}
