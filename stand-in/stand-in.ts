import { generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Faults } from "./faults.ts";
import type { Files } from "./git.ts";
import { type Actor, APP, found, type Installation, nextId, Refusal } from "./records.ts";
import { Repository } from "./repository.ts";
import type { Answer } from "./routes/route.ts";
import { findRoute } from "./routes/router.ts";
import { Webhooks } from "./webhooks.ts";

export interface Call {
  /** Such as "GET /repos/acme/infra/pulls/1". */
  readonly call: string;
  /** The route as GitHub's API description spells it. Absent if the stand-in does not know it. */
  readonly route: string | undefined;
  readonly status: number;
  readonly installationId: number | undefined;
  readonly at: number;
}

export interface Exchange extends Call {
  readonly query: URLSearchParams;
  readonly requestBody: object;
  readonly responseBody: unknown;
}

/** GitHub Enterprise Server on loopback, in memory, as far as a review bot needs it. It refuses what GitHub refuses. */
export class StandIn {
  readonly installations = new Map<string, Installation>();
  readonly repositories = new Map<string, Repository>();
  readonly faults = new Faults();
  readonly webhooks = new Webhooks();
  readonly calls: Call[] = [];
  /** Sees every request with its answer. */
  onExchange: ((exchange: Exchange) => void) | undefined;
  readonly #keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  readonly #tokens = new Map<string, Actor>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => response.destroy(error));
  });

  static async start(): Promise<StandIn> {
    const github = new StandIn();
    github.#server.keepAliveTimeout = 120_000;
    await once(github.#server.listen(0, "127.0.0.1"), "listening");
    return github;
  }

  get host(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get apiUrl(): string {
    return `http://${this.host}/api/v3`;
  }

  /** The settings with which `helmproof serve` is this stand-in's App. */
  get env(): Record<string, string> {
    return {
      APP_ID: String(APP.id),
      PRIVATE_KEY: this.#keys.privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
      WEBHOOK_SECRET: this.webhooks.secret,
      GHE_HOST: this.host,
      GHE_PROTOCOL: "http",
    };
  }

  /** Each owner has one installation, which covers all of its repositories. */
  createRepository(fullName: string, files: Files = {}): Repository {
    const [owner = "", name = ""] = fullName.split("/");
    const installation = this.installations.get(owner) ?? { id: nextId(), owner };
    const repository = new Repository(installation, name, files);
    this.installations.set(owner, installation);
    this.repositories.set(fullName, repository);
    return repository;
  }

  issueToken(actor: Actor): string {
    const token = `ghs_${randomUUID()}`;
    this.#tokens.set(token, actor);
    return token;
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(incoming.url ?? "/", `http://${this.host}`);
    const call = `${incoming.method} ${url.pathname.replace(/^\/api(\/v3|(?=\/graphql$))/, "")}`;
    const body: object = JSON.parse((await text(incoming)) || "{}");
    const route = findRoute(call);
    const credential = incoming.headers.authorization?.split(" ")[1] ?? "";
    const actor = this.#tokens.get(credential);
    const installationId = actor?.installation?.id;
    if (this.faults.latencyMs > 0) await sleep(this.faults.latencyMs);
    const failure = await this.faults.failureOf(call);

    const attempt = async (): Promise<Answer> => {
      if (failure instanceof Refusal) throw failure;
      if (failure === "error") throw new Refusal(502, "Server Error");
      const isAllowed = /^\w+ \/app\b/.test(call)
        ? this.#isAppToken(credential)
        : actor || call.includes(" /codeload/");
      if (!isAllowed) throw new Refusal(401, "Bad credentials");
      const budget = installationId === undefined ? {} : this.faults.charge(installationId);
      const { handle, parameters } = found(route);
      const answer = await handle({ github: this, actor, url, parameters, body });
      if (failure) throw new Refusal(502, "Server Error");
      return { ...answer, headers: { ...budget, ...answer.headers } };
    };
    const answer = await attempt().catch(asAnswer);

    const record = { call, route: route?.name, status: answer.status, installationId, at: Date.now() };
    this.calls.push(record);
    this.onExchange?.({ ...record, query: url.searchParams, requestBody: body, responseBody: answer.body });
    if (failure === "dropped") response.destroy();
    else send(response, answer);
  }

  #isAppToken(jwt: string): boolean {
    const [header, claims, signature = ""] = jwt.split(".");
    return verify(
      "sha256",
      Buffer.from(`${header}.${claims}`),
      this.#keys.publicKey,
      Buffer.from(signature, "base64url"),
    );
  }
}

function asAnswer(error: unknown): Answer {
  if (!(error instanceof Refusal)) return { status: 500, body: { message: `The stand-in broke: ${error}` } };
  return { status: error.status, headers: error.headers, body: { message: error.message } };
}

function send(response: ServerResponse, { status, headers, body }: Answer): void {
  const isArchive = Buffer.isBuffer(body);
  response.writeHead(status, { "content-type": isArchive ? "application/x-gzip" : "application/json", ...headers });
  response.end(isArchive ? body : JSON.stringify(body));
}
