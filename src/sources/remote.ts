import { sha256 } from "../digest.ts";
import { Memo } from "../memo.ts";
import { Cache, type CachedFile } from "./cache.ts";
import { repositoryCredential } from "./network/credentials.ts";
import { Http, type HttpRequest } from "./network/http.ts";
import type { Reply } from "./network/reply.ts";
import type { SourceSettings } from "./settings.ts";
import type { Store } from "./store.ts";

/** What everything that fetches from other hosts shares during one review. */
export interface Remote {
  readonly settings: SourceSettings;
  readonly http: Http;
  readonly cache: Cache;
  /** Listings that serve many charts or modules, by their URL. */
  readonly listings: Memo<Promise<Reply>>;
  /** Chart repositories' indexes, by their URL and the version of them that is known. */
  readonly indexes: Memo<Promise<Reply | undefined>>;
}

export function openRemote(settings: SourceSettings, store: Store): Remote {
  return {
    settings,
    http: new Http(settings),
    cache: new Cache(store, settings),
    listings: new Memo(),
    indexes: new Memo(),
  };
}

/**
 * An archive, which only its own bytes name in the cache. `keep` gives what is stored of it, and refuses what is no such archive.
 * A credential in `request` serves only where it may go. Elsewhere, the archive's own host decides.
 */
export async function fetchArchive(
  url: URL,
  { http, cache, settings }: Remote,
  kind: "chart" | "module",
  keep: (archive: Buffer) => Promise<Buffer>,
  request: HttpRequest = {},
): Promise<CachedFile> {
  const target = http.route(url);
  const credential = request.credential?.covers(target)
    ? request.credential
    : await repositoryCredential(target, settings);
  return cache.file(
    { key: [`${kind} ${target}`], holder: credential && "login", isSifted: kind === "module" },
    async (etag) => {
      const reply = await http.fetchIfChanged(target, etag, { ...request, credential });
      if (!reply) return undefined;
      return { id: sha256(reply.body), etag: reply.header("etag"), fetch: () => keep(reply.body) };
    },
  );
}
