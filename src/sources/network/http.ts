import { LIMITS, LimitError } from "../../limits.ts";
import { shown } from "../error.ts";
import type { SourceSettings } from "../settings.ts";
import type { Credential } from "./credentials.ts";
import { accepted, type Reply } from "./reply.ts";
import type { Message, Transport } from "./transport.ts";
import { isMirror, mirrored, webUrl } from "./url.ts";

export interface HttpRequest extends Message {
  readonly credential?: Credential;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Mirrors, redirects and credentials. The HTTP library is loaded by the first request. */
export class Http {
  readonly #settings: SourceSettings;
  #transport: Promise<Transport> | undefined;

  constructor(settings: SourceSettings) {
    this.#settings = settings;
  }

  /** Where a request for this URL goes first. */
  route(url: URL): URL {
    return webUrl(mirrored(url.href, this.#settings.mirrors));
  }

  /** What a message calls a URL. The path of a mirror is the operator's own, and may hold a token. */
  nameOf(url: URL): string {
    return shown(isMirror(url.href, this.#settings.mirrors) ? url.origin : url);
  }

  /** Throws unless the answer is a success. */
  async fetch(url: URL, request: HttpRequest = {}): Promise<Reply> {
    return accepted(await this.send(url, request));
  }

  /** Undefined if the host says that what it had called `etag` still stands. */
  async fetchIfChanged(url: URL, etag: string | undefined, request: HttpRequest): Promise<Reply | undefined> {
    if (!etag) return this.fetch(url, request);
    const reply = await this.send(url, { ...request, headers: { ...request.headers, "if-none-match": etag } });
    return reply.status === 304 ? undefined : accepted(reply);
  }

  async send(start: URL, { credential, headers, body, timeoutMs }: HttpRequest): Promise<Reply> {
    this.#transport ??= import("./transport.ts").then(({ Transport }) => new Transport(this.#settings));
    const transport = await this.#transport;
    let url = this.route(start);
    let own = credential;
    for (let hops = 0; hops <= LIMITS.redirects; hops++) {
      // A credential does not come back when another host redirects to its own.
      if (!own?.covers(url)) own = undefined;
      const authorization = own && { authorization: own.header };
      // Where a redirect leads is often a signed URL, and the signature may be in its path.
      const name = hops === 0 ? this.nameOf(url) : shown(url.origin);
      const reply = await transport.exchange(url, name, { headers: { ...headers, ...authorization }, body, timeoutMs });
      // A POST is not sent on, since its body can be a secret.
      if (!REDIRECTS.has(reply.status) || body !== undefined) return reply;
      url = this.route(webUrl(reply.header("location"), url));
    }
    throw new LimitError(`${this.nameOf(start)} redirects more than the limit of ${LIMITS.redirects} times`);
  }

  async close(): Promise<void> {
    const transport = await this.#transport?.catch(() => undefined);
    await transport?.close();
  }
}
