import type { IncomingMessage, ServerResponse } from "node:http";
import type { Logger } from "pino";
import { type Probot, Server } from "probot";
import { LIMITS } from "../limits.ts";
import type { Metrics } from "./metrics.ts";
import type { Settings } from "./settings.ts";

/**
 * GitHub waits 30 s at most, so a slower sender is not GitHub. A load balancer reuses a connection for a minute,
 * and a webhook that it sends into one that has just been closed is lost.
 */
export const CONNECTION_LIMITS = { headersTimeout: 30_000, requestTimeout: 30_000, keepAliveTimeout: 75_000 };

type Middleware = Awaited<ReturnType<Probot["getNodeMiddleware"]>>;

/** Probot's server, with /healthz and a cap on a webhook's size. A worker answers only /healthz. */
export function createWebServer(Base: typeof Probot, settings: Settings, log: Logger, metrics: Metrics): Server {
  const takesWebhooks = settings.role !== "worker";

  class CappedProbot extends Base {
    override async getNodeMiddleware(): Promise<Middleware> {
      const receive = await super.getNodeMiddleware({ log: log.child({}, { level: "silent" }) });
      return async (request, response) => {
        if (!takesWebhooks || request.method !== "POST") return false;
        response.once("finish", () => metrics.webhooks.inc({ status: response.statusCode }));
        const body = await readBody(request);
        if (body !== undefined) return receive(Object.assign(request, { body }), response);
        log.warn({ delivery: request.headers["x-github-delivery"] }, "refused a webhook that is too large");
        return refuseAsTooLarge(response);
      };
    }
  }

  const server = new Server({
    Probot: CappedProbot,
    host: settings.host,
    port: settings.port,
    webhookProxy: takesWebhooks ? settings.webhookProxy : undefined,
    enablePing: false,
    enableStaticFiles: false,
    log,
  });
  server.addHandler((request, response) => {
    if (request.url?.split("?")[0] !== "/healthz") return false;
    response.writeHead(200, { "content-type": "text/plain" }).end("ok\n");
    return true;
  });
  return server;
}

/** Undefined past the limit. Probot itself would buffer any amount before it checks the signature. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  if (Number(request.headers["content-length"]) > LIMITS.webhookBytes) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.webhookBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function refuseAsTooLarge(response: ServerResponse): true {
  // The rest is read and dropped: closing now would reset the connection before the sender sees the answer.
  response.req.resume();
  response
    .writeHead(413, { "content-type": "text/plain" })
    .end(`The webhook is larger than the limit of ${LIMITS.webhookBytes / 2 ** 20} MiB.\n`);
  return true;
}
