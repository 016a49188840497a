import { Memo } from "../memo.ts";
import { Cache } from "./cache.ts";
import { Http } from "./network/http.ts";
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
