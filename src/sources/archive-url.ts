import type { CachedFile } from "./cache.ts";
import { sha256 } from "./digest.ts";
import { repositoryCredential } from "./network/credentials.ts";
import type { Remote } from "./remote.ts";

/** An archive with no listing to give its digest. `check` keeps what is no such archive out of the cache. */
export async function fetchArchive(
  url: URL,
  { http, cache, settings }: Remote,
  check: (archive: Buffer) => Promise<unknown>,
): Promise<CachedFile> {
  const target = http.route(url);
  const credential = await repositoryCredential(target, settings);
  const isPinned = /\d\.\d{1,9}\.\d|[\da-f]{40}/.test(url.pathname);
  return cache.file({ key: [target.href], isPinned, holder: credential && "login" }, async () => {
    const { body } = await http.fetch(target, { credential });
    await check(body);
    return { id: sha256(body), fetch: async () => body };
  });
}
