import type { Pull } from "../pull.ts";
import { type Actor, found, Refusal } from "../records.ts";
import type { Repository } from "../repository.ts";
import type { StandIn } from "../stand-in.ts";

export interface Request {
  readonly github: StandIn;
  /** The App itself, by its JWT, has no actor. */
  readonly actor: Actor | undefined;
  readonly url: URL;
  readonly parameters: Readonly<Record<string, string>>;
  readonly body: object;
}

export interface Answer {
  readonly status: number;
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Keyed by method and path, as GitHub's API description spells them. */
export type Routes = Readonly<Record<string, (request: Request) => Answer | Promise<Answer>>>;

export function ok(body: unknown, status = 200): Answer {
  return { status, body };
}

/** One page of a list, with the link to the next. `wrap` is for lists that come inside an object. */
export function page<T>(
  { url }: Request,
  items: readonly T[],
  asJson: (item: T) => unknown,
  wrap?: (json: unknown[]) => object,
): Answer {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const number = Number(url.searchParams.get("page") ?? 1);
  const json = items.slice((number - 1) * size, number * size).map((item) => asJson(item));
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  const body = wrap ? { total_count: items.length, ...wrap(json) } : json;
  return { status: 200, body, headers: number * size < items.length ? { link: `<${next}>; rel="next"` } : {} };
}

export function actorOf({ actor }: Request): Actor {
  if (!actor) throw new Refusal(401, "Requires a token");
  return actor;
}

export function writerOf(request: Request): Actor {
  const actor = actorOf(request);
  if (!actor.canWrite) throw new Refusal(403, "Resource not accessible by integration");
  return actor;
}

export function repositoryOf(request: Request, { owner, repo } = request.parameters): Repository {
  const { installation } = actorOf(request);
  const isInReach = !installation || installation.owner === owner;
  return found(isInReach ? request.github.repositories.get(`${owner}/${repo}`) : undefined);
}

export function pullOf(request: Request): Pull {
  return found(repositoryOf(request).pulls[Number(request.parameters.pull_number) - 1]);
}
